/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Seeding a run's model

    The optimizer's part of a checkpoint's state is AdamW's constants, then each setting that the
    table marks for it, then the tensors that are not frozen.  */

#include "store/fitted.h"

static void
note_constants (FlmFitted *fitted)
{
  const FlmModel *model = fitted->learner->model;
  const FlmTensors *parameters = flm_model_parameters (model);
  json_t *optimizer
      = json_pack ("{ss sf sf sf}", "name", "adamw", "beta1", 0.9, "beta2", 0.999, "epsilon", 1e-8);
  json_t *names = json_array ();
  json_object_update_new (optimizer,
                          flm_spec_to_json (&fitted->run->spec, "", FLM_ASPECT_OPTIMIZER));
  json_object_set_new (optimizer, "tensors", names);
  for (size_t i = 0; i < parameters->count; i++)
    {
      const FlmTensor *tensor = parameters->items[i];
      if (flm_model_is_frozen (model, i))
        memcpy (flm_tensors_add (fitted->frozen, tensor->name, tensor->type, tensor->shape)->data,
                tensor->data, flm_tensor_size (tensor));
      else
        json_array_append_new (names, json_string (tensor->name));
    }
  const FlmGraph *graph = fitted->graph;
  FlmCheckpointState *state = &fitted->constants;
  state->wiring_sha256 = flm_arena_take_json (
      &fitted->arena, graph ? json_string (flm_graph_wiring_digest (graph).hex) : json_null ());
  state->pools_sha256 = flm_arena_take_json (
      &fitted->arena, graph ? json_string (flm_graph_pools_digest (graph).hex) : json_null ());
  state->generator_sha256 = flm_model_generator_digest (model);
  state->optimizer = flm_arena_take_json (&fitted->arena, optimizer);
}

static bool
check_start (const FlmFitted *fitted, GError **error)
{
  const FlmRun *run = fitted->run;
  const FlmStartRecord *start
      = flm_identity_start (&fitted->study->identity, run->condition->name, run->spec.seed);
  const FlmDigest parameters = flm_tensors_digest (flm_learner_parameters (fitted->learner));
  return (start && flm_digest_equal (&start->parameters_sha256, &parameters)
          && flm_digest_equal (&start->generator_sha256, &fitted->constants.generator_sha256))
         || flm_fail (error, FLM_ERROR_PROTOCOL,
                      "%s: seed %u does not give the initial tensors that the identity records",
                      fitted->study->folder, run->spec.seed);
}

FlmFitted *
flm_fitted_new (const FlmStudy *study, const FlmRun *run, GError **error)
{
  g_autoptr (FlmFitted) fitted = g_new (FlmFitted, 1);
  *fitted = (FlmFitted){ study, run, .frozen = flm_tensors_new (),
                         .constants = { flm_architecture_names[run->spec.model.architecture],
                                        flm_spec_seed (&run->spec) } };
  if (!flm_study_graph (study, &run->spec, &fitted->graph, error)
      || !(fitted->learner = flm_learner_new (&run->spec, fitted->graph, study->text, error)))
    return NULL;
  if (!fitted->learner->model)
    return g_steal_pointer (&fitted);
  note_constants (fitted);
  return check_start (fitted, error) ? g_steal_pointer (&fitted) : NULL;
}

void
flm_fitted_free (FlmFitted *fitted)
{
  if (!fitted)
    return;
  flm_learner_free (fitted->learner);
  g_clear_pointer (&fitted->graph, flm_graph_free);
  flm_tensors_free (fitted->frozen);
  flm_arena_clear (&fitted->arena);
  g_free (fitted);
}

/** A record contributes its losses and nothing else: the rest of its score is
    made again from them, and must agree with what it states.  */

FlmScores *
flm_score_verify (const char *path, const FlmScore *score, const FlmPassages *passages,
                  GError **error)
{
  if (score->documents.count != passages->count)
    {
      g_set_error (error, FLM_ERROR, FLM_ERROR_PROTOCOL, "%s: it scores %zu documents, not %zu",
                   path, score->documents.count, passages->count);
      return NULL;
    }
  g_autoptr (FlmScores) scores = flm_scores_new ();
  for (size_t i = 0; i < passages->count; i++)
    flm_passages_add_score (passages, i, CLAMP (score->documents.items[i].nll, 0, FLM_MOST_NLL),
                            scores);
  const FlmValidation found = { .score = *score },
                      expected = { .score = flm_scores_record (scores) };
  return flm_record_expect (path, FLM_SCHEMA (FlmValidation), &found, &expected,
                            FLM_DERIVED_TOLERANCE, error)
             ? g_steal_pointer (&scores)
             : NULL;
}

bool
flm_is_no_better_than_guessing (const FlmRunSpec *spec, FlmTotals test)
{
  return spec->fails_untrained && flm_traits (spec).is_network
         && !(test.token_perplexity < spec->model.vocabulary);
}
