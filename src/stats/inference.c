/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The tests over seeds

    Each is the textbook's formula on one difference for each seed.  Sums run in the order of the
    seeds, so a mean is the same on every machine.  */

#include "stats/inference.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>

double
flm_mean (const double *values, size_t count)
{
  double sum = 0;
  for (size_t i = 0; i < count; i++)
    sum += values[i];
  return sum / (double)count;
}

/* Half the width of the interval that leaves TAIL on either side.  */
static double
half_width (const FlmPairedT *test, double tail)
{
  return gsl_cdf_tdist_Qinv (tail, (double)(test->seeds - 1)) * test->standard_error;
}

static double
chance_above (const FlmPairedT *test, double t)
{
  return gsl_cdf_tdist_Q (t, (double)(test->seeds - 1));
}

FlmPairedT
flm_paired_t (const double *differences, size_t seeds)
{
  FlmPairedT test = { .seeds = seeds,
                      .mean = flm_mean (differences, seeds),
                      .standard_error = NAN,
                      .lower = NAN,
                      .upper = NAN,
                      .t = NAN,
                      .p = NAN };
  if (isnan (test.mean))
    {
      test.no_test = "a run failed";
      return test;
    }
  if (seeds < FLM_LEAST_SEEDS)
    {
      test.no_test = "fewer than 3 seeds are too few to estimate their spread";
      return test;
    }
  double squares = 0;
  for (size_t i = 0; i < seeds; i++)
    squares += (differences[i] - test.mean) * (differences[i] - test.mean);
  const double deviation = sqrt (squares / (double)(seeds - 1));
  if (deviation < FLM_LEAST_DEVIATION)
    {
      test.no_test = "the difference is the same for every seed";
      return test;
    }
  test.standard_error = deviation / sqrt ((double)seeds);
  test.lower = test.mean - half_width (&test, FLM_TEST_LEVEL / 2);
  test.upper = test.mean + half_width (&test, FLM_TEST_LEVEL / 2);
  test.t = test.mean / test.standard_error;
  test.p = 2 * chance_above (&test, fabs (test.t));
  return test;
}

/** The @math{i}th smallest of @math{m} p-values, from 0, is multiplied by
    @math{m - i}, and then raised to the largest product before it.  */

void
flm_holm (const double *p, size_t count, double *adjusted)
{
  g_autofree double *keys = g_new (double, count);
  g_autofree size_t *order = g_new (size_t, count);
  for (size_t i = 0; i < count; i++)
    keys[i] = isnan (p[i]) ? INFINITY : p[i];
  gsl_sort_index (order, keys, 1, count);
  double largest = 0;
  for (size_t i = 0; i < count; i++)
    {
      largest = fmax (largest, (double)(count - i) * keys[order[i]]);
      adjusted[order[i]] = isnan (p[order[i]]) ? NAN : fmin (largest, 1);
    }
}

FlmEquivalence
flm_equivalence (const FlmPairedT *test, double margin)
{
  if (test->no_test)
    return (FlmEquivalence){ .margin = margin, .lower = NAN, .upper = NAN, .p = NAN };
  const double p = chance_above (test, (margin - fabs (test->mean)) / test->standard_error);
  return (FlmEquivalence){ .margin = margin,
                           .lower = test->mean - half_width (test, FLM_TEST_LEVEL),
                           .upper = test->mean + half_width (test, FLM_TEST_LEVEL),
                           .p = p,
                           .equivalent = p <= FLM_TEST_LEVEL };
}

static FlmPairedT
test_over_seeds (const FlmFamily *family)
{
  const size_t seeds = family->seeds;
  g_autofree double *differences = g_new0 (double, seeds);
  for (size_t seed = 0; seed < seeds; seed++)
    {
      for (size_t graph = 0; graph < family->nulls; graph++)
        differences[seed] += family->measured[seed] - family->null[graph * seeds + seed];
      differences[seed] /= (double)family->nulls;
    }
  return flm_paired_t (differences, seeds);
}

/* The measured graph's first.  */
static double *
average_over_seeds (const FlmFamily *family, FlmArena *arena)
{
  double *means = flm_arena_allocate (arena, family->nulls + 1, sizeof *means);
  means[0] = flm_mean (family->measured, family->seeds);
  for (size_t graph = 0; graph < family->nulls; graph++)
    means[graph + 1] = flm_mean (&family->null[graph * family->seeds], family->seeds);
  return means;
}

FlmWiringEffect *
flm_wiring_effects (const FlmRankPlan *plan, const FlmFamily *families, FlmArena *arena)
{
  const size_t count = plan->tests.count;
  g_autofree const double **means = g_new (const double *, count);
  for (size_t i = 0; i < count; i++)
    means[i] = average_over_seeds (&families[i], arena);
  g_autofree FlmRank *ranks = g_new (FlmRank, count);
  flm_ranks_test (plan, means, ranks);
  FlmWiringEffect *effects = flm_arena_allocate (arena, count, sizeof *effects);
  for (size_t i = 0; i < count; i++)
    effects[i] = (FlmWiringEffect){ test_over_seeds (&families[i]), ranks[i] };
  return effects;
}

static double *
subtract (const double *first, const double *second, size_t count, FlmArena *arena)
{
  double *differences = flm_arena_allocate (arena, count, sizeof *differences);
  for (size_t i = 0; i < count; i++)
    differences[i] = first[i] - second[i];
  return differences;
}

FlmFamily
flm_family_difference (const FlmFamily *first, const FlmFamily *second, FlmArena *arena)
{
  g_assert (first->nulls == second->nulls && first->seeds == second->seeds);
  return (FlmFamily){ first->nulls, first->seeds,
                      subtract (first->measured, second->measured, first->seeds, arena),
                      subtract (first->null, second->null, first->nulls * first->seeds, arena) };
}
