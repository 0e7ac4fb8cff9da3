/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Reading and extending the chain of manifests

    The run's specification says at which updates checkpoints are due, so each manifest is asked for
    by name, and any other in the folder is an error.  */

#include "store/ledger.h"

#include "base/file.h"
#include "store/line-ends.h"

static const FlmCommit *
find_commit (const FlmLedger *ledger, uint32_t update)
{
  if (update == 0 || update > ledger->last.update)
    return NULL;

  const FlmCommit *commit = &g_array_index (ledger->commits, FlmCommit,
                                            flm_spec_checkpoints (&ledger->run->spec, update) - 1);
  return commit->update == update ? commit : NULL;
}

bool
flm_ledger_is_complete (const FlmLedger *ledger)
{
  return ledger->divergence.hex[0]
         || ledger->last.update == flm_spec_last_update (&ledger->run->spec);
}

FlmDigest
flm_ledger_end (const FlmLedger *ledger)
{
  return ledger->divergence.hex[0] ? ledger->divergence : ledger->last.digests[FLM_RUN_MANIFEST];
}

const FlmCommit *
flm_ledger_best (const FlmLedger *ledger)
{
  return find_commit (ledger, ledger->last.best.update);
}

FlmBest
flm_best_of (FlmBest so_far, const FlmValidation *next)
{
  const double score = next->score.totals.bits_per_byte;
  return so_far.update != 0 && so_far.bits_per_byte <= score ? so_far
                                                             : (FlmBest){ next->update, score };
}

char *
flm_ledger_path (const FlmLedger *ledger, FlmRunFile kind, uint32_t update)
{
  g_autofree char *name = flm_run_file_name (ledger->run, kind, update);
  return flm_study_path (ledger->study, name);
}

static uint32_t
next_update (const FlmLedger *ledger)
{
  return flm_spec_next_checkpoint (&ledger->run->spec, ledger->last.update);
}

static void
append (FlmLedger *ledger, const FlmManifest *manifest, FlmDigest digest)
{
  if (ledger->last.update == 0)
    ledger->initial_validation = manifest->initial_validation_sha256;
  ledger->last = (FlmCommit){ manifest->update,
                              { manifest->checkpoint_sha256, manifest->validation_sha256,
                                manifest->history_sha256, digest },
                              manifest->best };
  g_array_append_val (ledger->commits, ledger->last);
}

/** The head of a manifest is its place in the chain, and is known before the
    manifest is read or written.  An adopted run keeps the name and the identity
    under which it was trained.  */

static FlmManifest
with_next_head (const FlmLedger *ledger, FlmManifest manifest)
{
  const FlmStudy *study = ledger->study;
  const FlmAdoptionRecord *adoption
      = ledger->run->adopted ? flm_identity_adoption (&study->identity, ledger->run) : NULL;
  manifest.run = adoption ? adoption->original_run : ledger->run->name;
  manifest.update = next_update (ledger);
  manifest.identity_sha256 = adoption ? adoption->identity_sha256 : study->stored.digest;
  manifest.previous_sha256 = ledger->last.digests[FLM_RUN_MANIFEST];
  return manifest;
}

static bool
read_manifest (FlmLedger *ledger, const char *name, GError **error)
{
  g_autofree char *path = flm_study_path (ledger->study, name);
  g_auto (FlmStored) stored = { 0 };
  FlmManifest manifest;
  if (!flm_record_read (path, FLM_SCHEMA (FlmManifest), &manifest, &stored, error))
    return false;
  const FlmManifest expected = with_next_head (ledger, manifest);
  if (!flm_record_expect (path, FLM_SCHEMA (FlmManifest), &manifest, &expected, 0, error))
    return false;
  const uint32_t best = manifest.best.update;
  if (best != manifest.update && (best == 0 || best != ledger->last.best.update))
    return flm_fail (error, FLM_ERROR_PROTOCOL, "%s: update %u cannot be the best so far", path,
                     best);
  append (ledger, &manifest, stored.digest);
  return true;
}

static FlmDivergence
with_divergence_head (const FlmLedger *ledger, FlmDivergence record)
{
  const FlmManifest head = with_next_head (ledger, (FlmManifest){ 0 });
  record.run = head.run;
  record.update = CLAMP (record.update, ledger->last.update, head.update);
  record.identity_sha256 = head.identity_sha256;
  record.previous_sha256 = head.previous_sha256;
  return record;
}

