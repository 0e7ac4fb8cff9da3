/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Earlier formats

    This is the one place that asks a record for its format.  A record of an earlier one is brought
    up to date in memory, and the rest of the program knows only the present.

    @enumerate
    @item Stored bytes are never rewritten, so a published digest stays true.
    @item A study keeps the rules and defaults under which it was prepared.
    @end enumerate  */

#pragma once

#include "base/record.h"

enum
{
  FLM_RECORD_FORMAT = 2
};

/* Refuses a format that is not stated, or is newer than NEWEST.  */
bool flm_format_check (json_int_t format, json_int_t newest, const char *name, GError **error);

/* RECORD, from the file NAME, is to have SCHEMA, but may yet be anything.  */
bool flm_record_migrate (json_t *record, const FlmSchema *schema, const char *name, GError **error);
