/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Ranks against SciPy, and the correction's error rate in seeded simulations.  */

#include "stats/ranks.h"
#include "support/support.h"

#include <gsl/gsl_randist.h>
#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (gsl_rng, gsl_rng_free)

/* Each p is SciPy's exact mannwhitneyu of one score against the rest.  Each corrected one is the
   largest, over all subsets of the tests that hold it, of the subset's p-value from NumPy's maximum
   of z-scores: the closed test, of which stepping down is the short cut.  Holds stats/ranks.h 3.  */
static void
test_known (void)
{
  const double *const scores[] = {
    (double[]){ 1.9788, 1.9831, 1.9946, 2.009, 2.012, 1.9959, 1.9942, 1.9887, 2.0056, 2.0149 },
    (double[]){ 2.2499, 2.2934, 2.2948, 2.2922, 2.3269, 2.3216, 2.2523, 2.2821, 2.2877, 2.3204 },
    (double[]){ -.2711, -.3103, -.3002, -.2832, -.3149, -.3257, -.2581, -.2934, -.2821, -.3055 },
    (double[]){ 1.985,  1.9871, 2.0002, 1.9996, 1.997,  1.9895, 1.996,  1.9891, 1.9864, 2.0022,
                1.9889, 2.0117, 2.0072, 1.98,   2.0027, 1.989,  2.0003, 2.0004, 1.9801, 1.9977 },
  };
  FlmRankTest tests[] = { { 9, 0, "f", 0 }, { 9, 0, "f", 0 }, { 9, 0, "f", 0 }, { 19, 3, "f", 0 } };
  static const struct
  {
    bool two_sided;
    size_t count;
    double p[4], corrected[4], smallest[4];
  } cases[] = {
    { false, 3, { .1, .1, .9 }, { .1, .1, .9 }, { .1, .1, .1 } },
    { false, 4, { .1, .1, .9, .15 }, { .2, .2, .9, .3 }, { .1, .1, .1, .1 } },
    { true, 3, { .2, .2, .4 }, { .2, .2, .4 }, { .2, .2, .2 } },
    { true, 4, { .2, .2, .4, .3 }, { .4, .4, .5, .5 }, { .2, .2, .2, .1 } },
  };
  for (size_t c = 0; c < G_N_ELEMENTS (cases); c++)
    {
      FlmRank ranks[4];
      flm_ranks_test (&(FlmRankPlan){ cases[c].two_sided, 0.05, { tests, cases[c].count } }, scores,
                      ranks);
      for (size_t i = 0; i < cases[c].count; i++)
        {
          g_assert_cmpfloat (ranks[i].p, ==, cases[c].p[i]);
          g_assert_cmpfloat (ranks[i].corrected.p, ==, cases[c].corrected[i]);
          g_assert_cmpfloat (ranks[i].corrected.smallest_p, ==, cases[c].smallest[i]);
          g_assert_cmpuint (ranks[i].corrected.tests, ==, cases[c].count);
        }
      g_assert_cmpstr (ranks[0].tail, ==, cases[c].two_sided ? "better" : NULL);
      g_assert_cmpstr (ranks[2].tail, ==, cases[c].two_sided ? "worse" : NULL);
    }

  /* In order, the plain values 0.1, 0.1, 0.9 and 0.15 give their running maximum.  */
  static const size_t places[] = { 3, 1, 4, 2 };
  static const double in_order[] = { .15, .1, .9, .15 };
  FlmRank ranks[4];
  for (size_t i = 0; i < 4; i++)
    tests[i].place = places[i];
  flm_ranks_test (&(FlmRankPlan){ false, 0.05, { tests, 4 } }, scores, ranks);
  for (size_t i = 0; i < 4; i++)
    {
      g_assert_cmpfloat (ranks[i].corrected.p, ==, in_order[i]);
      g_assert_cmpfloat (ranks[i].corrected.smallest_p, ==, 0.1);
    }
}

static FlmRank
rank_among_four (bool two_sided, const double *scores)
{
  FlmRank rank;
  flm_ranks_test (&(FlmRankPlan){ two_sided, 0.05, { &(FlmRankTest){ 4, 0, "f", 0 }, 1 } }, &scores,
                  &rank);
  g_assert_cmpfloat (rank.corrected.p, >=, rank.p);
  return rank;
}

