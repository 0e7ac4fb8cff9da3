/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Scores are made up, so that each result is known by arithmetic or from SciPy.  */

#include "run/results.h"
#include "support/study.h"

#include <math.h>

static const char changes[]
    = "seeds: [5, 3, 9]\n"
      "conditions: {full: {}, nulls: {rewire: [1, 2]}, fixed: {freeze: [edge_log_gain]},"
      " still: {freeze: [edge_log_gain], rewire: [1, 2]}, ngram: {architecture: ngram},"
      " twin: {architecture: ngram}}\n"
      "contrasts: {primary: [[full, fixed], [ngram, full]], other: [[ngram, twin]]}\n"
      "inference: {seed_interval: true, holm: [primary], equivalence_margin: 0.5,"
      " wiring: [[full, nulls], [fixed, still]], interactions: [[nulls, still]]}";

/* By condition, then by seed.  */
static const double bits_per_byte[] = {
  2.0, 2.1, 2.2, /* full */
  2.2, 2.2, 2.5, /* nulls-1 */
  1.9, 2.0, 2.1, /* nulls-2 */
  2.1, 2.3, 2.5, /* fixed */
  2.1, 2.2, 2.3, /* still-1 */
  2.0, 2.2, 2.4, /* still-2 */
  3.0, 3.0       /* the n-grams */
};

static json_t *
compare (void)
{
  g_autofree char *folder = flm_test_study_declare ("study", changes);
  g_autoptr (GError) error = NULL;
  g_autoptr (FlmDeclaration) declaration = flm_declaration_read (folder, &error);
  g_assert_no_error (error);
  FlmScores *scores[G_N_ELEMENTS (bits_per_byte)];
  g_assert_cmpuint (declaration->run_count, ==, G_N_ELEMENTS (scores));
  for (size_t i = 0; i < G_N_ELEMENTS (scores); i++)
    {
      scores[i] = flm_scores_new ();
      flm_scores_add (scores[i], "only", bits_per_byte[i] * 100 * G_LN2, 30, 100);
    }
  g_auto (FlmArena) arena = { 0 };
  FlmResults results = { 0 };
  flm_results_compare (declaration, scores, &results, &arena, &error);
  g_assert_no_error (error);
  for (size_t i = 0; i < G_N_ELEMENTS (scores); i++)
    flm_scores_free (scores[i]);
  return flm_record_to_json (FLM_SCHEMA (FlmResults), &results);
}

static void
test_declared_inference (void)
{
  static const struct
  {
    const char *place;
    double value; /* NaN for null */
  } answers[] = {
    { "conditions.1.mean_bits_per_byte", 2.3 },
    { "conditions.6.mean_bits_per_byte", 3 },
    { "contrasts.0.seeds.1.seed", 3 },
    { "contrasts.0.seeds.1.difference", -0.2 },
    { "contrasts.0.seeds.1.lower", NAN },
    { "contrasts.0.mean", -0.2 },
    { "contrasts.0.over_seeds.p", 0.0741799002274 },
    { "contrasts.0.holm_p", 0.0741799002274 },
    { "contrasts.0.equivalence.p", 0.017549359323 },
    { "contrasts.1.seeds.2.seed", 9 },
    { "contrasts.1.seeds.2.difference", 0.8 },
    { "contrasts.1.holm_p", 2 * 0.00408999668952 },
    { "contrasts.2.seeds.0.seed", NAN },
    { "contrasts.2.over_seeds.p", NAN },
    { "wiring.0.over_seeds.mean", -0.05 },
    { "wiring.0.over_graphs.rank", 2 },
    { "wiring.0.equivalence.margin", 0.5 },
    { "wiring.1.over_seeds.mean", 0.1 },
    { "wiring.1.over_graphs.p", 1 },
    { "interactions.0.over_seeds.mean", -0.15 },
    { "interactions.0.over_seeds.p", 0.0954659662667 },
  };
  g_autoptr (json_t) results = compare ();
  for (size_t i = 0; i < G_N_ELEMENTS (answers); i++)
    {
      const json_t *found = flm_member (results, answers[i].place);
      g_test_message ("%s", answers[i].place);
      g_assert_true (isnan (answers[i].value) ? json_is_null (found) : json_is_number (found));
      if (json_is_number (found))
        g_assert_cmpfloat_with_epsilon (json_number_value (found), answers[i].value, 1e-9);
    }
  g_assert_null (flm_member (results, "contrasts.2.holm_p"));
  g_assert_null (flm_member (results, "contrasts.2.seeds.1"));
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/results/declared-inference", test_declared_inference);
  return g_test_run ();
}
