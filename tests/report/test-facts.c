/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a report says of given results, and that no record can crash it.  */

#include "report/facts.h"
#include "report/outline.h"
#include "report/publish.h"
#include "report/render/render.h"
#include "support/study.h"

#include <math.h>

static FlmAudit *audit;
static json_t *outline;

static void
audit_a_study (void)
{
  g_autoptr (FlmStudy) study = flm_test_study (
      "study",
      "seeds: [1, 2, 3]\n"
      "conditions: {full: {}, fixed: {freeze: [edge_log_gain]}, null: {rewire: {first: 1, count: 5}}}\n"
      "training: {updates: 4, checkpoint_every: 2, batch: 2, sequence: 8, burn_in: 2, "
      "learning_rate: 0.02, warmup_updates: 1, validation_tokens: 30}\n"
      "contrasts: {primary: [[full, fixed]], nulls: [[full, null]]}\n"
      "inference: {seed_interval: true, holm: [primary], equivalence_margin: 0.01, "
      "wiring: [[full, null]], ranks: {level: 0.5}}",
      FLM_TEST_SCORED);
  audit = flm_audit_study (study->folder, &(FlmAuditOptions){ .threads = 1 }, NULL);
  g_assert_cmpint (audit->opinion, ==, FLM_OPINION_QUALIFIED);
  outline = flm_outline_installed (NULL);
  g_assert_nonnull (outline);
}

/* The report's Markdown, with CHANGES merged into the part of the results at PATH.  */
static char *
tell (const char *path, const char *changes)
{
  json_t *original = audit->results;
  g_autoptr (json_t) changed = json_deep_copy (original);
  g_assert_cmpint (
      json_object_update_new (flm_member (changed, path), json_loads (changes, 0, NULL)), ==, 0);
  audit->results = changed;
  g_autoptr (json_t) facts = flm_facts_make (audit, NULL);
  audit->results = original;
  g_autoptr (FlmReport) report = flm_report_compose (outline, facts);
  return flm_render_markdown (report);
}

static void
assert_told (const char *path, const char *changes, const char *said, const char *unsaid)
{
  g_autofree char *text = tell (path, changes);
  if (!strstr (text, said))
    g_error ("with %s the report does not say '%s'", changes, said);
  if (unsaid && strstr (text, unsaid))
    g_error ("with %s the report says '%s'", changes, unsaid);
}

#define SEED(lower, upper) "{\"lower\": " #lower ", \"upper\": " #upper "}"
#define UNTESTED "\"over_seeds\": null, \"holm_p\": null, "
#define CLEAR "\"mean\": -0.25, \"seeds\": [" SEED (-3, -0.1) "]"
#define RANK(nulls, rank, p, least)                                                                \
  "\"over_graphs\": {\"nulls\": " #nulls ", \"rank\": " #rank ", \"p\": " #p                       \
  ", \"smallest_p\": " #least "}"
#define BETTER "**predicted the test text better** than"
#define WIRING_WINS "own wiring predicted better"

static void
test_order_needs_every_interval (void)
{
  assert_told (
      "contrasts.0",
      "{" UNTESTED "\"mean\": -0.25, \"seeds\": [" SEED (-3, -0.1) ", " SEED (-3, -0.1) "]}",
      "`full` " BETTER " `fixed` (1\u00a0frozen tensor), by 0.2", "No difference is shown");
  assert_told ("contrasts.0", "{" UNTESTED "\"mean\": 0.25, \"seeds\": [" SEED (0.1, 3) "]}",
               BETTER " `full`", "No difference is shown");
  assert_told ("contrasts.0",
               "{" UNTESTED "\"mean\": -0.25, \"seeds\": [" SEED (-3, -0.1) ", " SEED (-3, 0) "]}",
               "**No difference is shown** between `full`", BETTER);
  assert_told ("contrasts.0",
               "{" UNTESTED "\"mean\": -0.25, \"seeds\": [" SEED (-3, -0.1) ", " SEED (0.1, 1) "]}",
               "No difference is shown", BETTER);
  assert_told ("contrasts.0", "{" UNTESTED "\"mean\": -0.25, \"seeds\": [" SEED (null, null) "]}",
               "too few test documents", BETTER);
}

