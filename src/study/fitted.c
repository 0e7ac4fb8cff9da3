/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Seeding, loading and scoring a run's model  */

#include "study/fitted.h"

#include "model/score.h"

#include <math.h>

static json_t *
describe_optimizer (const FlmModel *model, const FlmTraining *training)
{
  json_t *names = json_array ();
  const FlmTensors *parameters = flm_model_parameters (model);
  for (size_t i = 0; i < parameters->count; i++)
    if (!flm_model_is_frozen (model, i))
      json_array_append_new (names, json_string (parameters->items[i]->name));
  return json_pack ("{ss sf sf sf sI sI sI sI sf sf sI sf sf so}", "name", "adamw", "beta1", 0.9,
                    "beta2", 0.999, "epsilon", 1e-8, "updates", (json_int_t)training->updates,
                    "batch", (json_int_t)training->batch, "sequence",
                    (json_int_t)training->sequence, "burn_in", (json_int_t)training->burn_in,
                    "learning_rate", training->learning_rate, "final_learning_rate",
                    training->final_learning_rate, "warmup_updates",
                    (json_int_t)training->warmup_updates, "weight_decay", training->weight_decay,
                    "clip_norm", training->clip_norm, "tensors", names);
}

static void
note_constants (FlmFitted *fitted)
{
  const FlmTensors *parameters = flm_model_parameters (fitted->model);
  for (size_t i = 0; i < parameters->count; i++)
    if (flm_model_is_frozen (fitted->model, i))
      {
        const FlmTensor *tensor = parameters->items[i];
        memcpy (flm_tensors_add (fitted->frozen, tensor->name, tensor->type, tensor->shape)->data,
                tensor->data, flm_tensor_size (tensor));
      }
  const FlmGraph *graph = fitted->graph;
  json_object_update_new (
      fitted->constants,
      json_pack ("{so? so? ss so}", "wiring_sha256",
                 graph ? json_string (flm_graph_wiring_digest (graph).hex) : NULL, "pools_sha256",
                 graph ? json_string (flm_graph_pools_digest (graph).hex) : NULL,
                 "generator_sha256", flm_model_generator_digest (fitted->model).hex, "optimizer",
                 describe_optimizer (fitted->model, &fitted->study->declaration->training)));
}

static bool
seed_model (FlmFitted *fitted, GError **error)
{
  const FlmStudy *study = fitted->study;
  const FlmRun *run = fitted->run;
  const FlmBlueprint blueprint = flm_study_blueprint (study, run->condition);
  if (!flm_study_graph (study, run->condition, &fitted->graph, error))
    return false;
  fitted->model
      = flm_model_new (&blueprint, fitted->graph, study->declaration->arithmetic, run->seed, error);
  if (!fitted->model)
    return false;
  note_constants (fitted);
  g_autoptr (json_t) start = json_pack (
      "{ss sO}", "parameters_sha256", flm_tensors_digest (flm_model_parameters (fitted->model)).hex,
      "generator_sha256", json_object_get (fitted->constants, "generator_sha256"));
  if (flm_record_expect (study, FLM_IDENTITY_FILE,
                         flm_identity_start (study->identity, blueprint.architecture, run->seed),
                         start, NULL))
    return true;
  return flm_fail (error, FLM_ERROR_PROTOCOL,
                   "%s: seed %u does not give the initial tensors that the identity records",
                   study->folder, run->seed);
}

FlmFitted *
flm_fitted_new (const FlmStudy *study, const FlmRun *run, GError **error)
{
  const char *architecture = flm_architecture_names[run->condition->blueprint.architecture];
  g_autoptr (FlmFitted) fitted = g_new (FlmFitted, 1);
  *fitted = (FlmFitted){ study, run, .frozen = flm_tensors_new (),
                         .constants = json_pack ("{ss so}", "architecture", architecture, "seed",
                                                 flm_run_seed_to_json (run)) };
  return !run->seeded || seed_model (fitted, error) ? g_steal_pointer (&fitted) : NULL;
}

