/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The table of kernels

    All arithmetic that takes time is in these functions.  They are compiled
    from one source, once for each instruction set, and every build of them
    gives the same bits:

    @enumerate
    @item Each operation is one that IEEE 754 rounds exactly.  A multiply-add is
    fused where the source says so and nowhere else.
    @item Vectors run across independent results, so their width decides nothing.
    @item Where a sum must run along a vector, it runs over sixteen logical
    lanes, which are then folded in one fixed tree.
    @item Underflow is gradual, since x86 and ARM flush differently.
    @end enumerate

    A kernel runs on the thread that calls it.  Strides count floats.  */

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum
{
  FLM_LANES = 16,     /* windows or documents that go through a recurrence side by side */
  FLM_SPAN = 256,     /* neurons whose sums stay in the first cache; threads share out spans */
  FLM_SLICE_ROWS = 4, /* rows of a sparse matrix that are summed side by side */
  FLM_LOOK_AHEAD = 96 /* entries of a sparse matrix that may be read past its end */
};

/* A matrix to be read.  One of its strides is 1.  */
typedef struct
{
  const float *data;
  size_t rows, columns;
  size_t row_stride, column_stride;
} FlmMatrix;

/** A product is @math{C = S + AB}.  The start @math{S} is absent, or one row
    for all rows (a stride of 0), or @math{C} itself.  */

typedef struct
{
  FlmMatrix left, right;
  const float *start;
  size_t start_stride;
  float *result;
  size_t result_stride;
} FlmProduct;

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

/** The state of a recurrence lies as @code{[neuron][FLM_LANES]}, so an edge is
    one multiply-add for all lanes.  A sparse matrix lies in slices: rows of
    like length, their entries interleaved and padded with zero weights.  */

typedef struct
{
  const uint32_t *first;  /* where each slice's entries begin, and the last one's end */
  const uint8_t *row;     /* for each row of each slice, its place in the result */
  const uint32_t *source; /* for each entry, its column times FLM_LANES */
  const float *weight;
  size_t count;
  bool far; /* the state outgrows the second cache, and must be fetched early */
} FlmSlices;

/* Where the gradient of ENTRY lies, if every slice has a multiple of 16 entries.  */
static inline size_t
flm_gradient_place (size_t entry)
{
  return entry / 16 * 16 + entry % 4 * 4 + entry / 4 % 4;
}

/* Pool p has the neurons member[first[p]] up to member[first[p + 1] - 1].  */
typedef struct
{
  const uint32_t *first;
  const uint32_t *member;
  size_t count;
} FlmPools;

typedef struct
{
  float alpha, inverse_alpha, beta;
  float keep_fast, keep_slow; /* 1 - alpha and 1 - beta; 0 without temporal state */
  uint32_t pool;
} FlmDynamics;

/* What flows back to one neuron from later steps.  */
typedef struct
{
  float fast[FLM_LANES], slow[FLM_LANES], echo[FLM_LANES];
} FlmAdjoint;

typedef struct
{
  const FlmDynamics *neurons;
  size_t count;
  float carry;                              /* 1 with temporal state, else 0 */
  const float *before, *after;              /* the fast state around the step */
  const float *heard;                       /* the gradient that came back along the edges */
  const float *by_fast_pool, *by_slow_pool; /* the gradient for any one member of a pool */
  FlmAdjoint *adjoints;
  float *by_input, *by_alpha, *by_beta;
} FlmLeakGradient;

typedef struct
{
  float clip, decay, step_size, inverse_root_correction;
} FlmAdamStep;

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

  void (*sparse_product) (const FlmSlices *slices, const float *state, float *sums);
  void (*sparse_product_back) (const FlmSlices *slices, const float *by_input, float *sums,
                               const float *state, float *by_weight);

  void (*spread) (const float *table, size_t stride, const uint32_t *rows, size_t count,
                  float *lanes);
  void (*collect) (const float *lanes, size_t count, const uint32_t *rows, float *table,
                   size_t stride);
  void (*leak) (const FlmDynamics *neurons, size_t count, const float *input, const float *before,
                float *after);
  void (*pool) (const FlmPools *pools, const FlmDynamics *neurons, const float *fast, float *slow,
                float *fast_means, float *slow_means);
  void (*leak_back) (const FlmLeakGradient *step);

  void (*sparse_product_solo) (const FlmSlices *slices, const float *state, float *sums);
  void (*leak_and_pool_solo) (const FlmPools *pools, const FlmDynamics *neurons,
                              const float *before, float *fast, float *slow, float *means);

  void (*gate) (const float *from_input, float *gates, const float *before, size_t size,
                float *after);
  void (*gate_back) (float *gates, const float *before, size_t size, float *by_state,
                     float *by_input);
} FlmKernels;

extern const FlmKernels flm_kernels_generic, flm_kernels_avx2, flm_kernels_avx512;
