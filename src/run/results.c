/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Contrasts and declared inference

    A run that failed has no score, and enters each statistic as NaN.  Runs pair by seed.  A run
    without a seed is set against each seed of the other side.  */

#include "run/results.h"

#include <math.h>

typedef struct
{
  const FlmDeclaration *declaration;
  FlmScores *const *scores;
  FlmArena *arena;
} Evidence;

/* Bits per byte, by condition and then by seed.  */
static const double *
tabulate (const Evidence *evidence, const FlmCondition *conditions, size_t count)
{
  const size_t runs = count * conditions->run_count;
  double *table = flm_arena_allocate (evidence->arena, runs, sizeof *table);
  for (size_t i = 0; i < runs; i++)
    {
      const FlmScores *scores = evidence->scores[conditions->first_run + i];
      table[i] = scores ? flm_scores_totals (scores).bits_per_byte : (double)NAN;
    }
  return table;
}

static void
name_failures (const Evidence *evidence, const FlmCondition *conditions, size_t count,
               FlmStringList *failed)
{
  for (size_t i = conditions->first_run; i < conditions->first_run + count * conditions->run_count;
       i++)
    if (!evidence->scores[i])
      *FLM_APPEND (evidence->arena, *failed) = evidence->declaration->runs[i].name;
}

static void
name_wiring_failures (const Evidence *evidence, const FlmWiringTest *test, FlmStringList *failed)
{
  name_failures (evidence, test->measured, 1, failed);
  name_failures (evidence, test->nulls, test->null_count, failed);
}

/* Zeros if no margin is declared.  */
static FlmEquivalence
test_equivalence (const Evidence *evidence, const FlmPairedT *test)
{
  const double margin = evidence->declaration->inference.equivalence_margin;
  return margin > 0 ? flm_equivalence (test, margin) : (FlmEquivalence){ 0 };
}

static bool
compare_pair (const Evidence *evidence, const FlmContrast *contrast, FlmContrastResult *result,
              GError **error)
{
  const FlmDeclaration *declaration = evidence->declaration;
  const size_t count = MAX (contrast->first->run_count, contrast->second->run_count);
  g_autofree double *differences = g_new (double, count);
  for (size_t i = 0; i < count; i++)
    {
      const FlmRun *first = flm_declaration_run_of (declaration, contrast->first, i);
      const FlmRun *second = flm_declaration_run_of (declaration, contrast->second, i);
      differences[i] = NAN;
      if (!evidence->scores[first->index] || !evidence->scores[second->index])
        continue;
      FlmSeedContrast *entry = FLM_APPEND (evidence->arena, result->seeds);
      entry->seed = MAX (flm_spec_seed (&first->spec), flm_spec_seed (&second->spec));
      if (!flm_bootstrap (evidence->scores[first->index], evidence->scores[second->index],
                          declaration->bootstrap_draws, declaration->bootstrap_seed,
                          &entry->bootstrap, error))
        return false;
      differences[i] = entry->bootstrap.difference;
    }
  name_failures (evidence, contrast->first, 1, &result->failed_runs);
  name_failures (evidence, contrast->second, 1, &result->failed_runs);
  result->mean = flm_mean (differences, count);
  if (declaration->inference.seed_interval)
    {
      result->over_seeds = flm_paired_t (differences, count);
      result->equivalence = test_equivalence (evidence, &result->over_seeds);
    }
  return true;
}

static bool
compare_family (const Evidence *evidence, const FlmContrastFamily *family, FlmResults *results,
                GError **error)
{
  g_autofree double *p = g_new (double, family->count);
  g_autofree double *adjusted = g_new (double, family->count);
  for (size_t i = 0; i < family->count; i++)
    {
      const FlmContrast *contrast = &family->contrasts[i];
      FlmContrastResult *result = FLM_APPEND (evidence->arena, results->contrasts);
      *result = (FlmContrastResult){ family->name, contrast->first->name,
                                     .second = contrast->second->name };
      if (!compare_pair (evidence, contrast, result, error))
        return false;
      p[i] = result->over_seeds.p;
    }
  flm_holm (p, family->count, adjusted);
  for (size_t i = 0; family->holm && i < family->count; i++)
    results->contrasts.items[results->contrasts.count - family->count + i].holm_p
        = flm_arena_take_json (evidence->arena, flm_json_finite (adjusted[i]));
  return true;
}

