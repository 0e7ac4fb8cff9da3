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

static FlmProduct
band_of (const FlmProduct *whole, size_t first, size_t end)
{
  const size_t rows = whole->left.rows, columns = whole->right.columns;
  return rows >= columns ? flm_product_part (whole, first, end - first, 0, columns)
                         : flm_product_part (whole, 0, rows, first, end - first);
}

static size_t
product_work (const FlmProduct *whole)
{
  return whole->left.rows * whole->right.columns * whole->left.columns;
}

static size_t
cblas_band (const FlmProduct *whole)
{
  const size_t length = MAX (whole->left.rows, whole->right.columns);
  return product_work (whole) < (size_t)CBLAS_BANDS * CBLAS_BAND_WORK
             ? length
             : flm_round_up (flm_parts (length, CBLAS_BANDS), FLM_LANES);
}

static void
cblas_bands (G_GNUC_UNUSED const FlmEngine *engine, const void *operands, size_t first, size_t end)
{
  for (size_t at = first, size = cblas_band (operands); at < end; at += size)
    {
      const FlmProduct band = band_of (operands, at, MIN (at + size, end));
      product_by_cblas (&band);
    }
}

static void
exact_band (const FlmEngine *engine, const void *operands, size_t first, size_t end)
{
  const FlmProduct band = band_of (operands, first, end);
  engine->kernels->product (&band);
}

void
flm_cpu_product (const FlmEngine *engine, const FlmProduct *whole)
{
  const bool cblas = engine->arithmetic == FLM_ARITHMETIC_CBLAS;
  if (whole->left.rows > 0)
    flm_parallel (engine,
                  (FlmLoop){ cblas ? cblas_bands : exact_band, whole,
                             MAX (whole->left.rows, whole->right.columns),
                             cblas ? cblas_band (whole) : FLM_LANES, product_work (whole) });
}
