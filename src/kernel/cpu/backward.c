/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The recurrence, backward

    Every sum runs over the groups in rising order, and within a group from the last step to the
    first.  The gradient of a held drive is summed over its substeps before it goes to the table.
    That of the bias under an input port is summed over the steps in each lane, and then folded.  */

#include "kernel/cpu/recurrence.h"

/* Shares the gradient of each pool equally among its members.  That of idle lanes and of the burn-in
   is zero, and so is that of the pool after the last, which is never written.  */
static void
share_pools (const FlmEngine *engine, const void *operands, size_t first, size_t end)
{
  const FlmCpuStep *at = operands;
  const FlmCpuRecurrence *self = at->self;
  const FlmPools pools = self->r.pools;
  for (size_t kind = 0; kind < 2; kind++)
    {
      float *const shares = kind ? flm_cpu_slow_pools (self) : self->pooled;
      memset (shares + first * FLM_LANES, 0, (end - first) * FLM_LANES * sizeof *shares);
      if (!at->scored)
        continue;
      engine->kernels->transpose (at->features + kind * pools.count + first, 2 * pools.count,
                                  at->lanes, end - first, shares + first * FLM_LANES, FLM_LANES);
      for (size_t pool = first; pool < end; pool++)
        {
          const float size = (float)MAX (pools.first[pool + 1] - pools.first[pool], 1);
          for (size_t lane = 0; lane < FLM_LANES; lane++)
            shares[pool * FLM_LANES + lane] /= size;
        }
    }
}

static float *
input_gradient (const FlmCpuRecurrence *self, size_t time)
{
  return self->d_input + time % 2 * self->stride;
}

/* Adds the transposed weights times D_INPUT to the SUMS of a span, and to each edge's gradient its
   term for the span's STATE.  */
static void
lateral_back (const FlmCpuStep *at, size_t first, const float *d_input, float *sums,
              const float *state)
{
  const FlmCpuRecurrence *self = at->self;
  const FlmSparseSpan span = flm_cpu_span (at, &self->r.by_source, first);
  if (self->r.edges.d_weight)
    self->engine->kernels->sparse_product_back (&span, d_input, sums, state,
                                                self->r.edges.d_weight);
  else
    self->engine->kernels->sparse_product (&span, d_input, sums);
}

static void
substep_backward (const FlmEngine *engine, const void *operands, size_t first, size_t end)
{
  const FlmCpuStep *at = operands;
  const FlmCpuRecurrence *self = at->self;
  const FlmKernels *kernels = engine->kernels;
  const FlmRecurrence *r = &self->r;
  const size_t time = flm_cpu_time (at);
  const FlmSubstep substep = flm_substep (at->substep, r->substeps, r->rates.temporal);
  const float *const earlier = flm_cpu_fast_state (self, at->group, MAX (time, 1) - 1);
  const float *const before = flm_cpu_fast_state (self, at->group, time);
  const float *const after = flm_cpu_fast_state (self, at->group, time + 1);
  for (size_t span = first; span < end; span += self->span)
    {
      _Alignas(64) float d_lateral[FLM_SPAN * FLM_LANES];
      const size_t offset = span * FLM_LANES, count = MIN (self->span, end - span);
      memset (d_lateral, 0, count * FLM_LANES * sizeof *d_lateral);
      float *const d_input = input_gradient (self, time) + offset;
      if (r->by_source.count && !(at->ends_batch && substep.is_last))
        lateral_back (at, span, input_gradient (self, time + 1), d_lateral, after + offset);
      kernels->leak_back (&(FlmLeakGradient){
          .neurons = r->rates.neurons + span,
          .count = MIN (count, self->neurons - span),
          .substep = substep,
          .before = before + offset,
          .after = after + offset,
          .ahead = flm_cpu_next_states (before, earlier, span + count, first, end),
          .d_lateral = d_lateral,
          .d_fast_pool = self->pooled,
          .d_slow_pool = flm_cpu_slow_pools (self),
          .adjoints = self->adjoints + span,
          .d_input = d_input,
          .d_alpha = r->rates.d_alpha + span,
          .d_beta = r->rates.d_beta + span,
      });
      if (!self->holds)
        kernels->scatter_add (d_input, count, at->rows, r->drives + span, r->drive_stride);
      else if (substep.is_last)
        memcpy (self->held + offset, d_input, count * FLM_LANES * sizeof *d_input);
      else
        kernels->add (self->held + offset, d_input, count * FLM_LANES);
      if (r->bias.gradient && at->substep == 0)
        kernels->add (self->d_bias + offset, self->held + offset, count * FLM_LANES);
    }
}

static void
scatter_held (const FlmEngine *engine, const void *operands, size_t first, size_t end)
{
  const FlmCpuStep *at = operands;
  const FlmCpuRecurrence *self = at->self;
  for (size_t span = first; span < end; span += FLM_SPAN)
    {
      _Alignas(64) float d_drives[FLM_SPAN][FLM_LANES];
      const size_t count = MIN (FLM_SPAN, end - span);
      const size_t padded = flm_round_up (count, FLM_LANES);
      for (size_t i = 0; i < count; i++)
        memcpy (d_drives[i], self->held + flm_cpu_column_neuron (self, span + i) * FLM_LANES,
                sizeof *d_drives);
      memset (d_drives + count, 0, (padded - count) * sizeof *d_drives);
      engine->kernels->scatter_add ((const float *)d_drives, padded, at->rows,
                                    self->r.drives + span, self->r.drive_stride);
    }
}

static void
group_backward (const FlmCpuRecurrence *self, const FlmBatch *batch, size_t lane,
                const float *d_features)
{
  const FlmRecurrence *r = &self->r;
  memset (self->adjoints, 0, self->neurons * sizeof (FlmAdjoint));
  if (r->bias.gradient)
    memset (self->d_bias, 0, self->stride * sizeof (float));
  for (size_t step = batch->steps; step-- > 0;)
    {
      FlmCpuStep at = flm_cpu_step (self, batch, lane, step, (float *)d_features);
      flm_cpu_for_pools (&at, share_pools);
      for (at.substep = r->substeps; at.substep-- > 0;)
        flm_cpu_for_neurons (&at, substep_backward);
      if (self->holds)
        flm_cpu_for_columns (&at, scatter_held);
    }
  for (size_t i = 0; r->bias.gradient && i < self->neurons; i++)
    r->bias.gradient[i] += self->engine->kernels->sum (self->d_bias + i * FLM_LANES, FLM_LANES);
}

void
flm_cpu_recur_back (void *recurrence, const FlmBatch *batch, const float *d_features, size_t count)
{
  const FlmCpuRecurrence *self = recurrence;
  const FlmEngine *engine = self->engine;
  const FlmRecurrence *r = &self->r;
  engine->stages->clear (engine, r->drives, count * r->drive_stride * sizeof (float));
  engine->stages->clear (engine, r->rates.d_alpha, self->neurons * sizeof (float));
  engine->stages->clear (engine, r->rates.d_beta, self->neurons * sizeof (float));
  if (r->edges.d_weight)
    engine->stages->clear (engine, r->edges.d_weight, r->backward_entries * sizeof (float));
  for (size_t lane = 0; lane < batch->lanes; lane += FLM_LANES)
    group_backward (self, batch, lane, d_features);
}
