/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Contrasts and declared inference  */

#include "study/results.h"

#include "stats/bootstrap.h"
#include "stats/inference.h"
#include "study/records.h"

typedef struct
{
  const FlmDeclaration *declaration;
  FlmScores *const *scores;
} Evidence;

static const FlmRun *
run_of (const Evidence *evidence, const FlmCondition *condition, size_t seed_index)
{
  return flm_declaration_run_of (evidence->declaration, condition, seed_index);
}

/* How many runs CONDITION has.  */
static size_t
count_runs (const Evidence *evidence, const FlmCondition *condition)
{
  return run_of (evidence, condition, 0)->seeded ? evidence->declaration->seed_count : 1;
}

/* Bits per byte, by condition and then by seed.  */
static double *
tabulate (const Evidence *evidence, const FlmCondition *conditions, size_t count)
{
  const size_t seeds = count_runs (evidence, conditions);
  double *table = g_new (double, count *seeds);
  for (size_t i = 0; i < count * seeds; i++)
    {
      const FlmRun *run = run_of (evidence, &conditions[i / seeds], i % seeds);
      table[i] = flm_scores_totals (evidence->scores[run->index]).bits_per_byte;
    }
  return table;
}

static json_t *
compare_conditions (const Evidence *evidence)
{
  json_t *conditions = json_array ();
  for (size_t i = 0; i < evidence->declaration->condition_count; i++)
    {
      const FlmCondition *condition = &evidence->declaration->conditions[i];
      g_autofree double *by_seed = tabulate (evidence, condition, 1);
      const double mean = flm_mean (by_seed, count_runs (evidence, condition));
      json_array_append_new (conditions, json_pack ("{ss so}", "condition", condition->name,
                                                    "mean_bits_per_byte", flm_json_finite (mean)));
    }
  return conditions;
}

static void
add_equivalence (const Evidence *evidence, const FlmPairedT *test, json_t *record)
{
  const double margin = evidence->declaration->inference.equivalence_margin;
  if (margin == 0)
    return;
  const FlmEquivalence equivalence = flm_equivalence (test, margin);
  json_object_set_new (record, "equivalence", flm_equivalence_to_json (&equivalence));
}

/* P gets the p-value over seeds, if that test is declared.  */
static json_t *
compare_pair (const Evidence *evidence, const char *family, const FlmContrast *contrast, double *p,
              GError **error)
{
  const FlmDeclaration *declaration = evidence->declaration;
  const size_t count
      = MAX (count_runs (evidence, contrast->first), count_runs (evidence, contrast->second));
  g_autofree double *differences = g_new (double, count);
  g_autoptr (json_t) seeds = json_array ();
  for (size_t i = 0; i < count; i++)
    {
      const FlmRun *first = run_of (evidence, contrast->first, i);
      const FlmRun *second = run_of (evidence, contrast->second, i);
      FlmBootstrap bootstrap;
      if (!flm_bootstrap (evidence->scores[first->index], evidence->scores[second->index],
                          declaration->bootstrap_draws, declaration->bootstrap_seed, &bootstrap,
                          error))
        return NULL;
      json_t *entry
          = json_pack ("{so}", "seed", flm_run_seed_to_json (first->seeded ? first : second));
      json_object_update_new (entry, flm_bootstrap_to_json (&bootstrap));
      json_array_append_new (seeds, entry);
      differences[i] = bootstrap.difference;
    }
  json_t *record = json_pack ("{ss ss ss sO so}", "family", family, "first", contrast->first->name,
                              "second", contrast->second->name, "seeds", seeds, "mean",
                              flm_json_finite (flm_mean (differences, count)));
  if (declaration->inference.seed_interval)
    {
      const FlmPairedT test = flm_paired_t (differences, count);
      json_object_set_new (record, "over_seeds", flm_paired_t_to_json (&test));
      add_equivalence (evidence, &test, record);
      *p = test.p;
    }
  return record;
}

static bool
compare_family (const Evidence *evidence, const FlmContrastFamily *family, json_t *contrasts,
                GError **error)
{
  const size_t first = json_array_size (contrasts);
  g_autofree double *p = g_new0 (double, family->count);
  for (size_t i = 0; i < family->count; i++)
    if (json_array_append_new (
            contrasts, compare_pair (evidence, family->name, &family->contrasts[i], &p[i], error))
        != 0)
      return false;
  if (!family->holm)
    return true;
  g_autofree double *adjusted = g_new (double, family->count);
  flm_holm (p, family->count, adjusted);
  for (size_t i = 0; i < family->count; i++)
    json_object_set_new (json_array_get (contrasts, first + i), "holm_p",
                         flm_json_finite (adjusted[i]));
  return true;
}

static FlmFamily
gather_family (const Evidence *evidence, const FlmWiringTest *test)
{
  return (FlmFamily){ .nulls = test->null_count,
                      .seeds = evidence->declaration->seed_count,
                      .measured = tabulate (evidence, test->measured, 1),
                      .null = tabulate (evidence, test->nulls, test->null_count) };
}

static void
clear_family (FlmFamily *family)
{
  g_free ((void *)family->measured);
  g_free ((void *)family->null);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlmFamily, clear_family)

static json_t *
add_effect (const Evidence *evidence, FlmWiringEffect effect, json_t *record)
{
  json_object_update_new (record, flm_wiring_effect_to_json (&effect));
  add_equivalence (evidence, &effect.over_seeds, record);
  return record;
}

static json_t *
test_wiring (const Evidence *evidence, const FlmWiringTest *test)
{
  json_t *nulls = json_array ();
  for (size_t i = 0; i < test->null_count; i++)
    json_array_append_new (nulls, json_string (test->nulls[i].name));
  g_auto (FlmFamily) family = gather_family (evidence, test);
  return add_effect (evidence, flm_wiring_effect (&family),
                     json_pack ("{ss ss so}", "measured", test->measured->name, "family",
                                test->family, "nulls", nulls));
}

static json_t *
test_interaction (const Evidence *evidence, const FlmInteraction *interaction)
{
  g_auto (FlmFamily) first = gather_family (evidence, interaction->first);
  g_auto (FlmFamily) second = gather_family (evidence, interaction->second);
  return add_effect (evidence, flm_interaction (&first, &second),
                     json_pack ("{ss ss ss ss}", "first", interaction->first->measured->name,
                                "second", interaction->second->measured->name, "first_family",
                                interaction->first->family, "second_family",
                                interaction->second->family));
}

json_t *
flm_results_compare (const FlmDeclaration *declaration, FlmScores *const *scores, GError **error)
{
  const Evidence evidence = { declaration, scores };
  g_autoptr (json_t) contrasts = json_array ();
  for (size_t i = 0; i < declaration->family_count; i++)
    if (!compare_family (&evidence, &declaration->families[i], contrasts, error))
      return NULL;

  const FlmInference *inference = &declaration->inference;
  json_t *wiring = inference->wiring_count ? json_array () : NULL;
  for (size_t i = 0; i < inference->wiring_count; i++)
    json_array_append_new (wiring, test_wiring (&evidence, &inference->wiring[i]));
  json_t *interactions = inference->interaction_count ? json_array () : NULL;
  for (size_t i = 0; i < inference->interaction_count; i++)
    json_array_append_new (interactions, test_interaction (&evidence, &inference->interactions[i]));
  return json_pack ("{so sO so* so*}", "conditions", compare_conditions (&evidence), "contrasts",
                    contrasts, "wiring", wiring, "interactions", interactions);
}
