/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Conditions and runs

    A @dfn{group} is a row of the summaries: a condition, or a whole crowd.  */

#include "report/facts.h"

#include "stats/scores.h"

#include <math.h>

enum
{
  MOST_BODY_RUNS = 24 /* with more, runs are listed in the appendix alone */
};

static json_t *
describe_condition (const FlmCondition *condition)
{
  const FlmModelSpec *model = &condition->spec.model;
  json_t *row = json_pack (
      "{ss ss? ss s[] ss? so? sb}", "condition", condition->name, "family", condition->family,
      "architecture", flm_architecture_names[model->architecture], "freeze", "null_kind",
      condition->spec.null ? flm_null_kind_name (condition->spec.null->kind) : NULL, "null_seed",
      condition->spec.null ? json_sprintf ("%ju", (uintmax_t)condition->spec.null->seed) : NULL,
      "adopted", condition->adoption != NULL);
  for (const FlmSettingRow *each = flm_settings (); each->setting.key; each++)
    if (each->setting.aspects & FLM_ASPECT_SWITCH && !json_object_get (row, each->setting.key))
      json_object_set_new (row, each->setting.key, json_null ());
  json_object_update_new (row, flm_spec_to_json (&condition->spec, "", FLM_ASPECT_SWITCH));
  return row;
}

/** The limit about reservoirs applies to a condition that freezes some of its
    dynamics but not its input side.  */

static bool
freezes_dynamics_only (const FlmModelSpec *model)
{
  const char *const *frozen = model->frozen;
  return frozen && model->architecture == FLM_ARCHITECTURE_FLM && model->flm.temporal
         && (g_strv_contains (frozen, "edge_log_gain") || g_strv_contains (frozen, "alpha_logit")
             || g_strv_contains (frozen, "beta_logit")
             || g_strv_contains (frozen, "recurrent_logit"))
         && !(g_strv_contains (frozen, "embedding.weight")
              && g_strv_contains (frozen, "input.weight"));
}

/* The conditions from FIRST up to END, summed up.  */
static void
add_group (const FlmFacts *facts, size_t first, size_t end)
{
  const FlmDeclaration *declaration = facts->declaration;
  json_t *rows = json_object_get (facts->root, "conditions");
  json_t *group = flm_facts_add (facts, "_groups", json_copy (json_array_get (rows, first)));
  double sum = 0, least = NAN, most = NAN;
  for (size_t i = first; i < end; i++)
    sum += flm_facts_number (json_array_get (rows, i), "mean_bits_per_byte");
  const guint start
      = flm_declaration_run_of (declaration, &declaration->conditions[first], 0)->index;
  guint stop = start;
  for (; stop < facts->audit->runs->len; stop++)
    {
      const FlmAuditedRun *run = facts->audit->runs->pdata[stop];
      if (run->condition >= end)
        break;
      least = fmin (least, flm_facts_number (run->score, "score.bits_per_byte"));
      most = fmax (most, flm_facts_number (run->score, "score.bits_per_byte"));
    }
  json_object_update_new (
      group,
      json_pack ("{sO sI so so so so}", "name", json_object_get (group, "_group"), "runs",
                 (json_int_t)(stop - start), "mean", flm_json_finite (sum / (double)(end - first)),
                 "least", flm_json_finite (stop - start > 1 ? least : NAN), "most",
                 flm_json_finite (stop - start > 1 ? most : NAN), "disconnected",
                 flm_json_finite (flm_facts_number (group, "trainable")
                                  - flm_facts_number (group, "connected"))));
  if (end - first > 1)
    json_object_update_new (group, json_pack ("{sI sn sn}", "members", (json_int_t)(end - first),
                                              "nonzero", "null_seed"));
}

/** By tensor, the body of a report shows each architecture once, and then only
    the tensors that a group freezes or disconnects.  */

