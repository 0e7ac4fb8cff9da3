/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Opening a study

    The identity is read first, since the declaration is parsed under its defaults.  Then every file
    that it binds is hashed.  */

#include "store/study.h"

#include "base/file.h"
#include "graph/npz.h"
#include "store/folders.h"
#include "store/input.h"
#include "store/line-ends.h"

static bool
holds (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  return g_file_test (path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
}

bool
flm_study_has (const FlmStudy *study, const char *name)
{
  return holds (study->folder, name);
}

bool
flm_run_is_scored (const FlmStudy *study, const FlmRun *run)
{
  g_autofree char *name = flm_score_file_name (run);
  return flm_study_has (study, name);
}

bool
flm_study_is_prepared (const char *folder)
{
  return holds (folder, FLM_IDENTITY_FILE);
}

/* A folder that is there but cannot be read may hold anything, unless it is the file system's.  */
static bool
may_hold_manifest (const char *path)
{
  if (!g_file_test (path, G_FILE_TEST_IS_DIR))
    return false;
  g_autoptr (GPtrArray) names = flm_folder_list (path, NULL);
  for (guint i = 0; names && i < names->len; i++)
    if (g_pattern_match_simple ("manifest-*.json", names->pdata[i]))
      return true;
  return !names && !g_str_has_suffix (path, "/lost+found");
}

bool
flm_study_has_begun (const char *folder)
{
  if (holds (folder, FLM_SELECTION_FILE) || flm_folder_may_hold_record (folder, FLM_SCORES_FOLDER)
      || holds (folder, FLM_RESULTS_FILE))
    return true;
  g_autofree char *runs = g_build_filename (folder, FLM_RUNS_FOLDER, NULL);
  g_autoptr (GPtrArray) names = flm_folder_list (runs, NULL);
  for (guint i = 0; names && i < names->len; i++)
    {
      g_autofree char *run = g_build_filename (runs, names->pdata[i], NULL);
      if (may_hold_manifest (run))
        return true;
    }
  return !names && holds (folder, FLM_RUNS_FOLDER);
}

/** What was prepared can be thrown away until something rests on it.  From
    then on the only way forward is back to the bytes that the identity binds.  */

static bool
refuse_change (const FlmStudy *study, const char *path, const char *bound, const char *original,
               GError **error)
{
  FlmDigest digest;
  if (bound && flm_digest_parse (bound, &digest) && !flm_line_ends_check (path, &digest, error))
    return false;
  g_autofree char *folder = g_shell_quote (study->folder);
  if (!flm_study_has_begun (study->folder))
    return flm_fail (error, FLM_ERROR_PROTOCOL,
                     "%s: changed since the study was prepared.  Nothing is trained yet, so you "
                     "can prepare again: flm-study prepare --again %s",
                     path, folder);
  return flm_fail (error, FLM_ERROR_PROTOCOL,
                   "%s: changed since the study was prepared, and training has begun.  Put back "
                   "%s; a change belongs in a new study",
                   path, original);
}

static bool
open_declaration (FlmStudy *study, GError **error)
{
  g_autofree char *path = flm_study_path (study, FLM_DECLARATION_FILE);
  g_autoptr (GBytes) text = flm_declaration_text (study->folder, error);
  if (!text)
    return false;
  if (!flm_study_is_prepared (study->folder))
    {
      g_autofree char *folder = g_shell_quote (study->folder);
      return flm_fail (error, FLM_ERROR_PROTOCOL, "%s: not prepared yet; run: flm-study prepare %s",
                       study->folder, folder);
    }
  g_autofree char *identity = flm_study_path (study, FLM_IDENTITY_FILE);
  if (!flm_record_read (identity, FLM_SCHEMA (FlmIdentity), &study->identity, &study->stored,
                        error))
    return false;
  const FlmDigest digest = flm_digest_of (text);
  g_autofree char *copy = flm_study_path (study, FLM_PREPARED_DECLARATION);
  if (!flm_digest_equal (&digest, &study->identity.declaration.sha256))
    return refuse_change (study, path, study->identity.declaration.sha256.hex, copy, error);
  study->declaration = flm_declaration_parse (text, path, study->identity.defaults, error);
  if (study->declaration)
    flm_identity_complete (&study->identity, study->declaration);
  return study->declaration != NULL;
}

static bool
check_sources (const FlmStudy *study, GError **error)
{
  const json_t *digests = study->identity.inputs;
  for (const FlmInput *const *input = study->declaration->inputs; *input; input++)
    {
      g_auto (FlmResolved) file = { 0 };
      if (!flm_input_is_present (study->folder, *input))
        continue;
      if (!flm_input_resolve (study->folder, *input, &file, error))
        return false;
      const char *bound = json_string_value (json_object_get (digests, (*input)->key));
      if (g_strcmp0 (bound, file.digest.hex) != 0)
        return refuse_change (
            study, file.path, bound,
            "the original or move this away (the study needs only its prepared files)", error);
    }
  return true;
}

/* The bytes of the prepared file NAME, if they are those that the identity lists.  */
static GBytes *
read_prepared (const FlmStudy *study, const char *name, GError **error)
{
  g_autofree char *path = flm_study_path (study, name);
  const FlmDigest listed = flm_identity_file (&study->identity, name);
  const bool inside = g_str_has_prefix (name, FLM_PREPARED_FOLDER "/") && !strstr (name, "/../");
  if (!listed.hex[0] || !inside)
    {
      g_set_error (error, FLM_ERROR, FLM_ERROR_PROTOCOL, "%s: the identity %s", path,
                   inside ? "does not list it" : "lists a file outside " FLM_PREPARED_FOLDER "/");
      return NULL;
    }
  g_autoptr (GBytes) bytes = flm_file_read (path, SIZE_MAX, error);
  if (!bytes)
    return NULL;
  const FlmDigest found = flm_digest_of (bytes);
  if (flm_digest_equal (&found, &listed))
    return g_steal_pointer (&bytes);
  if (flm_line_ends_check (path, &listed, error))
    g_set_error (error, FLM_ERROR, FLM_ERROR_PROTOCOL,
                 "%s: changed since the study was prepared: its SHA-256 is %s, not %s", path,
                 found.hex, listed.hex);
  return NULL;
}

FlmTokens *
flm_study_tokens (const FlmStudy *study, FlmSplit split, GError **error)
{
  const char *name = flm_prepared_tokens_name (split);
  g_autofree char *path = flm_study_path (study, name);
  g_autoptr (GBytes) image = read_prepared (study, name, error);
  g_autoptr (FlmTokens) tokens = image ? flm_tokens_parse (image, path, error) : NULL;
  if (tokens
      && (flm_tokens_vocabulary (tokens) != flm_tokenizer_vocabulary (study->text.tokenizer)
          || flm_tokens_vocabulary (tokens) != study->identity.vocabulary))
    {
      g_set_error (error, FLM_ERROR, FLM_ERROR_INPUT, "%s: made by another tokenizer", path);
      return NULL;
    }
  return g_steal_pointer (&tokens);
}

static bool
open_text (FlmStudy *study, GError **error)
{
  g_autofree char *path = flm_study_path (study, FLM_PREPARED_TOKENIZER);
  g_autoptr (GBytes) json = read_prepared (study, FLM_PREPARED_TOKENIZER, error);
  study->text.tokenizer = json ? flm_tokenizer_parse (json, path, error) : NULL;
  study->text.train
      = study->text.tokenizer ? flm_study_tokens (study, FLM_SPLIT_TRAIN, error) : NULL;
  study->text.validation
      = study->text.train ? flm_study_tokens (study, FLM_SPLIT_VALIDATION, error) : NULL;
  return study->text.validation != NULL;
}

static bool
check_other_files (const FlmStudy *study, GError **error)
{
  const char *name = NULL;
  json_t *digest = NULL;
  json_object_foreach (study->identity.files, name, digest)
    {
      if (strcmp (name, flm_prepared_tokens_name (FLM_SPLIT_TRAIN)) == 0)
        continue; /* the largest, and verified already */
      g_autoptr (GBytes) bytes = read_prepared (study, name, error);
      if (!bytes)
        return false;
    }
  return true;
}

FlmStudy *
flm_study_open (const char *folder, GError **error)
{
  g_autoptr (FlmStudy) study = g_new0 (FlmStudy, 1);
  study->folder = g_strdup (folder);
  return open_declaration (study, error) && flm_folders_check (folder, study->declaration, error)
                 && check_sources (study, error) && open_text (study, error)
                 && check_other_files (study, error)
             ? g_steal_pointer (&study)
             : NULL;
}

void
flm_study_free (FlmStudy *study)
{
  if (!study)
    return;
  flm_tokens_free (study->text.train);
  flm_tokens_free (study->text.validation);
  flm_tokenizer_free (study->text.tokenizer);
  flm_stored_clear (&study->stored);
  flm_declaration_free (study->declaration);
  g_free (study->folder);
  g_free (study);
}

char *
flm_study_path (const FlmStudy *study, const char *name)
{
  return g_build_filename (study->folder, name, NULL);
}

bool
flm_study_graph (const FlmStudy *study, const FlmRunSpec *spec, FlmGraph **graph, GError **error)
{
  *graph = NULL;
  if (!flm_traits (spec).reads_graph)
    return true;
  g_autofree char *name = flm_prepared_graph_name (spec->graph, spec->null);
  g_autofree char *path = flm_study_path (study, name);
  g_autoptr (GBytes) file = read_prepared (study, name, error);
  *graph = file ? flm_graph_parse (file, path, error) : NULL;
  return *graph != NULL;
}
