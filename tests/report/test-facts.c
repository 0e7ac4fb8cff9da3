/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a report says of given results, and that no record can crash it.  */

#include "base/file.h"
#include "report/facts.h"
#include "report/publish.h"
#include "report/render/render.h"
#include "support/study.h"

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
      "warmup_updates: 1, validation_tokens: 30}\n"
      "contrasts: {primary: [[full, fixed]], nulls: [[full, null]]}\n"
      "inference: {seed_interval: true, holm: [primary], equivalence_margin: 0.01, "
      "wiring: [[full, null]], ranks: {level: 0.5}}",
      FLM_TEST_SCORED);
  audit = flm_audit_study (study->folder, &(FlmAuditOptions){ .threads = 1 }, NULL);
  g_assert_cmpint (audit->opinion, ==, FLM_OPINION_QUALIFIED);
  g_autofree char *path = flm_data_path ("audit/outline.yaml");
  outline = flm_wording_read (path, NULL);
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
  if (strstr (text, unsaid))
    g_error ("with %s the report says '%s'", changes, unsaid);
}

static void
test_order_needs_every_interval (void)
{
  assert_told (
      "contrasts.0",
      "{\"mean\": -0.25, \"seeds\": [{\"lower\": -3, \"upper\": -0.1}, {\"lower\": -3, \"upper\": -0.1}]}",
      "`full` predicted the test text better than `fixed`, by 0.25", "Neither `full`");
  assert_told ("contrasts.0", "{\"mean\": 0.25, \"seeds\": [{\"lower\": 0.1, \"upper\": 3}]}",
               "`fixed` predicted the test text better than `full`", "Neither `full`");
  assert_told (
      "contrasts.0",
      "{\"mean\": -0.25, \"seeds\": [{\"lower\": -3, \"upper\": -0.1}, {\"lower\": -3, \"upper\": 0}]}",
      "1 favoured the first, 0 the second and 1 neither", "predicted the test text better");
  assert_told (
      "contrasts.0",
      "{\"mean\": -0.25, \"seeds\": [{\"lower\": -3, \"upper\": -0.1}, {\"lower\": 0.1, \"upper\": 1}]}",
      "1 favoured the first, 1 the second", "predicted the test text better");
  assert_told ("contrasts.0", "{\"mean\": -0.25, \"seeds\": [{\"lower\": null, \"upper\": null}]}",
               "too few test documents", "predicted the test text better");
}

static void
test_declared_tests (void)
{
  assert_told ("contrasts.0", "{\"over_seeds\": {\"p\": 0.01}, \"holm_p\": 0.03}",
               "finds a difference (*p*\u00a0=\u00a00.030 after Holm", "does not find");
  assert_told ("contrasts.0", "{\"over_seeds\": {\"p\": 0.03}, \"holm_p\": 0.06}",
               "does not find a difference (*p*\u00a0=\u00a00.060 after Holm",
               "finds a difference");
  assert_told ("wiring.0",
               "{\"over_graphs\": {\"nulls\": 19, \"rank\": 1, \"p\": 0.05, \"smallest_p\": 0.05}}",
               "predicts better than these nulls", "No advantage");
  assert_told ("wiring.0",
               "{\"over_graphs\": {\"nulls\": 19, \"rank\": 2, \"p\": 0.1, \"smallest_p\": 0.05}}",
               "No advantage", "predicts better than these nulls");
  assert_told ("wiring.0",
               "{\"over_graphs\": {\"nulls\": 19, \"rank\": 20, \"p\": 1.0, \"smallest_p\": 0.05}}",
               "It ranks last", "predicts better than these nulls");
  assert_told (
      "wiring.0",
      "{\"over_graphs\": {\"nulls\": 19, \"rank\": 19, \"p\": 0.95, \"smallest_p\": 0.05}}",
      "No advantage", "It ranks last");
  assert_told ("",
               "{\"interactions\": [{\"first\": \"full\", \"second\": \"fixed\", \"over_graphs\": "
               "{\"nulls\": 19, \"rank\": 1, \"p\": 0.05, \"smallest_p\": 0.05}}]}",
               "one of 2\u00a0rank tests", "does not show that the declared graph gains");
  assert_told ("wiring.0",
               "{\"over_graphs\": {\"nulls\": 3, \"rank\": 1, \"p\": 0.25, \"smallest_p\": 0.25}}",
               "cannot give a *p* below 0.25", "No advantage");
}

static void
test_only_a_rank_speaks_of_wiring (void)
{
  assert_told ("wiring.0",
               "{\"over_graphs\": {\"nulls\": 19, \"rank\": 9, \"p\": 0.45, \"smallest_p\": 0.05},"
               " \"over_seeds\": {\"mean\": -2, \"lower\": -3, \"upper\": -1, \"p\": 0.001}}",
               "graphs fixed and is no test of wiring).", "predicts better than these nulls");
  assert_told ("contrasts.0", "{}", "Only a declared rank", "One null graph");
}

static void
test_equivalence_needs_its_test (void)
{
  assert_told ("contrasts.0",
               "{\"equivalence\": {\"margin\": 0.5, \"p\": 0.01, \"equivalent\": true}}",
               "shown to lie within the declared margin of ±0.5", "margin of ±0.5 is not shown");
  assert_told ("contrasts.0",
               "{\"equivalence\": {\"margin\": 0.5, \"p\": 0.2, \"equivalent\": false}}",
               "margin of ±0.5 is not shown", "within the declared margin of ±0.5,");
}

static void
test_adverse_concludes_nothing (void)
{
  audit->opinion = FLM_OPINION_ADVERSE;
  assert_told ("contrasts.0", "{\"mean\": -0.25, \"seeds\": [{\"lower\": -3, \"upper\": -0.1}]}",
               "No conclusion is drawn", "predicted the test text better");
  audit->opinion = FLM_OPINION_QUALIFIED;
}

static void
test_crowd_waits_for_the_appendix (void)
{
  g_autofree char *text = tell ("contrasts.0", "{}");
  const char *appendix = strstr (text, "\n## A. "), *member = strstr (text, "null-5");
  g_assert_nonnull (appendix);
  g_assert_true (member > appendix);
  g_assert_nonnull (strstr (text, "![Figure 1](figures/null-distribution.svg)"));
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
        if (json_object_size (row) != json_object_size (first))
          g_test_fail_printf ("%s: rows 0 and %zu differ in their number of keys", list, i);
        json_object_foreach (row, key, value)
          if (!json_object_get (first, key))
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
test_crowd_counts_its_tests (void)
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
  g_test_add_func ("/facts/crowd-waits-for-the-appendix", test_crowd_waits_for_the_appendix);
  g_test_add_func ("/facts/rows-are-alike", test_rows_are_alike);
  g_test_add_func ("/facts/layout-is-not-exported", test_layout_is_not_exported);
  g_test_add_func ("/facts/crowd-counts-its-tests", test_crowd_counts_its_tests);
  g_test_add_func ("/facts/garbled-records", test_garbled_records);
  const int status = g_test_run ();
  flm_audit_free (audit);
  json_decref (outline);
  return status;
}
