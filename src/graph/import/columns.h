/* SPDX-License-Identifier: GPL-3.0-or-later */

/** What a column is for

    Names are compared as keywords, so @samp{Pre Root Id} is @samp{pre_root_id}.  */

#pragma once

#include "graph/import/table.h"

enum
{
  FLM_MOST_COLUMNS = 10000 /* in a table that is no matrix */
};

typedef struct
{
  uint32_t at[FLM_COLUMN_ROLES];
} FlmColumns;

/* The column with the name that the user gave for ROLE, or else with the most usual name.  */
uint32_t flm_column_find (FlmTableRow header, FlmColumnRole role, const char *given);

/* Finds the columns for ROLES, which end in FLM_COLUMN_ROLES, and names them in RECORD.  */
bool flm_columns_assign (const FlmTable *table, FlmTableRow header, const FlmColumnRole *roles,
                         const FlmImport *import, FlmColumns *columns, json_t *record,
                         GError **error);

/* As in the option --ROLE-column.  */
const char *flm_column_role_name (FlmColumnRole role);
