/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Score records and the bootstrap, against the published files and against NumPy.  */

#include "stats/bootstrap.h"
#include "support/support.h"

#include <math.h>

/* COUNT made-up documents under one of two models; the second lists them backward.  */
static FlmScores *
made_up (uint32_t count, bool second)
{
  FlmScores *scores = flm_scores_new ();
  for (uint32_t place = 0; place < count; place++)
    {
      const uint32_t i = second ? count - 1 - place : place;
      g_autofree char *name = g_strdup_printf ("d%02u", i);
      const double nll = second ? 151 + 6.5 * (i * 5 % 13) : 150 + 7.25 * (i * i % 17);
      flm_scores_add (scores, name, nll, second ? 30 : 40, 100 + 37 * i % 101);
    }
  return scores;
}

static void
test_published_totals (void)
{
  g_autoptr (json_t) file = flm_test_data_json ("oracle/published-full-s42.json");
  if (!file)
    return;
  g_autoptr (FlmScores) scores
      = flm_scores_from_json (json_object_get (file, "score"), "full", NULL);
  const FlmTotals totals = flm_scores_totals (scores);
  g_assert_true (totals.tokens == flm_member_number (file, "score.tokens")
                 && totals.bytes == flm_member_number (file, "score.bytes"));
  g_assert_cmpfloat_with_epsilon (totals.nll, flm_member_number (file, "score.nll"), 1e-8);
  g_assert_cmpfloat_with_epsilon (totals.bits_per_byte,
                                  flm_member_number (file, "score.bits_per_byte"), 1e-14);
  g_assert_cmpfloat_with_epsilon (totals.token_perplexity,
                                  flm_member_number (file, "score.token_perplexity"), 1e-12);
}

static void
test_round_trip (void)
{
  g_autoptr (FlmScores) scores = made_up (70, false);
  scores->documents[3].nll = 1 / 3.0;
  g_autoptr (json_t) written = flm_scores_to_json (scores);
  g_autofree char *text = flm_json_format (written);
  g_autoptr (json_t) parsed = json_loads (text, 0, NULL);
  g_autoptr (FlmScores) again = flm_scores_from_json (parsed, "scores", NULL);
  g_autoptr (json_t) rewritten = flm_scores_to_json (again);
  g_assert_true (json_equal (written, rewritten));
  g_assert_cmpfloat (flm_member_number (parsed, "bits_per_byte"), ==,
                     flm_scores_totals (scores).bits_per_byte);
}

static void
test_perplexity_overflows (void)
{
  g_autoptr (FlmScores) scores = flm_scores_new ();
  flm_scores_add (scores, "hopeless", 1000, 1, 1);
  g_autoptr (json_t) record = flm_scores_to_json (scores);
  g_autoptr (FlmScores) again = flm_scores_from_json (record, "scores", NULL);
  g_assert_nonnull (again);
  g_assert_true (json_is_null (flm_member (record, "token_perplexity"))
                 && json_is_real (flm_member (record, "bits_per_byte")));
}

static void
refuse_documents (const char *documents, const char *message)
{
  g_autofree char *text = g_strdelimit (g_strdup_printf ("{'documents': %s}", documents), "'", '"');
  g_autoptr (json_t) score = json_loads (text, 0, NULL);
  g_autoptr (GError) error = NULL;
  g_assert_nonnull (score);
  g_assert_null (flm_scores_from_json (score, "s.json", &error));
  flm_test_refused (&error, message);
}

#define SOUND "{'document': 'a', 'nll': 1, 'tokens': 1, 'bytes': 1}"

static void
test_bad_records (void)
{
  refuse_documents ("[]", "s.json: the score has no list");
  refuse_documents ("7", "s.json: the score has no list");
  refuse_documents ("[" SOUND ", 7]", "s.json: document 2:");
  refuse_documents ("[" SOUND ", " SOUND "]", "document 2: an earlier one has the same name");
  refuse_documents ("[{'document': 'a', 'nll': 1, 'tokens': 1}]", "'bytes' must be");
  refuse_documents ("[{'document': 'a', 'nll': -1, 'tokens': 1, 'bytes': 1}]", "'nll' must be");
  refuse_documents ("[{'document': 'a', 'nll': 1e308, 'tokens': 1, 'bytes': 1}]", "'nll' must be");
  refuse_documents ("[{'document': 'a', 'nll': 1, 'tokens': 1.5, 'bytes': 1}]", "'tokens' must be");
  refuse_documents ("[{'document': 'a', 'nll': 1, 'tokens': 1, 'bytes': 9e15}, "
                    "{'document': 'b', 'nll': 1, 'tokens': 1, 'bytes': 9e15}]",
                    "document 2: the counts so far");
}

/* NumPy: default_rng (9).integers (0, 13, (1000, 13)), the ratio of sums, and quantile.  */
static void
test_against_numpy (void)
{
  g_autoptr (FlmScores) first = made_up (13, false);
  g_autoptr (FlmScores) second = made_up (13, true);
  FlmBootstrap result, reversed;
  g_assert_true (flm_bootstrap (first, second, 1000, 9, &result, NULL));
  g_assert_null (result.no_interval);
  g_assert_cmpfloat_with_epsilon (result.difference, 0.19243677813253218, 1e-16);
  g_assert_cmpfloat_with_epsilon (result.lower, -0.010819866785870047, 1e-15);
  g_assert_cmpfloat_with_epsilon (result.upper, 0.40794985369606496, 1e-15);

  g_assert_true (flm_bootstrap (second, first, 1000, 9, &reversed, NULL));
  g_assert_cmpfloat (reversed.difference, ==, -result.difference);
  g_assert_cmpfloat_with_epsilon (reversed.lower, -result.upper, 1e-14);
}

