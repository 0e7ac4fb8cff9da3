/* SPDX-License-Identifier: GPL-3.0-or-later */

/** What every device computes

    All arithmetic that takes time is in this chapter, for the CPU in each of its instruction sets
    and for OpenCL devices.  Every one of them gives the same bits, because:

    @enumerate
    @item Each operation is one that IEEE 754 rounds exactly.  A multiply-add is
    fused where the source says so and nowhere else.
    @item Vectors, threads and work-items run across independent results, so their number decides
    nothing.
    @item Where a sum must run along a vector, it runs over sixteen logical
    lanes, which are then folded in one fixed tree: lane @math{i+8} is added to lane @math{i}, then
    @math{i+4}, @math{i+2} and @math{i+1}.
    @item Underflow is gradual, since machines flush differently.
    @end enumerate

    This header holds the operands, and is read both as C and as OpenCL C.  A pointer that is marked
    @code{FLM_GLOBAL} is to the memory of the device that runs the kernel.  Strides count floats,
    and @code{d_@var{x}} is the gradient of the loss by @var{x}.  */

#pragma once

#ifndef __OPENCL_VERSION__
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#define FLM_GLOBAL
#endif

/* These fix orders of summation, so changing one moves bits.  */
enum
{
  FLM_LANES = 16,         /* windows or documents that go through a recurrence side by side */
  FLM_HEAD_BLOCK = 144,   /* positions that add to the output bias's gradient together */
  FLM_HEAD_WORDS = 256,   /* at most, in a slice of the vocabulary */
  FLM_SOFTMAX_CHAINS = 4, /* choice c of a softmax adds to partial sum c mod 4 */
};

/* A parameter as a pass sees it.  */
typedef struct
{
  FLM_GLOBAL float *value;
  FLM_GLOBAL float *gradient; /* NULL if it is not to be computed */
} FlmWeight;

/* A matrix to be read.  One of its strides is 1.  */
typedef struct
{
  FLM_GLOBAL const float *data;
  size_t rows, columns;
  size_t row_stride, column_stride;
} FlmMatrix;

/** A product is @math{C = S + AB}.  The start @math{S} is absent, or one row for all rows (a stride
    of 0), or @math{C} itself.  Each entry is one chain of fused multiply-adds, from its start and in
    rising order of the inner index.  */

typedef struct
{
  FlmMatrix left, right;
  FLM_GLOBAL const float *start;
  size_t start_stride;
  FLM_GLOBAL float *result;
  size_t result_stride;
} FlmProduct;

/* Adds ROWS to SUM one after another, each entry times its like in FACTORS unless that is NULL.  */
typedef struct
{
  FlmMatrix rows;
  FLM_GLOBAL const float *factors;
  FLM_GLOBAL float *sum;
} FlmRowSum;

/* Row i of LIST stands for row INDEX[i] of TABLE.  */
typedef struct
{
  FLM_GLOBAL float *table, *list;
  FLM_GLOBAL const uint32_t *index;
  size_t count, width;
} FlmIndexedRows;

/* FIRST has COUNT entries, in rows of LENGTH but for the last.  Result i is the scalar product of
   row i with what begins at SECOND + i * SECOND_STRIDE.  */
typedef struct
{
  FLM_GLOBAL const float *first, *second;
  size_t count, length, second_stride;
  FLM_GLOBAL float *results;
} FlmDots;

/* Layer normalisation, which keeps each row's STANDARD form and its SCALE for the backward pass.  */
typedef struct
{
  FlmWeight weight, bias;
  size_t size;
  FLM_GLOBAL float *standard, *scale, *output;
} FlmNormRows;

typedef struct
{
  float clip, decay, step_size, inverse_root_correction;
} FlmAdamStep;

/* A tensor that the optimizer moves.  */
typedef struct
{
  FlmWeight weight;
  FLM_GLOBAL float *mean, *square;
  size_t count;
} FlmLearned;

/** The state of a recurrence lies as @code{[neuron][FLM_LANES]}, so an edge is one multiply-add for
    all lanes.  A sparse matrix lies in @dfn{slices}: rows of like length, their entries interleaved
    and padded with zero weights.  A row's sum takes its entries in the order in which they lie.  */

typedef struct
{
  FLM_GLOBAL const uint32_t *first;  /* where each slice's entries begin, and the last one's end */
  FLM_GLOBAL const uint32_t *row;    /* the neuron of each row of each slice */
  FLM_GLOBAL const uint32_t *source; /* for each entry, its column times FLM_LANES */
  FLM_GLOBAL float *weight;
  size_t count;
} FlmSlices;

/* The edges of a graph, counted in the order of their targets.  */
typedef struct
{
  FLM_GLOBAL const uint32_t *start; /* the first edge into each neuron, and the end */
  FLM_GLOBAL const uint32_t *edge;  /* each edge's place in the graph's file */
  FLM_GLOBAL const float *base;     /* the graph's weights, in the file's order */
  FlmWeight log_gain, gain_logit;
  FLM_GLOBAL float *normalised;
  FLM_GLOBAL const uint32_t *forward_entry,
      *backward_entry;                                /* in the slices by target, by source */
  FLM_GLOBAL float *forward_weight, *backward_weight; /* the second is NULL in scoring */
  FLM_GLOBAL float *d_weight;                         /* for the slices by source */
  FLM_GLOBAL float *norm, *d_gain;                    /* by neuron */
  uint32_t neurons, count;
  float scale; /* of the gain, which sets the starting radius */
} FlmEdges;

/* Pool p has the neurons member[first[p]] up to member[first[p + 1] - 1].  Those that are not read
   out follow, as if in pool COUNT.  */
typedef struct
{
  FLM_GLOBAL const uint32_t *first;
  FLM_GLOBAL const uint32_t *member;
  size_t count;
} FlmPools;

typedef struct
{
  float alpha, inverse_alpha, beta;
  float keep_fast, keep_slow; /* 1 - alpha and 1 - beta */
  uint32_t pool;
} FlmDynamics;

/* What the dynamics of the neurons are made from.  */
typedef struct
{
  FlmWeight alpha_logit, beta_logit;
  FLM_GLOBAL const uint32_t *pool, *lesioned;
  FLM_GLOBAL FlmDynamics *neurons;
  FLM_GLOBAL float *alpha_sigmoid, *beta_sigmoid, *d_alpha, *d_beta;
  uint32_t count, temporal, slow;
} FlmRates;

/** A token is one or more @dfn{substeps} of the fast state, and the last of them moves the slow
    state too.  Each carry is 1 or 0.  */

typedef struct
{
  float carry;      /* this substep keeps some of the fast state */
  float next_carry; /* the next one does */
  float slow_carry; /* the slow state outlasts a token */
  uint32_t is_last;
} FlmSubstep;

static inline FlmSubstep
flm_substep (size_t index, size_t substeps, bool temporal)
{
  const FlmSubstep substep = { temporal || index > 0, temporal || index + 1 < substeps, temporal,
                               index + 1 == substeps };
  return substep;
}

/* A row of features may have several targets, or none.  */
typedef struct
{
  uint32_t row, token;
} FlmTarget;

/* The loss of a target is PEAK + ln TOTAL - LOGIT.  */
typedef struct
{
  float logit, peak;
  double total;
} FlmTargetScore;