static void
test_declared_tests (void)
{
#define TEST(p) "\"over_seeds\": {\"p\": 0.01, \"lower\": -0.4, \"upper\": -0.1}, \"holm_p\": " #p
  assert_told ("contrasts.0", "{" CLEAR ", " TEST (0.03) "}",
               "0.10 to 0.40, *p*\u00a0=\u00a00.030 after Holm", "does not find");
  assert_told ("contrasts.0", "{" CLEAR ", " TEST (0.06) "}", "does not find a difference", BETTER);
  assert_told ("contrasts.0", "{\"mean\": -0.25, \"seeds\": [" SEED (-3, 1) "], " TEST (0.03) "}",
               "scored better on average", BETTER);
  assert_told ("wiring.0", "{" RANK (19, 1, 0.05, 0.05) "}", WIRING_WINS, "no advantage");
  assert_told ("wiring.0", "{" RANK (19, 2, 0.1, 0.05) "}", "no advantage", WIRING_WINS);
  assert_told ("wiring.0", "{" RANK (19, 20, 1.0, 0.05) "}", "ranks last", WIRING_WINS);
  assert_told ("wiring.0", "{" RANK (19, 19, 0.95, 0.05) "}", "no advantage", "ranks last");
  assert_told ("",
               "{\"interactions\": [{\"first\": \"full\", \"second\": \"fixed\", " RANK (
                   19, 1, 0.05, 0.05) "}]}",
               "are not corrected** for their number", "not shown to matter more");
#define TWO_SIDED(more)                                                                            \
  "{\"over_graphs\": {\"nulls\": 39, \"p\": 0.05, \"smallest_p\": 0.05, " more "}}"
  assert_told ("wiring.0", TWO_SIDED ("\"rank\": 40, \"tail\": \"worse\""),
               "own wiring predicted worse", WIRING_WINS);
  assert_told ("wiring.0", TWO_SIDED ("\"rank\": 1, \"corrected\": {\"p\": 0.075}"),
               "0.075 after correction", WIRING_WINS);
  assert_told ("wiring.0", TWO_SIDED ("\"rank\": 1, \"level\": 0.01"), "Too few null graphs",
               WIRING_WINS);
  assert_told ("wiring.0", "{" RANK (3, 1, 0.25, 0.25) "}", "Too few null graphs", WIRING_WINS);
}

static void
test_only_a_rank_speaks_of_wiring (void)
{
  assert_told ("wiring.0",
               "{" RANK (19, 9, 0.45, 0.05) ", \"over_seeds\": {\"mean\": -2, \"lower\": -3, "
                                            "\"upper\": -1, \"p\": 0.001}}",
               "no advantage is shown", WIRING_WINS);
  assert_told ("contrasts.0", "{}", "Only a declared rank", "One null graph");
}

static void
test_equivalence_needs_its_test (void)
{
  assert_told ("contrasts.0",
               "{\"equivalence\": {\"margin\": 0.5, \"p\": 0.01, \"equivalent\": true}}",
               "shown to lie within the declared margin of ±0.5", NULL);
  assert_told ("contrasts.0",
               "{\"equivalence\": {\"margin\": 0.5, \"p\": 0.2, \"equivalent\": false}}",
               "| 0.20 | not shown |", "within the declared margin of ±0.5");
}

static void
test_failure_allows_no_claim (void)
{
  assert_told ("contrasts.0", "{" UNTESTED CLEAR ", \"failed_runs\": [\"full-s1\"]}",
               "cannot be compared", BETTER);
  assert_told ("wiring.0", "{" RANK (19, 1, 0.05, 0.05) ", \"failed_runs\": [\"null-1-s1\"]}",
               "cannot be ranked", WIRING_WINS);
  assert_told ("runs.0", "{\"failure\": \"untrained\"}", "`full-s1` (no better than untrained)",
               NULL);
  assert_told ("", "{}", "Answer", "Runs failed");
}

static void
test_adverse_concludes_nothing (void)
{
  audit->opinion = FLM_OPINION_ADVERSE;
  assert_told ("contrasts.0", "{" UNTESTED CLEAR "}", "No conclusion is drawn", BETTER);
  audit->opinion = FLM_OPINION_QUALIFIED;
}

