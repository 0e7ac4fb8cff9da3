/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Each build of the sparse, pooling and leak kernels against plain twins, bit for bit, on random,
   odd and empty sizes.  A twin is the formula for one lane, with each rounding written out.  */

#include "kernel/cpu/dispatch.h"
#include "random/pcg64.h"
#include "support/support.h"

#include <math.h>

enum
{
  ROUNDS = 60,
  MOST_NEURONS = 41,
  MOST_SLICES = 6,
  MOST_ENTRIES = MOST_SLICES * 3 * FLM_LANES,
  STATE = MOST_NEURONS * FLM_LANES
};

static FlmPcg64 generator;

static uint32_t
below (size_t limit)
{
  return flm_pcg64_below (&generator, (uint32_t)limit);
}

static void
fill (void *floats, size_t bytes)
{
  for (size_t i = 0; i < bytes / sizeof (float); i++)
    ((float *)floats)[i] = (float)(2 * flm_pcg64_real (&generator) - 1);
}

/* The fixed tree of every sum over lanes.  */
static float
fold (float terms[FLM_LANES])
{
  for (size_t half = FLM_LANES / 2; half > 0; half /= 2)
    for (size_t i = 0; i < half; i++)
      terms[i] += terms[i + half];
  return terms[0];
}

#define ASSERT_SAME(found, wanted) g_assert_true (same_bits (&(found), &(wanted), sizeof (found)))

static bool
same_bits (const void *first, const void *second, size_t size)
{
  return memcmp (first, second, size) == 0;
}

typedef struct
{
  uint32_t first[MOST_SLICES + 1], source[MOST_ENTRIES + FLM_LOOK_AHEAD];
  uint32_t row[MOST_SLICES * FLM_SLICE_ROWS];
  float weight[MOST_ENTRIES];
} Matrix;

/* An even number of slices, the longest first, each with a multiple of MULTIPLE entries.  */
static FlmSparseSpan
random_slices (Matrix *matrix, uint32_t multiple)
{
  const size_t count = 2 * below (MOST_SLICES / 2 + 1);
  *matrix = (Matrix){ 0 };
  for (uint32_t slice = 0, length = 3 * FLM_LANES / multiple; slice < count; slice++)
    {
      length -= below (length / 2 + 2) * (length > 0);
      matrix->first[slice + 1] = matrix->first[slice] + length * multiple;
    }
  for (size_t i = 0, start = below (MOST_NEURONS); i < G_N_ELEMENTS (matrix->row); i++)
    matrix->row[i] = (uint32_t)((start + 7 * i) % MOST_NEURONS);
  for (size_t entry = 0; entry < MOST_ENTRIES; entry++)
    matrix->source[entry] = below (MOST_NEURONS) * FLM_LANES;
  fill (matrix->weight, sizeof matrix->weight);
  return (FlmSparseSpan){
    { matrix->first, matrix->row, matrix->source, matrix->weight, count }, 0, FLM_LANES, below (2)
  };
}

typedef struct
{
  float sums[STATE], d_weight[MOST_ENTRIES];
} Sums;

/* Adds W VALUES to the sums of LANES lanes, and with STATE each entry's term to its gradient.  */
static void
plain_product (const FlmSlices *slices, size_t lanes, const float *values, const float *state,
               Sums *result)
{
  for (size_t slice = 0; slice < slices->count; slice++)
    for (size_t entry = slices->first[slice]; entry < slices->first[slice + 1]; entry++)
      {
        const size_t row = slices->row[slice * FLM_SLICE_ROWS + entry % FLM_SLICE_ROWS] * lanes;
        const float *column = values + slices->source[entry] / FLM_LANES * lanes;
        float terms[FLM_LANES] = { 0 };
        for (size_t lane = 0; lane < lanes; lane++)
          {
            result->sums[row + lane]
                = fmaf (slices->weight[entry], column[lane], result->sums[row + lane]);
            terms[lane] = state ? column[lane] * state[row + lane] : 0;
          }
        if (state)
          result->d_weight[entry] += fold (terms);
      }
}

