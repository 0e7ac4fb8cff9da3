/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Each build of the kernels against plain twins, on random, odd and empty sizes.
   Buffers are exactly as long as they must be, so a sanitizer sees any stray access.
   The kernels of whole layers are held to the float64 models in tests/model.  */

#include "kernel/cpu/dispatch.h"
#include "kernel/engine.h"
#include "random/pcg64.h"
#include "support/support.h"

#include <math.h>

static FlmPcg64 generator;

static float *
random_floats (size_t count)
{
  float *values = g_new (float, MAX (count, 1));
  for (size_t i = 0; i < count; i++)
    values[i] = (float)(2 * flm_pcg64_real (&generator) - 1);
  return values;
}

/* The caller frees its data.  */
static FlmMatrix
random_matrix (size_t rows, size_t columns)
{
  const bool transposed = flm_pcg64_below (&generator, 2);
  const size_t lines = transposed ? columns : rows, length = transposed ? rows : columns;
  const size_t stride = length + 100 * (size_t)flm_pcg64_below (&generator, 3);
  const FlmMatrix stored = flm_matrix (random_floats (lines ? (lines - 1) * stride + length : 0),
                                       lines, length, stride);
  return transposed ? flm_transposed (stored) : stored;
}

static float
entry (FlmMatrix matrix, size_t row, size_t column)
{
  return matrix.data[row * matrix.row_stride + column * matrix.column_stride];
}

static void
compare_product (const FlmKernels *kernels, size_t rows, size_t columns, size_t depth)
{
  const size_t stride = columns + 3, count = (rows - 1) * stride + columns;
  g_autofree float *result = random_floats (count), *bias = random_floats (columns);
  g_autofree float *wanted = g_memdup2 (result, count * sizeof (float));
  const float *const starts[] = { NULL, bias, result };
  const uint32_t start = flm_pcg64_below (&generator, 3);
  const FlmProduct product = { random_matrix (rows, depth),
                               random_matrix (depth, columns),
                               starts[start],
                               start == 2 ? stride : 0,
                               result,
                               stride };
  for (size_t i = 0; i < rows; i++)
    for (size_t j = 0; j < columns; j++)
      {
        float sum = start ? product.start[i * product.start_stride + j] : 0;
        for (size_t k = 0; k < depth; k++)
          sum = fmaf (entry (product.left, i, k), entry (product.right, k, j), sum);
        wanted[i * stride + j] = sum;
      }
  kernels->product (&product);
  g_assert_cmpint (memcmp (result, wanted, count * sizeof (float)), ==, 0);
  g_free ((float *)product.left.data);
  g_free ((float *)product.right.data);
}

/* Holds kernel/kernels.h 1, 2.  */
static void
test_product (const void *kernels)
{
  generator = flm_pcg64_seed (1);
  for (int round = 0; round < 150; round++)
    compare_product (kernels, 1 + flm_pcg64_below (&generator, 45),
                     1 + flm_pcg64_below (&generator, 115), flm_pcg64_below (&generator, 40));
  for (int round = 0; round < 6; round++)
    compare_product (kernels, 263, 17, 259);
}

/* Holds kernel/kernels.h 3.  */
static void
test_sums (const void *table)
{
  const FlmKernels *kernels = table;
  generator = flm_pcg64_seed (2);
  for (size_t count = 0; count < 70; count++)
    {
      g_autofree float *first = random_floats (count), *second = random_floats (count);
      float sums[FLM_LANES] = { 0 }, dots[FLM_LANES] = { 0 };
      for (size_t i = 0; i < count; i++)
        {
          sums[i % FLM_LANES] += first[i];
          dots[i % FLM_LANES] = fmaf (first[i], second[i], dots[i % FLM_LANES]);
        }
      for (size_t half = FLM_LANES / 2; half > 0; half /= 2)
        for (size_t i = 0; i < half; i++)
          {
            sums[i] += sums[i + half];
            dots[i] += dots[i + half];
          }
      g_assert_cmpfloat (kernels->sum (first, count), ==, sums[0]);
      g_assert_cmpfloat (kernels->dot (first, second, count), ==, dots[0]);
    }
}