static bool
read_divergence (FlmLedger *ledger, GError **error)
{
  g_autofree char *name = flm_divergence_file_name (ledger->run);
  g_autofree char *path = flm_study_path (ledger->study, name);
  if (!flm_study_has (ledger->study, name))
    return true;
  if (flm_ledger_is_complete (ledger))
    return flm_fail (error, FLM_ERROR_PROTOCOL, "%s: but the run reached its last update", path);
  g_auto (FlmStored) stored = { 0 };
  FlmDivergence record;
  if (!flm_record_read (path, FLM_SCHEMA (FlmDivergence), &record, &stored, error))
    return false;
  const FlmDivergence expected = with_divergence_head (ledger, record);
  ledger->divergence = stored.digest;
  ledger->diverged_after = record.update;
  return flm_record_expect (path, FLM_SCHEMA (FlmDivergence), &record, &expected, 0, error);
}

static bool
read_chain (FlmLedger *ledger, GError **error)
{
  while (!flm_ledger_is_complete (ledger))
    {
      g_autofree char *name
          = flm_run_file_name (ledger->run, FLM_RUN_MANIFEST, next_update (ledger));
      if (!flm_study_has (ledger->study, name))
        break;
      if (!read_manifest (ledger, name, error))
        return false;
    }
  return true;
}

/* ENTRY, a name in FOLDER, may be no manifest but one of the chain.  */
static bool
refuse_stray (const FlmLedger *ledger, const char *folder, const char *entry, GError **error)
{
  if (!g_str_has_prefix (entry, "manifest-"))
    return true;
  const uint32_t update = (uint32_t)g_ascii_strtoull (entry + strlen ("manifest-"), NULL, 10);
  g_autofree char *name = flm_run_file_name (ledger->run, FLM_RUN_MANIFEST, update);
  if (strcmp (strrchr (name, '/') + 1, entry) != 0 || find_commit (ledger, update))
    return true;
  if (flm_ledger_is_complete (ledger) || update < next_update (ledger))
    return flm_fail (error, FLM_ERROR_PROTOCOL, "%s/%s: no checkpoint is declared at update %u",
                     folder, entry, update);
  return flm_fail (error, FLM_ERROR_PROTOCOL, "%s/%s: a gap: the manifest of update %u is missing",
                   folder, entry, next_update (ledger));
}

/** The folder is listed before the chain is read, so a manifest that another
    process commits meanwhile cannot look like one beyond a gap.  */

FlmLedger *
flm_ledger_read (const FlmStudy *study, const FlmRun *run, GError **error)
{
  g_autoptr (FlmLedger) ledger = g_new (FlmLedger, 1);
  *ledger = (FlmLedger){ study, run, .commits = g_array_new (FALSE, FALSE, sizeof (FlmCommit)) };
  g_autofree char *name = flm_run_folder_name (run);
  g_autofree char *folder = flm_study_path (study, name);
  if (!flm_study_has (study, name))
    return g_steal_pointer (&ledger);
  g_autoptr (GPtrArray) entries = flm_folder_list (folder, error);
  if (!entries || !read_chain (ledger, error))
    return NULL;
  for (guint i = 0; i < entries->len; i++)
    if (!refuse_stray (ledger, folder, entries->pdata[i], error))
      return NULL;
  return read_divergence (ledger, error) ? g_steal_pointer (&ledger) : NULL;
}

void
flm_ledger_free (FlmLedger *ledger)
{
  if (ledger)
    g_array_unref (ledger->commits);
  g_free (ledger);
}

GBytes *
flm_ledger_payload (const FlmLedger *ledger, FlmRunFile kind, uint32_t update, GError **error)
{
  const FlmCommit *commit = find_commit (ledger, update);
  g_autofree char *path = flm_ledger_path (ledger, kind, update);
  g_autoptr (GBytes) bytes = flm_file_read (path, SIZE_MAX, error);
  if (!bytes)
    return NULL;
  const FlmDigest found = flm_digest_of (bytes);
  const FlmDigest *bound = commit ? &commit->digests[kind] : &ledger->initial_validation;
  if (flm_digest_equal (&found, bound))
    return g_steal_pointer (&bytes);
  if (flm_line_ends_check (path, bound, error))
    g_set_error (error, FLM_ERROR, FLM_ERROR_PROTOCOL,
                 "%s: changed since it was committed: its manifest has another digest", path);
  return NULL;
}

