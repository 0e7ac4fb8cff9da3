/* SPDX-License-Identifier: GPL-3.0-or-later */

/** One neuron's substep on a device

    A work-item has one quad of one neuron.  In either direction it starts a sum, adds its row of
    the sparse matrix times the neighbours' values, and ends the substep with the result.  Forward
    those values are the fast states; backward they are the gradients by the next substep's input.  */

#define RECUR_OPERANDS                                                                             \
  OPERANDS (FlmRecurLaunch);                                                                       \
  RESOLVE (a.matrix.first), RESOLVE (a.matrix.row), RESOLVE (a.matrix.source);                     \
  RESOLVE (a.matrix.weight), RESOLVE (a.pools.first), RESOLVE (a.pools.member);                    \
  RESOLVE (a.neurons), RESOLVE_WEIGHT (a.bias), RESOLVE (a.drives), RESOLVE (a.features);          \
  RESOLVE (a.rows), RESOLVE (a.column), RESOLVE (a.input), RESOLVE (a.fast), RESOLVE (a.slow);     \
  RESOLVE (a.d_input), RESOLVE (a.d_drive), RESOLVE (a.adjoints), RESOLVE (a.shares);              \
  RESOLVE (a.terms), RESOLVE (a.d_alpha), RESOLVE (a.d_beta), RESOLVE (a.d_weight);                \
  RESOLVE (a.edge), RESOLVE (a.entry), RESOLVE (a.target), RESOLVE (a.source);                     \
  RESOLVE (a.first_use), RESOLVE (a.uses);                                                         \
  const uint lane_groups = parts (a.lanes, FLM_LANES)

typedef struct
{
  uint group, time, neuron, quad_index;
} Place;

/* The quads of state number SLOT in BUFFER.  */
INLINE global float4 *
state_at (const FlmRecurLaunch *r, global float *buffer, size_t slot)
{
  return (global float4 *)buffer + slot * r->count * FLM_QUADS;
}

/* The quad of AT in state number INDEX of its group.  */
INLINE global float4 *
quad_at (const FlmRecurLaunch *r, global float *buffer, Place at, uint index)
{
  return state_at (r, buffer, (size_t)at.group * r->history + index) + at.neuron * FLM_QUADS + at.quad_index;
}

/* The substep that a launch takes in its round ROUND.  */
INLINE uint
time_of (const FlmRecurLaunch *r, uint round)
{
  return r->backward ? r->time - round : r->time + round;
}

INLINE bool
is_final (const FlmRecurLaunch *r, uint time)
{
  return time + 1 == r->steps * r->substeps;
}

/* The neighbours' values for the substep AT, which the final one of the backward pass lacks.  */
INLINE global float4 *
neighbours (const FlmRecurLaunch *r, Place at)
{
  return state_at (r, r->backward ? r->d_input : r->fast,
                   (size_t)at.group * r->history + at.time + r->backward);
}

/* Idle lanes repeat the last live one.  */
INLINE float4
start_sum (const FlmRecurLaunch *r, Place at)
{
  if (r->backward)
    return 0;
  const uint column = r->column ? r->column[at.neuron] : at.neuron;
  global const uint *const rows = r->rows + (size_t)(at.time / r->substeps) * r->lanes;
  const uint lane = at.group * FLM_LANES + at.quad_index;
#define DRIVE(i) r->drives[(size_t)rows[min (lane + i, r->lanes - 1)] * r->drive_stride + column]
  float4 drive = 0;
  if (column < r->columns)
    drive = (float4)(DRIVE (0), DRIVE (4), DRIVE (8), DRIVE (12));
  return drive + (r->column ? r->bias.value[at.neuron] : 0);
}

#define EACH_LANE(DO) DO (x) DO (y) DO (z) DO (w)

