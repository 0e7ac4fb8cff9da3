/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Products over edges  */

#pragma once

#include "kernel/vector.h"

/** Each row adds its entries to its sum in the order in which they lie.  Four
    rows in flight hide the latency of the multiply-add, and what remains is
    the fetching: a weight and a cache line of state for each edge.  */

static void
sparse_product (const FlmSlices *slices, const float *state, float *sums)
{
  const uint32_t *const source = slices->source;
  const float *const weight = slices->weight;
  for (size_t slice = 0; slice < slices->count; slice++)
    {
      const uint8_t *const row = slices->row + slice * FLM_SLICE_ROWS;
      Lanes running[FLM_SLICE_ROWS];
      UNROLLED
      for (size_t i = 0; i < FLM_SLICE_ROWS * PARTS; i++)
        running[i / PARTS].part[i % PARTS]
            = load (sums + row[i / PARTS] * FLM_LANES + i % PARTS * WIDTH);

      const size_t end = slices->first[slice + 1];
      for (size_t entry = slices->first[slice]; entry < end; entry += FLM_SLICE_ROWS)
        {
          UNROLLED
          for (size_t i = 0; i < FLM_SLICE_ROWS; i++)
            {
              const float *const heard = state + source[entry + i];
              const Vector factor = splat (weight[entry + i]);
              UNROLLED
              for (size_t p = 0; p < PARTS; p++)
                running[i].part[p] = fused (factor, load (heard + p * WIDTH), running[i].part[p]);
            }
        }

      UNROLLED
      for (size_t i = 0; i < FLM_SLICE_ROWS * PARTS; i++)
        store (sums + row[i / PARTS] * FLM_LANES + i % PARTS * WIDTH,
               running[i / PARTS].part[i % PARTS]);
    }
}

/** The gradient of an edge is the sum, over steps and lanes, of the gradient at
    its target times the state of its source.  Several steps are taken in one
    sweep, so that the lanes are folded once for all of them.  */

INLINE void
sweep_edges (const FlmGroups *sources, const float *by_input, const float *state, size_t stride,
             size_t steps, float *by_edge)
{
  const uint32_t *const source = sources->member;
  for (size_t target = 0; target < sources->count; target++)
    {
      Lanes gradient[FLM_EDGE_STEPS];
      UNROLLED
      for (size_t t = 0; t < steps; t++)
        {
          UNROLLED
          for (size_t p = 0; p < PARTS; p++)
            gradient[t].part[p] = load (by_input + t * stride + target * FLM_LANES + p * WIDTH);
        }

      const size_t end = sources->first[target + 1];
      for (size_t edge = sources->first[target]; edge < end; edge++)
        {
          const float *const heard = state + (size_t)source[edge] * FLM_LANES;
          Lanes sums = { 0 };
          UNROLLED
          for (size_t t = 0; t < steps; t++)
            {
              UNROLLED
              for (size_t p = 0; p < PARTS; p++)
                sums.part[p] = fused (gradient[t].part[p], load (heard + t * stride + p * WIDTH),
                                      sums.part[p]);
            }
          by_edge[edge] += fold (sums);
        }
    }
}

static void
edge_gradients (const FlmGroups *sources, const float *by_input, const float *state, size_t stride,
                size_t steps, float *by_edge)
{
  if (steps == FLM_EDGE_STEPS)
    sweep_edges (sources, by_input, state, stride, FLM_EDGE_STEPS, by_edge);
  else
    for (size_t t = 0; t < steps; t++)
      sweep_edges (sources, by_input + t * stride, state + t * stride, stride, 1, by_edge);
}
