/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The command @command{flm-audit power}

    It reads a finished study as a pilot, and plans a larger one with the same comparisons: each
    contrast of two single conditions, each family of nulls, and each interaction.  A test that is
    corrected with others is planned at its even share of the level, which is always enough; or, in
    order, as if the tests before it had succeeded.  */

#include "stats/power.h"
#include "cli/audit/commands.h"
#include "store/records.h"
#include "store/study.h"

#include <math.h>
#include <stdio.h>

/* clang-format off */
FLM_RECORD (Design,
  (uint32_t, nulls, ONE), /* 0 for a contrast */
  (FlmCount, seeds, NULLABLE), /* none if no study could have enough */
  (FlmCount, cautious_seeds, NULLABLE)) /* by the pilot's upper estimate */

FLM_RECORD (Comparison,
  (FlmString, kind, ONE),
  (FlmString, names, LIST),
  (double, level, ONE), /* in one tail */
  (uint32_t, pilot_nulls, ONE),
  (FlmPilot, variation, OPTIONAL),
  (Design, designs, LIST),
  (FlmString, no_plan, OPTIONAL))

FLM_RECORD (Advice,
  (uint32_t, format, ONE),
  (double, effect, ONE),
  (double, power, ONE),
  (uint32_t, pilot_seeds, ONE),
  (Comparison, comparisons, LIST))
/* clang-format on */

typedef struct
{
  const FlmDeclaration *declaration;
  const FlmResults *results;
  FlmArena *arena;
  Advice advice;
} Planner;

/* Bits per byte, by condition and then by seed; NaN for a run without a score.  */
static double *
tabulate (const Planner *planner, const FlmCondition *conditions, size_t count)
{
  const FlmDeclaration *declaration = planner->declaration;
  const size_t seeds = declaration->seed_count;
  double *table = flm_arena_allocate (planner->arena, count * seeds, sizeof *table);
  for (size_t i = 0; i < count * seeds; i++)
    {
      table[i] = NAN;
      FLM_EACH (run, planner->results->runs)
        if ((run->label.seed < 0 || run->label.seed == declaration->seeds[i % seeds])
            && g_str_equal (run->label.condition, conditions[i / seeds].declared))
          table[i] = run->bits_per_byte;
    }
  return table;
}

static void
add_design (const Planner *planner, Comparison *comparison, uint32_t nulls)
{
  const Advice *advice = &planner->advice;
  const FlmPlan plain
      = { advice->effect, comparison->variation.estimate, comparison->level, nulls };
  const FlmPlan cautious
      = { advice->effect, comparison->variation.upper, comparison->level, nulls };
  *FLM_APPEND (planner->arena, comparison->designs)
      = (Design){ nulls, flm_plan_seeds (&plain, advice->power, FLM_MOST_SEEDS),
                  flm_plan_seeds (&cautious, advice->power, FLM_MOST_SEEDS) };
}

/* Plans for the scores of FIRST, less those of SECOND if it is not NULL.  Each is an array of NULLS
   conditions or, if that is 0, a single one.  */
static void
add_comparison (Planner *planner, const char *kind, const FlmCondition *first,
                const FlmCondition *second, size_t nulls, double level)
{
  const size_t seeds = planner->declaration->seed_count, rows = MAX (nulls, 1);
  Comparison *comparison = FLM_APPEND (planner->arena, planner->advice.comparisons);
  *comparison = (Comparison){ kind, .level = level, .pilot_nulls = (uint32_t)nulls };
  *FLM_APPEND (planner->arena, comparison->names) = nulls ? first->family : first->declared;
  double *scores = tabulate (planner, first, rows);
  if (second)
    {
      *FLM_APPEND (planner->arena, comparison->names) = nulls ? second->family : second->declared;
      const double *others = tabulate (planner, second, rows);
      for (size_t i = 0; i < rows * seeds; i++)
        scores[i] -= others[i];
    }
  comparison->no_plan = isnan (flm_mean (scores, rows * seeds)) ? "a run of the pilot failed"
                        : nulls == 1 ? "the pilot needs at least two nulls"
                                     : NULL;
  if (comparison->no_plan)
    return;
  const FlmPilot pilot
      = nulls ? flm_pilot_of_nulls (scores, nulls, seeds) : flm_pilot_of_pair (scores, seeds);
  if (pilot.estimate.over_seeds < FLM_LEAST_DEVIATION)
    {
      comparison->no_plan = "the pilot shows no variation over seeds";
      return;
    }
  comparison->variation = pilot;
  static const double last_ranks[] = { 1, 2, 3, 5, 10 }; /* that are significant */
  if (!nulls)
    add_design (planner, comparison, 0);
  for (size_t i = 0; nulls && i < G_N_ELEMENTS (last_ranks); i++)
    if (last_ranks[i] / level <= FLM_MOST_CONDITIONS)
      add_design (planner, comparison, (uint32_t)ceil (last_ranks[i] / level - 1e-9) - 1);
  if (comparison->designs.count == 0)
    comparison->no_plan = "its level needs more nulls than a study can have";
}