INLINE void
end_forward (const FlmRecurLaunch *r, Place at, FlmSubstep substep, float4 input)
{
  const FlmDynamics neuron = r->neurons[at.neuron];
  float4 fast = *quad_at (r, r->fast, at, at.time);
#define FAST(i) fast.i = next_fast (neuron, substep.carry, hyperbolic_tangent (input.i), fast.i);
  EACH_LANE (FAST)
  *quad_at (r, r->fast, at, at.time + 1) = fast;
  if (!substep.is_last)
    return;
  const uint step = at.time / r->substeps;
  float4 slow = *quad_at (r, r->slow, at, step);
#define SLOW(i) slow.i = next_slow (neuron, fast.i, slow.i);
  EACH_LANE (SLOW)
  *quad_at (r, r->slow, at, step + 1) = slow;
}

INLINE float
fold_quad (float4 lanes)
{
  return (lanes.x + lanes.z) + (lanes.y + lanes.w);
}

INLINE void
end_backward (const FlmRecurLaunch *r, Place at, FlmSubstep substep, float4 d_lateral)
{
  const FlmDynamics neuron = r->neurons[at.neuron];
  const uint step = at.time / r->substeps, own = at.neuron * FLM_QUADS + at.quad_index;
  const size_t pools = (r->pools.count + 1) * FLM_QUADS, stride = (size_t)r->count * FLM_QUADS;
  global const float4 *const shares = (global const float4 *)r->shares + neuron.pool * FLM_QUADS
                                      + at.quad_index + ((size_t)at.group * r->steps + step) * 2 * pools;
  global float4 *const adjoint = state_at (r, r->adjoints, 3 * at.group) + own;
  const float4 before = *quad_at (r, r->fast, at, at.time);
  const float4 after = *quad_at (r, r->fast, at, at.time + 1);
  const float4 d_fast_pool = shares[0], d_slow_pool = shares[pools];
  float4 d_fast = 0, d_slow = 0, filtered = 0, d_input, d_alpha, d_beta;
  if (!is_final (r, at.time))
    d_fast = adjoint[0], d_slow = adjoint[stride], filtered = adjoint[2 * stride];
#define GRADIENT(i)                                                                                \
  {                                                                                                \
    const LeakGradient given = { before.i,      after.i,  d_lateral.i, d_fast_pool.i,              \
                                 d_slow_pool.i, d_fast.i, d_slow.i,    filtered.i };               \
    const LeakGradient g = leak_gradient (neuron, substep, given);                                 \
    d_fast.i = g.d_fast, d_slow.i = g.d_slow, filtered.i = g.filtered;                             \
    d_input.i = g.d_input, d_alpha.i = g.d_alpha, d_beta.i = g.d_beta;                             \
  }
  EACH_LANE (GRADIENT)
  adjoint[0] = d_fast, adjoint[stride] = d_slow, adjoint[2 * stride] = filtered;
  *quad_at (r, r->d_input, at, at.time) = d_input;
  ((global float2 *)r->terms)[((size_t)at.group * r->history + at.time) * stride + own]
      = (float2)(fold_quad (d_alpha), fold_quad (d_beta));
  if (r->substeps == 1)
    return;
  global float4 *const d_drive
      = state_at (r, r->d_drive, (size_t)at.group * r->drive_history + step) + own;
  *d_drive = substep.is_last ? d_input : *d_drive + d_input;
}

INLINE void
end_substep (const FlmRecurLaunch *r, Place at, float4 sum)
{
  const FlmSubstep substep = flm_substep (at.time % r->substeps, r->substeps, r->temporal);
  if (r->backward)
    end_backward (r, at, substep, sum);
  else
    end_forward (r, at, substep, sum);
}

/* The entries of a row of the matrix, which lie FLM_WARP_ROWS apart.  */
typedef struct
{
  global const uint *source;
  global const float *weight;
  uint count;
} Entries;

/* None if there is no such ROW, or if AT has no neighbours.  */
INLINE Entries
row_entries (const FlmRecurLaunch *r, Place at, uint row)
{
  uint first = 0, end = 0;
  if (r->matrix.count > 0 && row < r->count && !(r->backward && is_final (r, at.time)))
    {
      first = r->matrix.first[row / FLM_WARP_ROWS] + row % FLM_WARP_ROWS;
      end = r->matrix.first[row / FLM_WARP_ROWS + 1];
    }
  const Entries entries = { r->matrix.source + first, r->matrix.weight + first,
                            count_below (first, FLM_WARP_ROWS, end) };
  return entries;
}

