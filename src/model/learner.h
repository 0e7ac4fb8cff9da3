/* SPDX-License-Identifier: GPL-3.0-or-later */

/** A run in memory

    A learner is a run's model with whatever fits it to a text, behind one interface for every
    architecture.  A network has a trainer and a sampler, which are made when it first takes a step.
    A counted model takes a single step, and has no parameters before it.  Nothing here reads or
    writes a file.  */

#pragma once

#include "corpus/passages.h"
#include "corpus/sampler.h"
#include "model/ngram.h"
#include "model/trainer.h"
#include "spec/spec.h"
#include "stats/scores.h"

typedef struct
{
  FlmTokenizer *tokenizer;
  FlmTokens *train, *validation;
} FlmTrainingText;

typedef struct
{
  FlmRunSpec spec;
  FlmTrainingText text;
  uint32_t update; /* that the parameters stand at */
  FlmModel *model; /* of a network */
  FlmTrainer *trainer;
  FlmSampler *sampler;
  FlmQueue *queue; /* or NULL, on the CPU */
  FlmNgram *ngram; /* or the counts */
} FlmLearner;

/* At update 0.  GRAPH, which is NULL for an architecture without one, and TEXT must outlive it.  */
FlmLearner *flm_learner_new (const FlmRunSpec *spec, const FlmGraph *graph, FlmTrainingText text,
                             GError **error);
void flm_learner_free (FlmLearner *learner);

/* Moves the learner to QUEUE for good, unless that is NULL.  There its parameters and moments are
   up to date only at the run's checkpoints.  */
bool flm_learner_attach (FlmLearner *learner, FlmQueue *queue, GError **error);

/* Takes the parameters of UPDATE from TENSORS, to score with.  */
bool flm_learner_load (FlmLearner *learner, const FlmTensors *tensors, uint32_t update,
                       GError **error);

/* Takes the moments too, to train on.  The sampler draws its stream again, so the next window is
   the first that the checkpoint has not seen.  */
bool flm_learner_resume (FlmLearner *learner, const FlmTensors *tensors, uint32_t update,
                         GError **error);

/* Takes the next update and, for a network, appends its FlmUpdate to HISTORY.  */
bool flm_learner_step (FlmLearner *learner, uint32_t threads, GArray *history, GError **error);

const FlmTensors *flm_learner_parameters (const FlmLearner *learner);

/* NULL without a trainer.  */
const FlmTensors *flm_learner_moments (const FlmLearner *learner);

/* Fails with FLM_ERROR_NUMERIC if a loss is over FLM_MOST_NLL, or NaN.  BY_TOKEN is NULL, or as for
   flm_model_score.  */
FlmScores *flm_learner_score (const FlmLearner *learner, const FlmPassages *passages,
                              uint32_t threads, float *const *by_token, GError **error);

/* What a run of SPEC is validated on, and what a network with these settings would be.  */
FlmPassages *flm_validation_passages (const FlmRunSpec *spec, const FlmTokens *validation);
FlmPassages *flm_validation_prefixes (const FlmTraining *training, const FlmTokens *validation);

/* With the memory that its checkpoints take on their way to and from the disk.  */
FlmCost flm_run_cost (const FlmRunSpec *spec, const FlmGraph *graph, FlmTrainingText text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmLearner, flm_learner_free)
