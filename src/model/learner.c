/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Networks and counts behind one interface

    This is the one place where training and scoring tell the two apart.  The n-gram works on bytes,
    so it reads tokens back as text; its loss of a token is that of the token's bytes, and the
    scores of all a study's runs line up.  */

#include "model/learner.h"

#include "model/score.h"

#include <math.h>

enum
{
  NGRAM_BYTES_PER_BYTE = 16 /* of memory, for each byte of training text */
};

FlmLearner *
flm_learner_new (const FlmRunSpec *spec, const FlmGraph *graph, FlmTrainingText text,
                 GError **error)
{
  g_autoptr (FlmLearner) learner = g_new (FlmLearner, 1);
  *learner = (FlmLearner){ .spec = *spec, .text = text };
  if (flm_traits (spec).is_network
      && !(learner->model
           = flm_model_new (&spec->model, graph, spec->arithmetic, spec->seed, error)))
    return NULL;
  return g_steal_pointer (&learner);
}

void
flm_learner_free (FlmLearner *learner)
{
  if (!learner)
    return;
  flm_trainer_free (learner->trainer);
  flm_sampler_free (learner->sampler);
  flm_model_free (learner->model);
  g_clear_pointer (&learner->ngram, flm_ngram_free);
  g_free (learner);
}

bool
flm_learner_load (FlmLearner *learner, const FlmTensors *tensors, uint32_t update, GError **error)
{
  learner->update = update;
  if (learner->model)
    return flm_model_load (learner->model, tensors, error);
  g_clear_pointer (&learner->ngram, flm_ngram_free);
  learner->ngram = flm_ngram_load (tensors, learner->spec.model.ngram.context, error);
  return learner->ngram != NULL;
}

static bool
start_training (FlmLearner *learner, uint32_t threads, GError **error)
{
  const FlmTraining *training = &learner->spec.training;
  if (!learner->sampler)
    learner->sampler = flm_sampler_new (learner->text.train, flm_training_windows (training),
                                        learner->spec.seed, error);
  if (learner->sampler && !learner->trainer)
    learner->trainer = flm_trainer_new (learner->model, training, threads);
  return learner->sampler != NULL;
}

bool
flm_learner_resume (FlmLearner *learner, const FlmTensors *tensors, uint32_t update, GError **error)
{
  if (!flm_learner_load (learner, tensors, update, error) || !start_training (learner, 1, error)
      || !flm_trainer_resume (learner->trainer, tensors, update, error))
    return false;
  flm_sampler_advance (learner->sampler, update);
  return true;
}

bool
flm_learner_attach (FlmLearner *learner, FlmQueue *queue, GError **error)
{
  if (!queue)
    return true;
  flm_model_attach (learner->model, learner->queue = queue);
  g_autoptr (FlmTrainer) old = g_steal_pointer (&learner->trainer);
  return !old
         || (start_training (learner, 1, error)
             && flm_trainer_resume (learner->trainer, flm_trainer_moments (old), learner->update,
                                    error));
}

static FlmNgram *
count (const FlmRunSpec *spec, FlmTrainingText text)
{
  g_autoptr (GPtrArray) train = flm_tokens_decode (text.train, text.tokenizer);
  g_autoptr (FlmPassages) passages = flm_validation_passages (spec, text.validation);
  g_autoptr (GPtrArray) validation = flm_passages_decode (passages, text.tokenizer);
  FlmNgram *ngram
      = flm_ngram_count ((GBytes *const *)train->pdata, train->len, spec->model.ngram.context);
  flm_ngram_choose_strength (ngram, (GBytes *const *)validation->pdata, validation->len,
                             spec->training.validation_tokens);
  return ngram;
}

bool
flm_learner_step (FlmLearner *learner, uint32_t threads, GArray *history, GError **error)
{
  if (learner->model)
    {
      FlmUpdate update;
      if (!start_training (learner, threads, error))
        return false;
      flm_trainer_set_threads (learner->trainer, threads);
      if (!flm_trainer_update (learner->trainer, flm_sampler_next (learner->sampler), &update,
                               error))
        return false;
      if (flm_spec_next_checkpoint (&learner->spec, learner->update) == learner->update + 1
          && !flm_trainer_fetch (learner->trainer, error))
        return false;
      g_array_append_val (history, update);
    }
  else
    learner->ngram = count (&learner->spec, learner->text);
  learner->update++;
  return true;
}