/** A small graph is @dfn{resident}: one work-group takes one quad of every neuron through all
    substeps, with the neighbours' values in local memory.  A work-item reads back from global
    memory only what it wrote itself.  */

KERNEL_OF_ANY_GROUP (recur_resident)
{
  local float4 values[FLM_RESIDENT_NEURONS];
  RECUR_OPERANDS;
  const uint size = (uint)get_local_size (0);
  for (uint round = 0; round < a.times; round++)
    {
      Place at = { group / FLM_QUADS, time_of (&a, round), 0, group % FLM_QUADS };
      for (uint row = local_id; row < a.count; row += size)
        {
          const uint neuron = a.matrix.row[row];
          values[neuron] = neighbours (&a, at)[neuron * FLM_QUADS + at.quad_index];
        }
      barrier (CLK_LOCAL_MEM_FENCE);
      for (uint row = local_id; row < a.count; row += size)
        {
          at.neuron = a.matrix.row[row];
          const Entries terms = row_entries (&a, at, row);
          float4 sum = start_sum (&a, at);
#pragma unroll 8
          for (size_t i = 0; i < terms.count; i++)
            sum = fma ((float4)terms.weight[i * FLM_WARP_ROWS],
                       values[terms.source[i * FLM_WARP_ROWS] / FLM_LANES], sum);
          end_substep (&a, at, sum);
        }
      barrier (CLK_LOCAL_MEM_FENCE);
    }
}

/** A large graph takes a launch for each substep, unless it has no lateral recurrence to wait for.
    A launch would last as long as its longest row's chain of fetches, so a @dfn{hub} has a whole
    work-group, which fetches its terms together and leaves four work-items to add them in order.  */

KERNEL (recur_global)
{
  local float4 values[FLM_GROUP * FLM_QUADS];
  local float weights[FLM_GROUP];
  RECUR_OPERANDS;
  const uint groups = a.hubs + parts ((a.count - a.hubs) * FLM_QUADS, FLM_GROUP);
  const uint own = group % groups;
  const bool is_hub = own < a.hubs;
  const uint row = is_hub ? own : a.hubs + ((own - a.hubs) * FLM_GROUP + local_id) / FLM_QUADS;
  const bool adds = is_hub ? local_id < FLM_QUADS : row < a.count;
  Place at = { group / groups, a.time, row, local_id % FLM_QUADS };
  if (a.matrix.count > 0 && row < a.count)
    at.neuron = a.matrix.row[row];

  const Entries terms = row_entries (&a, at, row);
  global const float4 *const state = neighbours (&a, at) + at.quad_index;
  const uint hub_terms = is_hub ? terms.count : 0, own_terms = terms.count - hub_terms;
  float4 sum = adds ? start_sum (&a, at) : 0;
  for (uint done = 0; done < hub_terms; done += FLM_GROUP)
    {
      const uint count = min ((uint)FLM_GROUP, hub_terms - done);
      for (uint i = local_id; i < count * FLM_QUADS; i += FLM_GROUP)
        values[i] = state[terms.source[(done + i / FLM_QUADS) * FLM_WARP_ROWS] / 4];
      if (local_id < count)
        weights[local_id] = terms.weight[(done + local_id) * FLM_WARP_ROWS];
      barrier (CLK_LOCAL_MEM_FENCE);
#pragma unroll 8
      for (uint i = adds ? 0 : count; i < count; i++)
        sum = fma ((float4)weights[i], values[i * FLM_QUADS + at.quad_index], sum);
      barrier (CLK_LOCAL_MEM_FENCE);
    }
#pragma unroll 8
  for (size_t i = 0; i < own_terms; i++)
    sum = fma ((float4)terms.weight[i * FLM_WARP_ROWS],
               state[terms.source[i * FLM_WARP_ROWS] / 4], sum);

  for (uint round = 0; adds && round < a.times; round++)
    {
      at.time = time_of (&a, round);
      end_substep (&a, at, round == 0 ? sum : start_sum (&a, at));
    }
}
