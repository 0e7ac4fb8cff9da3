/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A scripted HTTP server on a loopback port of its own.  */

#pragma once

#include "base/error.h"

typedef struct FlmTestServer FlmTestServer;

/* Skips the whole program if loopback is down, as in some packagers' sandboxes.  Call it before
   flm_test_start.  */
void flm_test_server_require (void);

/* Also clears the proxy settings, so that a request goes nowhere else.  */
FlmTestServer *flm_test_server_new (void);
void flm_test_server_free (FlmTestServer *server);

/* Queues the bytes of one response to PATH.  The last one queued is repeated;
   a path without any gets a 404.  If HEAD is NULL, the server is silent until the client leaves.  */
void flm_test_server_reply (FlmTestServer *server, const char *path, const char *head,
                            const void *body, size_t size);

/* Queues a whole and successful one.  */
void flm_test_server_offer (FlmTestServer *server, const char *path, const void *body, size_t size);

char *flm_test_server_url (const FlmTestServer *server, const char *path);
uint32_t flm_test_server_requests (FlmTestServer *server);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmTestServer, flm_test_server_free)