/* Holds kernel/kernels.h 1, 2, 3.  */
static void
test_sparse (const void *table)
{
  const FlmKernels *kernels = table;
  generator = flm_pcg64_seed (1);
  for (int round = 0; round < ROUNDS; round++)
    {
      Matrix matrix;
      float values[STATE], state[STATE];
      Sums found, wanted;
      fill (values, sizeof values);
      fill (state, sizeof state);
      fill (&found, sizeof found);
      wanted = found;

      FlmSparseSpan span = random_slices (&matrix, FLM_SLICE_ROWS);
      kernels->sparse_product (&span, values, found.sums);
      plain_product (&span.slices, FLM_LANES, values, NULL, &wanted);
      ASSERT_SAME (found, wanted);

      kernels->sparse_product_solo (&span, values, found.sums);
      plain_product (&span.slices, 1, values, NULL, &wanted);
      ASSERT_SAME (found, wanted);

      span = random_slices (&matrix, FLM_LANES);
      kernels->sparse_product_back (&span, values, found.sums, state, found.d_weight);
      plain_product (&span.slices, FLM_LANES, values, state, &wanted);
      ASSERT_SAME (found, wanted);
    }
}

/* Idle lanes have no gradient, and nobody reads their sums.  */
static void
test_idle_lanes (const void *table)
{
  const FlmKernels *kernels = table;
  generator = flm_pcg64_seed (5);
  for (size_t lanes = 1; lanes <= FLM_LANES; lanes++)
    {
      Matrix matrix;
      float values[STATE], state[STATE];
      Sums found, wanted;
      fill (values, sizeof values);
      fill (state, sizeof state);
      fill (&found, sizeof found);
      for (size_t i = 0; i < STATE; i++)
        values[i] = i % FLM_LANES < lanes ? values[i] : 0;
      wanted = found;
      FlmSparseSpan span = random_slices (&matrix, FLM_LANES);
      span.lanes = lanes;
      kernels->sparse_product (&span, values, found.sums);
      plain_product (&span.slices, FLM_LANES, values, NULL, &wanted);
      kernels->sparse_product_back (&span, values, found.sums, state, found.d_weight);
      plain_product (&span.slices, FLM_LANES, values, state, &wanted);
      ASSERT_SAME (found, wanted);
    }
}

static void
random_neurons (FlmDynamics neurons[MOST_NEURONS], size_t pools, float carry)
{
  for (size_t i = 0; i < MOST_NEURONS; i++)
    {
      const float alpha = (float)(0.05 + 0.9 * flm_pcg64_real (&generator));
      const float beta = (float)(0.1 * flm_pcg64_real (&generator));
      neurons[i] = (FlmDynamics){ .alpha = alpha,
                                  .inverse_alpha = 1 / alpha,
                                  .beta = beta,
                                  .keep_fast = 1 - alpha,
                                  .keep_slow = carry * (1 - beta),
                                  .pool = below (pools) };
    }
}

typedef struct
{
  float slow[STATE], fast_means[STATE], slow_means[STATE];
} Pooled;

static void
plain_pool (const FlmPools *pools, const FlmDynamics *neurons, const float *fast, Pooled *result)
{
  for (size_t place = 0; place < pools->count * FLM_LANES; place++)
    {
      const size_t begin = pools->first[place / FLM_LANES];
      const size_t end = pools->first[place / FLM_LANES + 1];
      float fast_sum = 0, slow_sum = 0;
      for (size_t k = begin; k < end; k++)
        {
          const FlmDynamics neuron = neurons[pools->member[k]];
          const size_t at = pools->member[k] * FLM_LANES + place % FLM_LANES;
          result->slow[at] = fmaf (neuron.beta, fast[at], result->slow[at] * neuron.keep_slow);
          fast_sum += fast[at];
          slow_sum += result->slow[at];
        }
      result->fast_means[place] = fast_sum / (float)MAX (end - begin, 1);
      result->slow_means[place] = slow_sum / (float)MAX (end - begin, 1);
    }
}

