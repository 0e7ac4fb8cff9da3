/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The gates of a GRU

    From the input's share @math{a} and the state's share @math{b} of the three
    gates: @math{r = \sigma(a_r + b_r)}, @math{z = \sigma(a_z + b_z)},
    @math{n = \tanh(a_n + r b_n)} and @math{h' = n + z (h - n)}.  */

#pragma once

#include "kernel/formulas.h"

/* GATES holds b on entry.  On return it holds r, z, b_n and n.  */
static void
gate (const float *from_input, float *gates, const float *before, size_t size, float *after)
{
  for (size_t i = 0; i < size; i += WIDTH)
    {
      const size_t left = size - i;
      const float *const a = from_input + i;
      float *const b = gates + i;
      const Vector r = logistic (load_some (a, left) + load_some (b, left));
      const Vector z = logistic (load_some (a + size, left) + load_some (b + size, left));
      const Vector n = hyperbolic_tangent (
          fused (r, load_some (b + 2 * size, left), load_some (a + 2 * size, left)));
      store_some (b, left, r);
      store_some (b + size, left, z);
      store_some (b + 3 * size, left, n);
      store_some (after + i, left, fused (z, load_some (before + i, left) - n, n));
    }
}

/* GATES becomes the gradient by b, that by a is added to D_INPUT, and
   D_STATE goes from the gradient by h' to its direct share of that by h.  */
static void
gate_back (float *gates, const float *before, size_t size, float *d_state, float *d_input)
{
  for (size_t i = 0; i < size; i += WIDTH)
    {
      const size_t left = size - i;
      float *const b = gates + i;
      const Vector r = load_some (b, left), z = load_some (b + size, left);
      const Vector n = load_some (b + 3 * size, left), g = load_some (d_state + i, left);
      const Vector d_n = g * (1 - z) * fused (-n, n, splat (1));
      const Vector d_gate[3] = { d_n * load_some (b + 2 * size, left) * r * (1 - r),
                                 g * (load_some (before + i, left) - n) * z * (1 - z), d_n };
      UNROLLED
      for (size_t k = 0; k < 3; k++)
        {
          float *const a = d_input + k * size + i;
          store_some (a, left, load_some (a, left) + d_gate[k]);
          store_some (b + k * size, left, k == 2 ? d_n * r : d_gate[k]);
        }
      store_some (d_state + i, left, g * z);
    }
}
