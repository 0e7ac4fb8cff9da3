/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The model of a run

    A run's model is always built from its seed first, even when a checkpoint is
    about to replace every parameter.  What cannot change in training is noted
    then, and every checkpoint is held to it, on the way in and on the way out.  */

#pragma once

#include "store/records.h"
#include "store/study.h"

typedef struct
{
  const FlmStudy *study;
  const FlmRun *run;
  FlmGraph *graph; /* or NULL */
  FlmLearner *learner;
  FlmTensors *frozen;           /* as they were seeded */
  FlmCheckpointState constants; /* all but its update and sampler */
  FlmArena arena;
} FlmFitted;

/* At update 0.  Fails unless that is the start that the identity records.  */
FlmFitted *flm_fitted_new (const FlmStudy *study, const FlmRun *run, GError **error);
void flm_fitted_free (FlmFitted *fitted);

/* Holds SCORE, from the file PATH, to the names and denominators of PASSAGES and to its own sums.  */
FlmScores *flm_score_verify (const char *path, const FlmScore *score, const FlmPassages *passages,
                             GError **error);

/* Whether a run with these TEST totals has failed, though it was scored.  */
bool flm_is_no_better_than_guessing (const FlmRunSpec *spec, FlmTotals test);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmFitted, flm_fitted_free)
