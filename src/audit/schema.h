/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The shapes of records

    No record is looked into before its types are known to be right.  That is
    settled here, once, so that neither a check nor a report has to doubt them.  */

#pragma once

#include "base/json.h"

typedef enum
{
  FLM_SCHEMA_IDENTITY,
  FLM_SCHEMA_CARD,
  FLM_SCHEMA_MANIFEST,
  FLM_SCHEMA_VALIDATION,
  FLM_SCHEMA_HISTORY,
  FLM_SCHEMA_STATE, /* in a checkpoint's metadata */
  FLM_SCHEMA_SELECTION,
  FLM_SCHEMA_SCORE,
  FLM_SCHEMA_RESULTS
} FlmSchema;

enum
{
  FLM_SCHEMA_MOST_VALUES = 1 << 23
};

/* Whether the JSON TEXT has no more values than that.  */
bool flm_schema_has_room (GBytes *text, const char *name, GError **error);

/* Refuses too many values, a newer format, and a member that is missing
   or of another type.  Members that the shape does not name are left alone.  */
json_t *flm_schema_parse (GBytes *text, const char *name, FlmSchema schema, GError **error);

/** These follow @var{path}, which is keys and indices joined by dots, or is
    empty for the record itself.  Where nothing is, they give @code{NULL} or 0.  */

json_t *flm_member (const json_t *record, const char *path);
const char *flm_member_text (const json_t *record, const char *path);
double flm_member_number (const json_t *record, const char *path);
