/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The gate, the selection and the test scores

    The order of events is read from digests, never from clocks: a score that
    names the selection's digest was written after the selection was fixed, and
    that names the last manifest of every run.  */

#include "audit/checks.h"

static void
check_choice (FlmSite site, const FlmRunFacts *facts, json_t *entry)
{
  const FlmRun *run = facts->run;
  flm_expect_members (site, run->name, entry, "{ss ss so sb}", "run", run->name, "condition",
                      run->condition->name, "seed", flm_exam_seed (run), "adopted", run->adopted);
  if (facts->best.update == 0)
    flm_findings_omit (site.findings, site.check, "%s has no best checkpoint", run->name);
  else
    flm_expect_members (site, run->name, entry, "{sI sf ss ss}", "update",
                        (json_int_t)facts->best.update, "validation_bits_per_byte",
                        flm_member_number (facts->best.validation, "score.bits_per_byte"),
                        "checkpoint_sha256", facts->best.checkpoint_digest.hex,
                        "last_manifest_sha256", facts->last_manifest_digest.hex);
}

static void
check_selection (FlmExaminer examiner)
{
  const FlmExamination *exam = examiner.exam;
  const FlmSite site = FLM_SITE (examiner, SELECTION, FLM_SELECTION_FILE);
  json_t *selection = exam->audit->selection, *entries = json_object_get (selection, "runs");
  flm_expect_members (site, "", selection, "{ss}", "identity_sha256",
                      exam->audit->identity_digest.hex);
  flm_expect_count (site, "runs", exam->declaration->run_count, json_array_size (entries));
  for (size_t i = 0; i < MIN (exam->declaration->run_count, json_array_size (entries)); i++)
    check_choice (site, &exam->runs[i], json_array_get (entries, i));
}

static void
check_score (FlmExaminer examiner, size_t index, G_GNUC_UNUSED uint32_t threads)
{
  const FlmExamination *exam = examiner.exam;
  FlmRunFacts *facts = &exam->runs[index];
  const FlmRun *run = facts->run;
  g_autofree char *name = flm_score_file_name (run);
  if (!flm_exam_has (exam, name))
    return;
  json_t *score = facts->audited->score = flm_exam_record (
      examiner, name, FLM_SCHEMA (FlmTestScore), FLM_PART_SCORE, &facts->score_digest);
  if (!score)
    return;

  const FlmSite site = FLM_SITE (examiner, SCORE_ORIGIN, name);
  flm_expect_members (site, "", score, "{ss ss so}", "selection_sha256", exam->selection_digest.hex,
                      "label", run->name, "seed", flm_exam_seed (run));
  if (facts->best.update > 0 && facts->parameters > 0)
    flm_expect_members (site, "", score, "{sI ss sI}", "update", (json_int_t)facts->best.update,
                        "checkpoint_sha256", facts->best.checkpoint_digest.hex, "parameters",
                        (json_int_t)facts->parameters);
  else
    flm_findings_omit (site.findings, site.check, "%s has no best checkpoint", run->name);
  flm_check_reuse (examiner, facts);
  if (!exam->test)
    return;
  flm_expect_members (site, "", score, "{ss}", "test_sha256",
                      exam->cache_digests[FLM_SPLIT_TEST].hex);
  facts->test = flm_check_sums (FLM_SITE (examiner, SCORE_SUMS, name),
                                json_object_get (score, "score"), exam->test);
}

/* Enters that the file NAME needs WHAT, of which there is COUNT of NEEDED.  */
static void
expect_after (FlmExaminer examiner, const char *name, const char *what, size_t needed, size_t count)
{
  g_autofree char *subject = g_strconcat (what, " before this file", NULL);
  if (flm_exam_has (examiner.exam, name))
    flm_expect_count (FLM_SITE (examiner, GATE, name), subject, needed, count);
}

void
flm_check_gate (FlmExamination *exam, FlmFindings *findings)
{
  const FlmExaminer examiner = { exam, findings };
  const size_t runs = exam->declaration->run_count;
  const bool frozen = flm_exam_has (exam, FLM_SELECTION_FILE);
  size_t complete = 0, scored = 0;
  for (size_t i = 0; i < runs; i++)
    {
      g_autofree char *name = flm_score_file_name (exam->runs[i].run);
      complete += exam->runs[i].audited->complete;
      scored += flm_exam_has (exam, name);
      expect_after (examiner, name, "frozen selections", 1, frozen);
    }
  expect_after (examiner, FLM_SELECTION_FILE, "complete runs", runs, complete);
  expect_after (examiner, FLM_RESULTS_FILE, "scored runs", runs, scored);
  if (!frozen)
    flm_expect_count (FLM_SITE (examiner, GATE, FLM_SCORES_FOLDER), "scores before the selection",
                      0, scored);
  else
    exam->audit->selection
        = flm_exam_record (examiner, FLM_SELECTION_FILE, FLM_SCHEMA (FlmSelection),
                           FLM_PART_SELECTION, &exam->selection_digest);
  if (exam->audit->selection)
    check_selection (examiner);
  exam->gate_is_open = exam->audit->selection && complete == runs;
  if (scored > 0 && exam->tokenizer)
    exam->test = flm_passages_whole (exam->tokens[FLM_SPLIT_TEST]);
  flm_exam_run_tasks (examiner, runs, 0, "scores", check_score);
}
