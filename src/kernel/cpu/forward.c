/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The recurrence, forward

    Learning keeps every fast state for the backward pass, and scoring only the last two.  States
    lie a few cache lines further apart than they need to, so that one neuron's states at successive
    times fall into different sets of the cache.  */

#include "kernel/cpu/recurrence.h"

/** A span is the least that a thread can take.  Shorter ones are padded more, so they are chosen
    only where a thread would otherwise have none.  */

size_t
flm_cpu_span_size (const FlmEngine *engine, size_t neurons)
{
  size_t span = FLM_SPAN;
  while (span > 2 * FLM_LANES && span * engine->threads > neurons && engine->threads > 1)
    span /= 2;
  return span;
}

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
    .span = flm_cpu_span_size (memory->engine, padded),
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
hold_drives (const FlmEngine *engine, const void *operands, size_t first, size_t end)
{
  const FlmCpuStep *at = operands;
  const FlmCpuRecurrence *self = at->self;
  for (size_t span = first; span < end; span += FLM_SPAN)
    {
      _Alignas(64) float drives[FLM_SPAN * FLM_LANES];
      const size_t count = MIN (FLM_SPAN, end - span);
      engine->kernels->gather (self->r.drives + span, self->r.drive_stride, at->rows,
                               flm_round_up (count, FLM_LANES), drives);
      for (size_t i = 0; i < count; i++)
        {
          const size_t neuron = flm_cpu_column_neuron (self, span + i);
          const float bias = self->r.inputs.count ? self->r.bias.value[neuron] : 0;
          for (size_t lane = 0; lane < FLM_LANES; lane++)
            self->held[neuron * FLM_LANES + lane] = drives[i * FLM_LANES + lane] + bias;
        }
    }
}

static void
substep_forward (const FlmEngine *engine, const void *operands, size_t first, size_t end)
{
  const FlmCpuStep *at = operands;
  const FlmCpuRecurrence *self = at->self;
  const FlmRecurrence *r = &self->r;
  const size_t time = flm_cpu_time (at);
  const float *const before = flm_cpu_fast_state (self, at->group, time);
  float *const after = flm_cpu_fast_state (self, at->group, time + 1);
  const float *const later = r->learning ? flm_cpu_fast_state (self, at->group, time + 2) : after;
  const float carry = flm_substep (at->substep, r->substeps, r->rates.temporal).carry;
  for (size_t span = first; span < end; span += self->span)
    {
      _Alignas(64) float input[FLM_SPAN * FLM_LANES];
      const size_t offset = span * FLM_LANES, count = MIN (self->span, end - span);
      if (self->holds)
        memcpy (input, self->held + offset, count * FLM_LANES * sizeof *input);
      else
        engine->kernels->gather (r->drives + span, r->drive_stride, at->rows, count, input);
      if (r->by_target.count)
        {
          const FlmSparseSpan edges = flm_cpu_span (at, &r->by_target, span);
          engine->kernels->sparse_product (&edges, before, input);
        }
      engine->kernels->leak (r->rates.neurons + span, MIN (count, self->neurons - span), carry,
                             input, before + offset, after + offset,
                             flm_cpu_next_states (after, later, span + count, first, end));
    }
}

/** A row of features is the mean fast state of each pool, and then the mean slow state.  The states
    lie in lanes and the features in rows, so the means are transposed.  */

static void
pool_states (const FlmEngine *engine, const void *operands, size_t first, size_t end)
{
  const FlmCpuStep *at = operands;
  const FlmCpuRecurrence *self = at->self;
  const FlmPools all = self->r.pools;
  float *const means[]
      = { self->pooled + first * FLM_LANES, flm_cpu_slow_pools (self) + first * FLM_LANES };
  engine->kernels->pool (&(FlmPools){ all.first + first, all.member, end - first },
                         self->r.rates.neurons,
                         flm_cpu_fast_state (self, at->group, (at->step + 1) * self->r.substeps),
                         self->slow + at->group * self->stride, means[0], means[1]);
  for (size_t kind = 0; at->scored && kind < 2; kind++)
    engine->kernels->transpose (means[kind], FLM_LANES, end - first, at->lanes,
                                at->features + kind * all.count + first, 2 * all.count);
}

static void
step_forward (FlmCpuStep *at)
{
  if (at->self->holds)
    flm_cpu_for_columns (at, hold_drives);
  for (at->substep = 0; at->substep < at->self->r.substeps; at->substep++)
    flm_cpu_for_neurons (at, substep_forward);
  flm_cpu_for_pools (at, pool_states);
}

static void
lateral_solo (const FlmEngine *engine, const void *operands, size_t first, size_t end)
{
  const FlmCpuStep *at = operands;
  const FlmCpuRecurrence *self = at->self;
  const size_t time = flm_cpu_time (at);
  const float *const before = flm_cpu_fast_state (self, 0, time);
  float *const after = flm_cpu_fast_state (self, 0, time + 1);
  for (size_t span = first; span < end; span += self->span)
    {
      const FlmSparseSpan edges = flm_cpu_span (at, &self->r.by_target, span);
      engine->kernels->sparse_product_solo (&edges, before, after + span);
    }
}

static void
substep_solo (const FlmCpuRecurrence *self, const FlmCpuStep *at)
{
  const FlmRecurrence *r = &self->r;
  const size_t time = flm_cpu_time (at);
  float *const after = flm_cpu_fast_state (self, 0, time + 1);
  const float *const drives = r->drives + at->rows[0] * r->drive_stride;
  memcpy (after, r->inputs.count ? r->bias.value : drives, self->neurons * sizeof *after);
  for (size_t i = 0; i < r->inputs.count; i++)
    after[r->inputs.items[i]] += drives[i];
  flm_parallel (self->engine, (FlmLoop){ lateral_solo, at, r->by_target.count * FLM_SLICE_ROWS,
                                         self->span, (size_t)r->edges.count * FLM_LANES });
  self->engine->kernels->leak_solo (r->rates.neurons, self->neurons,
                                    flm_substep (at->substep, r->substeps, r->rates.temporal).carry,
                                    flm_cpu_fast_state (self, 0, time), after);
}

static void
step_solo (FlmCpuStep *at)
{
  const FlmCpuRecurrence *self = at->self;
  for (at->substep = 0; at->substep < self->r.substeps; at->substep++)
    substep_solo (self, at);
  self->engine->kernels->pool_solo (&self->r.pools, self->r.rates.neurons,
                                    flm_cpu_fast_state (self, 0, (at->step + 1) * self->r.substeps),
                                    self->slow, at->features);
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
          FlmCpuStep at = flm_cpu_step (self, batch, lane, step, features);
          (solo ? step_solo : step_forward) (&at);
        }
    }
  if (!self->r.learning)
    self->now += batch->steps * self->r.substeps;
}
