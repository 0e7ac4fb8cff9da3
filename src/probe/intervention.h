/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Scoring with something taken away

    A @dfn{lesion} holds both states of some neurons at zero.  They still count in the sizes of
    their pools, and nothing is trained again, so its cost is that of losing them at once.

    With a @dfn{context} of @math{n}, each token is predicted from the @math{n} before it alone,
    read from the empty state as a training window is.  The boundary that opens a document counts
    as one of them while it is in reach.  That means the same for every network.  */

#pragma once

#include "model/learner.h"

typedef struct
{
  FlmNeuronSet lesion; /* or empty */
  uint32_t context;    /* or 0, for all of it */
} FlmIntervention;

/* A copy of LEARNER, an FLM on GRAPH, that scores and predicts with LESION.  */
FlmLearner *flm_lesioned_learner (const FlmLearner *learner, const FlmGraph *graph,
                                  FlmNeuronSet lesion, GError **error);

/* As flm_learner_score.  A lesion needs an FLM, and a context any network.  */
FlmScores *flm_intervention_score (const FlmLearner *learner, const FlmGraph *graph,
                                   FlmIntervention intervention, const FlmPassages *passages,
                                   uint32_t threads, float *const *by_token, GError **error);
