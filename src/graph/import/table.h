/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Tables

    A table is delimited text, plain or compressed, read a row at a time.  Cells lose their quotes
    and surrounding space.  Empty rows are passed over, and so are comments, which begin with
    @samp{#} and a space.

    The separator is not guessed from how often it occurs.  The caller knows what a header of its
    kind looks like, so the first rows are split at each possible separator and shown to it.  */

#pragma once

#include "graph/cell.h"
#include "graph/import/import.h"

typedef struct FlmTable FlmTable;

/* How much ROW looks like the header; 0 if it is none.  FIRST is true if only comments precede.  */
typedef uint32_t FlmHeaderScore (FlmTableRow row, bool first, const void *context);

FlmTable *flm_table_open (FlmTableSource source, GError **error);
void flm_table_free (FlmTable *table);

/* Takes the separator and the row with the best SCORE, the earliest on a tie.  False if there is
   none; either way HEADER is a row, at worst the first, and reading goes on after it.  */
bool flm_table_find_header (FlmTable *table, FlmHeaderScore *score, const void *context,
                            FlmTableRow *header);

/* From now on a row with another number of cells, but for empty ones at its end, is an error.  */
void flm_table_set_width (FlmTable *table, uint32_t width);

/* Holds a row that was read before to that width; a failure ends the reading.  */
bool flm_table_check_width (FlmTable *table, FlmTableRow row);

/* False at the end and at an error, which flm_table_finish tells apart.  */
bool flm_table_next (FlmTable *table, FlmTableRow *row);
bool flm_table_finish (FlmTable *table, GError **error);

/* Reads CELL as a number of contacts.  */
bool flm_table_contacts (const FlmTable *table, const char *cell, uint32_t *contacts,
                         GError **error);

/* The entry of a card for this table: its name, digest, separator and header line.  */
json_t *flm_table_record (const FlmTable *table);

/* Sets "NAME:LINE: message", for the row last read.  */
#define flm_table_fail(table, error, ...) (flm_table_set_error (table, error, __VA_ARGS__), false)
void flm_table_set_error (const FlmTable *table, GError **error, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* False, with a message that HEADER lacks what is WANTED.  */
bool flm_table_fail_header (FlmTable *table, FlmTableRow header, const char *wanted,
                            GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmTable, flm_table_free)
