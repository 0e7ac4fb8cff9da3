/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Functions along a row

    The exponential, the sigmoid and GELU, each of many values.  */

#pragma once

#include "kernel/formulas.h"

static void
exp_values (const float *values, size_t count, float *results)
{
  for (size_t i = 0; i < count; i += WIDTH)
    store_some (results + i, count - i, exponential (load_some (values + i, count - i)));
}

static void
sigmoid_values (const float *values, size_t count, float *results)
{
  for (size_t i = 0; i < count; i += WIDTH)
    store_some (results + i, count - i, logistic (load_some (values + i, count - i)));
}

/** GELU is @math{x \Phi(x)}, with the slope @math{\Phi(x) + x \phi(x)}.  The
    normal tail beyond @math{|x|} is @math{e^{-x^2/2}} times a polynomial in
    @math{t = 1 / (1 + |x|/4)}, so value and slope share one exponential.  */

static void
gelu (const float *values, size_t count, float *results, float *slopes)
{
  static const float series[] = { -0.0914407026F, 0.34021318F,  -0.262832933F, 0.275169317F,
                                  0.0293743741F,  0.110421214F, 0.0990955461F };
  for (size_t i = 0; i < count; i += WIDTH)
    {
      const Vector x = load_some (values + i, count - i);
      const Vector t = 1 / fused (larger (-x, x), splat (0.25F), splat (1));
      const Vector bell = exponential (x * x * -0.5F);
      const Vector tail = polynomial (t, series, 7) * t * bell;
      const Vector below = choose ((Bits)(x < 0), tail, 1 - tail);
      store_some (results + i, count - i, x * below);
      store_some (slopes + i, count - i, fused (x * 0.39894228F, bell, below));
    }
}
