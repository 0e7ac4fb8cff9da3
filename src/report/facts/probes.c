/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Probes

    A probe's @dfn{cost} is its loss less that of the intact model on the same passages.  The
    exported lists have a row for each run and class, or length of context.  Figures and tables
    gather the seeds of a condition, whose classes come in one order since they share a graph.  */

#include "report/facts/parts.h"

#include <math.h>

enum
{
  MOST_PANELS = 6,  /* conditions that are drawn */
  MOST_CLASSES = 16 /* of one; those that cost most */
};

static double
cost (json_t *record, json_t *loss)
{
  return flm_facts_number (loss, "") - flm_facts_number (record, "bits_per_byte");
}

static json_t *
describe_class (json_t *run, json_t *record, json_t *class)
{
  json_t *row = flm_facts_copy (json_object (), run, "run condition seed");
  flm_facts_copy (row, class,
                  "class=value neurons fast_median=fast.median "
                  "fast_lower_quartile=fast.lower_quartile fast_upper_quartile=fast.upper_quartile "
                  "fast_initial_median=fast.initial_median slow_median=slow.median "
                  "slow_lower_quartile=slow.lower_quartile slow_upper_quartile=slow.upper_quartile "
                  "slow_initial_median=slow.initial_median");
  flm_facts_set (row, "cost", cost (record, json_object_get (class, "bits_per_byte")));
  json_object_set_new (row, "random_costs", json_array ());
  FLM_EACH_ROW (loss, json_object_get (class, "random"))
    flm_facts_append (row, "random_costs", flm_json_finite (cost (record, loss)));
  return row;
}

/* Counts ROW into entry INDEX of SUMMARIES, which has the means of KEYS over SEEDS runs.  */
static json_t *
gather (json_t *summaries, size_t index, json_t *row, const char *const *keys, size_t seeds)
{
  if (index == json_array_size (summaries))
    json_array_append_new (summaries,
                           flm_facts_copy (json_object (), row, "condition class neurons tokens"));
  json_t *summary = json_array_get (summaries, index);
  for (; *keys; keys++)
    {
      const double sum = json_object_get (summary, *keys) ? flm_facts_number (summary, *keys) : 0;
      flm_facts_set (summary, *keys, sum + flm_facts_number (row, *keys) / (double)seeds);
    }
  flm_facts_append (summary, "rows", json_incref (row));
  return summary;
}

static void
add_class_marks (const FlmFacts *facts, json_t *summary)
{
  FLM_EACH_ROW (row, json_object_get (summary, "rows"))
    {
      flm_facts_add (facts, "_lesion_marks",
                     json_pack ("{sO sO sb}", "of", summary, "x", json_object_get (row, "cost"),
                                "random", false));
      FLM_EACH_ROW (random, json_object_get (row, "random_costs"))
        {
          flm_facts_widen (summary, "random", flm_facts_number (random, ""));
          flm_facts_add (facts, "_lesion_marks",
                         json_pack ("{sO sO sb}", "of", summary, "x", random, "random", true));
        }
    }
  flm_facts_add (facts, "_classes", json_incref (summary));
}

static void
add_summaries (const FlmFacts *facts, json_t *classes, json_t *contexts)
{
  FLM_EACH_ROW (summary, classes)
    flm_facts_set (summary, "order", -flm_facts_number (summary, "cost"));
  g_autoptr (json_t) by_cost = flm_facts_sorted (classes, "order");
  FLM_EACH_ROW (summary, by_cost)
    if (summary_index < MOST_CLASSES)
      add_class_marks (facts, summary);
    else
      json_object_set_new (facts->root, "_more_probes", json_true ());
  g_autoptr (json_t) rising = flm_facts_sorted (contexts, "tokens");
  FLM_EACH_ROW (summary, rising)
    FLM_EACH_ROW (row, json_object_get (summary, "rows"))
      flm_facts_add (facts, "_context_marks", json_incref (row));
  FLM_EACH_ROW (summary, rising)
    flm_facts_add (facts, "_context_marks", json_incref (summary));
}

/* Whether any run of CONDITION was probed.  */
static bool
add_condition (const FlmFacts *facts, const FlmCondition *condition, bool drawn)
{
  static const char *const of_class[] = {
    "cost", "fast_median", "fast_initial_median", "slow_median", "slow_initial_median", NULL
  };
  static const char *const of_context[] = { "cost", NULL };
  FlmAuditedRun *const *runs = (FlmAuditedRun **)facts->audit->runs->pdata + condition->first_run;
  size_t seeds = 0;
  for (size_t seed = 0; seed < condition->run_count; seed++)
    seeds += runs[seed]->probes != NULL;
  g_autoptr (json_t) classes = json_array ();
  g_autoptr (json_t) contexts = json_array ();
  for (size_t seed = 0; seed < condition->run_count; seed++)
    {
      json_t *record = runs[seed]->probes, *run = flm_facts_run (facts, condition, seed);
      FLM_EACH_ROW (class, json_object_get (record, "classes"))
        gather (classes, class_index,
                flm_facts_add (facts, "lesions", describe_class (run, record, class)), of_class,
                seeds);
      FLM_EACH_ROW (context, json_object_get (record, "context"))
        {
          json_t *row = flm_facts_copy (json_object (), run, "run condition seed");
          flm_facts_copy (row, context, "tokens bits_per_byte");
          flm_facts_set (row, "cost", cost (record, json_object_get (context, "bits_per_byte")));
          gather (contexts, context_index, flm_facts_add (facts, "contexts", row), of_context,
                  seeds);
        }
      if (record)
        flm_facts_copy (facts->root, record, "_probed_tokens=tokens");
    }
  if (drawn)
    add_summaries (facts, classes, contexts);
  else if (seeds > 0)
    json_object_set_new (facts->root, "_more_probes", json_true ());
  return seeds > 0;
}

void
flm_facts_add_probes (const FlmFacts *facts)
{
  size_t panels = 0;
  for (size_t i = 0; i < facts->declaration->condition_count; i++)
    panels += add_condition (facts, &facts->declaration->conditions[i], panels < MOST_PANELS);
}
