/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The recurrence, forward

    Learning keeps every fast state for the backward pass, and scoring only the last two.  States
    lie a few cache lines further apart than they need to, so that one neuron's states at successive
    times fall into different sets of the cache.  */

#include "kernel/cpu/recurrence.h"

void *
flm_cpu_recurrence_new (FlmMemory *memory, const FlmRecurrence *r)
{
  const size_t neurons = r->graph->neurons, padded = flm_round_up (neurons, FLM_LANES);
  const size_t stride = (padded + 5) * FLM_LANES, groups = flm_parts (r->lanes, FLM_LANES);
  const size_t history = r->learning ? r->steps * r->substeps + 1 : 2;
  const bool holds = r->inputs.count > 0 || r->substeps > 1;
  FlmCpuRecurrence *self = flm_memory_record (memory, sizeof *self);
  *self = (FlmCpuRecurrence){
    .engine = memory->engine,
    .r = *r,
    .neurons = neurons,
    .padded = padded,
    .columns = r->inputs.count ?: neurons,
    .stride = stride,
    .history = history,
    .holds = holds,
    .fast = flm_memory_floats (memory, groups * history, stride),
    .slow = flm_memory_floats (memory, groups, stride),
    .held = flm_memory_floats (memory, holds, stride),
    .pooled = flm_memory_floats (memory, 2 * (r->pools.count + 1), FLM_LANES),
    .d_input = flm_memory_floats (memory, r->learning ? 2 : 0, stride),
    .d_bias = flm_memory_floats (memory, r->learning && r->inputs.count, stride),
    .adjoints = flm_memory_take (memory, r->learning ? neurons : 0, sizeof (FlmAdjoint)),
  };
  return self;
}

/* The scoring of one sequence keeps its states without lanes.  */
static size_t
stored_lanes (const FlmCpuRecurrence *self)
{
  return self->r.lanes == 1 && !self->r.learning ? 1 : FLM_LANES;
}

void
flm_cpu_reset_lane (void *recurrence, size_t lane)
{
  const FlmCpuRecurrence *self = recurrence;
  float *const fast = flm_cpu_fast_state (self, lane / FLM_LANES, 0) + lane % FLM_LANES;
  float *const slow = self->slow + lane / FLM_LANES * self->stride + lane % FLM_LANES;
  for (size_t i = 0, lanes = stored_lanes (self); i < self->neurons; i++)
    fast[i * lanes] = slow[i * lanes] = 0;
}

void
flm_cpu_read_state (void *recurrence, float *fast, float *slow)
{
  const FlmCpuRecurrence *self = recurrence;
  const float *const state = flm_cpu_fast_state (self, 0, 0);
  for (size_t i = 0, lanes = stored_lanes (self); i < self->neurons; i++)
    {
      fast[i] = state[i * lanes];
      slow[i] = self->slow[i * lanes];
    }
}

/* The drive of a neuron outside the input port is its bias, whatever the token.  */
static void
hold_biases (const FlmCpuRecurrence *self)
{
  for (size_t i = 0; i < self->neurons; i++)
    for (size_t lane = 0; lane < FLM_LANES; lane++)
      self->held[i * FLM_LANES + lane] = self->r.bias.value[i];
}

static void
hold_drives (const FlmCpuRecurrence *self, const FlmCpuStep *at)
{
  FLM_PARALLEL (self->engine, self->columns * FLM_NEURON_STEP_WORK)
  for (size_t first = 0; first < self->columns; first += FLM_SPAN)
    {
      _Alignas(64) float drives[FLM_SPAN * FLM_LANES];
      const size_t count = MIN (FLM_SPAN, self->columns - first);
      self->engine->kernels->gather (self->r.drives + first, self->r.drive_stride, at->rows,
                                     flm_round_up (count, FLM_LANES), drives);
      for (size_t i = 0; i < count; i++)
        {
          const size_t neuron = flm_cpu_column_neuron (self, first + i);
          const float bias = self->r.inputs.count ? self->r.bias.value[neuron] : 0;
          for (size_t lane = 0; lane < FLM_LANES; lane++)
            self->held[neuron * FLM_LANES + lane] = drives[i * FLM_LANES + lane] + bias;
        }
    }
}

