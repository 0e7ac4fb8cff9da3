/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Freezing, and passing the gate  */

#include "study/gate.h"

#include "study/checkpoint.h"

static json_t *
select_run (const FlmStudy *study, const FlmRun *run, GError **error)
{
  g_autoptr (FlmLedger) ledger = flm_ledger_read (study, run, error);
  if (!ledger)
    return NULL;
  if (!flm_ledger_is_complete (ledger))
    {
      g_set_error (error, FLM_ERROR, FLM_ERROR_PROTOCOL,
                   "%s: the study is unfinished: run %s stands at update %u of %u; "
                   "'flm-study train' goes on from there",
                   study->folder, run->name, ledger->last.update,
                   flm_run_last_update (study->declaration, run));
      return NULL;
    }
  const FlmCommit *best = flm_ledger_best (ledger);
  return json_pack ("{ss ss so sb sI sf ss ss}", "run", run->name, "condition",
                    run->condition->name, "seed", flm_run_seed_to_json (run), "adopted",
                    run->adopted, "update", (json_int_t)best->update, "validation_bits_per_byte",
                    ledger->last.best_bits_per_byte, "checkpoint_sha256",
                    best->digests[FLM_RUN_CHECKPOINT].hex, "last_manifest_sha256",
                    ledger->last.digests[FLM_RUN_MANIFEST].hex);
}

/* The selection that follows from the manifests, without a time.  */
static json_t *
derive_selection (const FlmStudy *study, GError **error)
{
  g_autoptr (json_t) runs = json_array ();
  for (size_t i = 0; i < study->declaration->run_count; i++)
    if (json_array_append_new (runs, select_run (study, &study->declaration->runs[i], error)) != 0)
      return NULL;
  return json_pack ("{ss sO}", "identity_sha256", study->identity_digest.hex, "runs", runs);
}

json_t *
flm_selection_read (const FlmStudy *study, FlmDigest *digest, GError **error)
{
  g_autoptr (json_t) expected = derive_selection (study, error);
  if (!expected)
    return NULL;
  if (!flm_record_exists (study, FLM_SELECTION_FILE))
    {
      g_set_error (error, FLM_ERROR, FLM_ERROR_PROTOCOL,
                   "%s: the study is not frozen; 'flm-study freeze' fixes its selection",
                   study->folder);
      return NULL;
    }
  g_autoptr (json_t) selection = flm_record_read (study, FLM_SELECTION_FILE, digest, error);
  if (!selection || !flm_record_expect (study, FLM_SELECTION_FILE, selection, expected, error))
    return NULL;
  return g_steal_pointer (&selection);
}

bool
flm_gate_is_open (const FlmStudy *study)
{
  g_autoptr (json_t) selection = flm_selection_read (study, NULL, NULL);
  return selection != NULL;
}

bool
flm_gate_was_opened (const FlmStudy *study)
{
  for (size_t i = 0; i < study->declaration->run_count; i++)
    if (flm_run_is_scored (study, &study->declaration->runs[i]))
      return true;
  return flm_record_exists (study, FLM_SELECTION_FILE)
         || flm_record_exists (study, FLM_RESULTS_FILE);
}

static bool
verify_run (FlmWorker *worker, const FlmRun *run, void *study, GError **error)
{
  flm_worker_report (worker, 1, "verifying");
  g_autoptr (FlmLedger) ledger = flm_ledger_read (study, run, error);
  return ledger && flm_run_verify (ledger, error);
}

static bool
verify_runs (const FlmStudy *study, const FlmEffort *effort, GError **error)
{
  const FlmDeclaration *declaration = study->declaration;
  g_autoptr (GArray) jobs = g_array_new (FALSE, FALSE, sizeof (FlmJob));
  g_array_set_size (jobs, (guint)declaration->run_count);
  for (guint i = 0; i < jobs->len; i++)
    if (!flm_job_estimate (study, &declaration->runs[i], 0, &g_array_index (jobs, FlmJob, i),
                           error))
      return false;
  return flm_schedule (jobs, effort, verify_run, (void *)study, error);
}

static bool
write_selection (const FlmStudy *study, json_t *derived, GError **error)
{
  g_autoptr (FlmLock) lock = flm_study_lock (study->folder, error);
  if (!lock || flm_record_exists (study, FLM_SELECTION_FILE))
    return lock != NULL;
  if (flm_gate_was_opened (study))
    return flm_fail (error, FLM_ERROR_PROTOCOL,
                     "%s: there are test scores, but " FLM_SELECTION_FILE
                     " is gone; restore it from a copy",
                     study->folder);
  g_autoptr (json_t) selection
      = json_pack ("{si so}", "format", FLM_RECORD_FORMAT, "time", flm_record_time ());
  json_object_update (selection, derived);
  flm_record_sweep (study, FLM_SELECTION_FILE);
  return flm_record_write (study, FLM_SELECTION_FILE, selection, NULL, error);
}

json_t *
flm_study_freeze (const FlmStudy *study, const FlmEffort *effort, GError **error)
{
  g_autoptr (json_t) derived = derive_selection (study, error);
  if (!derived || !verify_runs (study, effort, error)
      || (!flm_record_exists (study, FLM_SELECTION_FILE)
          && !write_selection (study, derived, error)))
    return NULL;
  return flm_selection_read (study, NULL, error);
}

FlmTokens *
flm_gate_pass (const FlmStudy *study, const FlmEffort *effort, FlmDigest *digest, GError **error)
{
  g_autoptr (json_t) selection = flm_selection_read (study, digest, error);
  if (!selection || !verify_runs (study, effort, error))
    return NULL;
  return flm_study_tokens (study, FLM_SPLIT_TEST, error);
}

FlmFitted *
flm_selected_model (const FlmStudy *study, const FlmRun *run, GError **error)
{
  const bool frozen = flm_record_exists (study, FLM_SELECTION_FILE);
  g_autoptr (json_t) selection = frozen ? flm_selection_read (study, NULL, error) : NULL;
  if (frozen && !selection)
    return NULL;
  g_autoptr (FlmLedger) ledger = flm_ledger_read (study, run, error);
  return ledger ? flm_checkpoint_open_best (ledger, error) : NULL;
}
