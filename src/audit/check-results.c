/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The results, derived again

    The declaration says which numbers there must be and in what order, so the
    audit builds them all from the losses of single documents.  A contrast that is
    left out is a finding, and so is a test that nobody declared.  */

#include "audit/check-subsets.h"

#include "stats/bootstrap.h"
#include "stats/inference.h"

#include <math.h>

/* Student's distribution comes from the C library, whose last digits vary.  */
#define INFERENCE_TOLERANCE 1e-9

static const FlmRunFacts *
facts_of (const FlmExamination *exam, const FlmCondition *condition, size_t seed)
{
  return &exam->runs[flm_declaration_run_of (exam->declaration, condition, seed)->index];
}

static FlmTotals
totals_of (const FlmRunFacts *facts)
{
  return facts->audited->failure || !facts->test
             ? (FlmTotals){ .bits_per_byte = NAN, .token_perplexity = NAN }
             : flm_scores_totals (facts->test);
}

/* Adds the failed runs of COUNT CONDITIONS to those that ENTRY names.  */
static void
name_failures (const FlmExamination *exam, const FlmCondition *conditions, size_t count,
               json_t *entry)
{
  for (size_t i = 0; i < count * conditions->run_count; i++)
    {
      const FlmRunFacts *facts
          = facts_of (exam, &conditions[i / conditions->run_count], i % conditions->run_count);
      if (facts->audited->failure && !json_object_get (entry, "failed_runs"))
        json_object_set_new (entry, "failed_runs", json_array ());
      if (facts->audited->failure)
        json_array_append_new (json_object_get (entry, "failed_runs"),
                               json_string (facts->run->name));
    }
}

/* Appends to SCORES the bits per byte of CONDITION for each seed, or its one score.  */
static void
append_scores (const FlmExamination *exam, const FlmCondition *condition, GArray *scores)
{
  const size_t seeds = condition->run_count;
  for (size_t seed = 0; seed < seeds; seed++)
    {
      const FlmTotals totals = totals_of (facts_of (exam, condition, seed));
      g_array_append_val (scores, totals.bits_per_byte);
    }
}

static json_t *
derive_conditions (const FlmExamination *exam)
{
  const FlmDeclaration *declaration = exam->declaration;
  json_t *conditions = json_array ();
  for (size_t i = 0; i < declaration->condition_count; i++)
    {
      g_autoptr (GArray) scores = g_array_new (FALSE, FALSE, sizeof (double));
      append_scores (exam, &declaration->conditions[i], scores);
      json_array_append_new (
          conditions,
          json_pack ("{ss so}", "condition", declaration->conditions[i].name, "mean_bits_per_byte",
                     flm_json_finite (flm_mean (&g_array_index (scores, double, 0), scores->len))));
    }
  return conditions;
}

static void
check_scores (FlmExaminer examiner)
{
  const FlmExamination *exam = examiner.exam;
  const FlmDeclaration *declaration = exam->declaration;
  json_t *runs = json_array ();
  for (size_t i = 0; i < declaration->run_count; i++)
    {
      const FlmRunFacts *facts = &exam->runs[i];
      const FlmTotals totals = facts->test ? flm_scores_totals (facts->test) : totals_of (facts);
      const FlmRunResult result = {
        { facts->run->name, facts->run->condition->declared, flm_spec_seed (&facts->run->spec) },
        facts->audited->failure ? facts->best.update
                                : (uint32_t)flm_member_number (facts->audited->score, "update"),
        facts->score_digest,
        totals.bits_per_byte,
        totals.token_perplexity,
        facts->audited->failure
      };
      if (!facts->audited->lost)
        json_array_append_new (runs, flm_record_to_json (FLM_SCHEMA (FlmRunResult), &result));
    }
  flm_expect_members (FLM_SITE (examiner, RESULTS, FLM_RESULTS_FILE), "", exam->audit->results,
                      "{ss ss ss so so}", "selection_sha256", exam->selection_digest.hex,
                      "identity_sha256", exam->audit->identity_digest.hex, "study",
                      declaration->name, "runs", runs, "conditions", derive_conditions (exam));
}

static void
add_equivalence (json_t *entry, const FlmPairedT *test, double margin)
{
  if (margin <= 0)
    return;
  const FlmEquivalence equivalence = flm_equivalence (test, margin);
  json_object_set_new (entry, "equivalence",
                       flm_record_to_json (FLM_SCHEMA (FlmEquivalence), &equivalence));
}

