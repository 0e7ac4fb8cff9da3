/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Starting, restoring and stepping  */

#include "study/learner.h"

#include "corpus/sampler.h"
#include "model/trainer.h"
#include "study/checkpoint.h"

struct FlmLearner
{
  FlmFitted *fitted;
  FlmTrainer *trainer; /* both NULL for an n-gram */
  FlmSampler *sampler;
};

static bool
check_sampler (const FlmLearner *learner, GError **error)
{
  const FlmFitted *fitted = learner->fitted;
  const FlmSamplerState state = flm_sampler_state (learner->sampler);
  g_autoptr (json_t) live = flm_sampler_state_to_json (&state);
  return json_equal (live, flm_identity_sampler (fitted->study->identity, fitted->run->seed,
                                                 fitted->update))
         || flm_fail (error, FLM_ERROR_PROTOCOL,
                      "update %u: the sampler has left the stream that the identity records",
                      fitted->update);
}

/** The sampler is restored by drawing its stream again, so the next window is
    the first that the checkpoint has not seen.  */

static bool
restore (FlmLearner *learner, GBytes *checkpoint, uint32_t update, GError **error)
{
  FlmFitted *fitted = learner->fitted;
  g_autoptr (FlmTensors) tensors = flm_checkpoint_decode (fitted, checkpoint, update, error);
  if (!tensors || !flm_fitted_load (fitted, tensors, update, error)
      || !flm_trainer_resume (learner->trainer, tensors, update, error))
    return false;
  flm_sampler_advance (learner->sampler, update);
  return check_sampler (learner, error);
}

FlmLearner *
flm_learner_new (const FlmStudy *study, const FlmRun *run, GBytes *checkpoint, uint32_t update,
                 uint32_t threads, GError **error)
{
  const FlmTraining *training = &study->declaration->training;
  g_autoptr (FlmLearner) learner = g_new0 (FlmLearner, 1);
  learner->fitted = flm_fitted_new (study, run, error);
  if (!learner->fitted)
    return NULL;
  if (!run->seeded)
    return g_steal_pointer (&learner);
  learner->sampler = flm_sampler_new (study->train, training, run->seed, error);
  if (!learner->sampler)
    return NULL;
  learner->trainer = flm_trainer_new (learner->fitted->model, training, threads);
  if (checkpoint && !restore (learner, checkpoint, update, error))
    return NULL;
  return g_steal_pointer (&learner);
}

void
flm_learner_free (FlmLearner *learner)
{
  if (!learner)
    return;
  g_clear_pointer (&learner->trainer, flm_trainer_free);
  g_clear_pointer (&learner->sampler, flm_sampler_free);
  flm_fitted_free (learner->fitted);
  g_free (learner);
}

const FlmFitted *
flm_learner_fitted (const FlmLearner *learner)
{
  return learner->fitted;
}

static void
count_ngram (FlmFitted *fitted)
{
  const FlmStudy *study = fitted->study;
  g_autoptr (GPtrArray) train = flm_tokens_decode (study->train, study->tokenizer);
  g_autoptr (GPtrArray) validation = flm_tokens_decode (study->validation, study->tokenizer);
  fitted->ngram = flm_ngram_count ((GBytes *const *)train->pdata, train->len,
                                   fitted->run->condition->blueprint.ngram.context);
  flm_ngram_choose_strength (fitted->ngram, (GBytes *const *)validation->pdata, validation->len,
                             study->declaration->validation_tokens);
}

bool
flm_learner_step (FlmLearner *learner, uint32_t threads, GArray *history, GError **error)
{
  if (learner->trainer)
    {
      FlmUpdate update;
      flm_trainer_set_threads (learner->trainer, threads);
      if (!flm_trainer_update (learner->trainer, flm_sampler_next (learner->sampler), &update,
                               error))
        return false;
      g_array_append_val (history, update);
    }
  else
    count_ngram (learner->fitted);
  learner->fitted->update++;
  return true;
}

GBytes *
flm_learner_checkpoint (const FlmLearner *learner, GError **error)
{
  if (!learner->trainer)
    return flm_checkpoint_encode (learner->fitted, NULL, error);
  if (!check_sampler (learner, error))
    return NULL;
  return flm_checkpoint_encode (learner->fitted, flm_trainer_moments (learner->trainer), error);
}
