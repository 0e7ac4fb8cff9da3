/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Scoring other text

    Any text is scored as the test set is, and the result is a table in CSV.
    Nothing is written to the study.  While the gate is shut, text that holds a
    passage of the test set is refused before any of it reaches the model.  */

#pragma once

#include "base/progress.h"
#include "probe/intervention.h"
#include "store/fitted.h"

#include <stdio.h>

typedef enum
{
  FLM_ROWS_BY_DOCUMENT,
  FLM_ROWS_BY_TOKEN,
  FLM_ROWS_TOTAL
} FlmRowKind;

typedef struct
{
  FlmRowKind rows;
  uint32_t threads;
  FlmIntervention intervention;
  const char *states; /* a file for the neurons' states, unless there is a context; or NULL */
  const char *device; /* as --device names it */
  FlmProgress *progress;
} FlmEvaluation;

/* SOURCES is an array of FlmDocuments.  TOTALS are over all of them.  */
bool flm_evaluate (const FlmFitted *fitted, const GPtrArray *sources, const FlmEvaluation *request,
                   FILE *output, FlmTotals *totals, GError **error);

/* Fails if PROMPT, in UTF-8, may not reach a model yet.  */
bool flm_check_prompt (const FlmStudy *study, const char *prompt, GError **error);
