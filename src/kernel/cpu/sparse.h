/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Products over edges

    Each row adds its entries to its sum in the order in which they lie.  Four
    rows in flight hide the latency of the multiply-add.  What remains is
    fetching, so four weights come with one fetch and two columns with another.  */

#pragma once

#include "kernel/cpu/shuffles.h"

INLINE void
prefetch_entries (const FlmSparseSpan *span, size_t entry, size_t count, const float *state)
{
  UNROLLED
  for (size_t i = 0; i < count; i++)
    __builtin_prefetch (state + span->slices.source[entry + FLM_LOOK_AHEAD + i]);
}

INLINE Lanes
add_entry (Vector weight, Lanes fetched, Lanes running, size_t parts)
{
  UNROLLED
  for (size_t p = 0; p < parts; p++)
    running.part[p] = fused (weight, fetched.part[p], running.part[p]);
  return running;
}

INLINE void
load_slice (const float *span, size_t first, const uint32_t *row, Lanes rows[FLM_SLICE_ROWS])
{
  UNROLLED
  for (size_t i = 0; i < FLM_SLICE_ROWS; i++)
    rows[i] = load_lanes (span + (row[i] - first) * FLM_LANES);
}

INLINE void
store_slice (float *span, size_t first, const uint32_t *row, const Lanes rows[FLM_SLICE_ROWS])
{
  UNROLLED
  for (size_t i = 0; i < FLM_SLICE_ROWS; i++)
    store_lanes (span + (row[i] - first) * FLM_LANES, rows[i]);
}

INLINE void
product_in_parts (const FlmSparseSpan *shared, const float *state, float *sums, size_t parts)
{
  const FlmSparseSpan span = *shared;
  for (size_t slice = 0; slice < span.slices.count; slice++)
    {
      const uint32_t *const row = span.slices.row + slice * FLM_SLICE_ROWS;
      Lanes running[FLM_SLICE_ROWS];
      load_slice (sums, span.first, row, running);
      const size_t end = span.slices.first[slice + 1];
      for (size_t entry = span.slices.first[slice]; entry < end; entry += FLM_SLICE_ROWS)
        {
          if (span.prefetch)
            prefetch_entries (&span, entry, FLM_SLICE_ROWS, state);
          uint64_t pairs[FLM_SLICE_ROWS / 2];
          memcpy (pairs, span.slices.source + entry, sizeof pairs);
          Vector weights[FLM_SLICE_ROWS];
          splat_four (span.slices.weight + entry, weights);
          UNROLLED
          for (size_t i = 0; i < FLM_SLICE_ROWS; i++)
            running[i] = add_entry (weights[i],
                                    load_lanes (state + (uint32_t)(pairs[i / 2] >> (i % 2 * 32))),
                                    running[i], parts);
        }
      store_slice (sums, span.first, row, running);
    }
}

/** The gradient of an edge is the sum, over steps and lanes, of the gradient at its target times
    the state of its source.  In the backward pass a source is a row, and it fetches the gradients
    of its targets anyway, so each step's term costs no further fetch.  Sixteen entries are folded
    together.  They are taken a row at a time, which needs the fewest registers.  */

INLINE void
product_back_in_parts (const FlmSparseSpan *shared, const float *d_input, float *sums,
                       const float *state, float *d_weight, size_t parts)
{
  const FlmSparseSpan span = *shared;
  for (size_t slice = 0; slice < span.slices.count; slice++)
    {
      const uint32_t *const row = span.slices.row + slice * FLM_SLICE_ROWS;
      Lanes running[FLM_SLICE_ROWS], states[FLM_SLICE_ROWS];
      load_slice (sums, span.first, row, running);
      load_slice (state, span.first, row, states);
      const size_t end = span.slices.first[slice + 1];
      for (size_t block = span.slices.first[slice]; block < end; block += FLM_LANES)
        {
          Lanes quads[FLM_SLICE_ROWS];
          UNROLLED
          for (size_t i = 0; i < FLM_SLICE_ROWS; i++)
            {
              Lanes terms[4];
              if (span.prefetch)
                prefetch_entries (&span, block + 4 * i, 4, d_input);
              UNROLLED
              for (size_t j = 0; j < 4; j++)
                {
                  const size_t entry = block + j * FLM_SLICE_ROWS + i;
                  terms[j] = load_lanes (d_input + span.slices.source[entry]);
                  running[i]
                      = add_entry (splat (span.slices.weight[entry]), terms[j], running[i], parts);
                  UNROLLED
                  for (size_t p = 0; p < PARTS; p++)
                    terms[j].part[p]
                        = p < parts ? terms[j].part[p] * states[i].part[p] : splat (-0.0F);
                }
              quads[i] = to_quads (terms);
            }
          const Lanes folded = from_quads (quads);
          UNROLLED
          for (size_t p = 0; p < PARTS; p++)
            store (d_weight + block + p * WIDTH,
                   load (d_weight + block + p * WIDTH) + folded.part[p]);
        }
      store_slice (sums, span.first, row, running);
    }
}

/** A group that is at most half full leaves out its second half.  That changes no bit, since idle
    lanes have no gradient.  Half of a vector is no saving, so then the next narrower kernels serve.  */

static void
sparse_product (const FlmSparseSpan *span, const float *state, float *sums)
{
  if (span->lanes > FLM_LANES / 2)
    product_in_parts (span, state, sums, PARTS);
  else
#if WIDTH < 16
    product_in_parts (span, state, sums, PARTS / 2);
#else
    flm_kernels_avx2.sparse_product (span, state, sums);
#endif
}

static void
sparse_product_back (const FlmSparseSpan *span, const float *d_input, float *sums,
                     const float *state, float *d_weight)
{
  if (span->lanes > FLM_LANES / 2)
    product_back_in_parts (span, d_input, sums, state, d_weight, PARTS);
  else
#if WIDTH < 16
    product_back_in_parts (span, d_input, sums, state, d_weight, PARTS / 2);
#else
    flm_kernels_avx2.sparse_product_back (span, d_input, sums, state, d_weight);
#endif
}
