/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The gate, the selection and the test scores

    The order of events is read from digests, never from clocks: a score that
    names the selection's digest was written after the selection was fixed, and
    that names the last manifest of every run.  */

#include "audit/checks.h"

#include "store/choice.h"
#include "store/fitted.h"

#include <math.h>

static void
check_selected (FlmSite site, const FlmRunFacts *facts, json_t *entry)
{
  const FlmRun *run = facts->run;
  flm_expect_members (site, run->name, entry, "{ss ss so sb}", "run", run->name, "condition",
                      run->condition->declared, "seed", flm_exam_seed (run), "adopted",
                      run->adopted);
  g_autofree char *subject = g_strconcat (run->name, ".failure", NULL);
  if (!facts->best_is_unknown)
    flm_expect_text (site, subject, facts->audited->failure ?: "none",
                     flm_member_text (entry, "failure") ?: "none");
  if (facts->audited->divergence && facts->audited->checkpoints->len == 0)
    flm_expect_members (site, run->name, entry, "{si sn sn ss}", "update", 0,
                        "validation_bits_per_byte", "checkpoint_sha256", "last_manifest_sha256",
                        facts->last_manifest_digest.hex);
  else if (facts->best.update == 0)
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
    check_selected (site, &exam->runs[i], json_array_get (entries, i));
}

/** The winners are derived from the validation scores, and it is those that the test scores and the
    results are then held to.  */

static void
check_tuning (FlmExaminer examiner)
{
  const FlmExamination *exam = examiner.exam;
  FlmDeclaration *declaration = exam->audit->declaration;
  g_auto (FlmArena) arena = { 0 };
  double *validation = flm_arena_allocate (&arena, declaration->run_count, sizeof *validation);
  for (size_t i = 0; i < declaration->run_count; i++)
    validation[i] = exam->runs[i].audited->failure || exam->runs[i].best.update == 0
                        ? (double)NAN
                        : flm_member_number (exam->runs[i].best.validation, "score.bits_per_byte");
  g_autoptr (json_t) choices = json_array ();
  FLM_EACH (tuning, declaration->tunings)
    {
      const FlmChoiceRecord choice = flm_choice_make (declaration, *tuning, validation, &arena);
      json_array_append_new (choices, flm_record_to_json (FLM_SCHEMA (FlmChoiceRecord), &choice));
      flm_declaration_choose (declaration, *tuning, choice.winner);
    }
  for (size_t i = 0; i < declaration->run_count; i++)
    exam->runs[i].audited->lost = !flm_declaration_has_chosen (declaration, exam->runs[i].run);
  json_t *found = json_object_get (exam->audit->selection, "tuning");
  if (declaration->tunings.count > 0 || found)
    flm_expect_json (FLM_SITE (examiner, TUNING, FLM_SELECTION_FILE), "tuning", choices, found, 0);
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
  FlmRunSpec spec = run->spec;
  spec.model.vocabulary = flm_tokenizer_vocabulary (exam->tokenizer);
  if (facts->test && !facts->audited->failure
      && flm_is_no_better_than_guessing (&spec, flm_scores_totals (facts->test)))
    facts->audited->failure = FLM_FAILURE_UNTRAINED;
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
  const bool fixed = flm_exam_has (exam, FLM_SELECTION_FILE);
  if (fixed)
    exam->audit->selection
        = flm_exam_record (examiner, FLM_SELECTION_FILE, FLM_SCHEMA (FlmSelection),
                           FLM_PART_SELECTION, &exam->selection_digest);
  if (exam->audit->selection)
    {
      check_selection (examiner);
      check_tuning (examiner);
    }
  size_t complete = 0, due = 0, scored = 0;
  for (size_t i = 0; i < runs; i++)
    {
      const FlmAuditedRun *run = exam->runs[i].audited;
      g_autofree char *name = flm_score_file_name (exam->runs[i].run);
      complete += run->complete;
      due += !run->lost && !run->failure;
      scored += flm_exam_has (exam, name);
      expect_after (examiner, name, "frozen selections", 1, fixed);
      if (flm_exam_has (exam, name) && (run->lost || run->failure))
        flm_expect (FLM_SITE (examiner, GATE, name), "the file", false,
                    run->lost ? "none, as its run lost in tuning" : "none, as its run failed",
                    "a test score");
    }
  expect_after (examiner, FLM_SELECTION_FILE, "complete runs", runs, complete);
  expect_after (examiner, FLM_RESULTS_FILE, "scored runs", due, scored);
  if (!fixed)
    flm_expect_count (FLM_SITE (examiner, GATE, FLM_SCORES_FOLDER), "scores before the selection",
                      0, scored);
  exam->gate_is_open = exam->audit->selection && complete == runs;
  if (scored > 0 && exam->tokenizer)
    exam->test = flm_passages_whole (exam->tokens[FLM_SPLIT_TEST]);
  flm_exam_run_tasks (examiner, runs, 0, "scores", check_score);
}
