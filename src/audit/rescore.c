/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Scoring again

    Digests show that nothing changed since a record was written, but not that it
    was true.  The selected checkpoint is therefore scored again, on both splits,
    by the reference model, which shares no arithmetic with the one that made the
    record.  Its rivals and the seeded start are validated again too, since a
    selection can be bent by making a rival look worse.  For those the tuned
    scorer is enough, and it is many times faster.  */

#include "audit/checks.h"

#include "model/score.h"
#include "oracle/ngram.h"
#include "oracle/oracle.h"

/* In nats for each token; a document is allowed ten tokens more than it has.  */
#define RESCORE_BOUND 1e-5

typedef struct
{
  FlmExaminer examiner;
  const FlmRunFacts *facts;
  const FlmSpecimen *specimen;
  uint32_t threads;
} Rescoring;

static void
compare (FlmSite site, json_t *record, const FlmPassages *passages, const double *nll)
{
  json_t *documents = flm_member (record, "score.documents");
  if (!flm_expect_count (site, "documents", passages->count, json_array_size (documents)))
    return;
  for (size_t i = 0; i < passages->count; i++)
    {
      g_autofree char *subject = g_strconcat ("NLL of ", passages->names[i], NULL);
      flm_expect_within (site, subject,
                         flm_member_number (json_array_get (documents, i), "nll") - nll[i],
                         RESCORE_BOUND * (double)(passages->tokens[i] + 10));
    }
}

static bool
score_ngram (const Rescoring *job, const FlmTensors *tensors, FlmSplit split,
             const FlmPassages *passages, double *nll, GError **error)
{
  const FlmExamination *exam = job->examiner.exam;
  g_autoptr (GPtrArray) texts = flm_tokens_decode (exam->tokens[split], exam->tokenizer);
  g_autoptr (GPtrArray) prefixes = g_ptr_array_new_with_free_func ((GDestroyNotify)g_bytes_unref);
  for (guint i = 0; i < texts->len; i++)
    g_ptr_array_add (prefixes, g_bytes_new_from_bytes (texts->pdata[i], 0, passages->bytes[i]));
  return flm_oracle_ngram_score (tensors, job->specimen->blueprint.ngram.context,
                                 (GBytes **)prefixes->pdata, prefixes->len, nll, error);
}

static void
by_reference (const Rescoring *job, FlmSite site, json_t *record, const FlmTensors *tensors,
              FlmSplit split, const FlmPassages *passages)
{
  const FlmSpecimen *specimen = job->specimen;
  g_autofree double *nll = g_new0 (double, passages->count);
  g_autoptr (GError) error = NULL;
  g_autoptr (FlmOracle) oracle = NULL;
  if (!job->facts->run->seeded)
    score_ngram (job, tensors, split, passages, nll, &error);
  else if ((oracle = flm_oracle_new (&specimen->blueprint, specimen->graph, tensors, &error)))
    flm_oracle_score (oracle, passages->sequences, passages->count, job->threads, nll);
  if (error)
    flm_expect_success (site, "the checkpoint", "one that can be scored", error);
  else
    compare (site, record, passages, nll);
}

/* TENSORS is NULL for the model as it stands.  */
static void
by_tuned_model (const Rescoring *job, FlmSite site, json_t *record, const FlmTensors *tensors)
{
  const FlmPassages *passages = job->examiner.exam->prefixes;
  g_autoptr (GError) error = NULL;
  if (tensors && !flm_model_load (job->specimen->model, tensors, &error))
    {
      flm_expect_success (site, "the checkpoint", "one that can be scored", error);
      return;
    }
  g_autofree double *nll = g_new0 (double, passages->count);
  flm_model_score (job->specimen->model, passages->sequences, passages->count, job->threads, nll,
                   NULL);
  compare (site, record, passages, nll);
}

static void
rescore_checkpoint (const Rescoring *job, const FlmAuditedCheckpoint *checkpoint)
{
  const FlmExamination *exam = job->examiner.exam;
  const FlmRunFacts *facts = job->facts;
  g_autoptr (FlmTensors) tensors
      = flm_exam_checkpoint_again (job->examiner, facts->run, job->specimen, checkpoint, NULL);
  if (!tensors || !checkpoint->validation)
    return;
  g_autofree char *name = flm_run_file_name (facts->run, FLM_RUN_VALIDATION, checkpoint->update);
  const FlmSite site = FLM_SITE (job->examiner, RESCORE_VALIDATION, name);
  if (checkpoint->update != facts->best.update)
    {
      by_tuned_model (job, site, checkpoint->validation, tensors);
      return;
    }
  g_autoptr (FlmPassages) bytes = facts->run->seeded ? NULL : flm_exam_byte_prefixes (exam);
  by_reference (job, site, checkpoint->validation, tensors, FLM_SPLIT_VALIDATION,
                bytes ? bytes : exam->prefixes);
  g_autofree char *score = flm_score_file_name (facts->run);
  if (exam->gate_is_open && facts->audited->score)
    by_reference (job, FLM_SITE (job->examiner, RESCORE_TEST, score), facts->audited->score,
                  tensors, FLM_SPLIT_TEST, exam->test);
}

static void
rescore_run (FlmExaminer examiner, size_t index, uint32_t threads)
{
  const FlmRunFacts *facts = &examiner.exam->runs[index];
  const GArray *checkpoints = facts->audited->checkpoints;
  if (checkpoints->len == 0)
    return;
  g_auto (FlmSpecimen) specimen = flm_specimen_of (examiner, facts->run);
  if (facts->run->seeded && !specimen.model)
    return;
  const Rescoring job = { examiner, facts, &specimen, threads };
  g_autofree char *name = flm_run_file_name (facts->run, FLM_RUN_VALIDATION, 0);
  if (facts->initial_validation)
    by_tuned_model (&job, FLM_SITE (examiner, RESCORE_START, name), facts->initial_validation,
                    NULL);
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
    flm_exam_spread (examiner, exam->declaration->run_count, flm_specimen_memory (exam),
                     "rescoring", rescore_run);
}
