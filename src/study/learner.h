/* SPDX-License-Identifier: GPL-3.0-or-later */

/** A run in memory

    A learner joins a run's model to its optimizer and its sampler, and writes
    nothing.  An n-gram is a learner with a single step.  */

#pragma once

#include "study/fitted.h"

typedef struct FlmLearner FlmLearner;

/* From CHECKPOINT, the bytes of that of UPDATE; or, if it is NULL, from the seeded start.  */
FlmLearner *flm_learner_new (const FlmStudy *study, const FlmRun *run, GBytes *checkpoint,
                             uint32_t update, uint32_t threads, GError **error);
void flm_learner_free (FlmLearner *learner);

const FlmFitted *flm_learner_fitted (const FlmLearner *learner);

/* Takes the next update and, but for an n-gram, appends its FlmUpdate to HISTORY.  */
bool flm_learner_step (FlmLearner *learner, uint32_t threads, GArray *history, GError **error);

/* The learner stands at a checkpoint's update.  */
GBytes *flm_learner_checkpoint (const FlmLearner *learner, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmLearner, flm_learner_free)
