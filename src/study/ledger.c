/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Reading and extending the chain of manifests  */

#include "study/ledger.h"

#include "base/file.h"

static const FlmCommit *
find_commit (const FlmLedger *ledger, uint32_t update)
{
  if (update == 0 || update > ledger->last.update)
    return NULL;
  const uint32_t every = ledger->study->declaration->checkpoint_every;
  const FlmCommit *commit = &g_array_index (ledger->commits, FlmCommit, (update - 1) / every);
  return commit->update == update ? commit : NULL;
}

bool
flm_ledger_is_complete (const FlmLedger *ledger)
{
  return ledger->last.update == flm_run_last_update (ledger->study->declaration, ledger->run);
}

const FlmCommit *
flm_ledger_best (const FlmLedger *ledger)
{
  return find_commit (ledger, ledger->last.best_update);
}

void
flm_commit_select (FlmCommit *commit, double bits_per_byte)
{
  if (commit->best_update != 0 && commit->best_bits_per_byte <= bits_per_byte)
    return;
  commit->best_update = commit->update;
  commit->best_bits_per_byte = bits_per_byte;
}

static uint32_t
next_update (const FlmLedger *ledger)
{
  return flm_run_next_checkpoint (ledger->study->declaration, ledger->run, ledger->last.update);
}

static void
append (FlmLedger *ledger, const FlmCommit *commit)
{
  g_array_append_vals (ledger->commits, commit, 1);
  ledger->last = *commit;
}

/** The head of a manifest is its place in the chain, and is known before the
    manifest is read or written.  An adopted run keeps the name and the identity
    under which it was trained.  */

static json_t *
next_head (const FlmLedger *ledger)
{
  const FlmStudy *study = ledger->study;
  const char *name = ledger->run->name, *identity = study->identity_digest.hex;
  if (ledger->run->adopted)
    json_unpack (flm_identity_reference (study->identity, ledger->run), "{ss ss}", "original_run",
                 &name, "identity_sha256", &identity);
  const char *previous = ledger->last.update ? ledger->last.digests[FLM_RUN_MANIFEST].hex : NULL;
  return json_pack ("{si ss sI ss ss?}", "format", FLM_RECORD_FORMAT, "run", name, "update",
                    (json_int_t)next_update (ledger), "identity_sha256", identity,
                    "previous_sha256", previous);
}

static const char *const digest_keys[] = { [FLM_RUN_CHECKPOINT] = "checkpoint_sha256",
                                           [FLM_RUN_VALIDATION] = "validation_sha256",
                                           [FLM_RUN_HISTORY] = "history_sha256" };

static bool
read_digest (json_t *manifest, const char *key, const char *path, FlmDigest *digest, GError **error)
{
  const char *text = json_string_value (json_object_get (manifest, key));
  return (text && flm_digest_parse (text, digest))
         || flm_fail (error, FLM_ERROR_INPUT, "%s: %s is not a digest", path, key);
}

static bool
read_manifest (FlmLedger *ledger, const char *name, GError **error)
{
  FlmCommit commit = { .update = next_update (ledger) };
  g_autoptr (json_t) head = next_head (ledger);
  g_autoptr (json_t) manifest
      = flm_record_read (ledger->study, name, &commit.digests[FLM_RUN_MANIFEST], error);
  g_autofree char *path = flm_study_path (ledger->study, name);
  json_int_t best = 0;
  if (!manifest || !flm_record_expect (ledger->study, name, manifest, head, error)
      || !flm_json_unpack (manifest, path, error, "{s{sI sF}}", "best", "update", &best,
                           "bits_per_byte", &commit.best_bits_per_byte))
    return false;
  if (best != commit.update && (best == 0 || best != ledger->last.best_update))
    return flm_fail (error, FLM_ERROR_PROTOCOL, "%s: update %jd cannot be the best so far", path,
                     (intmax_t)best);
  commit.best_update = (uint32_t)best;
  for (size_t kind = 0; kind < G_N_ELEMENTS (digest_keys); kind++)
    if (!read_digest (manifest, digest_keys[kind], path, &commit.digests[kind], error))
      return false;
  if (ledger->last.update == 0 && ledger->run->seeded
      && !read_digest (manifest, "initial_validation_sha256", path, &ledger->initial_validation,
                       error))
    return false;
  append (ledger, &commit);
  return true;
}

