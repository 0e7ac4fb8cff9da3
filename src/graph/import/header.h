/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Whether a table has a header

    Neither mistake shows in the result: a header taken for data makes neurons of its words, and
    data taken for a header loses an edge.  So a row is a header for one of two reasons.

    @enumerate a
    @item It names the columns that are needed.  Titles above it are passed over.
    @item It is the first row, and has a word where the rows below have numbers.
    @end enumerate

    A first row is data if it has a number, or a word that comes again below.  With evidence of both
    kinds, or of neither, it is refused.  So is @samp{0,1,2}, which pandas writes for columns
    without names.  */

#pragma once

#include "graph/import/columns.h"

typedef struct
{
  FlmTableRow names; /* without a header, the columns' numbers; they belong to the table */
  bool present;
  size_t first; /* row of the preview that holds data */
} FlmHeader;

/* What a kind of table needs.  */
typedef struct
{
  const FlmColumnRole *roles; /* they end in FLM_COLUMN_ROLES */
  uint32_t needed;            /* how many of the first ones a header must name */
  FlmHeaderChoice choice;
  const char *advice; /* for a first row that may be either */
} FlmHeaderRule;

/* Finds the header, and makes the table ready to give its data.  */
bool flm_header_read (FlmTable *table, const FlmPreview *preview, const FlmImport *import,
                      FlmHeaderRule rule, FlmHeader *header, GError **error);

/* The first row of the preview that is no title, which is a word by itself above wider rows.  */
size_t flm_preview_skip_titles (const FlmPreview *preview);

/* Whether the cells of ROW count up by one from START.  */
bool flm_row_counts_from (FlmTableRow row, int64_t start);

/* Whether ROW is what pandas writes above columns without names, with or without an index.  */
bool flm_row_is_unnamed (FlmTableRow row);

/* Whether the rows of the preview from FIRST on are numbered in their first cells, from 0 or 1.  */
bool flm_preview_is_numbered (const FlmPreview *preview, size_t first);
