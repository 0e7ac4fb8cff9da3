/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Time-stamp tokens, through OpenSSL

    An authority's answer holds a @dfn{token}: a digest and a time, signed.  The program
    @command{openssl} reads and verifies it, so that an auditor can repeat each step by hand.  */

#pragma once

#include "base/digest.h"

typedef struct
{
  FlmDigest digest; /* empty unless it is a SHA-256 */
  int64_t time;     /* in seconds since 1970 */
} FlmToken;

/* Fails unless the file ROOTS holds a certificate in PEM.  */
bool flm_token_check_roots (const char *roots, GError **error);

/* What the answer in the file PATH says, which is nobody's word until it is verified.  */
bool flm_token_read (const char *path, FlmToken *token, GError **error);

/* Whether an authority under one of ROOTS signed TOKEN, with a certificate that was valid at the
   token's time.  */
bool flm_token_verify (const char *path, const FlmToken *token, const char *roots, GError **error);
