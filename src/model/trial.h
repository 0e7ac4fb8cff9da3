/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Trials

    A @dfn{trial} trains a throwaway model for ten updates and scores the validation prefixes.  That
    passes through all the code that a run of its kind will use, so two builds that agree on the
    trial may share the run.  Preflight is made of trials too.  A counted model is tried on the
    validation text alone, which is shorter than the training text.

    A trial tests code, not settings.  So it is @dfn{eased} where the declared settings would take
    too long or overflow: its windows are shorter, or its learning rate is lower.  Its record says
    how, and a later build repeats it just so.  */

#pragma once

#include "model/learner.h"

enum
{
  FLM_TRIAL_UPDATES = 10
};

typedef struct
{
  FlmTraining training; /* as it was made */
  GArray *history;      /* of FlmUpdate */
  double seconds;       /* of processor time, for the quickest update */
  FlmTensors *parameters;
  FlmScores *validation;
} FlmTrial;

/* What is tried for runs like SPEC.  The WHOLE model has its measured graph and nothing switched off.  */
FlmRunSpec flm_trial_spec (const FlmRunSpec *spec, bool whole);

/* SPEC, with windows and a validation quota that cost at most about twice the published model's.  */
FlmRunSpec flm_trial_affordable (const FlmRunSpec *spec, const FlmGraph *graph);

/* Halves the windows and lowers a high rate.  False if neither can go further.  */
bool flm_trial_ease (FlmTraining *training);

/* Declare TRIAL as "g_auto (FlmTrial) trial = { 0 }".  */
bool flm_trial_run (const FlmRunSpec *spec, const FlmGraph *graph, FlmTrainingText text,
                    uint32_t threads, FlmTrial *trial, GError **error);
void flm_trial_clear (FlmTrial *trial);

/** What an identity keeps of a trial.  */

/* clang-format off */
FLM_RECORD (FlmTrialEasing,
  (uint32_t, sequence, ONE),
  (uint32_t, burn_in, ONE),
  (uint32_t, validation_tokens, ONE),
  (double, learning_rate, ONE),
  (double, final_learning_rate, ONE))

FLM_RECORD (FlmTrialRecord,
  (FlmString, conditions, LIST), /* for which it stands; it was made as the first */
  (FlmTrialEasing, eased, OPTIONAL),
  (double, loss, LIST),
  (FlmDigest, parameters_sha256, ONE),
  (double, validation_loss, NULLABLE)) /* in nats for each token */
/* clang-format on */

/* Empty if TRIED is as DECLARED.  */
FlmTrialEasing flm_trial_easing (const FlmTraining *declared, const FlmTraining *tried);

/* As flm_trial_spec, to repeat RECORDED.  A record can make a trial easier but never harder.  */
FlmRunSpec flm_trial_repeated_spec (const FlmTrialRecord *recorded, const FlmRunSpec *spec,
                                    bool whole);

/* Without its conditions and its easing.  */
FlmTrialRecord flm_trial_record (const FlmTrial *trial, FlmArena *arena);

/* The largest difference between a loss of FOUND and that of RECORDED.  */
double flm_trial_difference (const FlmTrialRecord *recorded, const FlmTrialRecord *found);

/* How large that may be between two builds: 0, or with cblas 1e-4 of the highest loss or of 1 nat.  */
double flm_trial_bound (const FlmTrialRecord *recorded, FlmArithmetic arithmetic);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlmTrial, flm_trial_clear)