static FlmScores *
made_up_sources (uint32_t count, bool second)
{
  static const char *const sources[] = { "web", "books", "web", "talk" };
  FlmScores *scores = made_up (count, second);
  for (uint32_t place = 0; place < count; place++)
    {
      const uint32_t i = second ? count - 1 - place : place;
      scores->documents[place].source = sources[i % 4];
      scores->documents[place].overlaps = i % 5 == 0;
    }
  return scores;
}

/* NumPy: in each replicate, integers (0, n, n) for each source in turn, and one ratio over all.  */
static void
test_within_sources (void)
{
  static const struct
  {
    const char *source;
    bool without_overlap;
    size_t documents;
    double difference, lower, upper;
  } cases[]
      = { { NULL, false, 25, 0.15500592990642498, -0.03933738460114308, 0.3343041611370935 },
          { NULL, true, 20, 0.20160302163365823, -0.02099989970890087, 0.41306674321350434 },
          { "web", false, 13, 0.1594024062616775, -0.08148852399704495, 0.38744585475647886 },
          { "web", true, 10, 0.16243361324933267, -0.1258768004722134, 0.44761441207408637 } };
  g_autoptr (FlmScores) first = made_up_sources (25, false);
  g_autoptr (FlmScores) second = made_up_sources (25, true);
  FlmBootstrap result;
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (FlmScores) left
          = flm_scores_select (first, cases[i].source, cases[i].without_overlap);
      g_autoptr (FlmScores) right
          = flm_scores_select (second, cases[i].source, cases[i].without_overlap);
      g_assert_cmpuint (left->count, ==, cases[i].documents);
      g_assert_true (flm_bootstrap (left, right, 1000, 9, &result, NULL));
      g_assert_cmpfloat_with_epsilon (result.difference, cases[i].difference, 1e-15);
      g_assert_cmpfloat_with_epsilon (result.lower, cases[i].lower, 1e-15);
      g_assert_cmpfloat_with_epsilon (result.upper, cases[i].upper, 1e-15);
    }
  g_autoptr (FlmScores) thin = made_up_sources (11, false);
  g_assert_true (flm_bootstrap (thin, thin, 100, 1, &result, NULL));
  g_assert_nonnull (result.no_interval);
  g_autoptr (GError) error = NULL;
  first->documents[0].source = "talk";
  g_assert_false (flm_bootstrap (first, second, 100, 1, &result, &error));
  flm_test_refused (&error, "'d00' has another source");
}

static void
test_no_interval (void)
{
  FlmBootstrap result;
  g_autoptr (FlmScores) nine = made_up (9, false);
  g_assert_true (flm_bootstrap (nine, nine, 100, 1, &result, NULL));
  g_autoptr (json_t) record = flm_record_to_json (FLM_SCHEMA (FlmBootstrap), &result);
  g_assert_true (json_is_real (json_object_get (record, "difference")));
  g_assert_true (json_is_null (json_object_get (record, "upper")));
  g_assert_nonnull (strstr (json_string_value (json_object_get (record, "no_interval")), "10"));

  g_autoptr (FlmScores) ten = made_up (10, false);
  g_assert_true (flm_bootstrap (ten, ten, 100, 1, &result, NULL));
  g_assert_true (!result.no_interval && result.lower == 0 && result.upper == 0);
  for (size_t i = 1; i < ten->count; i++)
    ten->documents[i].bytes = 0;
  g_assert_true (flm_bootstrap (ten, ten, 100, 1, &result, NULL));
  g_assert_nonnull (strstr (result.no_interval, "empty"));
}

static void
test_mismatch (void)
{
  g_autoptr (FlmScores) short_list = made_up (12, false);
  g_autoptr (FlmScores) long_list = made_up (13, true);
  g_autoptr (GError) error = NULL;
  FlmBootstrap result;
  g_assert_false (flm_bootstrap (short_list, long_list, 100, 1, &result, &error));
  flm_test_refused (&error, "'d12' is in the second score only");
  g_assert_false (flm_bootstrap (long_list, short_list, 100, 1, &result, &error));
  flm_test_refused (&error, "'d12' is in the first score only");
  ((char *)short_list->documents[1].document)[0] = '\033';
  g_assert_false (flm_bootstrap (short_list, long_list, 100, 1, &result, &error));
  flm_test_refused (&error, "'\\u001b01' is in the first score only");
  ((char *)short_list->documents[1].document)[0] = 'd';
  short_list->documents[0].bytes++;
  g_assert_false (flm_bootstrap (short_list, long_list, 100, 1, &result, &error));
  flm_test_refused (&error, "'d00' has 101 bytes in the first score and 100 in the second");
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/scores/published-totals", test_published_totals);
  g_test_add_func ("/scores/round-trip", test_round_trip);
  g_test_add_func ("/scores/perplexity-overflows", test_perplexity_overflows);
  g_test_add_func ("/scores/bad-records", test_bad_records);
  g_test_add_func ("/bootstrap/numpy", test_against_numpy);
  g_test_add_func ("/bootstrap/no-interval", test_no_interval);
  g_test_add_func ("/bootstrap/mismatch", test_mismatch);
  g_test_add_func ("/bootstrap/within-sources", test_within_sources);
  return g_test_run ();
}
