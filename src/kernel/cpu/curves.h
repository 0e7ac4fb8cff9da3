/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Exponential, hyperbolic tangent and GELU

    The C library's functions are neither vectors nor the same everywhere, so
    the kernels have their own.  The polynomials are minimax fits; the tests
    hold their errors in units of the last place.  */

#pragma once

#include "kernel/cpu/vector.h"

INLINE Vector
polynomial (Vector x, const float *coefficients, size_t count)
{
  Vector sum = splat (coefficients[0]);
  UNROLLED
  for (size_t i = 1; i < count; i++)
    sum = fused (sum, x, splat (coefficients[i]));
  return sum;
}

/** Write @math{e^x = 2^n (1 + q)}, with @math{n} the integer nearest to
    @math{x / \ln 2}.  Adding @math{1.5 \cdot 2^{23} + 127} does the rounding
    and leaves the exponent field of @math{2^n} in the low bits.  At
    @math{n = -127} that field reads as zero, so @math{e^{-88}} and all below it
    is exactly 0, which is how attention masks a position.  */

typedef struct
{
  Vector power, excess;
} Exponential;

INLINE Exponential
split_exponential (Vector x)
{
  static const float series[]
      = { 0.00138825284F, 0.00836654291F, 0.0416672005F, 0.166665435F, 0.499999982F };
  const Vector rounder = splat (0x1.8p23F + 127);
  const Vector shifted = fused (x, splat (0x1.715476p0F), rounder);
  const Vector n = shifted - rounder;
  const Vector r = fused (n, splat (0x1.05c61p-29F), fused (n, splat (-0x1.62e43p-1F), x));
  return (Exponential){ (Vector)((Bits)shifted << 23),
                        fused (polynomial (r, series, 5), r * r, r) };
}

/* X must not be above 88.  */
INLINE Vector
exponential (Vector x)
{
  const Exponential parts = split_exponential (larger (splat (-88), x));
  return fused (parts.power, parts.excess, parts.power);
}

/** With @math{u = e^{2x} - 1}, @math{\tanh x = u / (u + 2)}.  Near zero
    @math{u} is @math{q} itself, so nothing cancels.  */

INLINE Vector
hyperbolic_tangent (Vector x)
{
  const Exponential parts = split_exponential (smaller (splat (20), larger (splat (-20), x + x)));
  const Vector u = fused (parts.power, parts.excess, parts.power - 1);
  return u / (u + 2);
}

INLINE Vector
logistic (Vector x)
{
  return 1 / (1 + exponential (smaller (splat (80), -x)));
}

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