/* Of the plan's test INDEX.  */
static double
rank_level (const FlmRankPlan *plan, size_t index)
{
  const char *family = plan->tests.items[index].place ? NULL : plan->tests.items[index].family;
  double tests = family ? 0 : 1;
  FLM_EACH (test, plan->tests)
    tests += family && g_strcmp0 (test->family, family) == 0;
  return plan->level / tests / (plan->two_sided ? 2 : 1);
}

static void
plan_nulls (Planner *planner)
{
  const FlmDeclaration *declaration = planner->declaration;
  const FlmInference *inference = &declaration->inference;
  for (size_t i = 0, count = 0; i < declaration->condition_count; i += count)
    {
      const FlmCondition *first = &declaration->conditions[i];
      count = 1;
      while (i + count < declaration->condition_count && first[count].family == first->family)
        count++;
      double level = FLM_TEST_LEVEL;
      for (size_t k = 0; k < inference->wiring_count; k++)
        if (inference->wiring[k].nulls == first)
          level = rank_level (&inference->ranks, k);
      if (first->family)
        add_comparison (planner, "wiring", first, NULL, count, level);
    }
  for (size_t i = 0; i < inference->interaction_count; i++)
    {
      const FlmInteraction *pair = &inference->interactions[i];
      add_comparison (planner, "interaction", pair->first->nulls, pair->second->nulls,
                      pair->first->null_count,
                      rank_level (&inference->ranks, inference->wiring_count + i));
    }
}

static void
plan_contrasts (Planner *planner)
{
  for (size_t i = 0; i < planner->declaration->family_count; i++)
    {
      const FlmContrastFamily *family = &planner->declaration->families[i];
      for (const FlmContrast *pair = family->contrasts; pair < family->contrasts + family->count;
           pair++)
        if (!pair->first->family && !pair->second->family)
          add_comparison (planner, "contrast", pair->first, pair->second, 0,
                          FLM_TEST_LEVEL / 2 / (family->holm ? (double)family->count : 1));
    }
}

static void
print_seeds (FlmCount seeds)
{
  if (seeds < 0)
    printf ("%14s", "out of reach");
  else
    printf ("%14jd", (intmax_t)seeds);
}

static void
print_comparison (const Comparison *comparison)
{
  const char *const *names = comparison->names.items;
  if (comparison->pilot_nulls == 0)
    printf ("\n%s against %s, by the paired t test\n", names[0], names[1]);
  else if (comparison->names.count == 1)
    printf ("\nThe measured graph among %s, by its rank\n", names[0]);
  else
    printf ("\nThe interaction of %s and %s, by its rank\n", names[0], names[1]);
  if (comparison->no_plan)
    {
      printf ("  No plan: %s.\n", comparison->no_plan);
      return;
    }
  printf ("  Standard deviation: %.2g over seeds", comparison->variation.estimate.over_seeds);
  if (comparison->pilot_nulls > 0)
    printf (", %.2g over %u nulls", comparison->variation.estimate.over_graphs,
            comparison->pilot_nulls);
  printf (".  Level in one tail: %.3g.\n  %6s%14s%14s\n", comparison->level,
          comparison->pilot_nulls ? "nulls" : "", "seeds", "cautiously");
  FLM_EACH (design, comparison->designs)
    {
      printf ("  %6.0u", design->nulls);
      print_seeds (design->seeds);
      print_seeds (design->cautious_seeds);
      putchar ('\n');
    }
}

