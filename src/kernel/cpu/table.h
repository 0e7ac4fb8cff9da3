/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The CPU's kernels

    The innermost loops of the CPU's stages.  They are compiled from one source, once for each
    instruction set, and each runs on the thread that calls it.  */

#pragma once

#include "kernel/kernels.h"

enum
{
  FLM_SPAN = 256,     /* at most: neurons whose sums stay in the first cache */
  FLM_SLICE_ROWS = 4, /* rows of a sparse matrix that are summed side by side */
  FLM_LOOK_AHEAD = 96 /* entries of a sparse matrix that may be read past its end */
};

/* The product that gives a rectangle of WHOLE's result.  */
static inline FlmProduct
flm_product_part (const FlmProduct *whole, size_t row, size_t rows, size_t column, size_t columns)
{
  FlmProduct part = *whole;
  part.left.data += row * part.left.row_stride;
  part.left.rows = rows;
  part.right.data += column * part.right.column_stride;
  part.right.columns = columns;
  if (part.start)
    part.start += row * part.start_stride + column;
  part.result += row * part.result_stride + column;
  return part;
}

/* The slices of one span, whose sums are indexed from its FIRST neuron.  */
typedef struct
{
  FlmSlices slices;
  size_t first;
  size_t lanes;  /* the first so many are in use; the sums of the others may or may not be made */
  bool prefetch; /* the state outgrows the second cache */
} FlmSparseSpan;

/* What flows back to one neuron from later steps.  */
typedef struct
{
  float d_fast[FLM_LANES], d_slow[FLM_LANES], filtered[FLM_LANES];
} FlmAdjoint;

/* The operands of leak_gradient in kernel/formulas.h, for COUNT neurons.  */
typedef struct
{
  const FlmDynamics *neurons;
  size_t count;
  FlmSubstep substep;
  const float *before, *after, *d_lateral;
  const float *ahead; /* states to fetch meanwhile */
  const float *d_fast_pool, *d_slow_pool;
  FlmAdjoint *adjoints;
  float *d_input, *d_alpha, *d_beta;
} FlmLeakGradient;

typedef struct
{
  void (*product) (const FlmProduct *product);
  void (*transpose) (const float *from, size_t from_stride, size_t rows, size_t columns, float *to,
                     size_t to_stride);

  void (*add) (float *sum, const float *values, size_t count);
  void (*multiply) (const float *first, const float *second, size_t count, float *results);
  void (*add_products) (float *sum, const float *first, const float *second, size_t count);
  float (*sum) (const float *values, size_t count);
  float (*dot) (const float *first, const float *second, size_t count);
  float (*normalise) (const float *row, const float *weight, const float *bias, size_t count,
                      float *standard, float *result);
  void (*normalise_back) (float *gradient, const float *standard, const float *weight, float scale,
                          size_t count);
  void (*adam) (const FlmAdamStep *step, const float *gradient, size_t count, float *value,
                float *mean, float *square);

  void (*exp) (const float *values, size_t count, float *results);
  void (*sigmoid) (const float *values, size_t count, float *results);
  void (*gelu) (const float *values, size_t count, float *results, float *slopes);
  void (*exponentiate) (float *tile, size_t stride, size_t rows, size_t columns, const float *bias,
                        float *peak, float *total);
  void (*scale_columns) (float *tile, size_t stride, size_t rows, size_t columns,
                         const float *factor, float *row_sums);

  void (*sparse_product) (const FlmSparseSpan *span, const float *state, float *sums);
  void (*sparse_product_back) (const FlmSparseSpan *span, const float *d_input, float *sums,
                               const float *state, float *d_weight);

  void (*gather) (const float *table, size_t stride, const uint32_t *rows, size_t count,
                  float *lanes);
  void (*scatter_add) (const float *lanes, size_t count, const uint32_t *rows, float *table,
                       size_t stride);
  void (*leak) (const FlmDynamics *neurons, size_t count, float carry, const float *input,
                const float *before, float *after, const float *ahead);
  void (*pool) (const FlmPools *pools, const FlmDynamics *neurons, const float *fast, float *slow,
                float *fast_means, float *slow_means);
  void (*leak_back) (const FlmLeakGradient *step);

  void (*sparse_product_solo) (const FlmSparseSpan *span, const float *state, float *sums);
  void (*leak_solo) (const FlmDynamics *neurons, size_t count, float carry, const float *before,
                     float *fast);
  void (*pool_solo) (const FlmPools *pools, const FlmDynamics *neurons, const float *fast,
                     float *slow, float *means);

  void (*gate) (const float *from_input, float *gates, const float *before, size_t size,
                float *after);
  void (*gate_back) (float *gates, const float *before, size_t size, float *d_state,
                     float *d_input);
} FlmKernels;

extern const FlmKernels flm_kernels_generic, flm_kernels_avx2, flm_kernels_avx512;
