/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Runs and their checkpoints

    Every declared run has a row, whether it is unfinished, has failed, or belongs to a candidate
    that lost in tuning.  */

#include "report/facts/parts.h"

#include "store/records.h"

#include <math.h>

enum
{
  MOST_BODY_RUNS = 24 /* with more, runs are listed in the appendix alone */
};

/** The second half of training gets a panel of its own, in which curves that are close can be told
    apart.  @code{_fall} is how far the validation score fell between the last two checkpoints.  */

static void
add_checkpoints (const FlmFacts *facts, const FlmTraining *training, const FlmAuditedRun *run,
                 json_t *row)
{
  json_t *resumes = json_array (), *changes = json_array (), *replayed = json_array ();
  json_t *points = json_array ();
  double seconds = 0, before = NAN;
  for (guint i = 0; i < run->checkpoints->len; i++)
    {
      const FlmAuditedCheckpoint *checkpoint
          = &g_array_index (run->checkpoints, FlmAuditedCheckpoint, i);
      json_t *point
          = flm_facts_copy (json_object (), row, "run condition seed _large _group _lost");
      json_object_update_new (
          point, json_pack ("{sI so sb}", "update", (json_int_t)checkpoint->update, "seconds",
                            flm_json_finite (checkpoint->seconds), "_late",
                            checkpoint->update >= training->updates / 2
                                && training->updates >= 4 * (uint64_t)training->checkpoint_every));
      flm_facts_copy (point, checkpoint->validation,
                      "validation_bits_per_byte=score.bits_per_byte");
      flm_facts_copy (point, checkpoint->manifest, "resumed_from checkpoint_sha256");
      json_array_append (points, flm_facts_add (facts, "checkpoints", point));
      if (json_is_integer (json_object_get (point, "resumed_from")))
        json_array_append (resumes, json_object_get (point, "resumed_from"));
      if (json_is_object (json_object_get (checkpoint->manifest, "build_change")))
        json_array_append_new (changes, json_integer (checkpoint->update));
      seconds += checkpoint->seconds;
      const double score = flm_facts_number (point, "validation_bits_per_byte");
      flm_facts_set (row, "_fall", before - score);
      before = score;
    }
  if (run->checkpoints->len == 0)
    flm_facts_set (row, "_fall", NAN);
  for (guint i = 0; i < run->replayed->len; i++)
    json_array_append_new (replayed, json_integer (g_array_index (run->replayed, uint32_t, i)));
  json_object_update_new (
      row, json_pack ("{si so so so so so}", "checkpoints", (int)run->checkpoints->len, "seconds",
                      flm_json_finite (run->checkpoints->len ? seconds : NAN), "resumed_from",
                      resumes, "other_build", changes, "replayed", replayed, "_points", points));
}

static void
add_progress (const FlmFacts *facts)
{
  json_t *rows = json_object_get (facts->root, "runs");
  int complete = 0, scored = 0, resumed = 0, rebuilt = 0, replayed = 0, reused = 0, intervals = 0,
      listed = 0, failed = 0;
  bool begun = facts->audit->selection || facts->audit->results;
  FLM_EACH_ROW (row, rows)
    {
      const int checkpoints = (int)json_integer_value (json_object_get (row, "checkpoints"));
      complete += json_is_true (json_object_get (row, "complete"));
      scored += json_is_number (json_object_get (row, "bits_per_byte"));
      failed += json_is_string (json_object_get (row, "failure"));
      resumed += json_array_size (json_object_get (row, "resumed_from")) > 0;
      rebuilt += json_array_size (json_object_get (row, "other_build")) > 0;
      replayed += (int)json_array_size (json_object_get (row, "replayed"));
      reused += json_is_string (json_object_get (row, "reused_sha256"));
      intervals += checkpoints;
      listed += !json_is_true (json_object_get (row, "_large"));
      begun |= !json_is_true (json_object_get (row, "adopted")) && (checkpoints > 0 || failed > 0);
    }
  FLM_EACH_ROW (row, rows)
    {
      const bool body = listed <= MOST_BODY_RUNS && !json_is_true (json_object_get (row, "_large"));
      json_object_set_new (row, "_body", json_boolean (body));
      if (!body)
        json_object_set_new (facts->root, "_many_runs", json_true ());
    }
  json_object_set_new (
      facts->root, "progress",
      json_pack ("{ss si si si si si si si si si}", "stage",
                 facts->audit->results    ? "scored"
                 : begun                  ? "begun"
                 : facts->audit->identity ? "registered"
                                          : "declared",
                 "runs", (int)json_array_size (rows), "complete", complete, "scored", scored,
                 "failed", failed, "resumed", resumed, "other_build", rebuilt, "intervals_replayed",
                 replayed, "intervals_not_replayed", intervals - replayed, "reused", reused));
}

/** Without a run's file of scores, as on the terminal, its score is that of the results.  A run may
    turn out to have failed in training, at the selection, or only on the test text.  */

void
flm_facts_add_runs (const FlmFacts *facts)
{
  const FlmAudit *audit = facts->audit;
  g_autoptr (json_t) selection
      = flm_facts_index (json_object_get (audit->selection, "runs"), "run");
  g_autoptr (json_t) results = flm_facts_index (json_object_get (audit->results, "runs"), "run");
  g_autoptr (json_t) adoptions
      = flm_facts_index (json_object_get (facts->root, "references"), "run");
  for (guint i = 0; i < audit->runs->len; i++)
    {
      const FlmAuditedRun *run = audit->runs->pdata[i];
      const FlmRun *declared = &facts->declaration->runs[i];
      const FlmCondition *condition = declared->condition;
      json_t *row = json_pack (
          "{ss ss so? sb sb sb ss sb}", "run", declared->name, "condition", condition->declared,
          "seed",
          flm_traits (&declared->spec).is_network ? json_integer (declared->spec.seed) : NULL,
          "adopted", declared->adopted, "complete", run->complete, "_large",
          condition->large_family > 0, "_group", flm_facts_group_name (condition), "_lost",
          audit->selection && !flm_declaration_has_chosen (facts->declaration, declared));
      add_checkpoints (facts, &declared->spec.training, run, flm_facts_add (facts, "runs", row));
      json_t *selected = json_object_get (selection, declared->name);
      flm_facts_copy (row, selected,
                      "selected_update=update validation_bits_per_byte checkpoint_sha256");
      flm_facts_copy (row, run->score,
                      "bits_per_byte=score.bits_per_byte token_perplexity=score.token_perplexity "
                      "nll=score.nll tokens=score.tokens bytes=score.bytes reused_sha256");
      json_t *result = json_object_get (results, declared->name);
      if (!run->score)
        flm_facts_copy (row, result, "bits_per_byte");
      flm_facts_copy (row, flm_member_text (result, "failure") ? result : selected, "failure");
      if (run->divergence)
        json_object_set_new (row, "failure", json_string (FLM_FAILURE_DIVERGED));
      json_object_set_new (row, "candidate",
                           condition->tuning ? json_string (condition->name) : json_null ());
      json_t *adoption = json_object_get (adoptions, declared->name);
      if (adoption)
        flm_facts_copy (adoption, row, "condition");
    }
  add_progress (facts);
}
