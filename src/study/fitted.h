/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The model of a run

    A run's model is always built from its seed first, even when a checkpoint is
    about to replace every parameter.  What cannot change in training is noted
    then, and every checkpoint is held to it, on the way in and on the way out.  */

#pragma once

#include "corpus/passages.h"
#include "model/model.h"
#include "model/ngram.h"
#include "stats/scores.h"
#include "study/records.h"

typedef struct
{
  const FlmStudy *study;
  const FlmRun *run;
  uint32_t update; /* that the parameters stand at */
  FlmGraph *graph; /* or NULL */
  FlmModel *model; /* NULL for an n-gram */
  FlmNgram *ngram; /* NULL for any other, and until it is counted or loaded */

  FlmTensors *frozen; /* as they were seeded */
  json_t *constants;  /* the part of a checkpoint's state that no update changes */
} FlmFitted;

/* At update 0.  Fails unless that is the start that the identity records.  */
FlmFitted *flm_fitted_new (const FlmStudy *study, const FlmRun *run, GError **error);
void flm_fitted_free (FlmFitted *fitted);

/* Takes the parameters of UPDATE from TENSORS.  */
bool flm_fitted_load (FlmFitted *fitted, const FlmTensors *tensors, uint32_t update,
                      GError **error);
const FlmTensors *flm_fitted_parameters (const FlmFitted *fitted);

/* What RUN is validated on.  */
FlmPassages *flm_validation_passages (const FlmStudy *study, const FlmRun *run);

/* PASSAGES were taken from TOKENS.  Fails if a loss is not finite.  */
FlmScores *flm_fitted_score (const FlmFitted *fitted, const FlmTokens *tokens,
                             const FlmPassages *passages, uint32_t threads, GError **error);

/* Holds the "score" of RECORD, from the file NAME, to the names and
   denominators of PASSAGES and to its own sums.  */
FlmScores *flm_record_scores (const FlmStudy *study, const char *name, json_t *record,
                              const FlmPassages *passages, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmFitted, flm_fitted_free)