static void
add_tensor_summary (const FlmFacts *facts, json_t *inventories)
{
  g_autoptr (json_t) shown = json_object ();
  json_t *groups = json_object_get (facts->root, "_groups");
  for (size_t i = 0; i < json_array_size (groups); i++)
    {
      json_t *group = json_array_get (groups, i);
      const char *condition = flm_facts_string (group, "condition");
      const char *architecture = flm_facts_string (group, "architecture");
      json_t *tensors = json_object_get (json_object_get (inventories, condition), "tensors");
      if (!json_object_get (shown, architecture))
        json_object_set_new (shown, architecture, json_object ());
      for (size_t k = 0; k < json_array_size (tensors); k++)
        {
          json_t *tensor = json_array_get (tensors, k),
                 *rows = json_object_get (shown, architecture);
          const char *name = flm_facts_string (tensor, "name");
          if (!json_object_get (rows, name))
            {
              json_t *row = json_pack ("{ss s[] s[]}", "architecture", architecture, "frozen_in",
                                       "disconnected_in");
              flm_facts_copy (row, tensor, "name shape allocated");
              json_object_set (rows, name, flm_facts_add (facts, "_tensors", row));
            }
          const char *list
              = flm_facts_number (tensor, "frozen") > 0 ? "frozen_in" : "disconnected_in";
          if (flm_facts_number (tensor, "connected") < flm_facts_number (tensor, "allocated"))
            json_array_append (json_object_get (json_object_get (rows, name), list),
                               json_object_get (group, "name"));
        }
    }
}

static void
add_spread (const FlmFacts *facts, const char *count)
{
  json_t *groups = json_object_get (facts->root, "_groups");
  double least = NAN, most = NAN;
  for (size_t i = 0; i < json_array_size (groups); i++)
    {
      least = fmin (least, flm_facts_number (json_array_get (groups, i), count));
      most = fmax (most, flm_facts_number (json_array_get (groups, i), count));
    }
  g_autofree char *key = g_strconcat ("_unequal_", count, NULL);
  if (least < most)
    json_object_set_new (facts->root, key, json_pack ("[ff]", least, most));
}

void
flm_facts_add_conditions (const FlmFacts *facts)
{
  const FlmDeclaration *declaration = facts->declaration;
  g_autoptr (json_t) inventories
      = flm_facts_index (json_object_get (facts->audit->identity, "inventories"), "condition");
  g_autoptr (json_t) results
      = flm_facts_index (json_object_get (facts->audit->results, "conditions"), "condition");
  for (size_t first = 0, end = 0; first < declaration->condition_count; first = end)
    {
      end = first + MAX (1, declaration->conditions[first].large_family);
      const FlmCondition *conditions = declaration->conditions;
      const char *group = end - first > 1 ? conditions[first].family : conditions[first].name;
      for (size_t i = first; i < end; i++)
        {
          json_t *row = flm_facts_add (facts, "conditions", describe_condition (&conditions[i]));
          flm_facts_copy (row, json_object_get (inventories, conditions[i].name),
                          "allocated trainable frozen connected nonzero");
          flm_facts_copy (row, json_object_get (results, conditions[i].name), "mean_bits_per_byte");
          json_object_update_new (
              row, json_pack ("{sb ss}", "_crowd", end - first > 1, "_group", group));
          json_object_set (facts->conditions, conditions[i].name, row);
        }
      add_group (facts, first, end);
      if (freezes_dynamics_only (&conditions[first].spec.model))
        flm_facts_add (facts, "_fixed_dynamics", json_string (group));
    }
  add_tensor_summary (facts, inventories);
  add_spread (facts, "trainable");
  add_spread (facts, "connected");
}

/** The second half of training gets a panel of its own, in which curves that
    are close can be told apart.  */