const FlmTensors *
flm_learner_parameters (const FlmLearner *learner)
{
  return learner->model ? flm_model_parameters (learner->model)
                        : flm_ngram_tensors (learner->ngram);
}

const FlmTensors *
flm_learner_moments (const FlmLearner *learner)
{
  return learner->trainer ? flm_trainer_moments (learner->trainer) : NULL;
}

/* The loss of TEXT, the beginning of SEQUENCE, and all of it unless BY_TOKEN is NULL.  */
static double
score_bytes (const FlmLearner *learner, FlmSequence sequence, GBytes *text, float *by_token)
{
  const size_t bytes = g_bytes_get_size (text);
  g_autofree double *by_byte = by_token ? g_new (double, bytes) : NULL;
  const double nll
      = flm_ngram_score (learner->ngram, g_bytes_get_data (text, NULL), bytes, by_byte);
  for (size_t i = 1, offset = 0; by_token && i < sequence.length; i++)
    {
      double sum = 0;
      for (size_t k = flm_tokenizer_decode (learner->text.tokenizer, sequence.ids[i]).size; k > 0;
           k--)
        sum += by_byte[offset++];
      by_token[i - 1] = (float)sum;
    }
  return nll;
}

FlmScores *
flm_learner_score (const FlmLearner *learner, const FlmPassages *passages, uint32_t threads,
                   float *const *by_token, GError **error)
{
  g_autofree double *nll = g_new0 (double, passages->count);
  if (learner->model)
    flm_model_score (learner->model, passages->sequences, passages->count, threads, nll, by_token);
  if (learner->model && !flm_model_finish (learner->model, error))
    return NULL;
  g_autoptr (GPtrArray) texts
      = learner->model ? NULL : flm_passages_decode (passages, learner->text.tokenizer);
  g_autoptr (FlmScores) scores = flm_scores_new ();
  for (size_t i = 0; i < passages->count; i++)
    {
      if (!learner->model)
        nll[i] = score_bytes (learner, passages->sequences[i], texts->pdata[i],
                              by_token ? by_token[i] : NULL);
      if (!(nll[i] <= FLM_MOST_NLL))
        {
          g_set_error (error, FLM_ERROR, FLM_ERROR_NUMERIC,
                       "update %u: the loss on document %s overflows", learner->update,
                       passages->names[i]);
          return NULL;
        }
      flm_passages_add_score (passages, i, nll[i], scores);
    }
  return g_steal_pointer (&scores);
}

/** Spread over thousands of documents, the quota would score only their first few tokens, which
    need no memory, and the wrong checkpoint would be selected.  So it goes to no more documents than
    can each have a whole @code{sequence}.  */

static uint64_t
most_validation_documents (const FlmTraining *training)
{
  return training->caps_validation ? MAX (1, training->validation_tokens / training->sequence)
                                   : UINT64_MAX;
}

FlmPassages *
flm_validation_prefixes (const FlmTraining *training, const FlmTokens *validation)
{
  return flm_passages_spaced (validation, training->validation_tokens,
                              most_validation_documents (training));
}

/** The validation prefixes of a counted model are cut by bytes, and each byte is a token.  */

FlmPassages *
flm_validation_passages (const FlmRunSpec *spec, const FlmTokens *validation)
{
  const uint64_t quota = spec->training.validation_tokens;
  if (flm_traits (spec).is_network)
    return flm_validation_prefixes (&spec->training, validation);
  FlmPassages *passages
      = flm_passages_spaced (validation, UINT64_MAX, most_validation_documents (&spec->training));
  uint64_t total = 0;
  for (size_t i = 0; i < passages->count; i++)
    total += passages->tokens[i] = passages->bytes[i]
        = MIN (passages->bytes[i], quota / passages->count);
  passages->total.tokens = passages->total.bytes = total;
  return passages;
}

FlmCost
flm_run_cost (const FlmRunSpec *spec, const FlmGraph *graph, FlmTrainingText text)
{
  if (!flm_traits (spec).is_network)
    return (FlmCost){ .memory = NGRAM_BYTES_PER_BYTE * flm_tokens_count (text.train).bytes };
  FlmCost cost = flm_model_cost (&spec->model, graph, &spec->training);
  cost.memory += FLM_CHECKPOINT_COPIES * sizeof (float) * cost.parameters;
  return cost;
}
