/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Points on one axis

    Three figures set runs or graphs side by side on one scale: every condition, the ladder of
    nulls, and the interactions.  Each row here is one mark, with a @code{role}.  A null is drawn
    beside its original only if a rank was declared, since the figure would show that rank.  */

#include "report/facts/parts.h"

#include <math.h>

enum
{
  MOST_POINTS = 300 /* in a row; of more, some are taken at even steps */
};

static json_t *
add_mark (const FlmFacts *facts, const char *list, json_t *owner, const char *role, double x)
{
  return flm_facts_add (
      facts, list, json_pack ("{sO ss so}", "of", owner, "role", role, "x", flm_json_finite (x)));
}

static void
add_scores (const FlmFacts *facts, json_t *group)
{
  json_t *runs = json_object_get (group, "runs");
  const size_t count = json_array_size (runs);
  for (size_t i = 0; i < count; i += 1 + count / MOST_POINTS)
    add_mark (facts, "_scores", group, flm_member_text (group, "null_kind") ? "null" : "run",
              flm_facts_number (json_array_get (runs, i), "bits_per_byte"));
  add_mark (facts, "_scores", group, "mean", flm_facts_number (group, "mean"));
}

static double
mean_score (const FlmFacts *facts, const FlmCondition *condition)
{
  return flm_facts_number (json_object_get (facts->conditions, condition->name),
                           "mean_bits_per_byte");
}

/** The ladder is measured from the original's mean.  Its first row has the original's own seeds,
    which show how far a score moves for no reason at all.  */

static void
add_rung (const FlmFacts *facts, const FlmWiringTest *test, json_t *rank, bool first)
{
  const double origin = mean_score (facts, test->measured);
  for (size_t seed = 0; first && seed < test->measured->run_count; seed++)
    add_mark (facts, "_ladder", rank, "run",
              flm_facts_number (flm_facts_run (facts, test->measured, seed), "bits_per_byte")
                  - origin);
  for (size_t i = 0; i < test->null_count; i += 1 + test->null_count / MOST_POINTS)
    add_mark (facts, "_ladder", rank, "null", mean_score (facts, &test->nulls[i]) - origin);
  json_t *mean = add_mark (facts, "_ladder", rank, "mean", -flm_facts_number (rank, "mean"));
  flm_facts_set (mean, "lower", -flm_facts_number (rank, "seeds_upper"));
  flm_facts_set (mean, "upper", -flm_facts_number (rank, "seeds_lower"));
}

static void
add_interaction (const FlmFacts *facts, const FlmInteraction *test, json_t *rank)
{
  const FlmWiringTest *first = test->first, *second = test->second;
  add_mark (facts, "_interactions", rank, "original",
            mean_score (facts, first->measured) - mean_score (facts, second->measured));
  for (size_t i = 0; i < first->null_count; i += 1 + first->null_count / MOST_POINTS)
    add_mark (facts, "_interactions", rank, "null",
              mean_score (facts, &first->nulls[i]) - mean_score (facts, &second->nulls[i]));
}

void
flm_facts_add_strips (const FlmFacts *facts)
{
  FLM_EACH_ROW (group, json_object_get (facts->root, "_best_first"))
    add_scores (facts, group);
  const FlmInference *inference = &facts->declaration->inference;
  g_autoptr (GHashTable) begun = g_hash_table_new (NULL, NULL);
  FLM_EACH_ROW (rank, json_object_get (facts->root, "wiring"))
    if (rank_index < inference->wiring_count)
      add_rung (facts, &inference->wiring[rank_index], rank,
                g_hash_table_add (begun, (void *)inference->wiring[rank_index].measured));
  FLM_EACH_ROW (rank, json_object_get (facts->root, "interactions"))
    if (rank_index < inference->interaction_count)
      add_interaction (facts, &inference->interactions[rank_index], rank);
}