/* Four contrasts that dwarf the rank, declared with the smallest first.  */
static void
test_largest_effect_leads (void)
{
#define CONTRAST(mean)                                                                             \
  "{\"first\": \"full\", \"second\": \"fixed\", \"mean\": " #mean                                  \
  ", \"seeds\": [" SEED (-9, -8) "]}"
  g_autofree char *text = tell ("", "{\"contrasts\": [" CONTRAST (-1) ", " CONTRAST (
                                        -4) ", " CONTRAST (-3) ", " CONTRAST (-2) "]}");
  const char *first = strstr (text, "by 4.00 bits"), *second = strstr (text, "by 3.00 bits");
  const char *rank = strstr (text, "own wiring"),
             *rest = strstr (text, "2\u00a0further comparisons show a");
  g_assert_true (first && first < second && second < rank && rank < rest);
  g_assert_true (rest < strstr (text, "Opinion on the records"));
  g_assert_null (strstr (text, "by 2.00 bits"));
}

/* Sets the number at KEY of RECORD, and gives what it was.  */
static double
exchange (json_t *record, const char *key, double value)
{
  const double old = flm_member_number (record, key);
  g_assert_cmpint (json_object_set_new (record, key, json_real (value)), ==, 0);
  return old;
}

static void
test_convergence_is_judged_by_the_effect (void)
{
  json_t *scores[3];
  double kept[3];
  for (guint i = 0; i < G_N_ELEMENTS (scores); i++)
    {
      const GArray *checkpoints = ((FlmAuditedRun *)audit->runs->pdata[3 + i])->checkpoints;
      scores[i]
          = flm_member (g_array_index (checkpoints, FlmAuditedCheckpoint, 0).validation, "score");
      const double last = flm_member_number (
          g_array_index (checkpoints, FlmAuditedCheckpoint, 1).validation, "score.bits_per_byte");
      kept[i] = exchange (scores[i], "bits_per_byte", last + 0.5);
    }
#define ONLY(mean)                                                                                   \
  "{\"wiring\": [], \"contrasts\": [{\"first\": \"fixed\", \"second\": \"absent\", \"mean\": " #mean \
  "}]}"
  assert_told ("", ONLY (0.49), "score of `fixed` fell by up to 0.50 bits", NULL);
  assert_told ("", ONLY (0.51), "Answer", "had not converged");
  for (guint i = 0; i < G_N_ELEMENTS (scores); i++)
    exchange (scores[i], "bits_per_byte", kept[i]);
}

/* The model scales every graph, so its own radius threatens nothing.  */
static void
test_what_nulls_lose (void)
{
  json_t *graph = flm_member (audit->identity, "graph.description");
  const double reciprocity = exchange (graph, "reciprocity", 0.99);
  const double radius = exchange (graph, "spectral_radius", 7);
  assert_told ("", "{}", "against 0.99)", "against 7.0)");
  exchange (graph, "reciprocity",
            flm_member_number (audit->identity, "nulls.0.description.reciprocity"));
  assert_told ("", "{}", "Answer", "share of mutual edges");
  exchange (graph, "reciprocity", reciprocity);
  exchange (graph, "spectral_radius", radius);
}

/* With three seeds, SciPy's noncentral t gives the test a power of 0.8 at 3.264 standard deviations.  */
static void
test_least_detectable_effect (void)
{
  assert_told (
      "",
      "{\"wiring\": [], \"contrasts\": [{\"mean\": 0, \"over_seeds\": {\"standard_error\": 0.1}, "
      "\"seeds\": [" SEED (-1, 1) ", " SEED (-1, 1) ", " SEED (-1, 1) "]}]}",
      "a size of about 0.57 bits per byte to be found", NULL);
}

