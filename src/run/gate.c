/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Freezing, and passing the gate

    The selection is derived from the manifests whenever it is needed, and the file is only ever
    compared with that.  */

#include "run/gate.h"

#include "store/checkpoint.h"
#include "store/choice.h"
#include "store/locks.h"

#include <math.h>

FlmRunLabel
flm_run_label (const FlmRun *run)
{
  return (FlmRunLabel){ run->name, run->condition->declared, flm_spec_seed (&run->spec) };
}

static bool
select_run (const FlmStudy *study, const FlmRun *run, FlmSelectedRun *selected, GError **error)
{
  g_autoptr (FlmLedger) ledger = flm_ledger_read (study, run, error);
  if (!ledger)
    return false;
  if (!flm_ledger_is_complete (ledger))
    return flm_fail (error, FLM_ERROR_PROTOCOL,
                     "%s: the study is unfinished: run %s stands at update %u of %u; "
                     "'flm-study train' goes on from there",
                     study->folder, run->name, ledger->last.update,
                     flm_spec_last_update (&run->spec));
  const FlmCommit *best = flm_ledger_best (ledger);
  *selected = (FlmSelectedRun){ flm_run_label (run), run->adopted, .validation_bits_per_byte = NAN,
                                .last_manifest_sha256 = flm_ledger_end (ledger) };
  if (best)
    {
      selected->update = best->update;
      selected->validation_bits_per_byte = ledger->last.best.bits_per_byte;
      selected->checkpoint_sha256 = best->digests[FLM_RUN_CHECKPOINT];
    }
  return flm_ledger_failure (ledger, &selected->failure, error);
}

/* The selection that follows from the manifests, without a time.  */
static bool
derive_selection (const FlmStudy *study, FlmSelection *selection, FlmArena *arena, GError **error)
{
  const FlmDeclaration *declaration = study->declaration;
  *selection = (FlmSelection){ .identity_sha256 = study->stored.digest };
  g_autofree double *validation = g_new (double, declaration->run_count);
  for (size_t i = 0; i < declaration->run_count; i++)
    {
      FlmSelectedRun *selected = FLM_APPEND (arena, selection->runs);
      if (!select_run (study, &declaration->runs[i], selected, error))
        return false;
      validation[i] = selected->failure ? (double)NAN : selected->validation_bits_per_byte;
    }
  FLM_EACH (tuning, declaration->tunings)
    *FLM_APPEND (arena, selection->tuning)
        = flm_choice_make (declaration, *tuning, validation, arena);
  return true;
}

bool
flm_selection_read (const FlmStudy *study, FlmSelection *selection, FlmStored *stored,
                    GError **error)
{
  FlmSelection expected, found;
  if (!derive_selection (study, &expected, &stored->arena, error))
    return false;
  if (!flm_study_has (study, FLM_SELECTION_FILE))
    return flm_fail (error, FLM_ERROR_PROTOCOL,
                     "%s: the study is not frozen; 'flm-study freeze' fixes its selection",
                     study->folder);
  g_autofree char *path = flm_study_path (study, FLM_SELECTION_FILE);
  if (!flm_record_read (path, FLM_SCHEMA (FlmSelection), &found, stored, error))
    return false;
  expected.time = found.time;
  if (selection)
    *selection = expected;

  return flm_record_expect (path, FLM_SCHEMA (FlmSelection), &found, &expected, 0, error);
}

void
flm_selection_apply (const FlmStudy *study, const FlmSelection *selection)
{
  for (size_t i = 0; i < selection->tuning.count; i++)
    flm_declaration_choose (study->declaration, study->declaration->tunings.items[i],
                            selection->tuning.items[i].winner);
}

bool
flm_selection_admits (const FlmStudy *study, const FlmSelection *selection, const FlmRun *run)
{
  return flm_declaration_has_chosen (study->declaration, run)
         && !selection->runs.items[run->index].failure;
}

bool
flm_gate_is_open (const FlmStudy *study)
{
  g_auto (FlmStored) stored = { 0 };
  return flm_selection_read (study, NULL, &stored, NULL);
}

bool
flm_gate_was_opened (const FlmStudy *study)
{
  for (size_t i = 0; i < study->declaration->run_count; i++)
    if (flm_run_is_scored (study, &study->declaration->runs[i]))
      return true;
  return flm_study_has (study, FLM_SELECTION_FILE) || flm_study_has (study, FLM_RESULTS_FILE);
}

static bool
verify_run (FlmWorker *worker, size_t index, void *data, GError **error)
{
  const FlmStudy *study = data;
  const FlmRun *run = &study->declaration->runs[index];
  flm_worker_report (worker, 1, "verifying");
  g_autoptr (FlmLedger) ledger = flm_ledger_read (study, run, error);
  return ledger && flm_run_verify (ledger, error);
}

static bool
verify_runs (const FlmStudy *study, const FlmPoolOptions *pool, GError **error)
{
  const FlmDeclaration *declaration = study->declaration;
  g_autoptr (GArray) jobs = g_array_new (FALSE, FALSE, sizeof (FlmJob));
  for (size_t i = 0; i < declaration->run_count; i++)
    if (!flm_schedule_run (study, &declaration->runs[i], 0, jobs, error))
      return false;
  return flm_pool_run (jobs, pool, verify_run, (void *)study, error);
}

static bool
write_selection (const FlmStudy *study, FlmSelection selection, GError **error)
{
  g_autoptr (FlmLock) lock = flm_study_lock (study->folder, error);
  if (!lock || flm_study_has (study, FLM_SELECTION_FILE))
    return lock != NULL;
  if (flm_gate_was_opened (study))
    return flm_fail (error, FLM_ERROR_PROTOCOL,
                     "%s: there are test scores, but " FLM_SELECTION_FILE
                     " is gone; restore it from a copy",
                     study->folder);
  g_auto (FlmArena) arena = { 0 };
  g_autofree char *path = flm_study_path (study, FLM_SELECTION_FILE);
  selection.time = flm_record_time (&arena);
  return flm_record_write (path, FLM_SCHEMA (FlmSelection), &selection, NULL, error);
}

json_t *
flm_study_freeze (const FlmStudy *study, const FlmPoolOptions *pool, GError **error)
{
  g_auto (FlmStored) stored = { 0 };
  FlmSelection derived;
  if (!derive_selection (study, &derived, &stored.arena, error) || !verify_runs (study, pool, error)
      || (!flm_study_has (study, FLM_SELECTION_FILE) && !write_selection (study, derived, error)))
    return NULL;
  return flm_selection_read (study, NULL, &stored, error) ? json_incref (stored.json) : NULL;
}

FlmTokens *
flm_gate_pass (const FlmStudy *study, const FlmPoolOptions *pool, FlmSelection *selection,
               FlmStored *stored, GError **error)
{
  if (!flm_selection_read (study, selection, stored, error) || !verify_runs (study, pool, error))
    return NULL;
  flm_selection_apply (study, selection);
  return flm_study_tokens (study, FLM_SPLIT_TEST, error);
}

FlmFitted *
flm_selected_model (const FlmStudy *study, const FlmRun *run, GError **error)
{
  g_auto (FlmStored) stored = { 0 };
  if (flm_study_has (study, FLM_SELECTION_FILE)
      && !flm_selection_read (study, NULL, &stored, error))
    return NULL;
  g_autoptr (FlmLedger) ledger = flm_ledger_read (study, run, error);
  return ledger ? flm_checkpoint_open_best (ledger, error) : NULL;
}
