/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Diverging again

    A run that diverged is not scored, so an author might claim it of a rival that did too well.
    Every divergence is therefore replayed, from the run's last checkpoint or from its seed.  With
    the library's matrix product it may come at another update of the same interval.  */

#include "audit/checks.h"

static bool
resume (FlmExaminer examiner, const FlmRunFacts *facts, const FlmInitialModel *initial)
{
  const GArray *checkpoints = facts->audited->checkpoints;
  if (checkpoints->len == 0)
    return true;
  const FlmAuditedCheckpoint *last
      = &g_array_index (checkpoints, FlmAuditedCheckpoint, checkpoints->len - 1);
  g_autoptr (FlmTensors) tensors
      = flm_exam_checkpoint_again (examiner, facts->run, initial, last, NULL);
  return tensors && facts->has_declared_windows
         && flm_learner_resume (initial->learner, tensors, last->update, NULL);
}

/* Trains up to END and, if a checkpoint is due there, validates as the study does.  */
static bool
stays_finite (FlmLearner *learner, uint32_t end, uint32_t due, uint32_t threads, GError **error)
{
  g_autoptr (GArray) history = g_array_new (FALSE, FALSE, sizeof (FlmUpdate));
  while (learner->update < end)
    if (!flm_learner_step (learner, threads, history, error))
      return false;
  if (end < due)
    return true;
  g_autoptr (FlmPassages) passages
      = flm_validation_passages (&learner->spec, learner->text.validation);
  g_autoptr (FlmScores) scores = flm_learner_score (learner, passages, threads, NULL, error);
  return scores != NULL;
}

static void
replay (FlmExaminer examiner, size_t index, uint32_t threads)
{
  const FlmRunFacts *facts = &examiner.exam->runs[index];
  const FlmRun *run = facts->run;
  if (!facts->audited->divergence)
    return;
  g_autofree char *name = flm_divergence_file_name (run);
  const FlmSite site = FLM_SITE (examiner, REPLAY_DIVERGENCE, name);
  g_auto (FlmInitialModel) initial = flm_initial_model_make (examiner, &run->spec);
  if (!initial.learner || facts->has_other_rounding || !resume (examiner, facts, &initial))
    {
      flm_findings_omit (site.findings, site.check, "%s cannot be trained on by this build",
                         run->name);
      return;
    }
  const bool exact = run->spec.arithmetic == FLM_ARITHMETIC_EXACT;
  const double claimed = flm_member_number (facts->audited->divergence, "update");
  const uint32_t due = flm_spec_next_checkpoint (&run->spec, initial.learner->update);
  g_autoptr (GError) error = NULL;
  if (stays_finite (initial.learner, exact ? (uint32_t)MIN (claimed + 1, due) : due, due, threads,
                    &error))
    flm_expect (site, "the loss and its gradient", false, "a value that is not finite",
                "finite values");
  else if (!g_error_matches (error, FLM_ERROR, FLM_ERROR_NUMERIC))
    flm_expect_success (site, "its interval", "one that can be trained", error);
  else
    flm_expect_count (site, "update", exact ? initial.learner->update : (uint64_t)claimed,
                      (uint64_t)claimed);
  facts->audited->divergence_replayed = true;
}

void
flm_check_divergences (FlmExaminer examiner)
{
  flm_exam_run_tasks (examiner, examiner.exam->declaration->run_count,
                      flm_initial_model_memory (examiner.exam), "divergences", replay);
}
