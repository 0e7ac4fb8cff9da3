/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The dense product on a device

    A work-group makes a tile of the result, as wide as the usual embedding, and each work-item
    holds eight rows by six columns of it in registers.  The factors pass through local memory
    sixteen terms at a time, and the next sixteen are fetched meanwhile.  Past the edge of a factor
    they are zeros, which change no sum.  */

enum
{
  DEPTH = 16,
  ITEM_ROWS = FLM_TILE_ROWS / 16,
  ITEM_COLUMNS = FLM_TILE_COLUMNS / 16,
  PADDING = 4 /* keeps a column of local memory out of a single bank */
};

/* Piece I of a work-item's share of a panel, as its line and its term.  Neighbouring work-items
   fetch neighbouring floats.  */
INLINE uint2
panel_place (uint i, bool terms_adjoin)
{
  const uint low = (uint)get_local_id (0) % 16, high = (uint)get_local_id (0) / 16;
  return terms_adjoin ? (uint2)(16 * i + high, low) : (uint2)(16 * i + low, high);
}

/* The lines of MATRIX are its rows.  */
INLINE float
fetch (const FlmMatrix *matrix, size_t first_line, size_t first_term, uint i)
{
  const uint2 place = panel_place (i, matrix->column_stride == 1);
  const size_t line = first_line + place.x, term = first_term + place.y;
  return line < matrix->rows && term < matrix->columns
             ? matrix->data[line * matrix->row_stride + term * matrix->column_stride]
             : 0;
}

KERNEL (product)
{
  local float lefts[DEPTH][FLM_TILE_ROWS + PADDING] __attribute__ ((aligned (16)));
  local float rights[DEPTH][FLM_TILE_COLUMNS + PADDING];
  OPERANDS (FlmProduct);
  RESOLVE (a.left.data), RESOLVE (a.right.data), RESOLVE (a.start), RESOLVE (a.result);
  const FlmMatrix left = a.left;
  const FlmMatrix right
      = { a.right.data, a.right.columns, a.right.rows, a.right.column_stride, a.right.row_stride };
  const uint across = parts ((uint)right.rows, FLM_TILE_COLUMNS);
  const size_t top = (size_t)(group / across) * FLM_TILE_ROWS;
  const size_t side = (size_t)(group % across) * FLM_TILE_COLUMNS;
  const uint y = local_id / 16 * ITEM_ROWS, x = local_id % 16;

  float sums[ITEM_ROWS][ITEM_COLUMNS], next_left[ITEM_ROWS], next_right[ITEM_COLUMNS];
  UNROLLED for (uint i = 0; i < ITEM_ROWS; i++)
    UNROLLED for (uint j = 0; j < ITEM_COLUMNS; j++)
      {
        const size_t row = top + y + i, column = side + x + 16 * j;
        const bool inside = row < left.rows && column < right.rows;
        sums[i][j] = a.start && inside ? a.start[row * a.start_stride + column] : 0;
      }

  for (size_t term = 0; term < left.columns + DEPTH; term += DEPTH)
    {
      UNROLLED for (uint i = 0; i < ITEM_ROWS; i++)
        next_left[i] = fetch (&left, top, term, i);
      UNROLLED for (uint j = 0; j < ITEM_COLUMNS; j++)
        next_right[j] = fetch (&right, side, term, j);
      if (term > 0 && top + y < left.rows)
        for (uint k = 0; k < DEPTH; k++)
          UNROLLED for (uint i = 0; i < ITEM_ROWS; i++)
            UNROLLED for (uint j = 0; j < ITEM_COLUMNS; j++)
              sums[i][j] = fma (lefts[k][y + i], rights[k][x + 16 * j], sums[i][j]);
      barrier (CLK_LOCAL_MEM_FENCE);
      UNROLLED for (uint i = 0; i < ITEM_ROWS; i++)
        {
          const uint2 place = panel_place (i, left.column_stride == 1);
          lefts[place.y][place.x] = next_left[i];
        }
      UNROLLED for (uint j = 0; j < ITEM_COLUMNS; j++)
        {
          const uint2 place = panel_place (j, right.column_stride == 1);
          rights[place.y][place.x] = next_right[j];
        }
      barrier (CLK_LOCAL_MEM_FENCE);
    }

  UNROLLED for (uint i = 0; i < ITEM_ROWS; i++)
    UNROLLED for (uint j = 0; j < ITEM_COLUMNS; j++)
      if (top + y + i < left.rows && side + x + 16 * j < right.rows)
        a.result[(top + y + i) * a.result_stride + side + x + 16 * j] = sums[i][j];
}