static void
test_paired_curve (void)
{
  g_autoptr (json_t) facts = flm_facts_make (audit, NULL);
  double expected = 0, found = NAN;
  for (guint i = 0; i < 6; i++)
    expected += (i < 3 ? 1 : -1) / 3.0
                * flm_member_number (
                    g_array_index (((FlmAuditedRun *)audit->runs->pdata[i])->checkpoints,
                                   FlmAuditedCheckpoint, 0)
                        .validation,
                    "score.bits_per_byte");
  size_t index = 0;
  json_t *point = NULL;
  json_array_foreach (json_object_get (facts, "_curves"), index, point)
    if (flm_member_text (point, "of.second") && !flm_member_text (point, "seed")
        && flm_member_number (point, "update") == 2)
      found = flm_member_number (point, "difference");
  g_assert_cmpfloat_with_epsilon (found, expected, 1e-12);
}

static void
test_large_family_waits_for_the_appendix (void)
{
  g_autofree char *text = tell ("contrasts.0", "{}");
  const char *appendix = strstr (text, "\n## A. "), *member = strstr (text, "null-5");
  g_assert_nonnull (appendix);
  g_assert_true (member > appendix);
  g_assert_nonnull (strstr (text, "![Figure 2](figures/null-distribution.svg)"));
  g_assert_nonnull (strstr (text, "| `null` (5\u00a0graphs) |"));
}

/* A list that serves the layout is no CSV file, and its rows may differ.
   Holds report/facts.h 2.  */
static void
test_rows_are_alike (void)
{
  g_autoptr (json_t) facts = flm_facts_make (audit, NULL);
  g_assert_cmpuint (json_array_size (json_object_get (facts, "runs")), >, 1);
  const char *list = NULL, *key = NULL;
  json_t *rows = NULL, *value = NULL;
  json_object_foreach (facts, list, rows)
    for (size_t i = 1; *list != '_' && i < json_array_size (rows); i++)
      {
        json_t *first = json_array_get (rows, 0), *row = json_array_get (rows, i);
        json_object_foreach (first, key, value)
          if (*key != '_' && !json_object_get (row, key))
            g_test_fail_printf ("%s: row %zu lacks '%s'", list, i, key);
        json_object_foreach (row, key, value)
          if (*key != '_' && !json_object_get (first, key))
            g_test_fail_printf ("%s: row %zu has '%s', which row 0 lacks", list, i, key);
      }
}

/* Holds report/facts.h 3.  */
static void
test_layout_is_not_exported (void)
{
  g_autoptr (json_t) facts = flm_facts_make (audit, NULL);
  g_autofree char *whole = flm_json_format (facts);
  g_assert_nonnull (strstr (whole, "\"_"));
  g_autoptr (FlmReport) report = flm_report_compose (outline, facts);
  g_autofree char *exported = flm_render_json (report);
  g_assert_null (strstr (exported, "\"_"));
  const char *list = NULL;
  json_t *rows = NULL;
  json_object_foreach (facts, list, rows)
    {
      g_autofree char *table = flm_render_csv (report, list);
      g_assert_false (table && (*list == '_' || g_regex_match_simple ("^(.*,)?_", table, 0, 0)));
    }
}

static void
test_large_family_counts_its_tests (void)
{
  json_t *contrasts = json_object_get (audit->results, "contrasts");
  json_t *original = json_deep_copy (contrasts);
  static const double uncorrected[] = { 0.01, 0.02, 0.03, 0.5, 0.5 };
  for (size_t i = 0; i < G_N_ELEMENTS (uncorrected); i++)
    json_object_update_new (json_array_get (contrasts, i + 1),
                            json_pack ("{s{sf} sf s{sb}}", "over_seeds", "p", uncorrected[i],
                                       "holm_p", 2 * uncorrected[i], "equivalence", "equivalent",
                                       i == 4));
  assert_told ("contrasts.0", "{}", "| 2 | 1 |\n", "| 3 | 1 |\n");
  json_object_set_new (audit->results, "contrasts", original);
}

/* One value in ODDS is replaced, by one of any type or by an extreme.  */
static json_t *
garble (json_t *value, int odds)
{
  static const char *const strangers[]
      = { "null",     "true",   "\"\"", "\"full\"", "\"\\uffff\"",         "[]",
          "{}",       "[[1]]",  "0",    "-1",       "9223372036854775807", "1.7e308",
          "-1.7e308", "5e-324", "9e14" };
  if (g_test_rand_int_range (0, odds) == 0)
    return json_loads (strangers[g_test_rand_int_range (0, G_N_ELEMENTS (strangers))],
                       JSON_DECODE_ANY, NULL);
  json_t *copy = json_copy (value), *member = NULL;
  const char *key = NULL;
  for (size_t i = 0; i < json_array_size (value); i++)
    json_array_set_new (copy, i, garble (json_array_get (value, i), odds));
  json_object_foreach (value, key, member)
    json_object_set_new (copy, key, garble (member, odds));
  return copy;
}

