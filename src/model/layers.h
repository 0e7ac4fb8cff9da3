/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Layers that architectures share

    Each has its forward and its backward function side by side.  A backward
    function adds to the gradients of its parameters.  Rows lie without gaps.  */

#pragma once

#include "model/core.h"

typedef struct
{
  const FlmEngine *engine;
  FlmWeight weight, bias; /* [outputs][inputs], and [outputs] or none */
  size_t inputs, outputs;
} FlmAffine;

FlmAffine flm_affine_of (FlmPass *pass, FlmWeight weight, FlmWeight bias, size_t inputs,
                         size_t outputs);

/* The layer with the parameters NAME.weight and NAME.bias.  */
FlmAffine flm_affine (FlmPass *pass, const char *name, size_t inputs, size_t outputs);
void flm_affine_forward (const FlmAffine *layer, const float *input, size_t rows, float *output,
                         size_t output_stride);

/* D_INPUT may be NULL, or INPUT itself.  */
void flm_affine_backward (const FlmAffine *layer, const float *input, FlmMatrix d_output,
                          float *d_input);

typedef struct
{
  const FlmEngine *engine;
  FlmNormRows rows;
} FlmNorm;

FlmNorm flm_norm (FlmPass *pass, const char *name, size_t size);

/* Returns the layer's output.  */
float *flm_norm_forward (const FlmNorm *layer, const float *input, size_t rows);

/* Turns the gradient by the output into that by the input.  */
void flm_norm_backward (const FlmNorm *layer, float *gradient, size_t rows);

/** The distinct tokens of a batch, in order of appearance.  In real text they
    are fewer than half.  */

typedef struct
{
  uint32_t *tokens;
  size_t count;
  uint32_t *place; /* of each position's token among them */
  uint32_t *seen;  /* by token: its place plus one; all zero between calls */
} FlmDistinct;

FlmDistinct flm_distinct (FlmPass *pass);
void flm_distinct_find (FlmDistinct *distinct, const uint32_t *tokens, size_t count);

/** Every architecture begins with an affine map of the embedding.  That depends
    on the token alone, so it is a table with a row for each distinct token.  In
    the backward pass the same table holds the gradient.  */

typedef struct
{
  FlmAffine affine;
  FlmWeight embedding;
  FlmDistinct distinct;
  FlmIndices tokens;
  float *embedded;
  float *table;
  size_t most_rows, stride;
} FlmLookup;

FlmLookup flm_lookup (FlmPass *pass, FlmAffine affine);
void flm_lookup_forward (FlmLookup *lookup, const FlmBatch *batch);

/* Zeroes the table, so that gradients can be added to its rows.  */
void flm_lookup_clear (const FlmLookup *lookup);
void flm_lookup_backward (const FlmLookup *lookup);

/* For the cores that run on the CPU alone.  */
static inline float *
flm_lookup_row (const FlmLookup *lookup, size_t position)
{
  return lookup->table + lookup->distinct.place[position] * lookup->stride;
}