static void
print_text (const Advice *advice)
{
  printf (
      "To find an effect of %g bits per byte with a chance of %g%%, from a pilot of %u seeds:\n",
      advice->effect, 100 * advice->power, advice->pilot_seeds);
  FLM_EACH (comparison, advice->comparisons)
    print_comparison (comparison);
  printf ("\nThe cautious counts allow for a pilot that varied little by chance.  What is out of\n"
          "reach would take more than %d seeds; none make up for nulls that differ widely.\n",
          FLM_MOST_SEEDS);
}

static bool
advise (const char *folder, Advice request, bool as_json, GError **error)
{
  g_autoptr (FlmStudy) study = flm_study_open (folder, error);
  if (!study)
    return false;
  if (!flm_study_has (study, FLM_RESULTS_FILE))
    return flm_fail (error, FLM_ERROR_PROTOCOL, "%s: not scored yet, so it can be no pilot",
                     folder);
  g_autofree char *path = flm_study_path (study, FLM_RESULTS_FILE);
  g_auto (FlmStored) stored = { 0 };
  FlmResults results;
  if (!flm_record_read (path, FLM_SCHEMA (FlmResults), &results, &stored, error))
    return false;
  if (!flm_digest_equal (&results.identity_sha256, &study->stored.digest))
    return flm_fail (error, FLM_ERROR_PROTOCOL, "%s: these are the results of another study", path);
  if (study->declaration->seed_count < 2)
    return flm_fail (error, FLM_ERROR_INPUT,
                     "%s: a pilot needs at least two seeds, to show how scores vary", folder);
  Planner planner = { study->declaration, &results, &stored.arena, request };
  planner.advice.pilot_seeds = (uint32_t)study->declaration->seed_count;
  plan_contrasts (&planner);
  plan_nulls (&planner);
  if (planner.advice.comparisons.count == 0)
    return flm_fail (error, FLM_ERROR_INPUT,
                     "%s: there is no contrast and no family of nulls to plan for", folder);
  g_autoptr (json_t) record = flm_record_to_json (FLM_SCHEMA (Advice), &planner.advice);
  g_autofree char *text = flm_json_format (record);
  if (as_json)
    fputs (text, stdout);
  else
    print_text (&planner.advice);
  return true;
}

/* If TEXT is NULL, VALUE keeps its default.  */
static bool
read_real (const char *option, const char *text, double least, double most, double *value,
           GError **error)
{
  char *end = NULL;
  if (text)
    *value = g_ascii_strtod (text, &end);
  return !text || (!*end && *value >= least && *value <= most)
         || flm_fail (error, FLM_ERROR_USAGE, "%s takes a number from %g to %g, not '%s'", option,
                      least, most, text);
}

static bool
run (FlmInvocation *call, GError **error)
{
  g_autofree char *effect = NULL, *power = NULL;
  gboolean as_json = FALSE;
  const GOptionEntry options[] = {
    { "effect", 0, 0, G_OPTION_ARG_FILENAME, &effect,
      "The size of the effect to be found, in bits per byte (required)", "BITS" },
    { "power", 0, 0, G_OPTION_ARG_FILENAME, &power, "The chance of finding it (0.8)", "P" },
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON", NULL },
    G_OPTION_ENTRY_NULL,
  };
  Advice request = { .format = 1, .power = 0.8 };
  return flm_command_parse (call, options, 1, 1, error)
         && (effect || flm_fail (error, FLM_ERROR_USAGE, "--effect is required"))
         && read_real ("--effect", effect, 1e-9, 8, &request.effect, error)
         && read_real ("--power", power, 0.5, 0.999, &request.power, error)
         && advise (call->arguments[0], request, as_json, error);
}

const FlmCommand flm_power_command = {
  .name = "power",
  .operands = "DIR --effect BITS",
  .summary = "Give the seeds and nulls that an effect needs, from a pilot.",
  .run = run,
};
