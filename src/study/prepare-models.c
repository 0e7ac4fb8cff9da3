/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Preparing graphs and models

    Every run's model is built once, to show that it starts where the others of
    its architecture and seed start.  Conditions are taken graph by graph, so
    each null is made once and only one is in memory.  */

#include "study/preparation.h"

#include "graph/card.h"
#include "graph/describe.h"
#include "model/inventory.h"
#include "study/input.h"
#include "study/sources.h"

/** @command{graph import} leaves a card beside its graph, which says where the
    graph came from.  The study keeps it, so that this is known when the sources are gone.  */

static bool
stage_card (FlmPreparation *preparation, const FlmInput *input, GError **error)
{
  g_autofree char *path = flm_input_locate (preparation->study->folder, input);
  g_autoptr (json_t) card = NULL;
  if (path && !flm_card_read (preparation->graph, path, &card, error))
    return false;
  if (!card)
    return true;
  char *text = flm_json_format (card);
  g_autoptr (GBytes) bytes = g_bytes_new_take (text, strlen (text));
  return flm_stage_bytes (preparation, FLM_PREPARED_CARD, bytes, error);
}

bool
flm_prepare_graph (FlmPreparation *preparation, GError **error)
{
  const FlmStudy *study = preparation->study;
  if (!flm_declaration_uses (study->declaration, FLM_ARCHITECTURE_FLM))
    return true;
  preparation->graph = flm_sources_graph (study->folder, study->declaration, error);
  if (!preparation->graph
      || !flm_stage_graph (preparation, FLM_PREPARED_GRAPH, preparation->graph, error))
    return false;
  flm_prepare_record (preparation, "graph",
                      json_pack ("{s:s, s:o}", "file", FLM_PREPARED_GRAPH, "description",
                                 flm_graph_describe (preparation->graph)));
  const FlmInput *input = study->declaration->graph.input;
  return !input || stage_card (preparation, input, error);
}

static FlmGraph *
make_null (FlmPreparation *preparation, const FlmNull *null, GError **error)
{
  const char *kind = flm_null_kind_name (null->kind);
  flm_progress_say (preparation->progress, "prepare: making the null %s %ju", kind,
                    (uintmax_t)null->seed);
  g_autofree char *name = flm_prepared_graph_name (null);
  g_autoptr (json_t) making = NULL;
  g_autoptr (FlmGraph) graph = flm_null_make (preparation->graph, *null, &making, error);
  if (!graph || !flm_stage_graph (preparation, name, graph, error))
    return NULL;
  flm_prepare_append (preparation, "nulls",
                      json_pack ("{s:s, s:I, s:s, s:O, s:o}", "kind", kind, "seed",
                                 (json_int_t)null->seed, "file", name, "making", making,
                                 "description", flm_graph_describe (graph)));
  return g_steal_pointer (&graph);
}

static json_t *
describe_counts (const FlmInventoryRow *row)
{
  return json_pack ("{s:I, s:I, s:I, s:I, s:I}", "allocated", (json_int_t)row->allocated,
                    "trainable", (json_int_t)row->trainable, "frozen", (json_int_t)row->frozen,
                    "connected", (json_int_t)row->connected, "nonzero", (json_int_t)row->nonzero);
}

static json_t *
describe_tensor (const FlmInventoryRow *row)
{
  json_t *shape = json_array ();
  for (uint32_t axis = 0; axis < row->shape.rank; axis++)
    json_array_append_new (shape, json_integer ((json_int_t)row->shape.extent[axis]));
  json_t *tensor = json_pack ("{s:s, s:o}", "name", row->name, "shape", shape);
  json_object_update_new (tensor, describe_counts (row));
  return tensor;
}

static void
take_inventory (FlmModel *model, json_t *inventory)
{
  g_autoptr (GArray) rows = flm_inventory_take (model);
  FlmInventoryRow total = { 0 };
  json_t *optimizer = json_array ();
  json_t *tensors = json_array ();
  for (guint i = 0; i < rows->len; i++)
    {
      const FlmInventoryRow *row = &g_array_index (rows, FlmInventoryRow, i);
      total.allocated += row->allocated;
      total.trainable += row->trainable;
      total.frozen += row->frozen;
      total.connected += row->connected;
      total.nonzero += row->nonzero;
      if (!flm_model_is_frozen (model, i))
        json_array_append_new (optimizer, json_string (row->name));
      json_array_append_new (tensors, describe_tensor (row));
    }
  json_object_update_new (inventory, describe_counts (&total));
  json_object_update_new (inventory,
                          json_pack ("{s:o, s:o}", "optimizer", optimizer, "tensors", tensors));
}

