/* SPDX-License-Identifier: GPL-3.0-or-later */

/** A step of one sequence

    A lone document would leave fifteen lanes idle and still fetch them.  Its
    state lies instead as one float a neuron, which fits the first cache.  The
    operations and their order are those of a lane, so the bits are too.  */

#pragma once

#include "kernel/formulas.h"

INLINE Quad
add_solo_entries (const FlmSlices *slices, size_t entry, const float *state, Quad running)
{
  uint64_t pairs[2];
  Quad weights;
  memcpy (pairs, slices->source + entry, sizeof pairs);
  memcpy (&weights, slices->weight + entry, sizeof weights);
  const Quad fetched
      = { state[(uint32_t)pairs[0] / FLM_LANES], state[(pairs[0] >> 32) / FLM_LANES],
          state[(uint32_t)pairs[1] / FLM_LANES], state[(pairs[1] >> 32) / FLM_LANES] };
  return fused_quad (weights, fetched, running);
}

/** Two slices run together for as long as the second, which is the shorter,
    lasts.  A span has an even number of them.  */

static void
sparse_product_solo (const FlmSparseSpan *span, const float *state, float *sums)
{
  const FlmSlices slices = span->slices;
  for (size_t slice = 0; slice < slices.count; slice += 2)
    {
      size_t row[2 * FLM_SLICE_ROWS];
      UNROLLED
      for (size_t i = 0; i < 2 * FLM_SLICE_ROWS; i++)
        row[i] = slices.row[slice * FLM_SLICE_ROWS + i] - span->first;
      const size_t middle = slices.first[slice + 1], end = slices.first[slice + 2];
      Quad longer = { sums[row[0]], sums[row[1]], sums[row[2]], sums[row[3]] };
      Quad shorter = { sums[row[4]], sums[row[5]], sums[row[6]], sums[row[7]] };
      size_t entry = slices.first[slice];
      for (size_t other = middle; other < end; other += FLM_SLICE_ROWS, entry += FLM_SLICE_ROWS)
        {
          longer = add_solo_entries (&slices, entry, state, longer);
          shorter = add_solo_entries (&slices, other, state, shorter);
        }
      for (; entry < middle; entry += FLM_SLICE_ROWS)
        longer = add_solo_entries (&slices, entry, state, longer);
      UNROLLED
      for (size_t i = 0; i < FLM_SLICE_ROWS; i++)
        {
          sums[row[i]] = longer[i];
          sums[row[FLM_SLICE_ROWS + i]] = shorter[i];
        }
    }
}

/* FAST holds the neurons' input on entry.  */
static void
leak_solo (const FlmDynamics *neurons, size_t count, float carry, const float *before, float *fast)
{
  for (size_t i = 0; i < count; i += WIDTH)
    store_some (fast + i, count - i, hyperbolic_tangent (load_some (fast + i, count - i)));
  for (size_t i = 0; i < count; i++)
    fast[i] = next_fast (neurons[i], carry, splat (fast[i]), splat (before[i]))[0];
}

/* MEANS are the fast ones, then the slow.  Neurons outside the pools move too, since a predictor
   shows their states.  */
static void
pool_solo (const FlmPools *pools, const FlmDynamics *neurons, const float *fast, float *slow,
           float *means)
{
  for (size_t i = 0; i < pools->first[pools->count + 1]; i++)
    slow[i] = next_slow (neurons[i], splat (fast[i]), splat (slow[i]))[0];
  for (size_t pool = 0; pool < pools->count; pool++)
    {
      const size_t begin = pools->first[pool], end = pools->first[pool + 1];
      float fast_sum = 0, slow_sum = 0;
      for (size_t place = begin; place < end; place++)
        {
          fast_sum += fast[pools->member[place]];
          slow_sum += slow[pools->member[place]];
        }
      const float size = end > begin ? (float)(end - begin) : 1;
      means[pool] = fast_sum / size;
      means[pools->count + pool] = slow_sum / size;
    }
}
