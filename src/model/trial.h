/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Trials

    A @dfn{trial} trains a throwaway model for ten updates and scores the validation prefixes.  That
    passes through all the code that a run of its kind will use, so two builds that agree on the
    trial may share the run.  Preflight is made of trials too.  A counted model is tried on the
    validation text alone, which is shorter than the training text.  */

#pragma once

#include "model/learner.h"

enum
{
  FLM_TRIAL_UPDATES = 10
};

typedef struct
{
  GArray *history; /* of FlmUpdate */
  double seconds;  /* of processor time, for the quickest update */
  FlmTensors *parameters;
  FlmScores *validation;
} FlmTrial;

/* What is tried for runs like SPEC.  The WHOLE model has its measured graph and nothing switched off.  */
FlmRunSpec flm_trial_spec (const FlmRunSpec *spec, bool whole);

/* Declare TRIAL as "g_auto (FlmTrial) trial = { 0 }".  */
bool flm_trial_run (const FlmRunSpec *spec, const FlmGraph *graph, FlmTrainingText text,
                    uint32_t threads, FlmTrial *trial, GError **error);
void flm_trial_clear (FlmTrial *trial);

/** What an identity keeps of a trial.  */

/* clang-format off */
FLM_RECORD (FlmTrialRecord,
  (FlmString, conditions, LIST), /* for which it stands; it was made as the first */
  (double, loss, LIST),
  (FlmDigest, parameters_sha256, ONE),
  (double, validation_loss, NULLABLE)) /* in nats for each token */
/* clang-format on */

/* Without its conditions.  */
FlmTrialRecord flm_trial_record (const FlmTrial *trial, FlmArena *arena);

/* The largest difference between a loss of FOUND and that of RECORDED.  */
double flm_trial_difference (const FlmTrialRecord *recorded, const FlmTrialRecord *found);

/* How large that may be between two builds: 0, or with cblas 1e-4 of the highest loss or of 1 nat.  */
double flm_trial_bound (const FlmTrialRecord *recorded, FlmArithmetic arithmetic);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlmTrial, flm_trial_clear)
