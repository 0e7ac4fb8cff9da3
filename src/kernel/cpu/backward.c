/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The recurrence, backward

    Every sum runs over the groups in rising order, and within a group from the last step to the
    first.  The gradient of a held drive is summed over its substeps before it goes to the table.
    That of the bias under an input port is summed over the steps in each lane, and then folded.  */

#include "kernel/cpu/recurrence.h"

/* Shares the gradient of each pool equally among its members.  That of idle lanes, of the burn-in
   and of neurons that are not read out is zero.  */
static void
share_pools (const FlmCpuRecurrence *self, const FlmCpuStep *at, const float *d_features)
{
  const FlmPools pools = self->r.pools;
  memset (self->pooled, 0, 2 * (pools.count + 1) * FLM_LANES * sizeof (float));
  for (size_t kind = 0; at->scored && kind < 2; kind++)
    {
      float *const shares = kind ? flm_cpu_slow_pools (self) : self->pooled;
      self->engine->kernels->transpose (d_features + at->features + kind * pools.count,
                                        2 * pools.count, at->lanes, pools.count, shares, FLM_LANES);
      for (size_t pool = 0; pool < pools.count; pool++)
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
lateral_back (const FlmCpuRecurrence *self, size_t first, const float *d_input, float *sums,
              const float *state)
{
  const FlmSparseSpan span = flm_cpu_span (&self->r.by_source, first);
  if (self->r.edges.d_weight)
    self->engine->kernels->sparse_product_back (&span, d_input, sums, state,
                                                self->r.edges.d_weight);
  else
    self->engine->kernels->sparse_product (&span, d_input, sums);
}

static void
substep_backward (const FlmCpuRecurrence *self, const FlmCpuStep *at, size_t index, size_t end)
{
  const FlmKernels *kernels = self->engine->kernels;
  const FlmRecurrence *r = &self->r;
  const size_t time = at->step * r->substeps + index;
  const FlmSubstep substep = flm_substep (index, r->substeps, r->rates.temporal);
  FLM_PARALLEL (self->engine, flm_cpu_substep_work (self))
  for (size_t first = 0; first < self->neurons; first += FLM_SPAN)
    {
      _Alignas(64) float d_lateral[FLM_SPAN * FLM_LANES] = { 0 };
      const size_t offset = first * FLM_LANES, count = MIN (FLM_SPAN, self->padded - first);
      float *const d_input = input_gradient (self, time) + offset;
      const float *const after = flm_cpu_fast_state (self, at->group, time + 1) + offset;
      if (r->by_source.count && time + 1 < end)
        lateral_back (self, first, input_gradient (self, time + 1), d_lateral, after);
      kernels->leak_back (&(FlmLeakGradient){
          .neurons = r->rates.neurons + first,
          .count = MIN (FLM_SPAN, self->neurons - first),
          .substep = substep,
          .before = flm_cpu_fast_state (self, at->group, time) + offset,
          .after = after,
          .d_lateral = d_lateral,
          .d_fast_pool = self->pooled,
          .d_slow_pool = flm_cpu_slow_pools (self),
          .adjoints = self->adjoints + first,
          .d_input = d_input,
          .d_alpha = r->rates.d_alpha + first,
          .d_beta = r->rates.d_beta + first,
      });
      if (!self->holds)
        kernels->scatter_add (d_input, count, at->rows, r->drives + first, r->drive_stride);
      else if (substep.is_last)
        memcpy (self->held + offset, d_input, count * FLM_LANES * sizeof *d_input);
      else
        kernels->add (self->held + offset, d_input, count * FLM_LANES);
      if (r->bias.gradient && index == 0)
        kernels->add (self->d_bias + offset, self->held + offset, count * FLM_LANES);
    }
}

static void
scatter_held (const FlmCpuRecurrence *self, const FlmCpuStep *at)
{
  FLM_PARALLEL (self->engine, self->columns * FLM_NEURON_STEP_WORK)
  for (size_t first = 0; first < self->columns; first += FLM_SPAN)
    {
      _Alignas(64) float d_drives[FLM_SPAN][FLM_LANES];
      const size_t count = MIN (FLM_SPAN, self->columns - first);
      const size_t padded = flm_round_up (count, FLM_LANES);
      for (size_t i = 0; i < count; i++)
        memcpy (d_drives[i], self->held + flm_cpu_column_neuron (self, first + i) * FLM_LANES,
                sizeof *d_drives);
      memset (d_drives + count, 0, (padded - count) * sizeof *d_drives);
      self->engine->kernels->scatter_add ((const float *)d_drives, padded, at->rows,
                                          self->r.drives + first, self->r.drive_stride);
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
      const FlmCpuStep at = flm_cpu_step (self, batch, lane, step);
      share_pools (self, &at, d_features);
      for (size_t index = r->substeps; index-- > 0;)
        substep_backward (self, &at, index, batch->steps * r->substeps);
      if (self->holds)
        scatter_held (self, &at);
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
