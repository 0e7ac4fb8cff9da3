/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Before and after the substeps

    Whatever no later substep waits for is left until all are done, and is then taken from their
    history with a work-item for each result.  The sums run in the CPU's order: over the groups of
    lanes, and within a group from the last time to the first.  */

/* Begins a batch with the last states of the one before, or with zeros.  */
KERNEL (carry_state)
{
  RECUR_OPERANDS;
  const size_t size = (size_t)a.count * FLM_LANES;
  if (item >= lane_groups * size)
    return;
  const size_t at = item / size * a.history * size + item % size;
  const bool kept = a.kept_lanes >> flm_lane_place (local_id % FLM_LANES) & 1;
  a.fast[at] = kept ? a.fast[at + a.carried_steps * a.substeps * size] : 0;
  a.slow[at] = kept ? a.slow[at + a.carried_steps * size] : 0;
}

/* One lane of one pool at one step.  */
typedef struct
{
  uint place, pool, step, group, lane;
  size_t feature; /* where its fast mean lies, if it is a live lane after the burn-in */
} Pooled;

INLINE Pooled
pooled_at (const FlmRecurLaunch *r, size_t item)
{
  const size_t pools = r->pools.count + 1, slot = item / FLM_LANES / pools;
  Pooled at = { item % FLM_LANES, item / FLM_LANES % pools, slot % r->steps, slot / r->steps };
  at.lane = at.group * FLM_LANES + flm_lane_place (at.place);
  at.feature = ((size_t)(at.step - r->burn_in) * r->lanes + at.lane) * 2 * r->pools.count + at.pool;
  return at;
}

INLINE bool
has_features (const FlmRecurLaunch *r, Pooled at)
{
  return at.lane < r->lanes && at.step >= r->burn_in && at.pool < r->pools.count;
}

INLINE float
pool_size (const FlmRecurLaunch *r, uint pool)
{
  return (float)max (r->pools.first[pool + 1] - r->pools.first[pool], 1U);
}

KERNEL (pool_means)
{
  RECUR_OPERANDS;
  const Pooled at = pooled_at (&a, item);
  if (!has_features (&a, at))
    return;
  const size_t size = (size_t)a.count * FLM_LANES, slot = (size_t)at.group * a.history;
  global const float *const fast = a.fast + (slot + (at.step + 1) * a.substeps) * size + at.place;
  global const float *const slow = a.slow + (slot + at.step + 1) * size + at.place;
  float fast_sum = 0, slow_sum = 0;
#pragma unroll 4
  for (uint i = a.pools.first[at.pool]; i < a.pools.first[at.pool + 1]; i++)
    {
      fast_sum += fast[a.pools.member[i] * FLM_LANES];
      slow_sum += slow[a.pools.member[i] * FLM_LANES];
    }
  a.features[at.feature] = fast_sum / pool_size (&a, at.pool);
  a.features[at.feature + a.pools.count] = slow_sum / pool_size (&a, at.pool);
}

KERNEL (pool_shares)
{
  RECUR_OPERANDS;
  const Pooled at = pooled_at (&a, item);
  const size_t half_step = (a.pools.count + 1) * FLM_LANES;
  for (uint kind = 0; at.group < lane_groups && kind < 2; kind++)
    a.shares[(item / half_step * 2 + kind) * half_step + item % half_step]
        = has_features (&a, at) ? a.features[at.feature + kind * a.pools.count] / pool_size (&a, at.pool) : 0;
}

/* The fold of sixteen lanes that lie as quads.  */
INLINE float
fold_places (float16 places)
{
  return fold_quad ((float4)(fold_quad (places.s0123), fold_quad (places.s4567),
                             fold_quad (places.s89ab), fold_quad (places.scdef)));
}

INLINE float16
lanes_of (const FlmRecurLaunch *r, global const float *buffer, size_t slot, size_t neuron)
{
  return ((global const float16 *)buffer)[slot * r->count + neuron];
}

KERNEL (neuron_gradients)
{
  RECUR_OPERANDS;
  if (item >= a.count)
    return;
  float d_alpha = 0, d_beta = 0;
  for (size_t lanes = 0; lanes < lane_groups; lanes++)
    {
#pragma unroll 4
      for (uint time = a.steps * a.substeps; time > 0; time--)
        {
          const float8 terms
              = ((global const float8 *)a.terms)[(lanes * a.history + time - 1) * a.count + item];
          d_alpha += fold_quad (terms.even);
          d_beta += fold_quad (terms.odd);
        }
      if (!a.bias.gradient)
        continue;
      float16 d_bias = 0;
      for (uint step = a.steps; step > 0; step--)
        d_bias += lanes_of (&a, a.d_drive, lanes * a.drive_history + step - 1, item);
      a.bias.gradient[item] += fold_places (d_bias);
    }
  a.d_alpha[item] = d_alpha;
  a.d_beta[item] = d_beta;
}

/* The first substep has no term, since it starts from zero.  */
KERNEL (edge_gradients)
{
  RECUR_OPERANDS;
  if (item >= a.edges)
    return;
  const uint target = a.target[a.edge[item]], source = a.source[a.edge[item]];
  float sum = 0;
  for (size_t lanes = 0; lanes < lane_groups; lanes++)
#pragma unroll 2
    for (uint time = a.steps * a.substeps - 1; time > 0; time--)
      {
        const size_t slot = lanes * a.history + time;
        sum += fold_places (lanes_of (&a, a.d_input, slot, target) * lanes_of (&a, a.fast, slot, source));
      }
  a.d_weight[a.entry[item]] = sum;
}

KERNEL (drive_gradients)
{
  RECUR_OPERANDS;
  const uint groups = parts (a.columns, FLM_GROUP);
  const uint row = group / groups, column = group % groups * FLM_GROUP + local_id;
  if (column >= a.columns)
    return;
  global const float *const d_drive = a.d_drive + (a.input ? a.input[column] : column) * FLM_LANES;
  float sum = 0;
  for (uint i = a.first_use[row]; i < a.first_use[row + 1]; i++)
    sum += d_drive[(size_t)(a.uses[i] / FLM_LANES) * a.count * FLM_LANES + a.uses[i] % FLM_LANES];
  a.drives[(size_t)row * a.drive_stride + column] = sum;
}
