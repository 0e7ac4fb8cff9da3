/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Inference against SciPy's ttest_1samp (one-sided, for equivalence) and NumPy, against worked
   examples, and in seeded simulations.  */

#include "stats/inference.h"
#include "support/support.h"

#include <gsl/gsl_randist.h>
#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (gsl_rng, gsl_rng_free)

enum
{
  TRIALS = 20000, /* a share near 5% then has a standard error of 0.15% */
  NULLS = 19,
  SEEDS = 3
};

static void
assert_near (double found, double expected)
{
  g_assert_cmpfloat_with_epsilon (found, expected, 1e-10 * fabs (expected));
}

static void
test_paired_t (void)
{
  const FlmPairedT three = flm_paired_t ((double[]){ -0.0062, -0.0066, -0.0049 }, 3);
  g_assert_null (three.no_test);
  assert_near (three.standard_error, 0.0005131601439446884);
  assert_near (three.t, -11.497385503570866);
  assert_near (three.p, 0.007480103129227238);
  assert_near (three.lower, -0.00810794989414224);
  assert_near (three.upper, -0.0036920501058577593);

  const FlmPairedT far = flm_paired_t ((double[]){ -0.1256, -0.1234, -0.1249, -0.1261 }, 4);
  assert_near (far.p, 2.2878883636402163e-07);
  assert_near (far.lower, -0.12686926395880163);
  assert_near (flm_equivalence (&far, 0.002).p, 0.9999998799344522);
}

/* The 95% interval passes the margin, but the 90% interval does not.  */
static void
test_equivalence (void)
{
  const FlmPairedT test
      = flm_paired_t ((double[]){ 0.0018, 0.0015, -0.0007, 0.0031, 0.0009, -0.0012, 0.0004 }, 7);
  assert_near (test.p, 0.18980643432276895);
  assert_near (test.upper, 0.0022000424048600454);
  const FlmEquivalence wide = flm_equivalence (&test, 0.002);
  g_assert_true (wide.equivalent);
  assert_near (wide.p, 0.04079880488958948);
  assert_near (wide.lower, -0.00026056276119355165);
  assert_near (wide.upper, 0.0019177056183364081);
  const FlmEquivalence narrow = flm_equivalence (&test, 0.001);
  g_assert_false (narrow.equivalent);
  assert_near (narrow.p, 0.3850248251809529);
}

static void
assert_declines (const double *differences, size_t seeds, const char *reason)
{
  const FlmPairedT test = flm_paired_t (differences, seeds);
  g_assert_nonnull (strstr (test.no_test, reason));
  g_assert_false (flm_equivalence (&test, 1).equivalent);
  g_autoptr (json_t) record = flm_record_to_json (FLM_SCHEMA (FlmPairedT), &test);
  g_assert_true (json_is_real (json_object_get (record, "mean")));
  g_assert_true (json_is_null (json_object_get (record, "p")));
  g_assert_true (json_is_null (json_object_get (record, "lower")));
  g_assert_cmpstr (json_string_value (json_object_get (record, "no_test")), ==, test.no_test);
}

static void
test_declined (void)
{
  assert_declines ((double[]){ 0.1, 0.2 }, 2, "fewer than 3");
  assert_declines ((double[]){ 0, 0, 0 }, 3, "the same");
  assert_declines ((double[]){ 0.1, 0.1, 0.1 }, 3, "the same");
  assert_declines ((double[]){ 2.1 - 2.0, 1.9 - 1.8, 0.3 - 0.2 }, 3, "the same");
}

static void
test_holm (void)
{
  const double p[] = { 0.04, NAN, 0.001, 0.03, 0.6, 0.03 };
  const double expected[] = { 0.15, NAN, 0.006, 0.15, 1, 0.15 };
  double adjusted[G_N_ELEMENTS (p)];
  flm_holm (p, G_N_ELEMENTS (p), adjusted);
  for (size_t i = 0; i < G_N_ELEMENTS (p); i++)
    if (isnan (expected[i]))
      g_assert_true (isnan (adjusted[i]));
    else
      assert_near (adjusted[i], expected[i]);

  /* NumPy's maximum.accumulate over the sorted products.  */
  flm_holm ((double[]){ 0.012, 0.3, 0.0004, 0.019, 0.0101 }, 5, adjusted);
  for (size_t i = 0; i < 5; i++)
    assert_near (adjusted[i], (double[]){ 0.0404, 0.3, 0.002, 0.0404, 0.0404 }[i]);
}

static FlmWiringEffect
effect_of (const FlmFamily *family)
{
  g_auto (FlmArena) arena = { 0 };
  const FlmRankPlan plan
      = { false, FLM_TEST_LEVEL, { &(FlmRankTest){ .nulls = family->nulls }, 1 } };
  return *flm_wiring_effects (&plan, family, &arena);
}