bool
flm_ledger_failure (const FlmLedger *ledger, FlmString *failure, GError **error)
{
  *failure = ledger->divergence.hex[0] ? FLM_FAILURE_DIVERGED : NULL;
  if (*failure || !ledger->initial_validation.hex[0] || !ledger->run->spec.fails_untrained)
    return true;
  g_autofree char *path = flm_ledger_path (ledger, FLM_RUN_VALIDATION, 0);
  g_autoptr (GBytes) text = flm_ledger_payload (ledger, FLM_RUN_VALIDATION, 0, error);
  g_auto (FlmStored) stored = { 0 };
  FlmValidation start;
  if (!text || !flm_record_parse (text, path, FLM_SCHEMA (FlmValidation), &start, &stored, error))
    return false;
  if (ledger->last.best.bits_per_byte >= start.score.totals.bits_per_byte)
    *failure = FLM_FAILURE_UNTRAINED;
  return true;
}

bool
flm_ledger_begin (const FlmLedger *ledger, GError **error)
{
  g_autofree char *name = flm_run_folder_name (ledger->run);
  g_autofree char *folder = flm_study_path (ledger->study, name);
  g_autofree char *parent = g_path_get_dirname (folder);
  return flm_folder_make (parent, error) && flm_folder_make (folder, error);
}

static bool
write_record (const FlmLedger *ledger, FlmRunFile kind, uint32_t update, const FlmSchema *schema,
              const void *record, FlmDigest *digest, GError **error)
{
  g_autofree char *path = flm_ledger_path (ledger, kind, update);
  return flm_record_write (path, schema, record, digest, error);
}

static bool
write_checkpoint (const FlmLedger *ledger, uint32_t update, GBytes *checkpoint, GError **error)
{
  g_autofree char *path = flm_ledger_path (ledger, FLM_RUN_CHECKPOINT, update);
  flm_record_sweep (path);
  return flm_file_write (path, g_bytes_get_data (checkpoint, NULL), g_bytes_get_size (checkpoint),
                         error);
}

bool
flm_ledger_commit (FlmLedger *ledger, const FlmInterval *interval, GError **error)
{
  g_auto (FlmArena) arena = { 0 };
  const uint32_t update = next_update (ledger);
  FlmManifest manifest = with_next_head (
      ledger, (FlmManifest){ .time = flm_record_time (&arena),
                             .checkpoint_sha256 = flm_digest_of (interval->checkpoint),
                             .best = flm_best_of (ledger->last.best, &interval->validation),
                             .resumed_from = interval->resumed ? (FlmCount)ledger->last.update : -1,
                             .build_change = interval->build_change });
  FlmDigest digest;
  if ((interval->initial_validation.label
       && !write_record (ledger, FLM_RUN_VALIDATION, 0, FLM_SCHEMA (FlmValidation),
                         &interval->initial_validation, &manifest.initial_validation_sha256, error))
      || !write_checkpoint (ledger, update, interval->checkpoint, error)
      || !write_record (ledger, FLM_RUN_VALIDATION, update, FLM_SCHEMA (FlmValidation),
                        &interval->validation, &manifest.validation_sha256, error)
      || !write_record (ledger, FLM_RUN_HISTORY, update, FLM_SCHEMA (FlmHistory),
                        &interval->history, &manifest.history_sha256, error)
      || !write_record (ledger, FLM_RUN_MANIFEST, update, FLM_SCHEMA (FlmManifest), &manifest,
                        &digest, error))
    return false;
  append (ledger, &manifest, digest);
  return true;
}

bool
flm_ledger_diverge (FlmLedger *ledger, uint32_t update, FlmBuildChange change, GError **error)
{
  g_auto (FlmArena) arena = { 0 };
  const FlmDivergence record = with_divergence_head (
      ledger, (FlmDivergence){
                  .update = update, .time = flm_record_time (&arena), .build_change = change });
  g_autofree char *name = flm_divergence_file_name (ledger->run);
  g_autofree char *path = flm_study_path (ledger->study, name);
  ledger->diverged_after = update;
  return flm_record_write (path, FLM_SCHEMA (FlmDivergence), &record, &ledger->divergence, error);
}
