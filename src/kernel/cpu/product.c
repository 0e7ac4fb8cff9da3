/* SPDX-License-Identifier: GPL-3.0-or-later */

/** One product, two providers

    Every dense product on the CPU passes through here.  @code{exact} is our
    kernel, whose order of summation is fixed.  @code{cblas} is whichever CBLAS
    GSL was linked with, which promises no order.  */

#include "kernel/cpu/stages.h"

#include <gsl/gsl_blas.h>

enum
{
  CBLAS_BANDS = 4,
  CBLAS_BAND_WORK = 4 << 20
};

/* MATRIX as it lies in memory, and whether that is its transpose.  */
static gsl_matrix_float
as_stored (FlmMatrix matrix, CBLAS_TRANSPOSE_t *transposed)
{
  const bool is_transposed = matrix.column_stride != 1 || matrix.row_stride < matrix.columns;
  if (is_transposed)
    matrix = flm_transposed (matrix);
  *transposed = is_transposed ? CblasTrans : CblasNoTrans;
  return (gsl_matrix_float){ .size1 = matrix.rows,
                             .size2 = matrix.columns,
                             .tda = matrix.row_stride,
                             .data = (float *)matrix.data };
}

static void
product_by_cblas (const FlmProduct *product)
{
  gsl_matrix_float result = { .size1 = product->left.rows,
                              .size2 = product->right.columns,
                              .tda = product->result_stride,
                              .data = product->result };
  if (product->start && product->start != product->result)
    for (size_t row = 0; row < result.size1; row++)
      memcpy (result.data + row * result.tda, product->start + row * product->start_stride,
              result.size2 * sizeof (float));
  CBLAS_TRANSPOSE_t left_transposed, right_transposed;
  const gsl_matrix_float left = as_stored (product->left, &left_transposed);
  const gsl_matrix_float right = as_stored (product->right, &right_transposed);
  gsl_blas_sgemm (left_transposed, right_transposed, 1, &left, &right, product->start ? 1 : 0,
                  &result);
}

/** Threads take bands across the longer side of the result.  A CBLAS may round
    differently at the edge of a band, so its bands depend on the size alone.  */

static size_t
count_bands (const FlmEngine *engine, size_t work)
{
  if (engine->arithmetic == FLM_ARITHMETIC_CBLAS)
    return work < (size_t)CBLAS_BANDS * CBLAS_BAND_WORK ? 1 : CBLAS_BANDS;
  return (size_t)flm_engine_team (engine, work);
}

void
flm_cpu_product (const FlmEngine *engine, const FlmProduct *whole)
{
  void (*const provider) (const FlmProduct *)
      = engine->arithmetic == FLM_ARITHMETIC_CBLAS ? product_by_cblas : engine->kernels->product;
  const size_t rows = whole->left.rows, columns = whole->right.columns;
  if (rows == 0)
    return;
  const size_t work = rows * columns * whole->left.columns;
  const size_t bands = count_bands (engine, work), length = MAX (rows, columns);
  if (bands == 1)
    {
      provider (whole);
      return;
    }
  const size_t band = flm_round_up (flm_parts (length, bands), FLM_LANES);
  FLM_PARALLEL (engine, work)
  for (size_t at = 0; at < length; at += band)
    {
      const size_t size = MIN (band, length - at);
      const FlmProduct part = rows >= columns ? flm_product_part (whole, at, size, 0, columns)
                                              : flm_product_part (whole, 0, rows, at, size);
      provider (&part);
    }
}
