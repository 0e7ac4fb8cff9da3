/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Test scores and the record of results  */

#include "study/score.h"

#include "base/file.h"
#include "study/build.h"
#include "study/checkpoint.h"
#include "study/gate.h"
#include "study/results.h"

/* Each job touches only its own run's entry of SCORES and SUMMARIES.  */
typedef struct
{
  const FlmStudy *study;
  FlmProgress *progress;
  FlmDigest selection;
  const FlmTokens *test;
  const FlmPassages *passages;
  FlmScores **scores;
  json_t **summaries;
} Scoring;

/* The five facts that say what was scored, on what.  */
static json_t *
describe_subject (const FlmLedger *ledger, const FlmFitted *fitted)
{
  const FlmTensors *parameters = flm_fitted_parameters (fitted);
  size_t entries = 0;
  for (size_t i = 0; i < parameters->count; i++)
    entries += parameters->items[i]->count;
  const char *test = flm_prepared_tokens_name (FLM_SPLIT_TEST);
  return json_pack ("{sI so sI ss ss}", "update", (json_int_t)fitted->update, "seed",
                    flm_run_seed_to_json (fitted->run), "parameters", (json_int_t)entries,
                    "checkpoint_sha256", flm_ledger_best (ledger)->digests[FLM_RUN_CHECKPOINT].hex,
                    "test_sha256", flm_identity_file_digest (fitted->study->identity, test));
}

/** The study that trained an adopted run may have scored it.  That score is
    reused just if all five facts agree; otherwise the run is scored like any
    other.  Opening the study has held the file to the identity.  */

static json_t *
reuse_score (const Scoring *scoring, const FlmRun *run, json_t *subject)
{
  const FlmStudy *study = scoring->study;
  g_autofree char *name = flm_reference_file_name (run, "score.json");
  if (!run->adopted || !flm_identity_file_digest (study->identity, name))
    return NULL;
  FlmDigest digest;
  g_autoptr (json_t) earlier = flm_record_read (study, name, &digest, NULL);
  if (!earlier || !flm_record_expect (study, name, earlier, subject, NULL))
    return NULL;
  g_autoptr (FlmScores) scores = flm_record_scores (study, name, earlier, scoring->passages, NULL);
  return scores
             ? json_pack ("{ss sO so}", "reused_sha256", digest.hex, "build",
                          json_object_get (earlier, "build"), "score", flm_scores_to_json (scores))
             : NULL;
}

static json_t *
compute_score (const Scoring *scoring, const FlmFitted *fitted, uint32_t threads, GError **error)
{
  g_autoptr (FlmScores) scores
      = flm_fitted_score (fitted, scoring->test, scoring->passages, threads, error);
  if (!scores)
    {
      g_prefix_error (error, "run %s: ", fitted->run->name);
      return NULL;
    }
  return json_pack ("{sn so so}", "reused_sha256", "build", flm_build_describe (), "score",
                    flm_scores_to_json (scores));
}

static bool
write_score (const Scoring *scoring, FlmWorker *worker, const FlmFitted *fitted, json_t *head,
             json_t *subject, GError **error)
{
  const FlmRun *run = fitted->run;
  flm_worker_report (worker, 0, "scoring update %u", fitted->update);
  g_autoptr (json_t) reused = reuse_score (scoring, run, subject);
  g_autoptr (json_t) body
      = reused ? json_incref (reused)
               : compute_score (scoring, fitted, flm_worker_threads (worker), error);
  if (!body)
    return false;
  g_autoptr (json_t) record = json_copy (head);
  json_object_update (record, body);
  g_autofree char *name = flm_score_file_name (run);
  flm_record_sweep (scoring->study, name);
  if (!flm_record_write (scoring->study, name, record, NULL, error))
    return false;
  flm_worker_report (worker, 1, "verifying");
  flm_progress_say (scoring->progress, "%s  test score of update %u %s", run->name, fitted->update,
                    reused ? "reused" : "computed");
  return true;
}

/** Results are always made from the score files as they are read back, never
    from numbers in memory.  */

static bool
read_score (const Scoring *scoring, const FlmRun *run, json_t *head, GError **error)
{
  const FlmStudy *study = scoring->study;
  g_autofree char *name = flm_score_file_name (run);
  FlmDigest digest;
  g_autoptr (json_t) record = flm_record_read (study, name, &digest, error);
  if (!record || !flm_record_expect (study, name, record, head, error))
    return false;
  FlmScores *scores = flm_record_scores (study, name, record, scoring->passages, error);
  if (!scores)
    return false;
  const FlmTotals totals = flm_scores_totals (scores);
  scoring->scores[run->index] = scores;
  scoring->summaries[run->index] = json_pack (
      "{ss ss so sO ss so so}", "run", run->name, "condition", run->condition->name, "seed",
      flm_run_seed_to_json (run), "update", json_object_get (head, "update"), "score_sha256",
      digest.hex, "bits_per_byte", flm_json_finite (totals.bits_per_byte), "token_perplexity",
      flm_json_finite (totals.token_perplexity));
  return true;
}