static FlmFamily
gather_family (const Evidence *evidence, const FlmWiringTest *test)
{
  return (FlmFamily){ .nulls = test->null_count,
                      .seeds = test->measured->run_count,
                      .measured = tabulate (evidence, test->measured, 1),
                      .null = tabulate (evidence, test->nulls, test->null_count) };
}

static FlmWiringResult
record_wiring (const Evidence *evidence, const FlmWiringTest *test, FlmWiringEffect effect)
{
  FlmWiringResult result = { test->measured->name, test->family, .effect = effect };
  for (size_t i = 0; i < test->null_count; i++)
    *FLM_APPEND (evidence->arena, result.nulls) = test->nulls[i].name;
  name_wiring_failures (evidence, test, &result.failed_runs);
  result.equivalence = test_equivalence (evidence, &result.effect.over_seeds);
  return result;
}

static FlmInteractionResult
record_interaction (const Evidence *evidence, const FlmInteraction *interaction,
                    FlmWiringEffect effect)
{
  const FlmWiringTest *first = interaction->first, *second = interaction->second;
  FlmStringList failed = { 0 };
  name_wiring_failures (evidence, first, &failed);
  name_wiring_failures (evidence, second, &failed);
  return (FlmInteractionResult){ first->measured->name,
                                 second->measured->name,
                                 first->family,
                                 second->family,
                                 failed,
                                 effect,
                                 test_equivalence (evidence, &effect.over_seeds) };
}

/** Ranks may be corrected together, so all tests over graphs are made at once.  */

static void
test_wiring (const Evidence *evidence, FlmResults *results)
{
  const FlmInference *inference = &evidence->declaration->inference;
  const size_t count = inference->wiring_count;
  g_autofree FlmFamily *families = g_new (FlmFamily, inference->ranks.tests.count);
  for (size_t i = 0; i < count; i++)
    families[i] = gather_family (evidence, &inference->wiring[i]);
  for (size_t i = 0; i < inference->interaction_count; i++)
    families[count + i] = flm_family_difference (
        &families[inference->interactions[i].first - inference->wiring],
        &families[inference->interactions[i].second - inference->wiring], evidence->arena);
  const FlmWiringEffect *effects
      = flm_wiring_effects (&inference->ranks, families, evidence->arena);
  for (size_t i = 0; i < count; i++)
    *FLM_APPEND (evidence->arena, results->wiring)
        = record_wiring (evidence, &inference->wiring[i], effects[i]);
  for (size_t i = 0; i < inference->interaction_count; i++)
    *FLM_APPEND (evidence->arena, results->interactions)
        = record_interaction (evidence, &inference->interactions[i], effects[count + i]);
}

bool
flm_results_compare (const FlmDeclaration *declaration, FlmScores *const *scores,
                     FlmResults *results, FlmArena *arena, GError **error)
{
  const Evidence evidence = { declaration, scores, arena };
  for (size_t i = 0; i < declaration->condition_count; i++)
    {
      const FlmCondition *condition = &declaration->conditions[i];
      *FLM_APPEND (arena, results->conditions)
          = (FlmConditionResult){ condition->name, flm_mean (tabulate (&evidence, condition, 1),
                                                             condition->run_count) };
    }
  for (size_t i = 0; i < declaration->family_count; i++)
    if (!compare_family (&evidence, &declaration->families[i], results, error))
      return false;
  test_wiring (&evidence, results);
  return true;
}
