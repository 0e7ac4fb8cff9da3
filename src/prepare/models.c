/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Starts and inventories

    Every run's model is built once, to show that it starts where the others of its class and seed
    start.  The first of each condition is probed for its inventory.  */

#include "prepare/preparation.h"

static bool
check_inventory (const FlmCondition *condition, FlmCounts total, GError **error)
{
  const uint64_t found[FLM_COUNT_KINDS]
      = { total.allocated, total.trainable, total.frozen, total.connected };
  for (FlmCountKind kind = 0; kind < FLM_COUNT_KINDS; kind++)
    if (condition->inventory[kind] && *condition->inventory[kind] != found[kind])
      return flm_fail (
          error, FLM_ERROR_PROTOCOL, "the model has %ju %s entries, but the inventory declares %ju",
          (uintmax_t)found[kind], flm_count_names[kind], (uintmax_t)*condition->inventory[kind]);
  return total.connected > 0
         || flm_fail (error, FLM_ERROR_INPUT, "the loss depends on no tensor that is trained");
}

/* The first model of a class and seed sets their start.  */
static bool
check_start (FlmPreparation *preparation, const FlmRun *run, const FlmModel *model, GError **error)
{
  FlmStartRecord *start = (FlmStartRecord *)flm_identity_start (
      preparation->identity, run->condition->name, run->spec.seed);
  const FlmDigest parameters = flm_tensors_digest (flm_model_parameters (model));
  const FlmDigest generator = flm_model_generator_digest (model);
  if (!start->parameters_sha256.hex[0])
    {
      start->parameters_sha256 = parameters;
      start->generator_sha256 = generator;
    }
  return (flm_digest_equal (&parameters, &start->parameters_sha256)
          && flm_digest_equal (&generator, &start->generator_sha256))
         || flm_fail (error, FLM_ERROR_PROTOCOL,
                      "with seed %u it does not start as the other conditions do", run->spec.seed);
}

static bool
build_runs (FlmPreparation *preparation, const FlmCondition *condition, GError **error)
{
  g_autoptr (FlmGraph) graph = NULL;
  if (!flm_staged_graph (preparation, &condition->spec, &graph, error))
    return false;
  FlmInventoryRecord *record = FLM_APPEND (preparation->arena, preparation->identity->inventories);
  for (size_t i = 0; i < condition->run_count; i++)
    {
      const FlmRun *run = flm_declaration_run_of (preparation->study->declaration, condition, i);
      g_autoptr (FlmLearner) learner
          = flm_learner_new (&run->spec, graph, preparation->study->text, error);
      if (!learner || !check_start (preparation, run, learner->model, error))
        return false;
      if (i == 0)
        *record = (FlmInventoryRecord){ condition->name,
                                        flm_inventory_take (learner->model, preparation->arena) };
    }
  return check_inventory (condition, record->inventory.total, error);
}

bool
flm_prepare_models (FlmPreparation *preparation, GError **error)
{
  const FlmDeclaration *declaration = preparation->study->declaration;
  const FlmPartition classes
      = flm_declaration_partition (declaration, FLM_CLASS_START, preparation->arena);
  FLM_EACH (class, classes)
    for (size_t i = 0; i < declaration->seed_count; i++)
      *FLM_APPEND (preparation->arena, preparation->identity->starts)
          = (FlmStartRecord){ .architecture
                              = flm_architecture_names[class->first->spec.model.architecture],
                              .seed = declaration->seeds[i],
                              .conditions = class->names };
  for (size_t i = 0; i < declaration->candidate_count; i++)
    {
      const FlmCondition *condition = &declaration->candidates[i];
      if (flm_traits (&condition->spec).is_network && !build_runs (preparation, condition, error))
        return flm_condition_blame (declaration, condition, error);
    }
  return true;
}
