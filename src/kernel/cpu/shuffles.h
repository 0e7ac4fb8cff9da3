/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Moving floats across a vector

    Moves are cheapest inside a quad, four floats that begin at a multiple of
    four, which every instruction set has.  */

#pragma once

#include "kernel/cpu/vector.h"

#define SHUFFLE __builtin_shufflevector

/* ZIP interleaves half of one vector with half of another.  PICK takes, in
   each quad, the floats I and J of A and then K and L of B.  */
#if WIDTH == 16
#define ZIP(n)                                                                                     \
  n, (n) + 16, (n) + 1, (n) + 17, (n) + 2, (n) + 18, (n) + 3, (n) + 19, (n) + 4, (n) + 20,         \
      (n) + 5, (n) + 21, (n) + 6, (n) + 22, (n) + 7, (n) + 23
#elif WIDTH == 8
#define ZIP(n) n, (n) + 8, (n) + 1, (n) + 9, (n) + 2, (n) + 10, (n) + 3, (n) + 11
#else
#define ZIP(n) n, (n) + 4, (n) + 1, (n) + 5
#endif

#ifdef X86
#define PICK(a, b, i, j, k, l) X86 (shuffle) (a, b, _MM_SHUFFLE (l, k, j, i))
#else
#define PICK(a, b, i, j, k, l) SHUFFLE (a, b, i, j, (k) + 4, (l) + 4)
#endif

/* Four floats, each across a vector, for one fetch.  */
INLINE void
splat_four (const float *from, Vector splats[4])
{
#if WIDTH == 16
  const Vector quads = _mm512_broadcast_f32x4 (_mm_loadu_ps (from));
#elif WIDTH == 8
  const Vector quads = _mm256_broadcast_ps ((const __m128 *)from);
#else
  const Vector quads = load (from);
#endif
  splats[0] = PICK (quads, quads, 0, 0, 0, 0);
  splats[1] = PICK (quads, quads, 1, 1, 1, 1);
  splats[2] = PICK (quads, quads, 2, 2, 2, 2);
  splats[3] = PICK (quads, quads, 3, 3, 3, 3);
}

/** Interleaving the first half of the rows with the second, once for each bit
    of the width, transposes a square.  */

INLINE void
transpose_square (Vector rows[WIDTH])
{
  UNROLLED
  for (size_t span = 1; span < WIDTH; span += span)
    {
      Vector zipped[WIDTH];
      UNROLLED
      for (size_t i = 0; i < WIDTH / 2; i++)
        {
          zipped[2 * i] = SHUFFLE (rows[i], rows[i + WIDTH / 2], ZIP (0));
          zipped[2 * i + 1] = SHUFFLE (rows[i], rows[i + WIDTH / 2], ZIP (WIDTH / 2));
        }
      UNROLLED
      for (size_t i = 0; i < WIDTH; i++)
        rows[i] = zipped[i];
    }
}

/** Sixteen lanes are folded in a fixed tree.  Several sums can
    climb that tree together and keep the vectors full.  @code{to_quads} does
    the first two levels for four sums and leaves a quad for each;
    @code{from_quads} does the last two for four such results, and lane
    @math{4i + j} is then sum @math{i} of result @math{j}.  */

INLINE Lanes
to_quads (const Lanes sums[4])
{
  Lanes quads;
#if WIDTH == 16
#define ADD_QUADS(a, b, low, high)                                                                 \
  (_mm512_shuffle_f32x4 (a, b, low) + _mm512_shuffle_f32x4 (a, b, high))
  const Vector first = ADD_QUADS (sums[0].part[0], sums[1].part[0], 0x44, 0xee);
  const Vector second = ADD_QUADS (sums[2].part[0], sums[3].part[0], 0x44, 0xee);
  quads.part[0] = ADD_QUADS (first, second, 0x88, 0xdd);
#elif WIDTH == 8
  UNROLLED
  for (size_t p = 0; p < PARTS; p++)
    {
      const Vector first = sums[2 * p].part[0] + sums[2 * p].part[1];
      const Vector second = sums[2 * p + 1].part[0] + sums[2 * p + 1].part[1];
      quads.part[p] = _mm256_blend_ps (first, second, 0xf0)
                      + SHUFFLE (first, second, 4, 5, 6, 7, 8, 9, 10, 11);
    }
#else
  UNROLLED
  for (size_t p = 0; p < PARTS; p++)
    quads.part[p] = (sums[p].part[0] + sums[p].part[2]) + (sums[p].part[1] + sums[p].part[3]);
#endif
  return quads;
}

INLINE Lanes
from_quads (const Lanes quads[4])
{
  Lanes sums;
  UNROLLED
  for (size_t p = 0; p < PARTS; p++)
    {
      const Vector a = quads[0].part[p], b = quads[1].part[p];
      const Vector c = quads[2].part[p], d = quads[3].part[p];
      const Vector first = PICK (a, b, 0, 1, 0, 1) + PICK (a, b, 2, 3, 2, 3);
      const Vector second = PICK (c, d, 0, 1, 0, 1) + PICK (c, d, 2, 3, 2, 3);
      sums.part[p] = PICK (first, second, 0, 2, 0, 2) + PICK (first, second, 1, 3, 1, 3);
    }
  return sums;
}

INLINE float
fold (Lanes lanes)
{
  const Vector quad = to_quads ((const Lanes[4]){ lanes, lanes, lanes, lanes }).part[0];
  const Vector pair = quad + PICK (quad, quad, 2, 3, 2, 3);
  return pair[0] + pair[1];
}
