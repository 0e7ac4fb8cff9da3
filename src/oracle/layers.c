/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The oracle's layers

    Each layer stands beside its backward pass, and every product is one call of BLAS.  */

#include "oracle/core.h"

#include "oracle/wide.h"

enum
{
  CACHE_LINE = 64 /* bytes; a vector that straddles two costs double */
};

gsl_matrix *
flm_oracle_unset_matrix (size_t rows, size_t columns)
{
  gsl_block *block = gsl_block_alloc (rows * columns + CACHE_LINE / sizeof (double));
  if (!block)
    g_error ("no memory for a matrix of %zu by %zu", rows, columns);
  const size_t offset = -(uintptr_t)block->data % CACHE_LINE / sizeof (double);
  gsl_matrix *matrix = gsl_matrix_alloc_from_block (block, offset, rows, columns, columns);
  matrix->owner = 1;
  return matrix;
}

gsl_matrix *
flm_oracle_matrix (size_t rows, size_t columns)
{
  gsl_matrix *matrix = flm_oracle_unset_matrix (rows, columns);
  memset (matrix->data, 0, rows * columns * sizeof (double));
  return matrix;
}

void
flm_oracle_keep (gsl_matrix **place, gsl_matrix *matrix)
{
  gsl_matrix_free (*place);
  *place = matrix;
}

gsl_matrix
flm_oracle_block (const gsl_matrix *matrix, size_t top, size_t left, size_t rows, size_t columns)
{
  return gsl_matrix_const_submatrix (matrix, top, left, rows, columns).matrix;
}

gsl_matrix
flm_oracle_at_step (const gsl_matrix *matrix, FlmChunk chunk, size_t step)
{
  return gsl_matrix_view_array_with_tda (flm_oracle_row (matrix, step), chunk.lanes, matrix->size2,
                                         chunk.steps * matrix->tda)
      .matrix;
}

FLM_ORACLE_WIDE void
flm_oracle_tanh (double *values, size_t count)
{
#pragma omp simd
  for (size_t i = 0; i < count; i++)
    values[i] = flm_oracle_tangent (values[i]);
}

FLM_ORACLE_WIDE double
flm_oracle_softmax (double *values, size_t count)
{
  double largest = values[0], sum = 0;
#pragma omp simd reduction(max : largest)
  for (size_t i = 0; i < count; i++)
    largest = MAX (largest, values[i]);
#pragma omp simd reduction(+ : sum)
  for (size_t i = 0; i < count; i++)
    {
      values[i] = exp (values[i] - largest);
      sum += values[i];
    }
  cblas_dscal ((int)count, 1 / sum, values, 1);
  return largest + log (sum);
}

/** An affine layer is @math{Y = X W^T + b}.  */

gsl_matrix *
flm_oracle_affine (FlmOracleLayer layer, const gsl_matrix *input)
{
  gsl_matrix *output = flm_oracle_unset_matrix (input->size1, layer.weight.value.size1);
  for (size_t row = 0; row < output->size1; row++)
    memcpy (flm_oracle_row (output, row), layer.bias.value.data, output->size2 * sizeof (double));
  gsl_blas_dgemm (CblasNoTrans, CblasTrans, 1, input, &layer.weight.value, 1, output);
  return output;
}

gsl_matrix *
flm_oracle_affine_backward (FlmOracleLayer layer, const gsl_matrix *input,
                            const gsl_matrix *d_output)
{
  for (size_t row = 0; row < d_output->size1; row++)
    cblas_daxpy ((int)d_output->size2, 1, flm_oracle_row (d_output, row), 1,
                 layer.bias.gradient.data, 1);
  gsl_blas_dgemm (CblasTrans, CblasNoTrans, 1, d_output, input, 1, &layer.weight.gradient);
  gsl_matrix *d_input = flm_oracle_matrix (input->size1, input->size2);
  gsl_blas_dgemm (CblasNoTrans, CblasNoTrans, 1, d_output, &layer.weight.value, 0, d_input);
  return d_input;
}

