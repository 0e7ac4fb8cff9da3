/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Conditions and their groups

    A tuned condition stands for its winner, and has that one's settings, parameters and runs.  The
    range of a group is that of all its runs.  Its mean is missing if one of them failed, since the
    mean of the others would flatter it.  */

#include "report/facts/parts.h"

#include <math.h>

static json_t *
describe_condition (const FlmFacts *facts, const FlmCondition *condition)
{
  const FlmRunSpec *spec = &condition->spec;
  json_t *row = json_pack ("{ss ss? ss s[] ss? so? sb}", "condition", condition->name, "family",
                           condition->family, "architecture",
                           flm_architecture_names[spec->model.architecture], "freeze", "null_kind",
                           spec->null ? flm_null_kind_name (spec->null->kind) : NULL, "null_seed",
                           spec->null ? json_sprintf ("%ju", (uintmax_t)spec->null->seed) : NULL,
                           "adopted", condition->adoption != NULL);
  flm_facts_copy (row, NULL, "lateral temporal slow"); /* the order of the columns */
  for (const FlmSettingRow *each = flm_settings (); each->setting.key; each++)
    if (each->setting.aspects & FLM_ASPECT_SWITCH && !json_object_get (row, each->setting.key))
      json_object_set_new (row, each->setting.key, json_null ());
  json_object_update_new (row, flm_spec_to_json (spec, "", FLM_ASPECT_SWITCH));
  json_object_update_new (row, json_pack ("{sb ss sI so}", "_large", condition->large_family > 0,
                                          "_group", flm_facts_group_name (condition), "_index",
                                          (json_int_t)condition->index, "_traits",
                                          flm_facts_traits (facts, condition)));
  return row;
}

static void
add_design (const FlmFacts *facts, const FlmCondition *condition, json_t *row)
{
  const FlmRunSpec *spec = &condition->spec;
  const bool wired = flm_traits (spec).reads_graph;
  const char *const title = condition->title;
  json_object_update_new (
      row,
      json_pack ("{ss? ss? ss? so?}", "title", title, "matched_to",
                 condition->match ? condition->match->declared : NULL, "graph",
                 wired ? facts->declaration->graphs.items[spec->graph].name : NULL, "radius",
                 wired && spec->model.flm.radius > 0 ? json_real (spec->model.flm.radius) : NULL));
  flm_facts_copy (row, flm_facts_graph (facts, spec),
                  "graph_file=file rho _neurons=description.neurons");
  FLM_EACH_ROW (trait, json_object_get (row, "_traits"))
    flm_facts_add (facts, "settings",
                   flm_facts_copy (flm_facts_copy (json_object (), row, "condition"), trait,
                                   "setting=key value"));
  json_t *titles = json_object_get (facts->root, "_titles");
  if (title && condition->family)
    json_object_set_new (titles, condition->name,
                         json_sprintf ("%s %ju", title, (uintmax_t)spec->null->seed));
  if (title)
    json_object_set_new (titles, condition->family ?: condition->name, json_string (title));
}

/** The limit about reservoirs applies to a condition that freezes some of its dynamics but not its
    input side.  */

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

/* COUNT conditions from FIRST on, summed up.  */
static void
add_group (const FlmFacts *facts, const FlmCondition *first, size_t count)
{
  json_t *group = flm_facts_add (facts, "_groups",
                                 json_copy (json_object_get (facts->conditions, first->name)));
  json_t *runs = json_array ();
  double sum = 0;
  int failed = 0;
  for (const FlmCondition *member = first; member < first + count; member++)
    {
      sum += flm_facts_number (json_object_get (facts->conditions, member->name),
                               "mean_bits_per_byte");
      for (size_t seed = 0; seed < member->run_count; seed++)
        {
          json_t *run = flm_facts_run (facts, member, seed);
          json_array_append (runs, run);
          flm_facts_widen (group, "range", flm_facts_number (run, "bits_per_byte"));
          failed += json_is_string (json_object_get (run, "failure"));
        }
    }
  json_object_update_new (group, json_pack ("{ss so si}", "name", flm_facts_group_name (first),
                                            "runs", runs, "failed", failed));
  flm_facts_set (group, "mean", sum / (double)count);
  flm_facts_set (group, "disconnected",
                 flm_facts_number (group, "trainable") - flm_facts_number (group, "connected"));
  if (count > 1)
    json_object_update_new (
        group, json_pack ("{sI sn sn}", "members", (json_int_t)count, "nonzero", "null_seed"));
  if (freezes_dynamics_only (&first->spec.model))
    flm_facts_add (facts, "_fixed_dynamics", json_string (flm_facts_group_name (first)));
  flm_facts_widen (facts->root, "_trainable", flm_facts_number (group, "trainable"));
  flm_facts_widen (facts->root, "_connected", flm_facts_number (group, "connected"));
}

