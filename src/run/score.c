/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Test scores and the record of results

    Each run that has neither lost nor failed is a job that writes its score unless one is there, and then reads it back.  Results are
    always made from the score files, never from numbers in memory.  */

#include "run/score.h"

#include "base/file.h"
#include "run/admission.h"
#include "run/gate.h"
#include "run/probe.h"
#include "run/subsets.h"
#include "store/checkpoint.h"
#include "store/locks.h"

#include <math.h>

/* Each job touches only its own run's entry of SCORES and of the results.  */
typedef struct
{
  const FlmStudy *study;
  FlmProgress *progress;
  const FlmTokens *test;
  const FlmPassages *passages;
  FlmScores **scores;
  FlmResults results;
} Scoring;

static FlmScoreSubject
describe_subject (const FlmLedger *ledger, const FlmFitted *fitted)
{
  const FlmTensors *parameters = flm_learner_parameters (fitted->learner);
  size_t count = 0;
  for (size_t i = 0; i < parameters->count; i++)
    count += parameters->items[i]->count;
  return (FlmScoreSubject){ fitted->learner->update, flm_spec_seed (&fitted->run->spec), count,
                            flm_ledger_best (ledger)->digests[FLM_RUN_CHECKPOINT],
                            flm_identity_file (&fitted->study->identity,
                                               flm_prepared_tokens_name (FLM_SPLIT_TEST)) };
}

/** The study that trained an adopted run may have scored it.  That score is
    reused just if all five facts agree; otherwise the run is scored like any
    other.  Opening the study has held the file to the identity.  */

static FlmScores *
reuse_score (const Scoring *scoring, const FlmRun *run, FlmTestScore *record, FlmStored *stored)
{
  g_autofree char *name = flm_reference_file_name (run, FLM_ADOPTED_SCORE);
  g_autofree char *path = flm_study_path (scoring->study, name);
  FlmTestScore earlier;
  if (!run->adopted || !flm_identity_file (&scoring->study->identity, name).hex[0]
      || !flm_record_read (path, FLM_SCHEMA (FlmTestScore), &earlier, stored, NULL)
      || !flm_record_expect (NULL, FLM_SCHEMA (FlmScoreSubject), &earlier.subject, &record->subject,
                             0, NULL))
    return NULL;
  FlmScores *scores = flm_score_verify (path, &earlier.score, scoring->passages, NULL);
  if (scores)
    {
      record->reused_sha256 = stored->digest;
      record->build = earlier.build;
    }
  return scores;
}

static bool
write_score (const Scoring *scoring, FlmWorker *worker, const FlmFitted *fitted, const char *path,
             FlmTestScore record, GError **error)
{
  const FlmRun *run = fitted->run;
  flm_worker_report (worker, 0, "scoring update %u", record.subject.update);
  g_auto (FlmStored) earlier = { 0 };
  record.build = flm_arena_take_json (&earlier.arena, flm_build_describe ());
  g_autoptr (FlmScores) scores
      = reuse_score (scoring, run, &record, &earlier)
            ?: flm_learner_score (fitted->learner, scoring->passages, flm_worker_threads (worker),
                                  NULL, error);
  if (!scores)
    {
      g_prefix_error (error, "run %s: ", run->name);
      return false;
    }
  record.score = flm_scores_record (scores);
  if (!flm_record_write (path, FLM_SCHEMA (FlmTestScore), &record, NULL, error))
    return false;
  flm_worker_report (worker, 1, "verifying");
  flm_progress_detail (scoring->progress, "%s  test score of update %u %s", run->name,
                       record.subject.update, record.reused_sha256.hex[0] ? "reused" : "computed");
  return true;
}

static bool
read_score (const Scoring *scoring, const FlmRun *run, const char *path, FlmTestScore expected,
            GError **error)
{
  g_auto (FlmStored) stored = { 0 };
  FlmTestScore record;
  if (!flm_record_read (path, FLM_SCHEMA (FlmTestScore), &record, &stored, error))
    return false;
  expected.reused_sha256 = record.reused_sha256;
  expected.build = record.build;
  expected.score = record.score;
  if (!flm_record_expect (path, FLM_SCHEMA (FlmTestScore), &record, &expected, 0, error)
      || !(scoring->scores[run->index]
           = flm_score_verify (path, &record.score, scoring->passages, error)))
    return false;
  const FlmTotals totals = flm_scores_totals (scoring->scores[run->index]);
  const bool failed = flm_is_no_better_than_guessing (&run->spec, totals);
  scoring->results.runs.items[run->index]
      = (FlmRunResult){ flm_run_label (run),     record.subject.update,
                        stored.digest,           totals.bits_per_byte,
                        totals.token_perplexity, failed ? FLM_FAILURE_UNTRAINED : NULL };
  if (failed)
    g_clear_pointer (&scoring->scores[run->index], flm_scores_free);
  return true;
}

