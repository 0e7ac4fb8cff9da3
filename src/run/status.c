/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The stage of a study and the state of each run

    Both follow from which records are there.  A record that cannot be read makes its run, and the
    study, damaged.  The status is printed and never stored, so it has a format of its own.  */

#include "run/status.h"

#include "base/yaml.h"
#include "run/gate.h"
#include "store/ledger.h"
#include "store/locks.h"

static json_t *
describe_waiting (const FlmRun *run)
{
  return json_pack (
      "{ss ss so sb ss si sI sn sn}", "run", run->name, "condition", run->condition->declared,
      "seed", flm_traits (&run->spec).is_network ? json_integer (run->spec.seed) : json_null (),
      "adopted", run->adopted, "state", "waiting", "update", 0, "updates",
      (json_int_t)flm_spec_last_update (&run->spec), "best", "test_bits_per_byte");
}

static void
note_problem (json_t *problems, const GError *problem)
{
  g_autofree char *text = g_utf8_make_valid (problem->message, -1);
  json_array_append_new (problems, json_string (text));
}

static const char *
read_state (const FlmStudy *study, const FlmRun *run, json_t *entry, json_t *problems)
{
  g_autoptr (GError) problem = NULL;
  g_autoptr (FlmLedger) ledger = flm_ledger_read (study, run, &problem);
  g_autofree char *name = flm_score_file_name (run);
  g_autofree char *path = flm_study_path (study, name);
  g_auto (FlmStored) scored = { 0 };
  if (!ledger
      || (flm_study_has (study, name)
          && !flm_record_read (path, FLM_SCHEMA (FlmTestScore), NULL, &scored, &problem)))
    {
      note_problem (problems, problem);
      return "damaged";
    }
  const FlmCommit *last = &ledger->last;
  if (last->update > 0)
    json_object_update_new (entry, json_pack ("{sI s{sI sf}}", "update", (json_int_t)last->update,
                                              "best", "update", (json_int_t)last->best.update,
                                              "bits_per_byte", last->best.bits_per_byte));
  json_t *score = flm_member (scored.json, "score.bits_per_byte");
  if (json_is_real (score))
    json_object_set (entry, "test_bits_per_byte", score);
  if (ledger->divergence.hex[0])
    {
      json_object_set_new (entry, "update", json_integer (ledger->diverged_after));
      return FLM_FAILURE_DIVERGED;
    }
  FlmString failure = NULL;
  if (flm_ledger_is_complete (ledger) && !flm_ledger_failure (ledger, &failure, &problem))
    {
      note_problem (problems, problem);
      return "damaged";
    }
  if (flm_ledger_is_complete (ledger))
    return failure ?: "complete";
  if (flm_run_is_locked (study, run))
    return "running";
  return last->update > 0 ? "stopped" : "waiting";
}

typedef struct
{
  const char *name, *next;
} Stage;

static bool
is_scored (const FlmStudy *study, const FlmSelection *selection)
{
  flm_selection_apply (study, selection);
  for (size_t i = 0; i < study->declaration->run_count; i++)
    if (flm_selection_admits (study, selection, &study->declaration->runs[i])
        && !flm_run_is_scored (study, &study->declaration->runs[i]))
      return false;
  return flm_study_has (study, FLM_RESULTS_FILE);
}

/* Fills in RUNS.  */
static Stage
read_stage (const FlmStudy *study, json_t *runs, json_t *problems)
{
  bool begun = false, trained = true;
  for (size_t i = 0; i < study->declaration->run_count; i++)
    {
      const FlmRun *run = &study->declaration->runs[i];
      json_t *entry = json_array_get (runs, i);
      const char *state = read_state (study, run, entry, problems);
      json_object_set_new (entry, "state", json_string (state));
      begun = begun || (!run->adopted && strcmp (state, "waiting") != 0);
      trained = trained
                && g_strv_contains (
                    FLM_WORDS ("complete", FLM_FAILURE_DIVERGED, FLM_FAILURE_UNTRAINED), state);
    }
  if (json_array_size (problems) == 0 && flm_gate_was_opened (study))
    {
      g_autoptr (GError) problem = NULL;
      g_auto (FlmStored) stored = { 0 };
      FlmSelection selection;
      if (!flm_selection_read (study, &selection, &stored, &problem))
        note_problem (problems, problem);
      else
        return is_scored (study, &selection) ? (Stage){ "scored", NULL }
                                             : (Stage){ "frozen", "score" };
    }
  if (json_array_size (problems) > 0)
    return (Stage){ "damaged", NULL };
  if (trained)
    return (Stage){ "trained", "freeze" };
  return (Stage){ begun ? "training" : "prepared", "train" };
}

static json_t *
describe (const FlmDeclaration *declaration, const FlmStudy *study)
{
  json_t *runs = json_array (), *problems = json_array ();
  for (size_t i = 0; i < declaration->run_count; i++)
    json_array_append_new (runs, describe_waiting (&declaration->runs[i]));
  const Stage stage = study ? read_stage (study, runs, problems) : (Stage){ "declared", "prepare" };
  return json_pack ("{si ss ss ss? ss? so so}", "format", 1, "study", declaration->name, "stage",
                    stage.name, "next", stage.next, "identity_sha256",
                    study ? study->stored.digest.hex : NULL, "runs", runs, "problems", problems);
}

json_t *
flm_study_status (const char *folder, GError **error)
{
  if (!flm_study_is_prepared (folder))
    {
      g_autoptr (FlmDeclaration) declaration = flm_declaration_read (folder, error);
      return declaration ? describe (declaration, NULL) : NULL;
    }
  g_autoptr (FlmStudy) study = flm_study_open (folder, error);
  return study ? describe (study->declaration, study) : NULL;
}
