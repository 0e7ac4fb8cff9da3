/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The tuned model beside the oracle

    This half of preflight measures how far the two are apart over ten updates and a score.  The
    other half judges and records that.

    @enumerate
    @item The bounds are the same for every study.
    @item A gap beyond its bound is set aside only on the oracle's own evidence that the problem is
    ill-conditioned, and then the whole comparison is made again on an easier one.
    @end enumerate  */

#pragma once

#include "model/trial.h"

#define FLM_LOSS_BOUND 1e-5
#define FLM_GRADIENT_BOUND 1e-3
#define FLM_STEP_BOUND 1e-2
#define FLM_VALIDATION_BOUND 1e-4

typedef struct
{
  FlmTraining training; /* as the two were compared */
  uint64_t tokens;      /* that were scored */
  double loss[FLM_TRIAL_UPDATES];
  double gradient[FLM_TRIAL_UPDATES];
  double step[FLM_TRIAL_UPDATES];
  GArray *validation;      /* of double, by document */
  bool is_ill_conditioned; /* even at its easiest, so a gap is beyond its bound */
} FlmOracleGaps;

/* Declare GAPS as "g_auto (FlmOracleGaps) gaps = { 0 }".  */
bool flm_oracle_gaps_measure (const FlmRunSpec *spec, const FlmGraph *graph, FlmTrainingText text,
                              FlmOracleGaps *gaps, GError **error);
void flm_oracle_gaps_clear (FlmOracleGaps *gaps);

/* The bytes that this takes.  */
uint64_t flm_oracle_gaps_memory (const FlmRunSpec *spec, const FlmGraph *graph);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlmOracleGaps, flm_oracle_gaps_clear)