static void
test_pool (const void *table)
{
  generator = flm_pcg64_seed (2);
  for (int round = 0; round < ROUNDS; round++)
    {
      uint32_t first[MOST_NEURONS + 1] = { 0 }, member[MOST_NEURONS];
      const FlmPools pools = { first, member, below (10) };
      for (size_t pool = 0; pool < pools.count; pool++)
        first[pool + 1] = first[pool] + below (5);
      for (uint32_t i = 0; i < MOST_NEURONS; i++)
        member[i] = (11 * i + 3) % MOST_NEURONS;
      FlmDynamics neurons[MOST_NEURONS];
      random_neurons (neurons, 1, (float)(round % 2));
      float fast[STATE];
      Pooled found, wanted;
      fill (fast, sizeof fast);
      fill (&found, sizeof found);
      wanted = found;
      ((const FlmKernels *)table)
          ->pool (&pools, neurons, fast, found.slow, found.fast_means, found.slow_means);
      plain_pool (&pools, neurons, fast, &wanted);
      ASSERT_SAME (found, wanted);
    }
}

typedef struct
{
  FlmAdjoint adjoints[MOST_NEURONS];
  float d_input[STATE], d_alpha[MOST_NEURONS], d_beta[MOST_NEURONS];
} Gradients;

static void
plain_leak_back (const FlmLeakGradient *step, Gradients *result)
{
  const float carry = step->substep.carry;
  for (size_t i = 0; i < step->count; i++)
    {
      const FlmDynamics neuron = step->neurons[i];
      FlmAdjoint *adjoint = &result->adjoints[i];
      float d_alpha[FLM_LANES], d_beta[FLM_LANES];
      for (size_t lane = 0; lane < FLM_LANES; lane++)
        {
          const size_t at = i * FLM_LANES + lane, pooled = neuron.pool * FLM_LANES + lane;
          const float before = step->before[at], after = step->after[at];
          const float filtered
              = fmaf (neuron.keep_slow, adjoint->filtered[lane], adjoint->d_slow[lane]);
          const float slow
              = fmaf (neuron.keep_slow, adjoint->d_slow[lane], step->d_slow_pool[pooled]);
          const float direct = step->d_lateral[at] + step->d_fast_pool[pooled];
          const float fast = fmaf (carry * neuron.keep_fast, adjoint->d_fast[lane],
                                   fmaf (neuron.beta, slow, direct));
          const float tangent
              = fmaf (-carry * neuron.keep_fast, before, after) * neuron.inverse_alpha;
          adjoint->filtered[lane] = filtered;
          adjoint->d_slow[lane] = slow;
          adjoint->d_fast[lane] = fast;
          result->d_input[at] = fast * neuron.alpha * fmaf (-tangent, tangent, 1);
          d_alpha[lane] = fast * fmaf (-carry, before, tangent);
          d_beta[lane] = after * fmaf (-carry * neuron.beta, filtered, slow);
        }
      result->d_alpha[i] += fold (d_alpha);
      result->d_beta[i] += fold (d_beta);
    }
}

static void
test_leak_back (const void *table)
{
  generator = flm_pcg64_seed (3);
  for (int round = 0; round < ROUNDS; round++)
    {
      FlmDynamics neurons[MOST_NEURONS];
      const float carry = (float)(round % 2);
      random_neurons (neurons, 7, carry);
      float inputs[5][STATE];
      Gradients found, wanted;
      fill (inputs, sizeof inputs);
      fill (&found, sizeof found);
      wanted = found;
      const FlmLeakGradient step = { neurons,
                                     below (MOST_NEURONS + 1),
                                     flm_substep (0, 1, round % 2),
                                     inputs[0],
                                     inputs[1],
                                     inputs[2],
                                     inputs[0],
                                     inputs[3],
                                     inputs[4],
                                     found.adjoints,
                                     found.d_input,
                                     found.d_alpha,
                                     found.d_beta };
      ((const FlmKernels *)table)->leak_back (&step);
      plain_leak_back (&step, &wanted);
      ASSERT_SAME (found, wanted);
    }
}

int
main (int count, char **arguments)
{
  static const struct
  {
    const char *name;
    GTestDataFunc run;
  } tests[] = { { "sparse", test_sparse },
                { "idle-lanes", test_idle_lanes },
                { "pool", test_pool },
                { "leak-back", test_leak_back } };
  flm_test_start (&count, &arguments);
  for (const FlmInstructionSet *set = flm_instruction_sets (); set->name; set++)
    for (size_t i = 0; i < G_N_ELEMENTS (tests); i++)
      {
        g_autofree char *path = g_strdup_printf ("/%s/%s", set->name, tests[i].name);
        g_test_add_data_func (path, set->kernels, tests[i].run);
      }
  return g_test_run ();
}
