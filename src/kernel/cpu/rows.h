/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Work along a row

    Sums, layer normalisation and the optimizer's step.  */

#pragma once

#include "kernel/cpu/shuffles.h"
#include "kernel/formulas.h"

static void
add (float *sum, const float *values, size_t count)
{
  for (size_t i = 0; i < count; i += WIDTH)
    store_some (sum + i, count - i,
                load_some (sum + i, count - i) + load_some (values + i, count - i));
}

static void
multiply (const float *first, const float *second, size_t count, float *results)
{
  for (size_t i = 0; i < count; i += WIDTH)
    store_some (results + i, count - i,
                load_some (first + i, count - i) * load_some (second + i, count - i));
}

static void
add_products (float *sum, const float *first, const float *second, size_t count)
{
  for (size_t i = 0; i < count; i += WIDTH)
    store_some (sum + i, count - i,
                fused (load_some (first + i, count - i), load_some (second + i, count - i),
                       load_some (sum + i, count - i)));
}

/* Part PART of the sixteen floats from START on, of a row of COUNT.  */
INLINE Vector
load_part (const float *row, size_t start, size_t part, size_t count)
{
  const size_t at = least (start + part * WIDTH, count);
  return load_some (row + at, count - at);
}

static float
sum (const float *values, size_t count)
{
  Lanes sums = { 0 };
  for (size_t i = 0; i < count; i += FLM_LANES)
    {
      UNROLLED
      for (size_t p = 0; p < PARTS; p++)
        sums.part[p] += load_part (values, i, p, count);
    }
  return fold (sums);
}

static float
dot (const float *first, const float *second, size_t count)
{
  Lanes sums = { 0 };
  for (size_t i = 0; i < count; i += FLM_LANES)
    {
      UNROLLED
      for (size_t p = 0; p < PARTS; p++)
        sums.part[p]
            = fused (load_part (first, i, p, count), load_part (second, i, p, count), sums.part[p]);
    }
  return fold (sums);
}

/* Returns the row's scale.  */
static float
normalise (const float *row, const float *weight, const float *bias, size_t count, float *standard,
           float *result)
{
  const float mean = sum (row, count) / (float)count;
  for (size_t i = 0; i < count; i += WIDTH)
    store_some (standard + i, count - i, load_some (row + i, count - i) - mean);
  const float scale = norm_scale (dot (standard, standard, count), count);
  for (size_t i = 0; i < count; i += WIDTH)
    {
      const size_t left = count - i;
      const Vector value = load_some (standard + i, left) * scale;
      store_some (standard + i, left, value);
      store_some (result + i, left,
                  fused (value, load_some (weight + i, left), load_some (bias + i, left)));
    }
  return scale;
}

static void
normalise_back (float *gradient, const float *standard, const float *weight, float scale,
                size_t count)
{
  multiply (gradient, weight, count, gradient);
  const float mean = sum (gradient, count) / (float)count;
  const float along = dot (gradient, standard, count) / (float)count;
  for (size_t i = 0; i < count; i += WIDTH)
    store_some (gradient + i, count - i,
                norm_gradient (load_some (gradient + i, count - i),
                               load_some (standard + i, count - i), scale, mean, along));
}

static void
adam (const FlmAdamStep *shared, const float *gradient, size_t count, float *value, float *mean,
      float *square)
{
  const FlmAdamStep step = *shared;
  for (size_t i = 0; i < count; i += WIDTH)
    {
      const size_t left = count - i;
      const AdamState old = { load_some (value + i, left), load_some (mean + i, left),
                              load_some (square + i, left) };
      const AdamState moved = adam_update (step, load_some (gradient + i, left), old);
      store_some (mean + i, left, moved.mean);
      store_some (square + i, left, moved.square);
      store_some (value + i, left, moved.value);
    }
}
