/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Softmax down columns

    Logits lie with a row for each choice and a column for each position.  The
    maximum and the sum of a position then run down a column, and vectors run
    across positions with no folding.  */

#pragma once

#include "kernel/cpu/shuffles.h"
#include "kernel/formulas.h"

INLINE Vector
load_logits (const float *tile, size_t stride, const float *bias, size_t row, size_t columns)
{
  return load_some (tile + row * stride, columns) + bias[row];
}

INLINE Vector
column_peaks (const float *tile, size_t stride, size_t rows, size_t columns, const float *bias)
{
  Vector peaks[FLM_SOFTMAX_CHAINS];
  UNROLLED
  for (size_t i = 0; i < FLM_SOFTMAX_CHAINS; i++)
    peaks[i] = splat (-FLT_MAX);
  for (size_t row = 0; row < rows; row += FLM_SOFTMAX_CHAINS)
    {
      UNROLLED
      for (size_t i = 0; i < FLM_SOFTMAX_CHAINS; i++)
        peaks[i] = larger (load_logits (tile, stride, bias, least (row + i, rows - 1), columns),
                           peaks[i]);
    }
  return larger (larger (peaks[0], peaks[1]), larger (peaks[2], peaks[3]));
}

INLINE void
exponentiate_columns (float *tile, size_t stride, size_t rows, size_t columns, const float *bias,
                      float *peak, float *total)
{
  const Vector peaks = column_peaks (tile, stride, rows, columns, bias);
  Vector sums[FLM_SOFTMAX_CHAINS] = { 0 };
  for (size_t row = 0; row < rows; row += FLM_SOFTMAX_CHAINS)
    {
      UNROLLED
      for (size_t i = 0; i < FLM_SOFTMAX_CHAINS; i++)
        if (row + i < rows)
          {
            const Vector power
                = exponential (load_logits (tile, stride, bias, row + i, columns) - peaks);
            store_some (tile + (row + i) * stride, columns, power);
            sums[i] += power;
          }
    }
  store_some (peak, columns, peaks);
  store_some (total, columns, (sums[0] + sums[1]) + (sums[2] + sums[3]));
}

/* Turns each entry into exp (entry + its row's bias - its column's peak).  */
static void
exponentiate (float *tile, size_t stride, size_t rows, size_t columns, const float *bias,
              float *peak, float *total)
{
  size_t at = 0;
  for (; at + WIDTH <= columns; at += WIDTH)
    exponentiate_columns (tile + at, stride, rows, WIDTH, bias, peak + at, total + at);
  if (at < columns)
    exponentiate_columns (tile + at, stride, rows, columns - at, bias, peak + at, total + at);
}

/* Multiplies each column by its factor, and adds each row to its sum unless
   ROW_SUMS is NULL.  COLUMNS is a multiple of 16.  */
static void
scale_columns (float *tile, size_t stride, size_t rows, size_t columns, const float *factor,
               float *row_sums)
{
  for (size_t row = 0; row < rows; row++, tile += stride)
    {
      Lanes sums = { 0 };
      for (size_t column = 0; column < columns; column += FLM_LANES)
        {
          UNROLLED
          for (size_t p = 0; p < PARTS; p++)
            {
              const size_t at = column + p * WIDTH;
              const Vector scaled = load (tile + at) * load (factor + at);
              store (tile + at, scaled);
              sums.part[p] += scaled;
            }
        }
      if (row_sums)
        row_sums[row] += fold (sums);
    }
}
