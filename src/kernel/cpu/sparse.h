/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Products over edges

    Each row adds its entries to its sum in the order in which they lie.  Four
    rows in flight hide the latency of the multiply-add.  What remains is
    fetching, so four weights come with one fetch and two columns with another.  */

#pragma once

#include "kernel/cpu/shuffles.h"

/* Adds one entry to each row of a slice, and gives the lanes that it fetched.  */
INLINE void
add_entries (const uint32_t *source, const float *weight, const float *state, bool prefetch,
             Lanes running[FLM_SLICE_ROWS], Lanes fetched[FLM_SLICE_ROWS])
{
  if (prefetch)
    {
      UNROLLED
      for (size_t i = 0; i < FLM_SLICE_ROWS; i++)
        __builtin_prefetch (state + source[FLM_LOOK_AHEAD + i]);
    }
  uint64_t pairs[FLM_SLICE_ROWS / 2];
  memcpy (pairs, source, sizeof pairs);
  Vector factors[FLM_SLICE_ROWS];
  splat_four (weight, factors);
  UNROLLED
  for (size_t i = 0; i < FLM_SLICE_ROWS; i++)
    {
      fetched[i] = load_lanes (state + (uint32_t)(pairs[i / 2] >> (i % 2 * 32)));
      UNROLLED
      for (size_t p = 0; p < PARTS; p++)
        running[i].part[p] = fused (factors[i], fetched[i].part[p], running[i].part[p]);
    }
}

INLINE void
load_slice (const float *span, const uint32_t *row, Lanes rows[FLM_SLICE_ROWS])
{
  UNROLLED
  for (size_t i = 0; i < FLM_SLICE_ROWS; i++)
    rows[i] = load_lanes (span + row[i] % FLM_SPAN * FLM_LANES);
}

INLINE void
store_slice (float *span, const uint32_t *row, const Lanes rows[FLM_SLICE_ROWS])
{
  UNROLLED
  for (size_t i = 0; i < FLM_SLICE_ROWS; i++)
    store_lanes (span + row[i] % FLM_SPAN * FLM_LANES, rows[i]);
}

static void
sparse_product (const FlmSparseSpan *span, const float *state, float *sums)
{
  const FlmSlices slices = span->slices;
  const bool prefetch = span->prefetch;
  for (size_t slice = 0; slice < slices.count; slice++)
    {
      const uint32_t *const row = slices.row + slice * FLM_SLICE_ROWS;
      Lanes running[FLM_SLICE_ROWS], fetched[FLM_SLICE_ROWS];
      load_slice (sums, row, running);
      const size_t end = slices.first[slice + 1];
      for (size_t entry = slices.first[slice]; entry < end; entry += FLM_SLICE_ROWS)
        add_entries (slices.source + entry, slices.weight + entry, state, prefetch, running,
                     fetched);
      store_slice (sums, row, running);
    }
}

/** The gradient of an edge is the sum, over steps and lanes, of the gradient at
    its target times the state of its source.  In the backward pass a source is a
    row, and it fetches the gradients of its targets anyway, so each step's term
    costs no further fetch.  Sixteen entries are folded together, which leaves
    their gradients row by row, where @code{flm_gradient_place} says.  */

static void
sparse_product_back (const FlmSparseSpan *span, const float *d_input, float *sums,
                     const float *state, float *d_weight)
{
  const FlmSlices slices = span->slices;
  const bool prefetch = span->prefetch;
  for (size_t slice = 0; slice < slices.count; slice++)
    {
      const uint32_t *const row = slices.row + slice * FLM_SLICE_ROWS;
      Lanes running[FLM_SLICE_ROWS], states[FLM_SLICE_ROWS];
      load_slice (sums, row, running);
      load_slice (state, row, states);
      const size_t end = slices.first[slice + 1];
      for (size_t block = slices.first[slice]; block < end; block += FLM_LANES)
        {
          Lanes quads[4];
          UNROLLED
          for (size_t j = 0; j < 4; j++)
            {
              const size_t entry = block + j * FLM_SLICE_ROWS;
              Lanes terms[FLM_SLICE_ROWS];
              add_entries (slices.source + entry, slices.weight + entry, d_input, prefetch, running,
                           terms);
              UNROLLED
              for (size_t i = 0; i < FLM_SLICE_ROWS * PARTS; i++)
                terms[i / PARTS].part[i % PARTS] *= states[i / PARTS].part[i % PARTS];
              quads[j] = to_quads (terms);
            }
          const Lanes folded = from_quads (quads);
          UNROLLED
          for (size_t p = 0; p < PARTS; p++)
            store (d_weight + block + p * WIDTH,
                   load (d_weight + block + p * WIDTH) + folded.part[p]);
        }
      store_slice (sums, row, running);
    }
}
