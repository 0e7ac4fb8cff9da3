/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The dense product

    Tiles, panels and threads only decide which chains of multiply-adds advance together, so they
    can be tuned to a machine without moving a bit.  */

#pragma once

#include "kernel/cpu/shuffles.h"

enum
{
  TILE_VECTORS = 3,
  TILE_ROWS = REGISTERS / 4, /* the sums take three registers in four */
  PANEL_COLUMNS = TILE_VECTORS * WIDTH,
  PANEL_DEPTH = 256,
  TRANSPOSED_DEPTH = 128, /* a transposed left factor takes a cache line for each k */
  NEAR_STRIDE = 160,
  BLOCK_ROWS = 256 /* the rows of the left factor that stay in the second cache */
};

static void
transpose (const float *from, size_t from_stride, size_t rows, size_t columns, float *to,
           size_t to_stride)
{
  for (size_t row = 0; row < rows; row += WIDTH)
    for (size_t column = 0; column < columns; column += WIDTH)
      {
        Vector square[WIDTH];
        UNROLLED
        for (size_t i = 0; i < WIDTH; i++)
          square[i] = load_some (from + least (row + i, rows - 1) * from_stride + column,
                                 columns - column);
        transpose_square (square);
        UNROLLED
        for (size_t i = 0; i < WIDTH; i++)
          if (column + i < columns)
            store_some (to + (column + i) * to_stride + row, rows - row, square[i]);
      }
}

INLINE void
fetch_next_results (const FlmProduct *panel, size_t row, size_t vectors)
{
  if (row + 2 * TILE_ROWS > panel->left.rows)
    return;
  UNROLLED
  for (size_t i = 0; i < TILE_ROWS; i++)
    {
      UNROLLED
      for (size_t j = 0; j < vectors * WIDTH; j += FLM_LANES)
        __builtin_prefetch (panel->result + (row + TILE_ROWS + i) * panel->result_stride + j, 1);
    }
}

/** A tile holds its sums in registers.  The left factor is read where it lies,
    a float at a time, so it may be transposed at no cost.  Past the last row,
    a tile repeats that row and stores nothing.  */

INLINE void
multiply_tile (const FlmProduct *panel, size_t row, size_t vectors)
{
  const size_t rows = panel->left.rows - row, columns = panel->right.columns;
  const float *left[TILE_ROWS];
  Vector sums[TILE_ROWS][TILE_VECTORS];
  UNROLLED
  for (size_t i = 0; i < TILE_ROWS; i++)
    {
      const size_t at = row + least (i, rows - 1);
      left[i] = panel->left.data + at * panel->left.row_stride;
      UNROLLED
      for (size_t j = 0; j < vectors; j++)
        sums[i][j] = !panel->start ? splat (0)
                                   : load_some (panel->start + at * panel->start_stride + j * WIDTH,
                                                j + 1 < vectors ? WIDTH : columns - j * WIDTH);
    }

  fetch_next_results (panel, row, vectors);

  const size_t step = panel->left.column_stride, end = panel->left.columns * step;
  const float *right = panel->right.data;
#pragma GCC unroll 2
  for (size_t k = 0; k < end; k += step, right += panel->right.row_stride)
    {
      Vector across[TILE_VECTORS];
      UNROLLED
      for (size_t j = 0; j < vectors; j++)
        across[j] = load (right + j * WIDTH);
      UNROLLED
      for (size_t i = 0; i < TILE_ROWS; i++)
        {
          const Vector factor = splat (left[i][k]);
          UNROLLED
          for (size_t j = 0; j < vectors; j++)
            sums[i][j] = fused (factor, across[j], sums[i][j]);
        }
    }

  float *const result = panel->result + row * panel->result_stride;
  const size_t stride = panel->result_stride;
  UNROLLED
  for (size_t i = 0; i < TILE_ROWS; i++)
    if (i < rows)
      {
        UNROLLED
        for (size_t j = 0; j < vectors; j++)
          store_some (result + i * stride + j * WIDTH,
                      j + 1 < vectors ? WIDTH : columns - j * WIDTH, sums[i][j]);
      }
}

/** The right factor is read by whole vectors.  Its panel is copied first if it
    is transposed or ragged, or if its rows are far apart and enough tiles will
    read it to pay for having it in one piece.  */

static FlmMatrix
pack_panel (FlmMatrix right, size_t readers, float *packed)
{
  const size_t stride = (right.columns + WIDTH - 1) / WIDTH * WIDTH;
  if (right.column_stride != 1)
    {
      if (stride != right.columns)
        memset (packed, 0, right.rows * stride * sizeof *packed);
      transpose (right.data, right.column_stride, right.columns, right.rows, packed, stride);
    }
  else if (stride != right.columns || (readers > 4 * TILE_ROWS && right.row_stride > NEAR_STRIDE))
    for (size_t k = 0; k < right.rows; k++)
      for (size_t j = 0; j < right.columns; j += WIDTH)
        store (packed + k * stride + j,
               load_some (right.data + k * right.row_stride + j, right.columns - j));
  else
    return right;
  return (FlmMatrix){ packed, right.rows, right.columns, stride, 1 };
}

static void
multiply_panel (FlmProduct panel)
{
  _Alignas(64) float packed[PANEL_DEPTH * PANEL_COLUMNS];
  panel.right = pack_panel (panel.right, panel.left.rows, packed);
  for (size_t row = 0; row < panel.left.rows; row += TILE_ROWS)
    if (panel.right.columns > 2 * WIDTH)
      multiply_tile (&panel, row, 3);
    else if (panel.right.columns > WIDTH)
      multiply_tile (&panel, row, 2);
    else
      multiply_tile (&panel, row, 1);
}

/* A panel one vector wide cannot fill the FMA units, so four vectors are split 2 + 2, not 3 + 1.  */
static size_t
panel_width (size_t columns)
{
  if (columns <= PANEL_COLUMNS)
    return columns;
  return columns <= PANEL_COLUMNS + WIDTH ? 2 * WIDTH : PANEL_COLUMNS;
}

static void
product (const FlmProduct *whole)
{
  const size_t rows = whole->left.rows, depth = whole->left.columns;
  const size_t columns = whole->right.columns;
  const size_t most = whole->left.column_stride == 1 ? PANEL_DEPTH : TRANSPOSED_DEPTH;
  for (size_t row = 0; row < rows; row += BLOCK_ROWS)
    for (size_t k = 0; k == 0 || k < depth; k += most)
      for (size_t column = 0; column < columns; column += panel_width (columns - column))
        {
          FlmProduct panel = flm_product_part (whole, row, least (BLOCK_ROWS, rows - row), column,
                                               panel_width (columns - column));
          panel.left.data += k * panel.left.column_stride;
          panel.right.data += k * panel.right.row_stride;
          panel.left.columns = panel.right.rows = least (most, depth - k);
          if (k > 0)
            {
              panel.start = panel.result;
              panel.start_stride = panel.result_stride;
            }
          multiply_panel (panel);
        }
}
