/* SPDX-License-Identifier: GPL-3.0-or-later */

/** JSON records

    Records are Jansson values, built with @code{json_pack} and read with
    @code{flm_json_unpack}.  They are written with their keys in the order of
    insertion and their reals in 17 digits, so equal values give equal bytes
    and every double comes back exactly.  */

#pragma once

#include "base/error.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (json_t, json_decref)

#define FLM_JSON_LIMIT ((size_t)256 << 20)

/* NAME stands for the source in messages.  Repeated keys are refused.  */
json_t *flm_json_parse (GBytes *text, const char *name, GError **error);
json_t *flm_json_read (const char *path, GError **error);

/* Indented, with a final newline.  Free with g_free.  */
char *flm_json_format (const json_t *value);
bool flm_json_write (const char *path, const json_t *value, GError **error);

/* json_unpack, with a message that begins with NAME.  */
bool flm_json_unpack (json_t *value, const char *name, GError **error, const char *format, ...);
