/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Tables

    A table is delimited text, plain or compressed, read a row at a time.  Cells lose their quotes
    and surrounding space.  Empty rows are passed over, and so are comments, which begin with
    @samp{#} and a space.

    Reading has two stages.  First the table chooses its separator and shows a preview of its first
    rows, from which the caller learns what they are.  Then the caller says where the data begins
    and how wide it is, and takes the rows one by one.  */

#pragma once

#include "base/arena.h"
#include "graph/cell.h"
#include "graph/import/import.h"

typedef struct FlmTable FlmTable;

typedef struct
{
  FlmTableRow row;
  uint64_t line;
  bool quoted; /* its first cell is */
} FlmPreviewRow;

typedef struct
{
  FLM_LIST (FlmPreviewRow) rows, comments;
  char separator;
} FlmPreview;

FlmTable *flm_table_open (FlmTableSource source, GError **error);
void flm_table_free (FlmTable *table);

/* The first bytes, and a NUL.  */
const char *flm_table_head (const FlmTable *table);

#define FLM_ANY_SEPARATOR "\t;, "

/* Takes the first of SEPARATORS that divides most rows alike.  Comments begin with COMMENT_MARK.
   The preview has a row at least, and belongs to the table.  */
const FlmPreview *flm_table_preview (FlmTable *table, const char *separators, char comment_mark,
                                     GError **error);

/* The data begins at row FIRST of the preview, and has WIDTH cells but for empty ones at the end;
   or any number, if that is 0.  HEADER is NULL if there is none; a repetition of it is passed
   over.  */
void flm_table_begin (FlmTable *table, size_t first, uint32_t width, const FlmPreviewRow *header);

/* False at the end and at an error, which flm_table_finish tells apart.  The cells lie one after
   another, and last until the next row is read.  */
bool flm_table_next (FlmTable *table, FlmTableRow *row);
bool flm_table_finish (FlmTable *table, GError **error);

/* Reads CELL as a number of contacts or a weight, which may have a sign and a fraction.  */
bool flm_table_value (const FlmTable *table, const char *cell, double *value, GError **error);

/* The entry of a card for a file: its name and digest; for a table, its separator and first line
   too.  */
json_t *flm_source_record (FlmTableSource source, const FlmDigest *digest);
json_t *flm_table_record (const FlmTable *table);

/* Memory that lasts as long as the table.  */
FlmArena *flm_table_arena (FlmTable *table);

/** Messages begin with @samp{@var{name}:@var{line}: }.  The line is that of the row last read,
    unless another was set.  */

uint64_t flm_table_line (const FlmTable *table);
void flm_table_set_line (FlmTable *table, uint64_t line);
void flm_table_place_error (const FlmTable *table, GError **error);

#define flm_table_blame(table, error) (flm_table_place_error (table, error), false)
#define flm_table_fail(table, error, ...)                                                          \
  (g_set_error (error, FLM_ERROR, FLM_ERROR_INPUT, __VA_ARGS__), flm_table_blame (table, error))

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmTable, flm_table_free)