/** By tensor, the body of a report shows each shape of each architecture once, with the groups
    that freeze or disconnect it.  */

static void
add_tensor_summary (const FlmFacts *facts, json_t *inventories)
{
  g_autoptr (json_t) architectures = json_object ();
  FLM_EACH_ROW (group, json_object_get (facts->root, "_groups"))
    {
      const char *architecture = flm_facts_string (group, "architecture");
      const char *candidate = flm_facts_declared (facts, group, "condition")->candidate->name;
      const bool is_first = !json_object_get (architectures, architecture);
      if (is_first)
        json_object_set_new (architectures, architecture, json_object ());
      json_t *shown = json_object_get (architectures, architecture);
      FLM_EACH_ROW (tensor, json_object_get (json_object_get (inventories, candidate), "tensors"))
        {
          g_autofree char *key = g_strdup_printf ("%s %g", flm_facts_string (tensor, "name"),
                                                  flm_facts_number (tensor, "allocated"));
          if (!json_object_get (shown, key))
            json_object_set_new (
                shown, key,
                flm_facts_copy (json_pack ("{ss sO?}", "architecture", architecture, "as_in",
                                           is_first ? NULL : json_object_get (group, "name")),
                                tensor, "name shape allocated"));
          if (flm_facts_number (tensor, "connected") < flm_facts_number (tensor, "allocated"))
            flm_facts_append (json_object_get (shown, key),
                              flm_facts_number (tensor, "frozen") > 0 ? "frozen_in"
                                                                      : "disconnected_in",
                              json_incref (json_object_get (group, "name")));
        }
    }
  const char *architecture = NULL, *key = NULL;
  json_t *shown = NULL, *row = NULL;
  json_object_foreach (architectures, architecture, shown)
    json_object_foreach (shown, key, row)
      flm_facts_add (facts, "_tensors", json_incref (row));
}

/** The identity names candidates, but every list is to join the others by its condition.  */

static void
join_by_condition (const FlmFacts *facts)
{
  static const char *const lists[] = { "tensors", "paths", "preflight" };
  g_autoptr (json_t) declared = json_object ();
  for (size_t i = 0; i < facts->declaration->candidate_count; i++)
    {
      const FlmCondition *candidate = &facts->declaration->candidates[i];
      if (candidate->tuning)
        json_object_set_new (declared, candidate->name, json_string (candidate->declared));
    }
  for (size_t i = 0; i < G_N_ELEMENTS (lists); i++)
    FLM_EACH_ROW (row, json_object_get (facts->root, lists[i]))
      {
        json_t *name = json_object_get (declared, flm_facts_string (row, "condition"));
        flm_facts_copy (row, name ? row : NULL, "candidate=condition");
        if (name)
          json_object_set (row, "condition", name);
      }
}

void
flm_facts_add_conditions (const FlmFacts *facts)
{
  const FlmDeclaration *declaration = facts->declaration;
  g_autoptr (json_t) inventories
      = flm_facts_index (json_object_get (facts->audit->identity, "inventories"), "condition");
  g_autoptr (json_t) results
      = flm_facts_index (json_object_get (facts->audit->results, "conditions"), "condition");
  json_object_set_new (facts->root, "_titles", json_object ());
  for (size_t i = 0; i < declaration->condition_count; i++)
    {
      const FlmCondition *condition = &declaration->conditions[i];
      json_t *row = flm_facts_add (facts, "conditions", describe_condition (facts, condition));
      flm_facts_copy (row, json_object_get (inventories, condition->candidate->name),
                      "allocated trainable frozen connected nonzero");
      flm_facts_copy (row, json_object_get (results, condition->name), "mean_bits_per_byte");
      add_design (facts, condition, row);
      json_object_set (facts->conditions, condition->name, row);
    }
  for (size_t i = 0, count = 0; i < declaration->condition_count; i += count)
    {
      count = MAX (1, declaration->conditions[i].large_family);
      add_group (facts, &declaration->conditions[i], count);
    }
  add_tensor_summary (facts, inventories);
  flm_facts_find_prevailing (facts);
  join_by_condition (facts);
}
