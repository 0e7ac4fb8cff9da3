/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Scoring again

    Digests show that nothing changed since a record was written, but not that it
    was true.  The selected checkpoint is therefore scored again, on both splits,
    by the oracle, which is written apart from the model that made the
    record, though both read the same tokens and passages.  Its rivals and the seeded start are validated again too, since a
    selection can be bent by making a rival look worse.  For those the float32
    scorer is enough, and it is many times faster.  */

#include "audit/checks.h"

#include "model/score.h"
#include "oracle/ngram.h"
#include "oracle/oracle.h"
#include "probe/rounding.h"

#include <math.h>

typedef struct
{
  FlmExaminer examiner;
  const FlmRunFacts *facts;
  const FlmInitialModel *initial;
  const FlmPassages *prefixes;
  uint32_t threads;
} Rescoring;

/* That these tensors give the score in this record on these passages.  */
typedef struct
{
  FlmSite site;
  json_t *record;
  const FlmTensors *tensors;
  const FlmPassages *passages;
} Claim;

/* Each gives the loss of every passage, or NULL.  */
typedef double *(*Scorer) (const Rescoring *job, const Claim *claim, GError **error);

static double *
by_oracle_ngram (const Rescoring *job, const Claim *claim, GError **error)
{
  g_autoptr (GPtrArray) prefixes
      = flm_passages_decode (claim->passages, job->examiner.exam->tokenizer);
  g_autofree double *nll = g_new0 (double, prefixes->len);
  return flm_oracle_ngram_score (claim->tensors, job->initial->spec.model.ngram.context,
                                 (GBytes **)prefixes->pdata, prefixes->len, nll, error)
             ? g_steal_pointer (&nll)
             : NULL;
}

static double *
by_oracle (const Rescoring *job, const Claim *claim, GError **error)
{
  g_autoptr (FlmOracle) oracle
      = flm_oracle_new (&job->initial->spec.model, job->initial->graph, claim->tensors, error);
  if (!oracle)
    return NULL;
  double *nll = g_new0 (double, claim->passages->count);
  flm_oracle_score (oracle, claim->passages->sequences, claim->passages->count, job->threads, nll);
  return nll;
}

static double *
by_float32_model (const Rescoring *job, const Claim *claim, GError **error)
{
  if (!flm_model_load (job->initial->learner->model, claim->tensors, error))
    return NULL;
  double *nll = g_new0 (double, claim->passages->count);
  flm_model_score (job->initial->learner->model, claim->passages->sequences, claim->passages->count,
                   job->threads, nll, NULL);
  return nll;
}

static double
bound_of (const FlmPassages *passages, size_t document)
{
  return flm_audit_rescore_bound ((double)passages->tokens[document], 1);
}

/* The largest difference, in bounds.  */
static double
excess (const FlmPassages *passages, const double *first, const double *second)
{
  double most = 0;
  for (size_t i = 0; i < passages->count; i++)
    most = fmax (most, fabs (first[i] - second[i]) / bound_of (passages, i));
  return most;
}

/* The float32 model's losses, if rounding explains a difference of FOUND bounds; else NULL.  */
static double *
explain (const Rescoring *job, const Claim *claim, double found)
{
  g_autoptr (FlmTensors) disturbed = flm_rounding_disturb (claim->tensors, 0);
  Claim shifted = *claim;
  shifted.tensors = disturbed;
  g_autofree double *float32 = by_float32_model (job, claim, NULL);
  g_autofree double *moved = by_float32_model (job, &shifted, NULL);
  return float32 && moved && flm_rounding_explains (found, excess (claim->passages, float32, moved))
             ? g_steal_pointer (&float32)
             : NULL;
}

/** Where rounding could explain a difference, the check cannot pass.  But it can
    still fail, if this very build made the record with exact arithmetic: its float32
    model must then give the same numbers, chaos or not.  */

