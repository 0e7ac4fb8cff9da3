/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Power against SciPy, and against the real tests on simulated studies.  */

#include "stats/power.h"
#include "support/support.h"

#include <gsl/gsl_randist.h>
#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (gsl_rng, gsl_rng_free)

/* SciPy's nct.sf, and its quad over norm and binom.  */
static void
test_known (void)
{
  static const struct
  {
    FlmPlan plan;
    uint32_t seeds;
    double power;
  } cases[] = {
    { { 2, { 1, NAN }, 0.025, 0 }, 3, 0.47074770619294287 },
    { { 1, { 1, NAN }, 0.025, 0 }, 10, 0.8030962086904041 },
    { { 6, { 1, NAN }, 0.0005, 0 }, 4, 0.5383259823471931 },
    { { 0.15, { 1, NAN }, 0.025, 0 }, 400, 0.8491530058967599 },
    { { 3, { 2, 0.5 }, 0.05, 19 }, 3, 0.6978729729545691 },
    { { 2, { 1, 1 }, 0.05, 99 }, 10, 0.7291253048344055 },
    { { 9, { 1, 1 }, 0.05, 18 }, 10, 0 },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpfloat_with_epsilon (flm_plan_power (&cases[i].plan, cases[i].seeds), cases[i].power,
                                    1e-7);
  g_assert_cmpint (flm_plan_seeds (&cases[1].plan, 0.8, 1000), ==, 10);
  g_assert_cmpint (flm_plan_seeds (&(FlmPlan){ 1e6, { 1, NAN }, 0.025, 0 }, 0.8, 1000), ==, 3);
  g_assert_cmpint (flm_plan_seeds (&(FlmPlan){ 1e6, { 1, 1 }, 0.05, 19 }, 0.8, 1000), ==, 1);
  g_assert_cmpint (flm_plan_seeds (&(FlmPlan){ 1.5, { 1, 1 }, 0.05, 199 }, 0.8, 1000), ==, -1);
}

/* NumPy's lstsq on the two factors, and SciPy's chi2.ppf.  */
static void
test_pilot (void)
{
  const double scores[]
      = { 1.954, 1.984, 1.977, 1.971, 2.011, 1.986, 1.915, 1.959, 1.948, 1.956, 2.0, 1.973 };
  const FlmPilot nulls = flm_pilot_of_nulls (scores, 4, 3), pair = flm_pilot_of_pair (scores, 3);
  g_assert_cmpfloat_with_epsilon (nulls.estimate.over_seeds, 0.005897268670984684, 1e-12);
  g_assert_cmpfloat_with_epsilon (nulls.estimate.over_graphs, 0.020341528403189806, 1e-12);
  g_assert_cmpfloat_with_epsilon (nulls.upper.over_seeds, 0.008244248967117817, 1e-10);
  g_assert_cmpfloat_with_epsilon (nulls.upper.over_graphs, 0.03546758927735973, 1e-10);
  g_assert_cmpfloat_with_epsilon (pair.estimate.over_seeds, 0.015695009822658104, 1e-12);
  g_assert_cmpfloat_with_epsilon (pair.upper.over_seeds, 0.033225339060213556, 1e-10);
}

enum
{
  TRIALS = 4000 /* a share near 80% then has a standard error of 0.63% */
};

/* The measured graph's scores, and then those of the nulls.  */
static double *
simulate (gsl_rng *generator, const FlmPlan *plan, size_t nulls, size_t seeds, FlmArena *arena)
{
  double *scores = flm_arena_allocate (arena, (1 + nulls) * seeds, sizeof *scores);
  for (size_t graph = 0; graph <= nulls; graph++)
    {
      const double own = graph ? gsl_ran_gaussian_ziggurat (generator, plan->variation.over_graphs)
                               : -plan->effect;
      for (size_t seed = 0; seed < seeds; seed++)
        scores[graph * seeds + seed]
            = (nulls ? sin ((double)seed) : 0) + own
              + gsl_ran_gaussian_ziggurat (generator, plan->variation.over_seeds);
    }
  return scores;
}

static bool
finds (gsl_rng *generator, const FlmPlan *plan, size_t seeds, bool two_sided)
{
  g_auto (FlmArena) arena = { 0 };
  const double *scores = simulate (generator, plan, plan->nulls, seeds, &arena);
  if (plan->nulls == 0)
    return flm_paired_t (scores, seeds).upper < 0;
  const FlmRankPlan ranks = { two_sided, 0.05, { &(FlmRankTest){ .nulls = plan->nulls }, 1 } };
  const FlmFamily family = { plan->nulls, seeds, scores, scores + seeds };
  return flm_wiring_effects (&ranks, &family, &arena)->over_graphs.p <= 0.05;
}

static void
test_simulation (void)
{
  static const FlmPlan plans[] = {
    { 0.004, { 0.002, NAN }, 0.025, 0 },     { 0.001, { 0.002, NAN }, 0.025, 0 },
    { 0.004, { 0.002, 0.001 }, 0.05, 19 },   { 0.004, { 0.002, 0.0015 }, 0.05, 99 },
    { 0.004, { 0.003, 0.0005 }, 0.025, 39 },
  };
  g_autoptr (gsl_rng) generator = gsl_rng_alloc (gsl_rng_mt19937);
  for (const FlmPlan *plan = plans; plan < plans + G_N_ELEMENTS (plans); plan++)
    {
      const uint32_t seeds = (uint32_t)flm_plan_seeds (plan, 0.8, 1000);
      double found = 0;
      for (uint32_t trial = 0; trial < TRIALS; trial++)
        found += finds (generator, plan, seeds, plan->level < 0.05);
      g_test_message ("%u nulls, %u seeds: planned %.3f, simulated %.3f", plan->nulls, seeds,
                      flm_plan_power (plan, seeds), found / TRIALS);
      g_assert_cmpfloat_with_epsilon (found / TRIALS, flm_plan_power (plan, seeds), 0.02);
      g_assert_true (flm_plan_power (plan, seeds) >= 0.8 && flm_plan_power (plan, seeds - 1) < 0.8);
    }
}

/* From end to end: the cautious count, from a small pilot, is enough about four times in five.  */
static void
test_caution (void)
{
  g_autoptr (gsl_rng) generator = gsl_rng_alloc (gsl_rng_mt19937);
  const FlmPlan truth = { 0.004, { 0.003, 0.0005 }, 0.05, 19 };
  const FlmCount needed = flm_plan_seeds (&truth, 0.8, 1000);
  uint32_t plain = 0, cautious = 0;
  for (uint32_t trial = 0; trial < 200; trial++)
    {
      g_auto (FlmArena) arena = { 0 };
      const FlmPilot pilot
          = flm_pilot_of_nulls (simulate (generator, &truth, 8, 3, &arena) + 3, 8, 3);
      FlmPlan plan = truth;
      plan.variation = pilot.estimate;
      plain += flm_plan_power (&plan, (uint32_t)needed - 1) < 0.8;
      plan.variation = pilot.upper;
      cautious += flm_plan_power (&plan, (uint32_t)needed - 1) < 0.8;
    }
  g_test_message ("of 200 pilots, %u ask for enough seeds, and %u cautiously", plain, cautious);
  g_assert_cmpuint (cautious, >=, 160);
  g_assert_cmpuint (plain, <, cautious);
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/power/known", test_known);
  g_test_add_func ("/power/pilot", test_pilot);
  g_test_add_func ("/power/simulation", test_simulation);
  g_test_add_func ("/power/caution", test_caution);
  return g_test_run ();
}
