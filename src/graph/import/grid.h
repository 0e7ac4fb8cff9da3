/* SPDX-License-Identifier: GPL-3.0-or-later */

/** A matrix in text

    A matrix may have labels above, at the left, in both places or in neither, and a last row and
    column of sums.  Often only its whole shape tells, so it is read to the end before anything is
    decided.  What is held is the first row and column as text, and the other cells that are not
    zero.

    @enumerate a
    @item A first row with a word or an empty first cell is labels.  So is one that is a cell short,
    as R writes it, and a counting of the columns above a square.
    @item Labels above come with labels at the left, unless what lies below them is a square of
    numbers.
    @item Where the first row and the first column hold the same distinct numbers, they may be
    labels or a symmetric matrix, and the user must say.
    @end enumerate  */

#pragma once

#include "graph/import/table.h"

typedef struct
{
  uint32_t row, column;
  double value;
} FlmGridEntry;

typedef struct
{
  uint32_t rows, columns;
  GArray *entries; /* those that are not zero */
  GPtrArray *row_labels,
      *column_labels; /* both NULL, or neither; their texts belong to the table */
  GArray *lines;      /* of each row */
  uint64_t header_line;
  bool had_sums;
} FlmGrid;

/* With EXACT_NAMES, only a word such as "Total" can label sums.  Clear GRID even after a
   failure.  */
bool flm_grid_read (FlmTable *table, FlmHeaderChoice choice, bool exact_names, FlmGrid *grid,
                    GError **error);
void flm_grid_clear (FlmGrid *grid);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlmGrid, flm_grid_clear)