void
flm_fitted_free (FlmFitted *fitted)
{
  if (!fitted)
    return;
  g_clear_pointer (&fitted->model, flm_model_free);
  g_clear_pointer (&fitted->ngram, flm_ngram_free);
  g_clear_pointer (&fitted->graph, flm_graph_free);
  flm_tensors_free (fitted->frozen);
  json_decref (fitted->constants);
  g_free (fitted);
}

bool
flm_fitted_load (FlmFitted *fitted, const FlmTensors *tensors, uint32_t update, GError **error)
{
  fitted->update = update;
  if (fitted->model)
    return flm_model_load (fitted->model, tensors, error);
  g_clear_pointer (&fitted->ngram, flm_ngram_free);
  fitted->ngram = flm_ngram_load (tensors, fitted->run->condition->blueprint.ngram.context, error);
  return fitted->ngram != NULL;
}

const FlmTensors *
flm_fitted_parameters (const FlmFitted *fitted)
{
  return fitted->model ? flm_model_parameters (fitted->model) : flm_ngram_tensors (fitted->ngram);
}

/** An n-gram reads as many bytes of each document as its passage counts.  Its
    validation prefixes are cut by bytes, and each byte is a token.  */

FlmPassages *
flm_validation_passages (const FlmStudy *study, const FlmRun *run)
{
  const uint64_t quota = study->declaration->validation_tokens;
  if (run->seeded)
    return flm_passages_prefixes (study->validation, quota);
  FlmPassages *passages = flm_passages_whole (study->validation);
  uint64_t total = 0;
  for (size_t i = 0; i < passages->count; i++)
    {
      passages->tokens[i] = passages->bytes[i] = MIN (passages->bytes[i], quota / passages->count);
      total += passages->bytes[i];
    }
  passages->total.tokens = passages->total.bytes = total;
  return passages;
}

FlmScores *
flm_fitted_score (const FlmFitted *fitted, const FlmTokens *tokens, const FlmPassages *passages,
                  uint32_t threads, GError **error)
{
  g_autofree double *nll = g_new0 (double, passages->count);
  if (fitted->model)
    flm_model_score (fitted->model, passages->sequences, passages->count, threads, nll, NULL);
  else
    {
      g_autoptr (GPtrArray) texts = flm_tokens_decode (tokens, fitted->study->tokenizer);
      for (size_t i = 0; i < passages->count; i++)
        nll[i] = flm_ngram_score (fitted->ngram, g_bytes_get_data (texts->pdata[i], NULL),
                                  passages->bytes[i], NULL);
    }
  g_autoptr (FlmScores) scores = flm_scores_new ();
  for (size_t i = 0; i < passages->count; i++)
    {
      if (!isfinite (nll[i]))
        {
          g_set_error (error, FLM_ERROR, FLM_ERROR_NUMERIC,
                       "update %u: the loss on document %s is not finite", fitted->update,
                       passages->names[i]);
          return NULL;
        }
      flm_scores_add (scores, passages->names[i], nll[i], passages->tokens[i], passages->bytes[i]);
    }
  return g_steal_pointer (&scores);
}

/** A record contributes its losses and nothing else: the rest of its score is
    made again from them, and must agree with what it states.  */

FlmScores *
flm_record_scores (const FlmStudy *study, const char *name, json_t *record,
                   const FlmPassages *passages, GError **error)
{
  g_autofree char *path = flm_study_path (study, name);
  g_autoptr (FlmScores) stated
      = flm_scores_from_json (json_object_get (record, "score"), path, NULL, error);
  if (!stated)
    return NULL;
  if (stated->count != passages->count)
    {
      g_set_error (error, FLM_ERROR, FLM_ERROR_PROTOCOL, "%s: it scores %zu documents, not %zu",
                   path, stated->count, passages->count);
      return NULL;
    }
  g_autoptr (FlmScores) scores = flm_scores_new ();
  for (size_t i = 0; i < passages->count; i++)
    flm_scores_add (scores, passages->names[i], stated->documents[i].nll, passages->tokens[i],
                    passages->bytes[i]);
  g_autoptr (json_t) expected = json_pack ("{so}", "score", flm_scores_to_json (scores));
  return flm_record_expect_derived (study, name, record, expected, error)
             ? g_steal_pointer (&scores)
             : NULL;
}