static bool
read_chain (FlmLedger *ledger, GError **error)
{
  while (!flm_ledger_is_complete (ledger))
    {
      g_autofree char *name
          = flm_run_file_name (ledger->run, FLM_RUN_MANIFEST, next_update (ledger));
      if (!flm_record_exists (ledger->study, name))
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
  if (!flm_record_exists (study, name))
    return g_steal_pointer (&ledger);
  g_autoptr (GPtrArray) entries = flm_folder_list (folder, error);
  if (!entries || !read_chain (ledger, error))
    return NULL;
  for (guint i = 0; i < entries->len; i++)
    if (!refuse_stray (ledger, folder, entries->pdata[i], error))
      return NULL;
  return g_steal_pointer (&ledger);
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
  g_autofree char *name = flm_run_file_name (ledger->run, kind, update);
  g_autofree char *path = flm_study_path (ledger->study, name);
  g_autoptr (GBytes) bytes = flm_file_read (path, SIZE_MAX, error);
  if (!bytes)
    return NULL;
  const FlmDigest found
      = flm_digest_bytes (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  if (flm_digest_equal (&found, commit ? &commit->digests[kind] : &ledger->initial_validation))
    return g_steal_pointer (&bytes);
  g_set_error (error, FLM_ERROR, FLM_ERROR_PROTOCOL,
               "%s: changed since it was committed: its manifest has another digest", path);
  return NULL;
}

bool
flm_ledger_begin (const FlmLedger *ledger, GError **error)
{
  g_autofree char *name = flm_run_folder_name (ledger->run);
  g_autofree char *folder = flm_study_path (ledger->study, name);
  g_autofree char *parent = g_path_get_dirname (folder);
  if (!flm_folder_make (parent, error) || !flm_folder_make (folder, error))
    return false;
  for (FlmRunFile kind = 0; kind < FLM_RUN_FILE_KINDS; kind++)
    {
      g_autofree char *next = flm_run_file_name (ledger->run, kind, next_update (ledger));
      flm_record_sweep (ledger->study, next);
    }
  g_autofree char *initial = flm_run_file_name (ledger->run, FLM_RUN_VALIDATION, 0);
  if (ledger->last.update == 0)
    flm_record_sweep (ledger->study, initial);
  return true;
}

static bool
write_record (const FlmLedger *ledger, FlmRunFile kind, const json_t *record, FlmCommit *commit,
              GError **error)
{
  g_autofree char *name = flm_run_file_name (ledger->run, kind, commit->update);
  return flm_record_write (ledger->study, name, record, &commit->digests[kind], error);
}

static bool
write_checkpoint (const FlmLedger *ledger, GBytes *checkpoint, FlmCommit *commit, GError **error)
{
  g_autofree char *name = flm_run_file_name (ledger->run, FLM_RUN_CHECKPOINT, commit->update);
  g_autofree char *path = flm_study_path (ledger->study, name);
  size_t size = 0;
  const void *bytes = g_bytes_get_data (checkpoint, &size);
  commit->digests[FLM_RUN_CHECKPOINT] = flm_digest_bytes (bytes, size);
  return flm_file_write (path, bytes, size, error);
}

static json_t *
next_manifest (const FlmLedger *ledger, const FlmInterval *interval, const FlmCommit *commit,
               const FlmDigest *initial)
{
  json_t *manifest = next_head (ledger);
  json_object_set_new (manifest, "time", flm_record_time ());
  for (size_t kind = 0; kind < G_N_ELEMENTS (digest_keys); kind++)
    json_object_set_new (manifest, digest_keys[kind], json_string (commit->digests[kind].hex));
  json_object_update_new (manifest,
                          json_pack ("{ss? s{sI sf} so? sO?}", "initial_validation_sha256",
                                     interval->initial_validation ? initial->hex : NULL, "best",
                                     "update", (json_int_t)commit->best_update, "bits_per_byte",
                                     commit->best_bits_per_byte, "resumed_from",
                                     interval->resumed ? json_integer (ledger->last.update) : NULL,
                                     "build_change", interval->build_change));
  return manifest;
}

bool
flm_ledger_commit (FlmLedger *ledger, const FlmInterval *interval, GError **error)
{
  FlmCommit start = { 0 }, commit = ledger->last;
  commit.update = next_update (ledger);
  flm_commit_select (&commit, interval->bits_per_byte);
  if ((interval->initial_validation
       && !write_record (ledger, FLM_RUN_VALIDATION, interval->initial_validation, &start, error))
      || !write_checkpoint (ledger, interval->checkpoint, &commit, error)
      || !write_record (ledger, FLM_RUN_VALIDATION, interval->validation, &commit, error)
      || !write_record (ledger, FLM_RUN_HISTORY, interval->history, &commit, error))
    return false;

  const FlmDigest *initial = &start.digests[FLM_RUN_VALIDATION];
  g_autoptr (json_t) manifest = next_manifest (ledger, interval, &commit, initial);
  if (!write_record (ledger, FLM_RUN_MANIFEST, manifest, &commit, error))
    return false;
  if (interval->initial_validation)
    ledger->initial_validation = *initial;
  append (ledger, &commit);
  return true;
}