static json_t *
derive_contrast (const FlmExamination *exam, const char *family, const FlmContrast *contrast,
                 FlmPairedT *test)
{
  const FlmDeclaration *declaration = exam->declaration;
  const bool seeded = flm_traits (&contrast->first->spec).is_network
                      || flm_traits (&contrast->second->spec).is_network;
  const size_t count = seeded ? declaration->seed_count : 1;
  g_autofree double *differences = g_new (double, count);
  json_t *seeds = json_array ();
  for (size_t i = 0; i < count; i++)
    {
      differences[i] = NAN;
      if (facts_of (exam, contrast->first, i)->audited->failure
          || facts_of (exam, contrast->second, i)->audited->failure)
        continue;
      /* Both sides have the test set's own names and bytes, so they pair.  */
      FlmBootstrap bootstrap = { 0 };
      flm_bootstrap (facts_of (exam, contrast->first, i)->test,
                     facts_of (exam, contrast->second, i)->test, declaration->bootstrap_draws,
                     declaration->bootstrap_seed, &bootstrap, NULL);
      json_t *entry = flm_record_to_json (FLM_SCHEMA (FlmBootstrap), &bootstrap);
      json_object_set_new (entry, "seed",
                           seeded ? json_integer (declaration->seeds[i]) : json_null ());
      json_array_append_new (seeds, entry);
      differences[i] = bootstrap.difference;
    }
  *test = flm_paired_t (differences, count);
  json_t *entry = json_pack ("{ss ss ss so so}", "family", family, "first", contrast->first->name,
                             "second", contrast->second->name, "seeds", seeds, "mean",
                             flm_json_finite (flm_mean (differences, count)));
  name_failures (exam, contrast->first, 1, entry);
  name_failures (exam, contrast->second, 1, entry);
  return entry;
}

/* Appends an entry for each contrast to CONTRASTS, and one of its tests to TESTS.  */
static void
derive_family (const FlmExamination *exam, const FlmContrastFamily *family, json_t *contrasts,
               json_t *tests)
{
  const FlmInference *inference = &exam->declaration->inference;
  g_autofree double *p = g_new (double, family->count);
  g_autofree double *adjusted = g_new (double, family->count);
  const size_t first = json_array_size (tests);
  for (size_t i = 0; i < family->count; i++)
    {
      FlmPairedT test;
      json_array_append_new (contrasts,
                             derive_contrast (exam, family->name, &family->contrasts[i], &test));
      json_t *entry = json_object ();
      if (inference->seed_interval)
        {
          json_object_set_new (entry, "over_seeds",
                               flm_record_to_json (FLM_SCHEMA (FlmPairedT), &test));
          add_equivalence (entry, &test, inference->equivalence_margin);
        }
      json_array_append_new (tests, entry);
      p[i] = test.p;
    }
  flm_holm (p, family->count, adjusted);
  for (size_t i = 0; family->holm && i < family->count; i++)
    json_object_set_new (json_array_get (tests, first + i), "holm_p",
                         flm_json_finite (adjusted[i]));
}

static FlmFamily
gather (const FlmExamination *exam, const FlmWiringTest *test, FlmArena *arena)
{
  g_autoptr (GArray) scores = g_array_new (FALSE, FALSE, sizeof (double));
  append_scores (exam, test->measured, scores);
  for (size_t i = 0; i < test->null_count; i++)
    append_scores (exam, &test->nulls[i], scores);
  const size_t seeds = exam->declaration->seed_count;
  const double *table = flm_arena_take (arena, g_array_steal (scores, NULL));
  return (FlmFamily){ test->null_count, seeds, table, table + seeds };
}

/* Those of wiring, and then the interactions.  */
static const FlmWiringEffect *
derive_effects (const FlmExamination *exam, FlmArena *arena)
{
  const FlmInference *inference = &exam->declaration->inference;
  FLM_LIST (FlmFamily) families = { 0 };
  for (size_t i = 0; i < inference->wiring_count; i++)
    *FLM_APPEND (arena, families) = gather (exam, &inference->wiring[i], arena);
  for (size_t i = 0; i < inference->interaction_count; i++)
    {
      const FlmFamily first = gather (exam, inference->interactions[i].first, arena);
      const FlmFamily second = gather (exam, inference->interactions[i].second, arena);
      *FLM_APPEND (arena, families) = flm_family_difference (&first, &second, arena);
    }
  return flm_wiring_effects (&inference->ranks, families.items, arena);
}

/* The entry for the EFFECT of wiring on FIRST or, if SECOND is not NULL, for their interaction.  */
static json_t *
derive_entry (const FlmExamination *exam, const FlmWiringTest *first, const FlmWiringTest *second,
              FlmWiringEffect effect)
{
  json_t *entry = flm_record_to_json (FLM_SCHEMA (FlmWiringEffect), &effect);
  add_equivalence (entry, &effect.over_seeds, exam->declaration->inference.equivalence_margin);
  const FlmWiringTest *const tests[] = { first, second, NULL };
  for (const FlmWiringTest *const *test = tests; *test; test++)
    {
      name_failures (exam, (*test)->measured, 1, entry);
      name_failures (exam, (*test)->nulls, (*test)->null_count, entry);
    }
  if (second)
    json_object_update_new (entry, json_pack ("{ss ss ss ss}", "first", first->measured->name,
                                              "second", second->measured->name, "first_family",
                                              first->family, "second_family", second->family));
  else
    {
      json_t *nulls = json_array ();
      for (size_t i = 0; i < first->null_count; i++)
        json_array_append_new (nulls, json_string (first->nulls[i].name));
      json_object_update_new (entry, json_pack ("{ss ss so}", "measured", first->measured->name,
                                                "family", first->family, "nulls", nulls));
    }
  return entry;
}

