/* SPDX-License-Identifier: GPL-3.0-or-later */

/** JSON

    JSON values are Jansson's, and so is their parser.  The writer is ours, since digests cover its
    bytes: keys in the order of insertion and reals in 17 digits, so that equal values give equal bytes
    under every release of Jansson, and every double comes back exactly.  */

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

/* On one line, without a space or a newline.  Free with g_free.  */
char *flm_json_compact (const json_t *value);
bool flm_json_write (const char *path, const json_t *value, GError **error);

enum
{
  FLM_JSON_MOST_VALUES = 1 << 23
};

/* Whether TEXT has no more values than that.  */
bool flm_json_has_room (GBytes *text, const char *name, GError **error);

/* Null unless VALUE is finite.  */
json_t *flm_json_finite (double value);

/** These follow @var{path}, which is keys and indices joined by dots, or is
    empty for the record itself.  Where nothing is, they give @code{NULL} or 0.  */

json_t *flm_member (const json_t *record, const char *path);
const char *flm_member_text (const json_t *record, const char *path);
double flm_member_number (const json_t *record, const char *path);

/* The first entry of PARENT's LIST that has TEXT under KEY, or NULL.  */
json_t *flm_json_find (const json_t *parent, const char *list, const char *key, const char *text);
