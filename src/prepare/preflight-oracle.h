/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The tuned model beside the oracle

    This half of preflight measures how far the two are apart over ten updates and a score.  The other
    half judges and records that.  */

#pragma once

#include "model/trial.h"

typedef struct
{
  uint32_t windows; /* of each update */
  uint64_t tokens;  /* that were scored */
  double loss[FLM_TRIAL_UPDATES];
  double gradient[FLM_TRIAL_UPDATES];
  double step[FLM_TRIAL_UPDATES];
  doubleList validation; /* by document */
} FlmOracleGaps;

bool flm_oracle_gaps_measure (const FlmRunSpec *spec, const FlmGraph *graph, FlmTrainingText text,
                              FlmOracleGaps *gaps, FlmArena *arena, GError **error);

/* The bytes that this takes.  */
uint64_t flm_oracle_gaps_memory (const FlmRunSpec *spec, const FlmGraph *graph);