static bool
score_run (FlmWorker *worker, const FlmRun *run, void *data, GError **error)
{
  const Scoring *scoring = data;
  g_autoptr (FlmLedger) ledger = flm_ledger_read (scoring->study, run, error);
  g_autoptr (FlmFitted) fitted = ledger ? flm_checkpoint_open_best (ledger, error) : NULL;
  if (!fitted)
    return false;
  g_autoptr (json_t) subject = describe_subject (ledger, fitted);
  g_autoptr (json_t) head = json_pack ("{si ss ss}", "format", FLM_RECORD_FORMAT, "label",
                                       run->name, "selection_sha256", scoring->selection.hex);
  json_object_update (head, subject);
  return (flm_run_is_scored (scoring->study, run)
          || write_score (scoring, worker, fitted, head, subject, error))
         && read_score (scoring, run, head, error);
}

static json_t *
gather_results (Scoring *scoring, GArray *jobs, const FlmEffort *effort, GError **error)
{
  const FlmStudy *study = scoring->study;
  const size_t count = study->declaration->run_count;
  g_autofree FlmScores **scores = scoring->scores = g_new0 (FlmScores *, count);
  g_autofree json_t **summaries = scoring->summaries = g_new0 (json_t *, count);
  g_autoptr (json_t) comparisons = flm_schedule (jobs, effort, score_run, scoring, error)
                                       ? flm_results_compare (study->declaration, scores, error)
                                       : NULL;
  g_autoptr (json_t) runs = json_array ();
  for (size_t i = 0; i < count; i++)
    {
      json_array_append_new (runs, summaries[i]);
      g_clear_pointer (&scores[i], flm_scores_free);
    }
  if (!comparisons)
    return NULL;
  json_t *results
      = json_pack ("{si ss ss ss sO}", "format", FLM_RECORD_FORMAT, "study",
                   study->declaration->name, "identity_sha256", study->identity_digest.hex,
                   "selection_sha256", scoring->selection.hex, "runs", runs);
  json_object_update (results, comparisons);
  return results;
}

/* Results that are on disk already must follow from the scores.  */
static bool
keep_results (const FlmStudy *study, json_t *results, GError **error)
{
  if (!flm_record_exists (study, FLM_RESULTS_FILE))
    {
      flm_record_sweep (study, FLM_RESULTS_FILE);
      return flm_record_write (study, FLM_RESULTS_FILE, results, NULL, error);
    }
  g_autoptr (json_t) stored = flm_record_read (study, FLM_RESULTS_FILE, NULL, error);
  return stored && flm_record_expect_derived (study, FLM_RESULTS_FILE, stored, results, error);
}

/* Takes the study's lock only if something is left to write.  */
static bool
plan (const FlmStudy *study, GArray *jobs, FlmLock **lock, GError **error)
{
  bool finished = flm_record_exists (study, FLM_RESULTS_FILE);
  g_array_set_size (jobs, (guint)study->declaration->run_count);
  for (guint i = 0; i < jobs->len; i++)
    {
      const FlmRun *run = &study->declaration->runs[i];
      const bool due = !flm_run_is_scored (study, run);
      finished = finished && !due;
      if (!flm_job_estimate (study, run, due, &g_array_index (jobs, FlmJob, i), error))
        return false;
    }
  g_autofree char *folder = flm_study_path (study, FLM_SCORES_FOLDER);
  return finished
         || ((*lock = flm_study_lock (study->folder, error)) && flm_folder_make (folder, error));
}

json_t *
flm_study_score (const FlmStudy *study, const FlmEffort *effort, GError **error)
{
  Scoring scoring = { .study = study, .progress = effort->progress };
  g_autoptr (FlmTokens) test = flm_gate_pass (study, effort, &scoring.selection, error);
  g_autoptr (GArray) jobs = g_array_new (FALSE, FALSE, sizeof (FlmJob));
  g_autoptr (FlmLock) lock = NULL;
  if (!test || !plan (study, jobs, &lock, error))
    return NULL;
  g_autoptr (FlmPassages) passages = flm_passages_whole (test);
  scoring.test = test;
  scoring.passages = passages;
  g_autoptr (json_t) results = gather_results (&scoring, jobs, effort, error);
  return results && keep_results (study, results, error) ? g_steal_pointer (&results) : NULL;
}