enum
{
  SAMPLES = 40009
};

/* From -LIMIT to LIMIT, with every magnitude down to a millionth of it.  */
static float *
arguments_within (float limit)
{
  float *values = random_floats (SAMPLES);
  for (size_t i = 0; i < SAMPLES; i++)
    values[i] = ldexpf (values[i] * limit, i % 2 ? 0 : -(int)(i / 2 % 20));
  return values;
}

static double
ulps (float found, double wanted)
{
  return fabs (found - wanted) / ldexp (FLT_EPSILON, ilogb (wanted));
}

static void
test_exp (const void *table)
{
  const FlmKernels *kernels = table;
  g_autofree float *x = arguments_within (80), *y = random_floats (SAMPLES);
  kernels->exp (x, SAMPLES, y);
  for (size_t i = 0; i < SAMPLES; i++)
    g_assert_cmpfloat (ulps (y[i], exp ((double)x[i])), <, 1.5);
  kernels->sigmoid (x, SAMPLES, y);
  for (size_t i = 0; i < SAMPLES; i++)
    g_assert_cmpfloat (ulps (y[i], 1 / (1 + exp (-(double)x[i]))), <, 3);

  kernels->exp ((const float[]){ 0, -88, -INFINITY, NAN }, 4, y);
  g_assert_true (y[0] == 1 && y[1] == 0 && y[2] == 0 && isnan (y[3]));
}

/* A neuron that keeps nothing and takes everything is a plain tangent.  */
static void
test_tanh (const void *table)
{
  const FlmKernels *kernels = table;
  const FlmDynamics plain = { .alpha = 1 };
  const float rest[FLM_LANES] = { 0 };
  g_autofree float *x = arguments_within (15);
  for (size_t at = 0; at + FLM_LANES <= SAMPLES; at += FLM_LANES)
    {
      float y[FLM_LANES];
      kernels->leak (&plain, 1, 1, x + at, rest, y, y);
      for (size_t i = 0; i < FLM_LANES; i++)
        {
          g_assert_cmpfloat (ulps (y[i], tanh ((double)x[at + i])), <, 4);
          g_assert_cmpfloat (fabsf (y[i]), <=, 1);
        }
    }
}

static void
test_gelu (const void *table)
{
  const FlmKernels *kernels = table;
  g_autofree float *x = arguments_within (20);
  g_autofree float *y = random_floats (SAMPLES), *slope = random_floats (SAMPLES);
  kernels->gelu (x, SAMPLES, y, slope);
  for (size_t i = 0; i < SAMPLES; i++)
    {
      const double at = x[i], below = erfc (-at / G_SQRT2) / 2;
      g_assert_cmpfloat (fabs (y[i] - at * below), <=, 3 * FLT_EPSILON * fabs (at));
      g_assert_cmpfloat_with_epsilon (slope[i], below + at * exp (-at * at / 2) / sqrt (2 * G_PI),
                                      3 * FLT_EPSILON);
    }
}

/* Holds kernel/kernels.h 4.  */
static void
test_underflow_is_gradual (const void *table)
{
  float tiny = FLT_MIN;
  ((const FlmKernels *)table)->multiply (&tiny, &(const float){ 0.25F }, 1, &tiny);
  g_assert_cmpint (fpclassify (tiny), ==, FP_SUBNORMAL);
}

int
main (int count, char **arguments)
{
  static const struct
  {
    const char *name;
    GTestDataFunc run;
  } tests[] = { { "product", test_product }, { "sums", test_sums },
                { "exp", test_exp },         { "tanh", test_tanh },
                { "gelu", test_gelu },       { "underflow", test_underflow_is_gradual } };
  flm_test_start (&count, &arguments);
  for (const FlmInstructionSet *set = flm_instruction_sets (); set->name; set++)
    for (size_t i = 0; i < G_N_ELEMENTS (tests); i++)
      {
        g_autofree char *path = g_strdup_printf ("/%s/%s", set->name, tests[i].name);
        g_test_add_data_func (path, set->kernels, tests[i].run);
      }
  return g_test_run ();
}
