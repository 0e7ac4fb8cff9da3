/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The steps of an audit

    In the order in which they are taken, which is the order in which a study
    makes its files.  A step that is given the examination itself adds to it.  */

#pragma once

#include "audit/examination.h"

/* Reads the identity and the declaration, and holds them to each other.  */
void flm_check_identity (FlmExamination *exam, FlmFindings *findings);
void flm_check_timestamp (FlmExaminer examiner);
void flm_check_preflight (FlmExaminer examiner);
void flm_check_corpus (FlmExamination *exam, FlmFindings *findings);
void flm_check_graphs (FlmExamination *exam, FlmFindings *findings);

/* The ports and the matched sizes.  */
void flm_check_design (FlmExaminer examiner);
void flm_check_runs (FlmExaminer examiner);
void flm_check_extension (FlmExaminer examiner);
void flm_check_samplers (FlmExaminer examiner);

/* The gate, the selection and the test scores.  */
void flm_check_gate (FlmExamination *exam, FlmFindings *findings);
void flm_check_results (FlmExaminer examiner);
void flm_check_probes (FlmExaminer examiner);

/* Last of the records, since it accounts for every file that the others read.  */
void flm_check_files (FlmExaminer examiner);

void flm_check_sources (FlmExaminer examiner);
void flm_check_overlap (FlmExaminer examiner);
void flm_check_by_rescoring (FlmExaminer examiner);
void flm_check_by_replay (FlmExaminer examiner);
void flm_check_divergences (FlmExaminer examiner);
void flm_form_opinion (const FlmExamination *exam);

/** Parts of the steps above.  */

/* Whether the identity has a start and an inventory for RUN, as it must unless that is an n-gram.  */
bool flm_check_is_known (FlmExaminer examiner, const FlmRun *run);
void flm_check_start (FlmExaminer examiner, const FlmRun *run, const FlmInitialModel *initial);

/* Sets the digest of CHECKPOINT, and adds to FACTS what later steps need of it.  */
void flm_check_checkpoint (FlmExaminer examiner, FlmRunFacts *facts, const FlmInitialModel *initial,
                           FlmAuditedCheckpoint *checkpoint);
void flm_check_inventory (FlmExaminer examiner, const char *name, const FlmRun *run,
                          const FlmTensors *tensors, json_t *optimized);

/* TENSORS are those of the run's selected checkpoint.  */
void flm_rescore_probes (FlmExaminer examiner, const FlmRunFacts *facts,
                         const FlmInitialModel *initial, const FlmTensors *tensors,
                         uint32_t threads);

/* 'm' or 'v'; 0 for a parameter.  */
char flm_moment_kind (const FlmTensor *tensor);

/* Moment 'm' or 'v' of PARAMETER; NULL unless TENSORS has it, in the same layout.  */
const FlmTensor *flm_moment_of (const FlmTensors *tensors, const FlmTensor *parameter, char which);

/* Reads the records of the study that trained an adopted run.  */
void flm_check_origin (FlmExaminer examiner, FlmRunFacts *facts);
void flm_check_adoption (FlmExaminer examiner, const FlmRunFacts *facts);
void flm_check_reuse (FlmExaminer examiner, const FlmRunFacts *facts);

/* Holds SCORE to the names and denominators of PASSAGES, and to its own sums.
   The result is NULL unless it has a possible loss for each document.  */
FlmScores *flm_check_sums (FlmSite site, json_t *score, const FlmPassages *passages);

/* Whether PRESENTED_TOKENS are those of UPDATE updates, at least one, of the declared windows.  */
static inline bool
flm_has_declared_windows (const FlmTraining *training, double update, double presented_tokens)
{
  return update > 0 && presented_tokens == update * training->batch * training->sequence;
}

/* The same of the first checkpoint in AUDIT, which may be NULL.  */
bool flm_audit_has_declared_windows (const FlmTraining *training, const FlmSamplerAudit *audit);