static void
substep_forward (const FlmCpuRecurrence *self, const FlmCpuStep *at, size_t index)
{
  const FlmKernels *kernels = self->engine->kernels;
  const FlmRecurrence *r = &self->r;
  const float *const before = flm_cpu_fast_state (self, at->group, at->step * r->substeps + index);
  float *const after = flm_cpu_fast_state (self, at->group, at->step * r->substeps + index + 1);
  const float carry = flm_substep (index, r->substeps, r->rates.temporal).carry;
  FLM_PARALLEL (self->engine, flm_cpu_substep_work (self))
  for (size_t first = 0; first < self->neurons; first += FLM_SPAN)
    {
      _Alignas(64) float input[FLM_SPAN * FLM_LANES];
      const size_t count = MIN (FLM_SPAN, self->padded - first);
      if (self->holds)
        memcpy (input, self->held + first * FLM_LANES, count * FLM_LANES * sizeof *input);
      else
        kernels->gather (r->drives + first, r->drive_stride, at->rows, count, input);
      if (r->by_target.count)
        {
          const FlmSparseSpan span = flm_cpu_span (&r->by_target, first);
          kernels->sparse_product (&span, before, input);
        }
      kernels->leak (r->rates.neurons + first, MIN (FLM_SPAN, self->neurons - first), carry, input,
                     before + first * FLM_LANES, after + first * FLM_LANES);
    }
}

/** A row of features is the mean fast state of each pool, and then the mean slow state.  The states
    lie in lanes and the features in rows, so the means are transposed.  */

static void
step_forward (const FlmCpuRecurrence *self, const FlmCpuStep *at, float *features)
{
  const FlmKernels *kernels = self->engine->kernels;
  if (self->holds)
    hold_drives (self, at);
  for (size_t index = 0; index < self->r.substeps; index++)
    substep_forward (self, at, index);

  const FlmPools all = self->r.pools;
  const float *const fast = flm_cpu_fast_state (self, at->group, (at->step + 1) * self->r.substeps);
  float *const slow_pools = flm_cpu_slow_pools (self);
  FLM_PARALLEL (self->engine, (size_t)all.first[all.count] * FLM_NEURON_STEP_WORK)
  for (size_t pool = 0; pool < all.count; pool += FLM_LANES)
    kernels->pool (&(FlmPools){ all.first + pool, all.member, MIN (FLM_LANES, all.count - pool) },
                   self->r.rates.neurons, fast, self->slow + at->group * self->stride,
                   self->pooled + pool * FLM_LANES, slow_pools + pool * FLM_LANES);
  if (!at->scored)
    return;
  features += at->features;
  kernels->transpose (self->pooled, FLM_LANES, all.count, at->lanes, features, 2 * all.count);
  kernels->transpose (slow_pools, FLM_LANES, all.count, at->lanes, features + all.count,
                      2 * all.count);
}

static void
substep_solo (const FlmCpuRecurrence *self, const FlmCpuStep *at, size_t index)
{
  const FlmKernels *kernels = self->engine->kernels;
  const FlmRecurrence *r = &self->r;
  const float *const before = flm_cpu_fast_state (self, 0, at->step * r->substeps + index);
  float *const after = flm_cpu_fast_state (self, 0, at->step * r->substeps + index + 1);
  const float *const drives = r->drives + at->rows[0] * r->drive_stride;
  memcpy (after, r->inputs.count ? r->bias.value : drives, self->neurons * sizeof *after);
  for (size_t i = 0; i < r->inputs.count; i++)
    after[r->inputs.items[i]] += drives[i];
  FLM_PARALLEL (self->engine, (size_t)r->edges.count * FLM_LANES)
  for (size_t first = 0; first < r->by_target.count * FLM_SLICE_ROWS; first += FLM_SPAN)
    {
      const FlmSparseSpan span = flm_cpu_span (&r->by_target, first);
      kernels->sparse_product_solo (&span, before, after + first);
    }
  kernels->leak_solo (r->rates.neurons, self->neurons,
                      flm_substep (index, r->substeps, r->rates.temporal).carry, before, after);
}

static void
step_solo (const FlmCpuRecurrence *self, const FlmCpuStep *at, float *features)
{
  for (size_t index = 0; index < self->r.substeps; index++)
    substep_solo (self, at, index);
  self->engine->kernels->pool_solo (&self->r.pools, self->r.rates.neurons,
                                    flm_cpu_fast_state (self, 0, (at->step + 1) * self->r.substeps),
                                    self->slow, features + at->features);
}

void
flm_cpu_recur (void *recurrence, const FlmBatch *batch, float *features)
{
  FlmCpuRecurrence *self = recurrence;
  const bool solo = stored_lanes (self) == 1;
  if (self->r.inputs.count && !solo)
    hold_biases (self);
  for (size_t lane = 0; lane < batch->lanes; lane += FLM_LANES)
    {
      if (self->r.learning)
        memset (self->slow + lane / FLM_LANES * self->stride, 0, self->stride * sizeof (float));
      for (size_t step = 0; step < batch->steps; step++)
        {
          const FlmCpuStep at = flm_cpu_step (self, batch, lane, step);
          (solo ? step_solo : step_forward) (self, &at, features);
        }
    }
  if (!self->r.learning)
    self->now += batch->steps * self->r.substeps;
}
