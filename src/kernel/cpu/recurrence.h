/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The recurrence on the CPU

    Lanes go through in groups of sixteen, one group after another, and within a substep threads
    share out spans of neurons.  A span's input is gathered, multiplied and leaked while it is in
    the first cache.  This header is what the forward and the backward pass share.

    Where every neuron takes the token once, a span gathers its drives straight from their table.
    With input ports or several substeps they are @dfn{held}: gathered once for the token, into a
    state of their own.  */

#pragma once

#include "kernel/cpu/stages.h"

typedef struct
{
  const FlmEngine *engine;
  FlmRecurrence r;
  size_t neurons;
  size_t padded;  /* the neurons, rounded up to whole lanes */
  size_t span;    /* neurons in one */
  size_t columns; /* of the drives */
  size_t stride;  /* from one state to the next */
  size_t history; /* fast states that a group keeps */
  size_t now;     /* substeps taken so far, in scoring */
  bool holds;
  float *fast; /* [group][history][neuron][lane] */
  float *slow; /* [group][neuron][lane] */
  float *held; /* [neuron][lane]: the drives, or their gradient */
  float
      *pooled; /* [fast, slow][pool and one more][lane]: the means, or the gradient for a member */
  float *d_input; /* [substep mod 2][neuron][lane] */
  float *d_bias;  /* [neuron][lane] */
  FlmAdjoint *adjoints;
} FlmCpuRecurrence;

/* Up to sixteen lanes of a batch, at one step: the operands of each parallel loop.  */
typedef struct
{
  const FlmCpuRecurrence *self;
  size_t group, lanes, step;
  size_t substep; /* the present one */
  bool ends_batch;
  uint32_t rows[FLM_LANES]; /* of the drives; idle lanes repeat the last, and get no gradient */
  bool scored;
  float *features; /* its rows, if it is scored; in the backward pass, their gradient */
} FlmCpuStep;

enum
{
  FLM_EDGE_STEP_WORK = 4 * FLM_LANES,   /* of an edge in one substep */
  FLM_NEURON_STEP_WORK = 32 * FLM_LANES /* and of a neuron */
};

static inline FlmCpuStep
flm_cpu_step (const FlmCpuRecurrence *self, const FlmBatch *batch, size_t lane, size_t step,
              float *features)
{
  FlmCpuStep at = { self,
                    lane / FLM_LANES,
                    MIN (FLM_LANES, batch->lanes - lane),
                    step,
                    .ends_batch = step + 1 == batch->steps,
                    .scored = step >= batch->burn_in };
  for (size_t i = 0; i < FLM_LANES; i++)
    at.rows[i] = batch->tokens[step * batch->lanes + lane + MIN (i, at.lanes - 1)];
  if (at.scored)
    at.features
        = features + ((step - batch->burn_in) * batch->lanes + lane) * 2 * self->r.pools.count;
  return at;
}

/* The substeps of the batch before the present one.  */
static inline size_t
flm_cpu_time (const FlmCpuStep *at)
{
  return at->step * at->self->r.substeps + at->substep;
}

/* The fast state of GROUP after TIME substeps of the batch.  */
static inline float *
flm_cpu_fast_state (const FlmCpuRecurrence *self, size_t group, size_t time)
{
  return self->fast + (group * self->history + (self->now + time) % self->history) * self->stride;
}

static inline float *
flm_cpu_slow_pools (const FlmCpuRecurrence *self)
{
  return self->pooled + (self->r.pools.count + 1) * FLM_LANES;
}

static inline size_t
flm_cpu_column_neuron (const FlmCpuRecurrence *self, size_t column)
{
  return self->r.inputs.count ? self->r.inputs.items[column] : column;
}

static inline void
flm_cpu_for_neurons (const FlmCpuStep *at, FlmLoopBody body)
{
  const FlmCpuRecurrence *self = at->self;
  flm_parallel (self->engine, (FlmLoop){ body, at, self->padded, self->span,
                                         (size_t)self->r.edges.count * FLM_EDGE_STEP_WORK
                                             + self->padded * FLM_NEURON_STEP_WORK });
}

static inline void
flm_cpu_for_columns (const FlmCpuStep *at, FlmLoopBody body)
{
  const FlmCpuRecurrence *self = at->self;
  flm_parallel (self->engine, (FlmLoop){ body, at, self->columns, FLM_LANES,
                                         self->columns * FLM_NEURON_STEP_WORK });
}

static inline void
flm_cpu_for_pools (const FlmCpuStep *at, FlmLoopBody body)
{
  const FlmPools pools = at->self->r.pools;
  flm_parallel (at->self->engine,
                (FlmLoop){ body, at, pools.count, FLM_LANES,
                           (size_t)pools.first[pools.count] * FLM_NEURON_STEP_WORK });
}

/** The history of the fast state outgrows the caches, so each span's work fetches the states that
    its thread will need next.  After the thread's last span, those are its first span's at the
    next time.  */

static inline const float *
flm_cpu_next_states (const float *now, const float *next, size_t following, size_t first,
                     size_t end)
{
  return following < end ? now + following * FLM_LANES : next + first * FLM_LANES;
}

/* The span of MATRIX that begins at neuron FIRST.  A state of 8,192 neurons is half a megabyte.  */
static inline FlmSparseSpan
flm_cpu_span (const FlmCpuStep *at, const FlmSlices *matrix, size_t first)
{
  const size_t slice = first / FLM_SLICE_ROWS;
  return (FlmSparseSpan){ { matrix->first + slice, matrix->row + first, matrix->source,
                            matrix->weight,
                            MIN (at->self->span / FLM_SLICE_ROWS, matrix->count - slice) },
                          first,
                          at->lanes,
                          matrix->count > 8192 / FLM_SLICE_ROWS };
}