static bool
check_inventory (const FlmCondition *condition, const json_t *inventory, GError **error)
{
  for (FlmCountKind kind = 0; kind < FLM_COUNT_KINDS; kind++)
    {
      const char *name = flm_count_names[kind];
      const uintmax_t found = (uintmax_t)json_integer_value (json_object_get (inventory, name));
      if (condition->inventory[kind] && *condition->inventory[kind] != found)
        return flm_fail (error, FLM_ERROR_PROTOCOL,
                         "the model has %ju %s entries, but the inventory declares %ju", found,
                         name, (uintmax_t)*condition->inventory[kind]);
      if (kind == FLM_COUNT_CONNECTED && found == 0)
        return flm_fail (error, FLM_ERROR_INPUT, "the loss depends on no tensor that is trained");
    }
  return true;
}

static bool
check_start (FlmPreparation *preparation, const FlmRun *run, const FlmModel *model, GError **error)
{
  const FlmArchitecture architecture = run->condition->blueprint.architecture;
  json_t *start = flm_identity_start (preparation->study->identity, architecture, run->seed);
  g_autoptr (json_t) digests = json_pack (
      "{s:s, s:s}", "parameters_sha256", flm_tensors_digest (flm_model_parameters (model)).hex,
      "generator_sha256", flm_model_generator_digest (model).hex);
  json_object_update_missing (start, digests);
  const char *key = NULL;
  json_t *digest = NULL;
  json_object_foreach (digests, key, digest)
    if (!json_equal (digest, json_object_get (start, key)))
      return flm_fail (error, FLM_ERROR_PROTOCOL,
                       "with seed %u it does not start as the other conditions do", run->seed);
  return true;
}

static bool
build_runs (FlmPreparation *preparation, const FlmCondition *condition, const FlmGraph *graph,
            GError **error)
{
  const FlmStudy *study = preparation->study;
  const FlmDeclaration *declaration = study->declaration;
  const FlmBlueprint blueprint = flm_study_blueprint (study, condition);
  json_t *inventory
      = flm_identity_find (study->identity, "inventories", "condition", condition->name);
  for (size_t i = 0; inventory && i < declaration->seed_count; i++)
    {
      const FlmRun *run = flm_declaration_run_of (declaration, condition, i);
      g_autoptr (FlmModel) model = flm_model_new (
          &blueprint, blueprint.architecture == FLM_ARCHITECTURE_FLM ? graph : NULL,
          declaration->arithmetic, run->seed, error);
      if (!model || !check_start (preparation, run, model, error))
        return false;
      if (i == 0)
        take_inventory (model, inventory);
    }
  return !inventory || check_inventory (condition, inventory, error);
}

/* Lays out the inventories and the starts, so that they stand in the declared order.  */
static void
list_entries (FlmPreparation *preparation, const FlmCondition *condition)
{
  const FlmStudy *study = preparation->study;
  const FlmArchitecture architecture = condition->blueprint.architecture;
  if (architecture == FLM_ARCHITECTURE_NGRAM)
    return;
  flm_prepare_append (preparation, "inventories",
                      json_pack ("{s:s}", "condition", condition->name));
  for (size_t i = 0; i < study->declaration->seed_count; i++)
    {
      const uint32_t seed = study->declaration->seeds[i];
      json_t *start = flm_identity_start (study->identity, architecture, seed);
      if (!start)
        {
          start
              = json_pack ("{s:s, s:I, s:[]}", "architecture", flm_architecture_names[architecture],
                           "seed", (json_int_t)seed, "conditions");
          flm_prepare_append (preparation, "starts", start);
        }
      json_array_append_new (json_object_get (start, "conditions"), json_string (condition->name));
    }
}

static bool
blame (const FlmDeclaration *declaration, const FlmCondition *condition, GError **error)
{
  g_prefix_error (error, "%s:%u: condition '%s': ", declaration->source, condition->line,
                  condition->name);
  return false;
}

bool
flm_prepare_models (FlmPreparation *preparation, GError **error)
{
  const FlmDeclaration *declaration = preparation->study->declaration;
  const FlmCondition *conditions = declaration->conditions;
  const size_t count = declaration->condition_count;
  for (size_t i = 0; i < count; i++)
    list_entries (preparation, &conditions[i]);

  g_autofree bool *built = g_new0 (bool, count);
  for (size_t first = 0; first < count; first++)
    {
      const FlmNull *null = conditions[first].null;
      if (built[first])
        continue;
      g_autoptr (FlmGraph) rewired = null ? make_null (preparation, null, error) : NULL;
      if (null && !rewired)
        return blame (declaration, &conditions[first], error);
      for (size_t i = first; i < count; i++)
        if (flm_null_equal (conditions[i].null, null))
          {
            if (!build_runs (preparation, &conditions[i], null ? rewired : preparation->graph,
                             error))
              return blame (declaration, &conditions[i], error);
            built[i] = true;
          }
    }
  return true;
}
