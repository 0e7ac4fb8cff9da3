/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The facts of a study that was just scored

    @command{flm-study} has verified every record by then, so it needs no audit to give the answer.
    Its records are put into the shape of an audit's.  Of each run, the answer needs only the last
    two validation scores.  */

#include "report/facts.h"

#include "report/facts/parts.h"
#include "store/ledger.h"

static bool
read_last_checkpoints (const FlmStudy *study, const FlmRun *run, FlmAuditedRun *audited,
                       FlmArena *arena, GError **error)
{
  g_autoptr (FlmLedger) ledger = flm_ledger_read (study, run, error);
  if (!ledger)
    return false;
  for (guint i = MAX (ledger->commits->len, 2) - 2; i < ledger->commits->len; i++)
    {
      FlmAuditedCheckpoint checkpoint
          = { .update = g_array_index (ledger->commits, FlmCommit, i).update };
      g_autofree char *path = flm_ledger_path (ledger, FLM_RUN_VALIDATION, checkpoint.update);
      g_auto (FlmStored) stored = { 0 };
      if (!flm_record_read (path, FLM_SCHEMA (FlmValidation), NULL, &stored, error))
        return false;
      checkpoint.validation = flm_arena_take_json (
          arena, json_pack ("{s{sO?}}", "score", "bits_per_byte",
                            flm_member (stored.json, "score.bits_per_byte")));
      g_array_append_val (audited->checkpoints, checkpoint);
    }
  return true;
}

json_t *
flm_facts_of_study (const FlmStudy *study, json_t *results, GError **error)
{
  g_auto (FlmStored) selection = { 0 };
  g_autofree char *path = flm_study_path (study, FLM_SELECTION_FILE);
  if (!flm_record_read (path, FLM_SCHEMA (FlmSelection), NULL, &selection, error))
    return NULL;
  g_auto (FlmArena) arena = { 0 };
  g_autoptr (GPtrArray) runs = g_ptr_array_new ();
  g_autoptr (GPtrArray) arrays = g_ptr_array_new_with_free_func ((GDestroyNotify)g_array_unref);
  g_autoptr (GArray) none = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  for (size_t i = 0; i < study->declaration->run_count; i++)
    {
      const FlmRun *run = &study->declaration->runs[i];
      FlmAuditedRun *audited = flm_arena_allocate (&arena, 1, sizeof *audited);
      *audited = (FlmAuditedRun){ .complete = true,
                                  .checkpoints
                                  = g_array_new (FALSE, FALSE, sizeof (FlmAuditedCheckpoint)),
                                  .replayed = none };
      g_ptr_array_add (arrays, audited->checkpoints);
      g_ptr_array_add (runs, audited);
      if (!read_last_checkpoints (study, run, audited, &arena, error))
        return NULL;
    }
  const FlmAudit records = { .declaration = study->declaration,
                             .identity = study->stored.json,
                             .identity_digest = study->stored.digest,
                             .runs = runs,
                             .selection = selection.json,
                             .results = results };
  json_t *root = json_object ();
  flm_facts_add_records (root, &records, false);
  return root;
}