static bool
score_run (FlmWorker *worker, size_t index, void *data, GError **error)
{
  const Scoring *scoring = data;
  const FlmRun *run = &scoring->study->declaration->runs[index];
  g_autoptr (FlmLedger) ledger = flm_ledger_read (scoring->study, run, error);
  g_autoptr (FlmFitted) fitted = ledger ? flm_checkpoint_open_best (ledger, error) : NULL;
  if (!fitted || !flm_learner_attach (fitted->learner, flm_worker_queue (worker), error))
    return false;
  g_autofree char *name = flm_score_file_name (run);
  g_autofree char *path = flm_study_path (scoring->study, name);
  const FlmTestScore head = { run->name, scoring->results.selection_sha256,
                              .subject = describe_subject (ledger, fitted) };
  return (flm_run_is_scored (scoring->study, run)
          || write_score (scoring, worker, fitted, path, head, error))
         && read_score (scoring, run, path, head, error)
         && flm_run_probe (fitted, &head, scoring->test, worker, error);
}

/* RUNS has a place for every run.  Those that failed are entered, and those that lost are removed.  */
static void
list_runs (const FlmStudy *study, const FlmSelection *selection, FlmRunResultList *runs)
{
  runs->count = 0;
  for (size_t i = 0; i < selection->runs.count; i++)
    {
      const FlmSelectedRun *selected = &selection->runs.items[i];
      if (flm_declaration_has_chosen (study->declaration, &study->declaration->runs[i]))
        runs->items[runs->count++]
            = selected->failure
                  ? (FlmRunResult){ selected->label, selected->update, .bits_per_byte = NAN,
                                    .token_perplexity = NAN, .failure = selected->failure }
                  : runs->items[i];
    }
}

/* Results that are on disk already must follow from the scores.  */
static json_t *
keep_results (const FlmStudy *study, const FlmResults *results, GError **error)
{
  g_autofree char *path = flm_study_path (study, FLM_RESULTS_FILE);
  g_auto (FlmStored) stored = { 0 };
  FlmResults found;
  return (flm_study_has (study, FLM_RESULTS_FILE)
          || flm_record_write (path, FLM_SCHEMA (FlmResults), results, NULL, error))
                 && flm_record_read (path, FLM_SCHEMA (FlmResults), &found, &stored, error)
                 && flm_record_expect (path, FLM_SCHEMA (FlmResults), &found, results,
                                       FLM_DERIVED_TOLERANCE, error)
             ? json_incref (stored.json)
             : NULL;
}

/* Takes the study's lock only if something is left to write.  */
static bool
plan (const FlmStudy *study, const FlmSelection *selection, double tokens, FlmProgress *progress,
      GArray *jobs, FlmLock **lock, GError **error)
{
  g_autoptr (FlmAdmissions) admissions = flm_admissions_new (study, progress);
  bool finished = flm_study_has (study, FLM_RESULTS_FILE);
  for (size_t i = 0; i < study->declaration->run_count; i++)
    {
      const FlmRun *run = &study->declaration->runs[i];
      if (!flm_selection_admits (study, selection, run))
        continue;
      const bool due = !flm_run_is_scored (study, run) || flm_probes_are_due (study, run);
      finished = finished && !due;
      if ((due && !flm_admit (admissions, run, error))
          || !flm_schedule_run (study, run, due * flm_scoring_updates (&run->spec.training, tokens),
                                jobs, error))
        return false;
    }
  g_autofree char *folder = flm_study_path (study, FLM_SCORES_FOLDER);
  return finished
         || ((*lock = flm_study_lock (study->folder, error)) && flm_folder_make (folder, error));
}

json_t *
flm_study_score (const FlmStudy *study, const FlmPoolOptions *pool, GError **error)
{
  const size_t count = study->declaration->run_count;
  Scoring scoring
      = { study, pool->progress,
          .results = { study->declaration->name, .identity_sha256 = study->stored.digest } };
  g_auto (FlmStored) stored = { 0 };
  FlmSelection selection;
  g_autoptr (FlmTokens) test = flm_gate_pass (study, pool, &selection, &stored, error);
  scoring.results.selection_sha256 = stored.digest;
  g_autoptr (GArray) jobs = g_array_new (FALSE, FALSE, sizeof (FlmJob));
  g_autoptr (FlmLock) lock = NULL;
  if (!test
      || !plan (study, &selection, (double)flm_tokens_count (test).tokens, pool->progress, jobs,
                &lock, error))
    return NULL;
  g_autoptr (FlmPassages) passages = flm_passages_whole (test);
  g_autoptr (GPtrArray) scores = g_ptr_array_new_with_free_func ((GDestroyNotify)flm_scores_free);
  g_auto (FlmArena) arena = { 0 };
  g_ptr_array_set_size (scores, (int)count);
  scoring.test = test;
  scoring.passages = passages;
  scoring.scores = (FlmScores **)scores->pdata;
  scoring.results.runs
      = (FlmRunResultList){ flm_arena_allocate (&arena, count, sizeof (FlmRunResult)), count };
  if (!flm_schedule_jobs (study, jobs, pool, score_run, &scoring, error))
    return NULL;
  list_runs (study, &selection, &scoring.results.runs);
  return flm_results_compare (study->declaration, scoring.scores, &scoring.results, &arena, error)
                 && flm_results_add_subsets (study->declaration, scoring.scores, &scoring.results,
                                             &arena, error)
             ? keep_results (study, &scoring.results, error)
             : NULL;
}