/** LayerNorm is @math{y = w z + b} with @math{z = (x - \mu) / \sigma}, where
    @math{\sigma^2} is the biased variance of the row plus @math{10^{-5}}.  With
    @math{g = w\,dy}, and bars for means over the row,
    @math{dx = (g - \bar g - z\,\overline{g z}) / \sigma}.  */

/* Sets Z and returns sigma.  */
FLM_ORACLE_WIDE static double
standardise (const double *x, size_t width, double *z)
{
  double sum = 0, squares = 0;
#pragma omp simd reduction(+ : sum)
  for (size_t i = 0; i < width; i++)
    sum += x[i];
  const double mean = sum / (double)width;
#pragma omp simd reduction(+ : squares)
  for (size_t i = 0; i < width; i++)
    squares += (x[i] - mean) * (x[i] - mean);
  const double sigma = sqrt (squares / (double)width + 1e-5), scale = 1 / sigma;
#pragma omp simd
  for (size_t i = 0; i < width; i++)
    z[i] = (x[i] - mean) * scale;
  return sigma;
}

FLM_ORACLE_WIDE gsl_matrix *
flm_oracle_norm (FlmOracleLayer layer, const gsl_matrix *input)
{
  gsl_matrix *output = flm_oracle_unset_matrix (input->size1, input->size2);
  for (size_t row = 0; row < input->size1; row++)
    {
      double *y = flm_oracle_row (output, row);
      standardise (flm_oracle_row (input, row), input->size2, y);
#pragma omp simd
      for (size_t i = 0; i < input->size2; i++)
        y[i] = layer.weight.value.data[i] * y[i] + layer.bias.value.data[i];
    }
  return output;
}

gsl_matrix *
flm_oracle_norm_backward (FlmOracleLayer layer, const gsl_matrix *input, const gsl_matrix *d_output)
{
  const size_t width = input->size2;
  const double *w = layer.weight.value.data;
  g_autofree double *z = g_new0 (double, width);
  gsl_matrix *d_input = flm_oracle_matrix (input->size1, width);
  for (size_t row = 0; row < input->size1; row++)
    {
      const double sigma = standardise (flm_oracle_row (input, row), width, z);
      const double *dy = flm_oracle_row (d_output, row);
      double mean_g = 0, mean_gz = 0;
      for (size_t i = 0; i < width; i++)
        {
          layer.weight.gradient.data[i] += dy[i] * z[i];
          layer.bias.gradient.data[i] += dy[i];
          mean_g += w[i] * dy[i] / (double)width;
          mean_gz += w[i] * dy[i] * z[i] / (double)width;
        }
      for (size_t i = 0; i < width; i++)
        flm_oracle_row (d_input, row)[i] = (w[i] * dy[i] - mean_g - z[i] * mean_gz) / sigma;
    }
  return d_input;
}

FlmOracleHistory
flm_oracle_history_new (size_t lanes, size_t width)
{
  return (FlmOracleHistory){ .start = flm_oracle_matrix (lanes, width) };
}

void
flm_oracle_history_advance (FlmOracleHistory *history, FlmChunk chunk, bool keep)
{
  if (history->states)
    {
      const gsl_matrix last = flm_oracle_history_after (history, history->chunk.steps - 1);
      gsl_matrix start = flm_oracle_history_before (history, 0);
      gsl_matrix_memcpy (&start, &last);
      gsl_matrix_free (history->states);
    }
  history->chunk = chunk;
  history->states
      = keep ? flm_oracle_unset_matrix (chunk.lanes * chunk.steps, history->start->size2) : NULL;
}

gsl_matrix
flm_oracle_history_before (const FlmOracleHistory *history, size_t step)
{
  if (step > 0 && history->states)
    return flm_oracle_history_after (history, step - 1);
  return flm_oracle_block (history->start, 0, 0, history->chunk.lanes, history->start->size2);
}

gsl_matrix
flm_oracle_history_after (const FlmOracleHistory *history, size_t step)
{
  if (!history->states)
    return flm_oracle_block (history->start, 0, 0, history->chunk.lanes, history->start->size2);
  return flm_oracle_at_step (history->states, history->chunk, step);
}

void
flm_oracle_history_clear (FlmOracleHistory *history)
{
  gsl_matrix_free (history->start);
  gsl_matrix_free (history->states);
}