/* An empty list is an absent one.  With nothing on either side, nothing is compared.  */
static void
expect_tests (FlmSite site, const char *subject, json_t *expected, json_t *found)
{
  if (json_array_size (expected) > 0 || json_array_size (found) > 0)
    flm_expect_json (site, subject, expected, found, INFERENCE_TOLERANCE);
}

static void
check_effects (FlmExaminer examiner)
{
  const FlmExamination *exam = examiner.exam;
  const FlmInference *inference = &exam->declaration->inference;
  g_auto (FlmArena) arena = { 0 };
  const FlmWiringEffect *effect = derive_effects (exam, &arena);
  g_autoptr (json_t) wiring = json_array ();
  g_autoptr (json_t) interactions = json_array ();
  for (size_t i = 0; i < inference->wiring_count; i++)
    json_array_append_new (wiring, derive_entry (exam, &inference->wiring[i], NULL, *effect++));
  for (size_t i = 0; i < inference->interaction_count; i++)
    json_array_append_new (interactions,
                           derive_entry (exam, inference->interactions[i].first,
                                         inference->interactions[i].second, *effect++));
  const FlmSite site = FLM_SITE (examiner, INFERENCE, FLM_RESULTS_FILE);
  json_t *results = exam->audit->results;
  expect_tests (site, "wiring", wiring, json_object_get (results, "wiring"));
  expect_tests (site, "interactions", interactions, json_object_get (results, "interactions"));
}

/* Moves the tests over seeds out of the entry CONTRAST.  */
static json_t *
take_tests (json_t *contrast)
{
  static const char *const keys[] = { "over_seeds", "holm_p", "equivalence" };
  json_t *tests = json_object ();
  for (size_t i = 0; i < G_N_ELEMENTS (keys); i++)
    if (json_object_set (tests, keys[i], json_object_get (contrast, keys[i])) == 0)
      json_object_del (contrast, keys[i]);
  return tests;
}

static void
check_contrasts (FlmExaminer examiner)
{
  const FlmExamination *exam = examiner.exam;
  g_autoptr (json_t) contrasts = json_array ();
  g_autoptr (json_t) tests = json_array ();
  for (size_t i = 0; i < exam->declaration->family_count; i++)
    derive_family (exam, &exam->declaration->families[i], contrasts, tests);

  g_autoptr (json_t) found = json_deep_copy (json_object_get (exam->audit->results, "contrasts"));
  for (size_t i = 0; i < json_array_size (found); i++)
    {
      g_autoptr (json_t) found_tests = take_tests (json_array_get (found, i));
      g_autofree char *subject = g_strdup_printf ("contrasts[%zu]", i);
      flm_expect_json (FLM_SITE (examiner, INFERENCE, FLM_RESULTS_FILE), subject,
                       json_array_get (tests, i), found_tests, INFERENCE_TOLERANCE);
    }
  flm_expect_json (FLM_SITE (examiner, CONTRASTS, FLM_RESULTS_FILE), "contrasts", contrasts, found,
                   0);
}

static json_t *
derive_without_tests (const FlmExamination *exam)
{
  json_t *contrasts = json_array ();
  g_autoptr (json_t) tests = json_array ();
  for (size_t i = 0; i < exam->declaration->family_count; i++)
    derive_family (exam, &exam->declaration->families[i], contrasts, tests);
  return json_pack ("{so so}", "conditions", derive_conditions (exam), "contrasts", contrasts);
}

void
flm_check_results (FlmExaminer examiner)
{
  const FlmExamination *exam = examiner.exam;
  if (!flm_exam_has (exam, FLM_RESULTS_FILE))
    return;
  FlmDigest digest;
  exam->audit->results = flm_exam_record (examiner, FLM_RESULTS_FILE, FLM_SCHEMA (FlmResults),
                                          FLM_PART_RESULTS, &digest);
  if (!exam->audit->results)
    return;
  for (size_t i = 0; i < exam->declaration->run_count; i++)
    if (!exam->runs[i].test && !exam->runs[i].audited->lost && !exam->runs[i].audited->failure)
      {
        flm_findings_lack (examiner.findings, FLM_PART_RESULTS, "%s has no usable test score",
                           exam->runs[i].run->name);
        return;
      }
  check_scores (examiner);
  check_contrasts (examiner);
  check_effects (examiner);
  flm_check_subsets (examiner, derive_without_tests);
}
