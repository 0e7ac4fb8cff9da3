/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The stage of a study and the state of each run

    Both follow from which records are there.  A record that cannot be read makes its run, and the
    study, damaged.  The status is printed and never stored, so it has a format of its own.  */

#include "run/status.h"

#include "run/gate.h"
#include "store/ledger.h"
#include "store/locks.h"

static json_t *
describe_waiting (const FlmRun *run)
{
  return json_pack (
      "{ss ss so sb ss si sI sn sn}", "run", run->name, "condition", run->condition->name, "seed",
      flm_traits (&run->spec).is_network ? json_integer (run->spec.seed) : json_null (), "adopted",
      run->adopted, "state", "waiting", "update", 0, "updates",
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
  if (flm_ledger_is_complete (ledger))
    return "complete";
  if (flm_run_is_locked (study, run))
    return "running";
  return last->update > 0 ? "stopped" : "waiting";
}

typedef struct
{
  const char *name, *next;
} Stage;

/* Fills in RUNS.  */
static Stage
read_stage (const FlmStudy *study, json_t *runs, json_t *problems)
{
  bool begun = false, trained = true, scored = flm_study_has (study, FLM_RESULTS_FILE);
  for (size_t i = 0; i < study->declaration->run_count; i++)
    {
      const FlmRun *run = &study->declaration->runs[i];
      json_t *entry = json_array_get (runs, i);
      const char *state = read_state (study, run, entry, problems);
      json_object_set_new (entry, "state", json_string (state));
      begun = begun || (!run->adopted && strcmp (state, "waiting") != 0);
      trained = trained && strcmp (state, "complete") == 0;
      scored = scored && json_is_real (json_object_get (entry, "test_bits_per_byte"));
    }
  if (json_array_size (problems) == 0 && flm_gate_was_opened (study))
    {
      g_autoptr (GError) problem = NULL;
      g_auto (FlmStored) selection = { 0 };
      if (!flm_selection_read (study, &selection, &problem))
        note_problem (problems, problem);
      else
        return scored ? (Stage){ "scored", NULL } : (Stage){ "frozen", "score" };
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