static void
judge (const Rescoring *job, const Claim *claim, Scorer scorer)
{
  const FlmExamination *exam = job->examiner.exam;
  const FlmPassages *passages = claim->passages;
  json_t *documents = flm_member (claim->record, "score.documents");
  if (!flm_expect_count (claim->site, "documents", passages->count, json_array_size (documents)))
    return;
  g_autoptr (GError) error = NULL;
  g_autofree double *nll = scorer (job, claim, &error);
  if (!nll)
    {
      flm_expect_success (claim->site, "the checkpoint", "one that can be scored", error);
      return;
    }
  g_autofree double *recorded = g_new (double, passages->count);
  for (size_t i = 0; i < passages->count; i++)
    recorded[i] = flm_member_number (json_array_get (documents, i), "nll");
  const double found = excess (passages, recorded, nll);
  g_autofree double *float32
      = found > 1 && job->initial->learner->model ? explain (job, claim, found) : NULL;
  if (float32)
    flm_findings_omit (claim->site.findings, claim->site.check,
                       "the model of %s magnifies rounding beyond the bound",
                       job->facts->run->name);
  if (float32 && !(exam->is_same_build && job->initial->spec.arithmetic == FLM_ARITHMETIC_EXACT))
    return;
  for (size_t i = 0; i < passages->count; i++)
    {
      g_autofree char *subject = g_strconcat ("NLL of ", passages->names[i], NULL);
      flm_expect_within (claim->site, subject, recorded[i] - (float32 ? float32 : nll)[i],
                         bound_of (passages, i));
    }
}

static void
rescore_checkpoint (const Rescoring *job, const FlmAuditedCheckpoint *checkpoint)
{
  const FlmExamination *exam = job->examiner.exam;
  const FlmRunFacts *facts = job->facts;
  g_autoptr (FlmTensors) tensors
      = flm_exam_checkpoint_again (job->examiner, facts->run, job->initial, checkpoint, NULL);
  if (!tensors || !checkpoint->validation)
    return;
  const bool selected = checkpoint->update == facts->best.update;
  const Scorer scorer = !flm_traits (&facts->run->spec).is_network ? by_oracle_ngram
                        : selected                                 ? by_oracle
                                                                   : by_float32_model;

  g_autofree char *name = flm_run_file_name (facts->run, FLM_RUN_VALIDATION, checkpoint->update);
  const Claim validation = { FLM_SITE (job->examiner, RESCORE_VALIDATION, name),
                             checkpoint->validation, tensors, job->prefixes };
  judge (job, &validation, scorer);

  g_autofree char *score = flm_score_file_name (facts->run);
  const Claim test = { FLM_SITE (job->examiner, RESCORE_TEST, score), facts->audited->score,
                       tensors, exam->test };
  if (!selected || !exam->gate_is_open || !test.record)
    return;
  judge (job, &test, scorer);
  flm_rescore_probes (job->examiner, facts, job->initial, tensors, job->threads);
}

static void
rescore_start (const Rescoring *job)
{
  g_autofree char *name = flm_run_file_name (job->facts->run, FLM_RUN_VALIDATION, 0);
  g_autoptr (FlmTensors) seeded
      = flm_tensors_copy (flm_model_parameters (job->initial->learner->model));
  const Claim claim = { FLM_SITE (job->examiner, RESCORE_START, name),
                        job->facts->initial_validation, seeded, job->prefixes };
  judge (job, &claim, by_float32_model);
}

static void
rescore_run (FlmExaminer examiner, size_t index, uint32_t threads)
{
  const FlmRunFacts *facts = &examiner.exam->runs[index];
  const GArray *checkpoints = facts->audited->checkpoints;
  if (checkpoints->len == 0)
    return;
  g_auto (FlmInitialModel) initial = flm_initial_model_make (examiner, &facts->run->spec);
  if (!initial.learner)
    return;
  g_autoptr (FlmPassages) prefixes
      = flm_validation_passages (&initial.spec, initial.learner->text.validation);
  const Rescoring job = { examiner, facts, &initial, prefixes, threads };
  if (facts->initial_validation)
    rescore_start (&job);
  for (guint i = 0; i < checkpoints->len; i++)
    rescore_checkpoint (&job, &g_array_index (checkpoints, FlmAuditedCheckpoint, i));
}

void
flm_check_by_rescoring (FlmExaminer examiner)
{
  const FlmExamination *exam = examiner.exam;
  if (!exam->gate_is_open)
    flm_findings_omit (examiner.findings, FLM_CHECK_RESCORE_TEST,
                       "the gate is closed, so the test set stays sealed");
  if (exam->tokenizer)
    flm_exam_run_tasks (examiner, exam->declaration->run_count, flm_initial_model_memory (exam),
                        "rescoring", rescore_run);
}