/* Holds stats/ranks.h 1.  */
static void
test_ties_and_failures (void)
{
  const FlmRank best = rank_among_four (false, (double[]){ 0, 3, 1, 2, 2 });
  g_assert_true (best.rank == 1 && best.ties == 0 && best.p == 0.2 && best.smallest_p == 0.2);
  const FlmRank tied = rank_among_four (false, (double[]){ 2, 3, 1, 2, 2 });
  g_assert_true (tied.rank == 4 && tied.ties == 2 && tied.p == 0.8);
  g_assert_cmpfloat (rank_among_four (true, (double[]){ 3, 3, 1, 2, 2 }).p, ==, 0.8);
  g_assert_cmpfloat (rank_among_four (true, (double[]){ 2, 2, 2, 2, 2 }).corrected.p, ==, 1);
  g_assert_cmpfloat (rank_among_four (false, (double[]){ 0, NAN, 1, 2, 2 }).corrected.p, ==, 0.4);
  g_assert_cmpfloat (rank_among_four (true, (double[]){ 0, NAN, 1, 2, 2 }).p, ==, 0.8);
  g_assert_cmpfloat (rank_among_four (true, (double[]){ 9, NAN, 1, 2, 2 }).p, ==, 0.8);
  g_assert_cmpfloat (rank_among_four (true, (double[]){ NAN, 0, 1, 2, 2 }).p, ==, 1);
  g_assert_cmpfloat (rank_among_four (false, (double[]){ NAN, NAN, NAN, NAN, NAN }).p, ==, 1);
}

enum
{
  TRIALS = 10000, /* a share near 5% then has a standard error of 0.22% */
  NULLS = 39,
  TESTS = 4
};

/* Four skewed tests on different scales share a term for each graph, the last on graphs of its own
   if SETS is 2.  The first has the EFFECT.  Gives the percentage of trials with a false finding.  */
static double
false_findings (bool two_sided, size_t sets, double effect, const char *family, bool in_order)
{
  g_autoptr (gsl_rng) generator = gsl_rng_alloc (gsl_rng_mt19937);
  FlmRankTest tests[TESTS];
  for (size_t t = 0; t < TESTS; t++)
    tests[t] = (FlmRankTest){ NULLS, t == TESTS - 1 ? sets - 1 : 0, family, in_order ? t + 1 : 0 };
  uint32_t wrong = 0, right = 0;
  for (uint32_t trial = 0; trial < TRIALS; trial++)
    {
      double scores[TESTS][1 + NULLS];
      for (size_t g = 0; g <= NULLS; g++)
        {
          const double shared = gsl_ran_gaussian_ziggurat (generator, 1);
          for (size_t t = 0; t < TESTS; t++)
            scores[t][g]
                = (double)(t + 1)
                  * (gsl_ran_exponential (generator, 1)
                     + (tests[t].graphs && g ? gsl_ran_gaussian_ziggurat (generator, 1) : shared));
        }
      scores[0][0] += effect;
      FlmRank ranks[TESTS];
      flm_ranks_test (&(FlmRankPlan){ two_sided, 0.05, { tests, TESTS } },
                      (const double *[]){ scores[0], scores[1], scores[2], scores[3] }, ranks);
      bool found = false;
      for (size_t t = effect != 0; t < TESTS; t++)
        found |= (family ? ranks[t].corrected.p : ranks[t].p) <= 0.05;
      wrong += found;
      right += family && ranks[0].corrected.p <= 0.05;
    }
  g_assert_true (effect == 0 || right > 0.99 * TRIALS);
  g_test_message ("a false finding in %.2f%%", 100.0 * wrong / TRIALS);
  return 100.0 * wrong / TRIALS;
}

/* On one set of graphs the level is not only kept but used up.  Holds stats/ranks.h 2.  */
static void
test_error_rate (void)
{
  g_assert_cmpfloat (false_findings (false, 1, 0, NULL, false), >, 10);
  g_assert_cmpfloat_with_epsilon (false_findings (false, 1, 0, "f", false), 5, 0.7);
  g_assert_cmpfloat_with_epsilon (false_findings (false, 1, -30, "f", false), 5, 0.7);
  g_assert_cmpfloat (false_findings (false, 2, -30, "f", false), <, 5.7);
  g_assert_cmpfloat_with_epsilon (false_findings (false, 2, -30, "f", true), 5, 0.7);
  g_assert_cmpfloat (false_findings (true, 1, 0, "f", false), <, 5.7);
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/ranks/known", test_known);
  g_test_add_func ("/ranks/ties-and-failures", test_ties_and_failures);
  g_test_add_func ("/ranks/error-rate", test_error_rate);
  return g_test_run ();
}