/* Learning gains the measured graph 5, 7, 9 and its nulls 1, 2, 3 and 3, 2, 1.  */
static void
test_interaction (void)
{
  const FlmFamily learned = { 2, 3, (double[]){ 15, 14, 13 }, (double[]){ 9, 9, 9, 27, 29, 31 } };
  const FlmFamily fixed = { 2, 3, (double[]){ 20, 21, 22 }, (double[]){ 10, 11, 12, 30, 31, 32 } };
  const FlmWiringEffect wiring = effect_of (&learned);
  assert_near (wiring.over_seeds.mean, -5);
  g_assert_cmpuint (wiring.over_graphs.rank, ==, 2);
  g_assert_nonnull (effect_of (&fixed).over_seeds.no_test);

  g_auto (FlmArena) arena = { 0 };
  const FlmFamily difference = flm_family_difference (&learned, &fixed, &arena);
  const FlmWiringEffect interaction = effect_of (&difference);
  assert_near (interaction.over_seeds.mean, -5);
  assert_near (interaction.over_seeds.standard_error, 2 / sqrt (3));
  g_autoptr (json_t) record = flm_record_to_json (FLM_SCHEMA (FlmWiringEffect), &interaction);
  const json_t *rank = json_object_get (record, "over_graphs");
  g_assert_cmpint (json_integer_value (json_object_get (rank, "rank")), ==, 1);
  assert_near (json_real_value (json_object_get (rank, "p")), 1.0 / 3);
}

static FlmPairedT
simulate_seeds (gsl_rng *generator, size_t seeds, double effect)
{
  double differences[10];
  for (size_t i = 0; i < seeds; i++)
    differences[i] = effect + gsl_ran_gaussian (generator, 0.001);
  return flm_paired_t (differences, seeds);
}

static void
assert_share (const char *what, uint32_t hits, double least, double most)
{
  const double percent = 100.0 * hits / TRIALS;
  g_test_message ("%s: %.2f%%", what, percent);
  g_assert_cmpfloat (percent, >=, least);
  g_assert_cmpfloat (percent, <=, most);
}

/* With the true effect on the margin, a claim of equivalence is an error.  */
static void
test_coverage (void)
{
  static const size_t seed_counts[] = { 3, 5, 10 };
  const double effect = 0.006;
  g_autoptr (gsl_rng) generator = gsl_rng_alloc (gsl_rng_mt19937);
  for (size_t i = 0; i < G_N_ELEMENTS (seed_counts); i++)
    {
      uint32_t covered = 0, equivalent = 0;
      for (uint32_t trial = 0; trial < TRIALS; trial++)
        {
          const FlmPairedT test = simulate_seeds (generator, seed_counts[i], effect);
          covered += test.lower <= effect && effect <= test.upper;
          equivalent += flm_equivalence (&test, effect).equivalent;
        }
      g_test_message ("%zu seeds", seed_counts[i]);
      assert_share ("the interval covers", covered, 94, 96);
      assert_share ("equivalence on the margin", equivalent, 4.5, 5.5);
    }
}

static void
test_holm_level (void)
{
  g_autoptr (gsl_rng) generator = gsl_rng_alloc (gsl_rng_mt19937);
  uint32_t false_findings = 0;
  for (uint32_t trial = 0; trial < TRIALS; trial++)
    {
      double p[4], adjusted[4];
      for (size_t i = 0; i < 4; i++)
        p[i] = simulate_seeds (generator, SEEDS, i == 0 ? 0.1 : 0).p;
      flm_holm (p, 4, adjusted);
      false_findings += MIN (adjusted[1], MIN (adjusted[2], adjusted[3])) <= FLM_TEST_LEVEL;
    }
  assert_share ("some false finding among four tests", false_findings, 4.5, 5.5);
}

/* A score is its seed's term, its graph's term and noise, rounded to a multiple of GRAIN.
   Counts how often the rank test finds that the measured graph, with its EFFECT, is better.  */
static uint32_t
rank_findings (double effect, double grain)
{
  g_autoptr (gsl_rng) generator = gsl_rng_alloc (gsl_rng_mt19937);
  uint32_t findings = 0;
  for (uint32_t trial = 0; trial < TRIALS; trial++)
    {
      double by_seed[SEEDS], scores[(1 + NULLS) * SEEDS];
      for (size_t seed = 0; seed < SEEDS; seed++)
        by_seed[seed] = gsl_ran_gaussian (generator, 2);
      for (size_t graph = 0; graph <= NULLS; graph++)
        {
          const double by_graph = gsl_ran_gaussian (generator, 1) + (graph == 0 ? effect : 0);
          for (size_t seed = 0; seed < SEEDS; seed++)
            scores[graph * SEEDS + seed]
                = grain
                  * round ((by_seed[seed] + by_graph + gsl_ran_exponential (generator, 1)) / grain);
        }
      const FlmFamily family = { NULLS, SEEDS, scores, scores + SEEDS };
      findings += effect_of (&family).over_graphs.p <= FLM_TEST_LEVEL;
    }
  return findings;
}

static void
test_rank_level (void)
{
  assert_share ("the rank test rejects with no effect", rank_findings (0, 1e-9), 4.5, 5.5);
  assert_share ("with no effect and many ties", rank_findings (0, 4), 0, 5);
  assert_share ("with an effect", rank_findings (-5, 1e-9), 95, 100);
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/inference/paired-t", test_paired_t);
  g_test_add_func ("/inference/equivalence", test_equivalence);
  g_test_add_func ("/inference/declined", test_declined);
  g_test_add_func ("/inference/holm", test_holm);
  g_test_add_func ("/inference/interaction", test_interaction);
  g_test_add_func ("/inference/simulation/coverage", test_coverage);
  g_test_add_func ("/inference/simulation/holm", test_holm_level);
  g_test_add_func ("/inference/simulation/rank", test_rank_level);
  return g_test_run ();
}
