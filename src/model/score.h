/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Scoring and prediction

    State is reset for each document and carried through it.  With
    @code{exact} arithmetic a document's score depends on no other document and
    not on the number of threads.  On a device, results count only if
    @code{flm_model_finish} then succeeds.  */

#pragma once

#include "model/model.h"

/* Sets NLL[i] to the sum, in nats, over the targets of DOCUMENTS[i] that are
   no boundary.  If BY_TOKEN is not NULL, BY_TOKEN[i][t] becomes the loss of
   the target ids[t + 1], boundary or not.  */
void flm_model_score (const FlmModel *model, const FlmSequence *documents, size_t count,
                      uint32_t threads, double *nll, float *const *by_token);

typedef struct FlmPredictor FlmPredictor;

FlmPredictor *flm_predictor_new (const FlmModel *model);

/* Reads one more token, FLM_TOKEN_OPEN first, and gives the logits of the
   next, which last until the next call.  */
const float *flm_predictor_feed (FlmPredictor *predictor, uint32_t token);

/* Sets each neuron's FAST and SLOW state after the last token.  The architecture is FLM.  */
void flm_predictor_state (FlmPredictor *predictor, float *fast, float *slow);
void flm_predictor_free (FlmPredictor *predictor);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmPredictor, flm_predictor_free)
