/* SPDX-License-Identifier: GPL-3.0-or-later */

/** What a column is for

    A column is the one that the user gives, by name or by number from 1, or else one with a usual
    name.  Names are compared as keywords, so @samp{Pre Root Id} is @samp{pre_root_id}.  */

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

/* Whether ROW has a usual name for ROLE, or the name that IMPORT gives, unless that is NULL.  */
bool flm_column_is_named (FlmTableRow row, FlmColumnRole role, const FlmImport *import);

/* The column that IMPORT gives for ROLE, or FLM_NO_COLUMN.  */
uint32_t flm_column_given (FlmTableRow header, FlmColumnRole role, const FlmImport *import);

/* Finds the column for ROLE, or FLM_NO_COLUMN.  Two that are equally good are an error.  */
bool flm_column_choose (FlmTableRow header, FlmColumnRole role, const FlmImport *import,
                        uint32_t *column, GError **error);

/* The same for all of ROLES, which end in FLM_COLUMN_ROLES.  Other roles get no column.  */
bool flm_columns_choose (FlmTableRow header, const FlmColumnRole *roles, const FlmImport *import,
                         FlmColumns *columns, GError **error);

/* For a card: the name in HEADER of each column that was found.  */
json_t *flm_columns_record (const FlmColumns *columns, FlmTableRow header);

/* As in the option --ROLE-column.  */
const char *flm_column_role_name (FlmColumnRole role);
