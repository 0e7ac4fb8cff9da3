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

/* A work-item's share of a factor's panels is one term of every sixteenth line.  */
typedef struct
{
  global const float *next; /* the first line's term in the next panel */
  size_t line_step, panel_step;
  uint line, term; /* within a panel */
  uint lines;      /* that the factor has for it */
} Share;

/* The lines of MATRIX are its rows.  Neighbouring work-items fetch neighbouring floats.  */
INLINE Share
share_of (FlmMatrix matrix, uint first_line)
{
  const uint low = (uint)get_local_id (0) % 16, high = (uint)get_local_id (0) / 16;
  const bool terms_adjoin = matrix.column_stride == 1;
  const uint line = terms_adjoin ? high : low, term = terms_adjoin ? low : high;
  const Share share
      = { matrix.data + (first_line + line) * matrix.row_stride + term * matrix.column_stride,
          16 * matrix.row_stride,
          DEPTH * matrix.column_stride,
          line,
          term,
          count_below (first_line + line, 16, (uint)matrix.rows) };
  return share;
}

/* Piece I of the next panel, where the factor has TERMS left.  */
INLINE float
fetch (Share share, uint terms, uint i)
{
  return i < (share.term < terms ? share.lines : 0) ? share.next[i * share.line_step] : 0;
}

KERNEL (product)
{
  local float lefts[DEPTH][FLM_TILE_ROWS + PADDING] __attribute__ ((aligned (16)));
  local float rights[DEPTH][FLM_TILE_COLUMNS + PADDING];
  OPERANDS (FlmProduct);
  RESOLVE (a.left.data), RESOLVE (a.right.data), RESOLVE (a.start), RESOLVE (a.result);
  const FlmMatrix transposed
      = { a.right.data, a.right.columns, a.right.rows, a.right.column_stride, a.right.row_stride };
  const uint across = parts ((uint)a.right.columns, FLM_TILE_COLUMNS);
  const uint top = group / across * FLM_TILE_ROWS, side = group % across * FLM_TILE_COLUMNS;
  const uint y = local_id / 16 * ITEM_ROWS, x = local_id % 16;
  const uint rows = count_below (top + y, 1, (uint)a.left.rows);
  const uint columns = count_below (side + x, 16, (uint)a.right.columns);

  float sums[ITEM_ROWS][ITEM_COLUMNS], next_left[ITEM_ROWS], next_right[ITEM_COLUMNS];
  global const float *start = a.start + (top + y) * a.start_stride + side + x;
  UNROLLED for (uint i = 0; i < ITEM_ROWS; i++, start += a.start_stride)
    UNROLLED for (uint j = 0; j < ITEM_COLUMNS; j++)
      sums[i][j] = a.start && i < rows && j < columns ? start[16 * j] : 0;

  Share left = share_of (a.left, top), right = share_of (transposed, side);
  const uint terms = (uint)a.left.columns;
  for (uint done = 0; done < terms + DEPTH; done += DEPTH)
    {
      UNROLLED for (uint i = 0; i < ITEM_ROWS; i++)
        next_left[i] = fetch (left, count_below (done, 1, terms), i);
      UNROLLED for (uint j = 0; j < ITEM_COLUMNS; j++)
        next_right[j] = fetch (right, count_below (done, 1, terms), j);
      left.next += left.panel_step;
      right.next += right.panel_step;
      if (done > 0 && rows > 0)
        for (uint k = 0; k < DEPTH; k++)
          UNROLLED for (uint i = 0; i < ITEM_ROWS; i++)
            UNROLLED for (uint j = 0; j < ITEM_COLUMNS; j++)
              sums[i][j] = fma (lefts[k][y + i], rights[k][x + 16 * j], sums[i][j]);
      barrier (CLK_LOCAL_MEM_FENCE);
      UNROLLED for (uint i = 0; i < ITEM_ROWS; i++)
        lefts[left.term][left.line + 16 * i] = next_left[i];
      UNROLLED for (uint j = 0; j < ITEM_COLUMNS; j++)
        rights[right.term][right.line + 16 * j] = next_right[j];
      barrier (CLK_LOCAL_MEM_FENCE);
    }

  global float *result = a.result + (top + y) * a.result_stride + side + x;
  UNROLLED for (uint i = 0; i < ITEM_ROWS; i++, result += a.result_stride)
    UNROLLED for (uint j = 0; j < ITEM_COLUMNS; j++)
      if (i < rows && j < columns)
        result[16 * j] = sums[i][j];
}
