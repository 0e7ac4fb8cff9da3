/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The formulas of one lane

    Each formula is written here once, over a type @code{Vector} whose operations act on every
    element alike.  For the CPU that is a register of floats, and for OpenCL a single float.

    A library's @code{exp} and @code{tanh} are not the same everywhere, so we have our own.  The
    polynomials are minimax fits; the tests hold their errors in units of the last place.  */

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
  const float series[]
      = { 0.00138825284F, 0.00836654291F, 0.0416672005F, 0.166665435F, 0.499999982F };
  const Vector rounder = splat (0x1.8p23F + 127);
  const Vector shifted = fused (x, splat (0x1.715476p0F), rounder);
  const Vector n = shifted - rounder;
  const Vector r = fused (n, splat (0x1.05c61p-29F), fused (n, splat (-0x1.62e43p-1F), x));
  const Exponential parts
      = { low_bits_as_exponent (shifted), fused (polynomial (r, series, 5), r * r, r) };
  return parts;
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

/** From the input @math{z}, a neuron goes to @math{h' = (1 - \alpha) h + \alpha \tanh z} and
    @math{s' = (1 - \beta) s + \beta h'}.  */

INLINE Vector
next_fast (FlmDynamics neuron, float carry, Vector tangent, Vector fast)
{
  return fused (splat (neuron.alpha), tangent, fast * (splat (neuron.keep_fast) * carry));
}

INLINE Vector
next_slow (FlmDynamics neuron, Vector fast, Vector slow)
{
  return fused (splat (neuron.beta), fast, slow * neuron.keep_slow);
}

/** The backward pass keeps only the history of @math{h}.  The tangent comes back from two
    successive states, which is well conditioned because @math{\alpha} is at least 0.05.  The slow
    state would be needed for @math{\sum_t \lambda_t (h_t - s_{t-1})}, the gradient by @math{\beta},
    where @math{\lambda_t} is the gradient by @math{s_t}.  But @math{s} is a linear filter of
    @math{h}, and the filter can be run over @math{\lambda} instead: with
    @math{\mu_t = \lambda_{t+1} + (1 - \beta) \mu_{t+1}}, the same sum is
    @math{\sum_t h_t (\lambda_t - \beta \mu_t)}.  */

typedef struct
{
  Vector before, after;            /* the fast state around the substep */
  Vector d_lateral;                /* the gradient by AFTER that came back along the edges */
  Vector d_fast_pool, d_slow_pool; /* that for any one member of the neuron's pool */
  Vector d_fast, d_slow, filtered; /* by h, by s, and mu: of the next substep, then of this one */
  Vector d_input, d_alpha, d_beta; /* the results */
} LeakGradient;

INLINE LeakGradient
leak_gradient (FlmDynamics neuron, FlmSubstep substep, LeakGradient g)
{
  Vector direct = g.d_lateral;
  g.d_beta = splat (0);
  if (substep.is_last)
    {
      g.filtered = fused (splat (neuron.keep_slow), g.filtered, g.d_slow);
      g.d_slow = fused (splat (neuron.keep_slow), g.d_slow, g.d_slow_pool);
      g.d_beta = g.after * fused (splat (neuron.beta) * -substep.slow_carry, g.filtered, g.d_slow);
      direct = fused (splat (neuron.beta), g.d_slow, direct + g.d_fast_pool);
    }
  const Vector keep = splat (neuron.keep_fast);
  const Vector tangent = fused (keep * -substep.carry, g.before, g.after) * neuron.inverse_alpha;
  g.d_fast = fused (keep * substep.next_carry, g.d_fast, direct);
  g.d_input = g.d_fast * neuron.alpha * fused (-tangent, tangent, splat (1));
  g.d_alpha = g.d_fast * fused (splat (-substep.carry), g.before, tangent);
  return g;
}

/** Layer normalisation standardises a row to @math{\hat x} with the scale
    @math{c = 1 / \sqrt{\sigma^2 + 10^{-5}}}.  With @math{g} the gradient by @math{\hat x}, that by
    the row is @math{c (g - \overline{g} - \hat x \, \overline{g \hat x})}.  */

INLINE float
norm_scale (float sum_of_squares, size_t count)
{
  return 1 / sqrtf (sum_of_squares / (float)count + 1e-5F);
}

INLINE Vector
norm_gradient (Vector d_standard, Vector standard, float scale, float mean, float mean_product)
{
  return scale * fused (standard, splat (-mean_product), d_standard - mean);
}

/** AdamW, with the moment decays 0.9 and 0.999.  */

typedef struct
{
  Vector value, mean, square;
} AdamState;

INLINE AdamState
adam_update (FlmAdamStep step, Vector gradient, AdamState state)
{
  const Vector g = gradient * step.clip;
  state.mean = fused (g - state.mean, splat (0.1F), state.mean);
  state.square = fused (g * 0.001F, g, state.square * 0.999F);
  const Vector deviation
      = fused (square_root (state.square), splat (step.inverse_root_correction), splat (1e-8F));
  state.value = fused (state.mean / deviation, splat (-step.step_size), state.value * step.decay);
  return state;
}