static void
add_checkpoints (const FlmFacts *facts, const FlmAuditedRun *run, json_t *row)
{
  const FlmTraining *training = &facts->declaration->conditions[run->condition].spec.training;
  const uint32_t updates = training->updates;
  json_t *resumes = json_array (), *changes = json_array (), *replayed = json_array ();
  double seconds = 0;
  for (guint i = 0; i < run->checkpoints->len; i++)
    {
      const FlmAuditedCheckpoint *checkpoint
          = &g_array_index (run->checkpoints, FlmAuditedCheckpoint, i);
      json_t *point = flm_facts_copy (json_object (), row, "run condition seed _crowd _group");
      json_object_update_new (point,
                              json_pack ("{sI so sb}", "update", (json_int_t)checkpoint->update,
                                         "seconds", flm_json_finite (checkpoint->seconds), "_late",
                                         checkpoint->update >= updates / 2
                                             && updates / training->checkpoint_every >= 4));
      flm_facts_copy (point, checkpoint->validation,
                      "validation_bits_per_byte=score.bits_per_byte");
      flm_facts_copy (point, checkpoint->manifest, "resumed_from checkpoint_sha256");
      flm_facts_add (facts, "checkpoints", point);
      if (json_is_integer (json_object_get (point, "resumed_from")))
        json_array_append (resumes, json_object_get (point, "resumed_from"));
      if (json_is_object (json_object_get (checkpoint->manifest, "build_change")))
        json_array_append_new (changes, json_integer (checkpoint->update));
      seconds += checkpoint->seconds;
    }
  for (guint i = 0; i < run->replayed->len; i++)
    json_array_append_new (replayed, json_integer (g_array_index (run->replayed, uint32_t, i)));
  json_object_update_new (
      row, json_pack ("{si so so so so}", "checkpoints", (int)run->checkpoints->len, "seconds",
                      flm_json_finite (run->checkpoints->len ? seconds : NAN), "resumed_from",
                      resumes, "other_build", changes, "replayed", replayed));
}

static void
add_progress (const FlmFacts *facts)
{
  json_t *rows = json_object_get (facts->root, "runs");
  int complete = 0, scored = 0, resumed = 0, rebuilt = 0, replayed = 0, reused = 0, intervals = 0,
      own = 0;
  for (size_t i = 0; i < json_array_size (rows); i++)
    {
      json_t *row = json_array_get (rows, i);
      complete += json_is_true (json_object_get (row, "complete"));
      scored += json_is_number (json_object_get (row, "bits_per_byte"));
      resumed += json_array_size (json_object_get (row, "resumed_from")) > 0;
      rebuilt += json_array_size (json_object_get (row, "other_build")) > 0;
      replayed += (int)json_array_size (json_object_get (row, "replayed"));
      reused += json_is_string (json_object_get (row, "reused_sha256"));
      intervals += (int)json_integer_value (json_object_get (row, "checkpoints"));
      own += !json_is_true (json_object_get (row, "_crowd"));
    }
  for (size_t i = 0; i < json_array_size (rows); i++)
    {
      json_t *row = json_array_get (rows, i);
      const bool body = own <= MOST_BODY_RUNS && !json_is_true (json_object_get (row, "_crowd"));
      json_object_set_new (row, "_body", json_boolean (body));
      if (!body)
        json_object_set_new (facts->root, "_many_runs", json_true ());
    }
  json_object_set_new (facts->root, "progress",
                       json_pack ("{si si si si si si si si}", "runs", (int)json_array_size (rows),
                                  "complete", complete, "scored", scored, "resumed", resumed,
                                  "other_build", rebuilt, "intervals_replayed", replayed,
                                  "intervals_not_replayed", intervals - replayed, "reused",
                                  reused));
}

void
flm_facts_add_runs (const FlmFacts *facts)
{
  g_autoptr (json_t) selection
      = flm_facts_index (json_object_get (facts->audit->selection, "runs"), "run");
  for (guint i = 0; i < facts->audit->runs->len; i++)
    {
      const FlmAuditedRun *run = facts->audit->runs->pdata[i];
      const FlmRun *declared = &facts->declaration->runs[i];
      json_t *row = json_pack (
          "{ss ss so? sb sb}", "run", run->name, "condition", declared->condition->name, "seed",
          flm_traits (&declared->spec).is_network ? json_integer (run->seed) : NULL, "adopted",
          run->adopted, "complete", run->complete);
      flm_facts_add (facts, "runs", row);
      flm_facts_copy (row, json_object_get (facts->conditions, declared->condition->name),
                      "_crowd _group");
      add_checkpoints (facts, run, row);
      flm_facts_copy (row, json_object_get (selection, run->name),
                      "selected_update=update validation_bits_per_byte checkpoint_sha256");
      flm_facts_copy (row, run->score,
                      "bits_per_byte=score.bits_per_byte token_perplexity=score.token_perplexity "
                      "nll=score.nll tokens=score.tokens bytes=score.bytes reused_sha256");
    }
  add_progress (facts);
}