/* Holds report/facts.h 1.  */
static void
test_garbled_records (void)
{
  g_autoptr (GPtrArray) places = g_ptr_array_new ();
  g_ptr_array_add (places, &audit->identity);
  audit->card = json_loads (
      "{\"sources\": [{\"role\": \"ids\", \"file\": \"a\"}], \"dropped\": {\"x\": {\"rows\": 1}},"
      " \"rules\": {\"where\": [\"a=b\"]}, \"transmitters\": [{\"name\": \"t\", \"sign\": 1}]}",
      0, NULL);
  g_ptr_array_add (places, &audit->card);
  g_ptr_array_add (places, &audit->selection);
  g_ptr_array_add (places, &audit->results);
  for (guint i = 0; i < audit->runs->len; i++)
    {
      FlmAuditedRun *run = audit->runs->pdata[i];
      g_ptr_array_add (places, &run->score);
      g_ptr_array_add (places, &g_array_index (run->checkpoints, FlmAuditedCheckpoint, 0).manifest);
      g_ptr_array_add (places,
                       &g_array_index (run->checkpoints, FlmAuditedCheckpoint, 1).validation);
    }
  g_autofree json_t **originals = g_new (json_t *, places->len);
  for (int round = 0; round < (g_test_thorough () ? 300 : 10); round++)
    {
      for (guint i = 0; i < places->len; i++)
        {
          json_t **place = places->pdata[i];
          originals[i] = *place;
          *place = garble (*place, 3 << round % 5);
        }
      g_autoptr (json_t) facts = flm_facts_make (audit, NULL);
      g_autoptr (GTree) edition = flm_edition_make (facts, NULL);
      g_autoptr (json_t) read
          = flm_json_parse (g_tree_lookup (edition, "report.json"), "report", NULL);
      g_assert_cmpuint (json_array_size (json_object_get (read, "runs")), ==, audit->runs->len);
      for (guint i = 0; i < places->len; i++)
        {
          json_t **place = places->pdata[i];
          json_decref (*place);
          *place = originals[i];
        }
    }
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  audit_a_study ();
  g_test_add_func ("/facts/order-needs-every-interval", test_order_needs_every_interval);
  g_test_add_func ("/facts/declared-tests", test_declared_tests);
  g_test_add_func ("/facts/only-a-rank-speaks-of-wiring", test_only_a_rank_speaks_of_wiring);
  g_test_add_func ("/facts/equivalence-needs-its-test", test_equivalence_needs_its_test);
  g_test_add_func ("/facts/adverse-concludes-nothing", test_adverse_concludes_nothing);
  g_test_add_func ("/facts/failure-allows-no-claim", test_failure_allows_no_claim);
  g_test_add_func ("/facts/largest-effect-leads", test_largest_effect_leads);
  g_test_add_func ("/facts/convergence-is-judged-by-the-effect",
                   test_convergence_is_judged_by_the_effect);
  g_test_add_func ("/facts/what-nulls-lose", test_what_nulls_lose);
  g_test_add_func ("/facts/least-detectable-effect", test_least_detectable_effect);
  g_test_add_func ("/facts/paired-curve", test_paired_curve);
  g_test_add_func ("/facts/large-family-waits-for-the-appendix",
                   test_large_family_waits_for_the_appendix);
  g_test_add_func ("/facts/rows-are-alike", test_rows_are_alike);
  g_test_add_func ("/facts/layout-is-not-exported", test_layout_is_not_exported);
  g_test_add_func ("/facts/large-family-counts-its-tests", test_large_family_counts_its_tests);
  g_test_add_func ("/facts/garbled-records", test_garbled_records);
  const int status = g_test_run ();
  flm_audit_free (audit);
  json_decref (outline);
  return status;
}
