/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Staging the prepared files

    Files are written to a hidden folder beside @file{prepared/}, and listed in the identity as they
    are written.  Nothing is removed that preparing did not make.  */

#include "prepare/preparation.h"

#include "base/file.h"
#include "base/path.h"
#include "base/temporary.h"
#include "graph/npz.h"
#include "store/input.h"
#include "store/timestamp.h"

#include <errno.h>
#include <glib/gstdio.h>

#define NEW_FOLDER ".prepared-new"
#define OLD_FOLDER ".prepared-old"

static bool
check_inputs_apart (const FlmStudy *study, const char *prepared, GError **error)
{
  const FlmDeclaration *declaration = study->declaration;
  for (const FlmInput *const *input = declaration->inputs; *input; input++)
    {
      g_autofree char *path = flm_input_locate (study->folder, *input);
      if (path && flm_path_lies_within (path, prepared))
        return flm_fail (error, FLM_ERROR_INPUT,
                         "%s: %s lies in %s, which preparing replaces; move it out",
                         declaration->source, (*input)->key, prepared);
      if (path && flm_path_lies_within (study->folder, path))
        return flm_fail (error, FLM_ERROR_INPUT,
                         "%s: %s holds the study itself; give the text a folder of its own",
                         declaration->source, (*input)->key);
    }
  return true;
}

static bool
is_prepared_name (const char *name)
{
  static const char *const names[]
      = { FLM_PREPARED_DECLARATION, FLM_PREPARED_TOKENIZER, FLM_PREPARED_GRAPH,
          FLM_PREPARED_CARD,        FLM_PREPARED_GRAPHS,    FLM_PREPARED_NULLS,
          FLM_PREPARED_REFERENCES,  FLM_PREPARED_EXTENDED,  NULL };
  for (FlmSplit split = 0; split < FLM_SPLIT_COUNT; split++)
    if (strcmp (name, flm_prepared_tokens_name (split)) == 0)
      return true;
  return g_strv_contains (names, name);
}

/** A @file{prepared/} of our making comes and goes by renaming, so it always
    holds a copy of the declaration and the tokens, and only names of ours.
    Anything else there belongs to the user.  */

static bool
check_replaceable (const FlmStudy *study, const char *prepared, GError **error)
{
  if (!g_file_test (prepared, G_FILE_TEST_EXISTS))
    return true;
  g_autoptr (GPtrArray) entries = flm_folder_list (prepared, error);
  const bool ours = flm_study_has (study, FLM_PREPARED_DECLARATION)
                    && flm_study_has (study, flm_prepared_tokens_name (FLM_SPLIT_TRAIN));
  for (guint i = 0; entries && i < entries->len; i++)
    {
      g_autofree char *name = g_build_filename (FLM_PREPARED_FOLDER, entries->pdata[i], NULL);
      g_autofree char *path = flm_study_path (study, name);
      if (!ours || !is_prepared_name (name))
        return flm_fail (error, FLM_ERROR_PROTOCOL,
                         "%s: this was not made by preparing, which would remove it; move it away",
                         ours ? path : prepared);
    }
  return entries != NULL;
}

bool
flm_staging_begin (FlmPreparation *preparation, GError **error)
{
  const FlmStudy *study = preparation->study;
  g_autofree char *prepared = flm_study_path (study, FLM_PREPARED_FOLDER);
  if (!check_inputs_apart (study, prepared, error) || !check_replaceable (study, prepared, error))
    return false;
  flm_staging_clear (preparation);
  preparation->staging = flm_study_path (study, NEW_FOLDER);
  return flm_folder_remove (preparation->staging, error)
         && flm_stage_bytes (preparation, FLM_PREPARED_DECLARATION, study->declaration->text,
                             error);
}

/* The path at which NAME is staged, whose folder is made.  A signal removes both.  */
static char *
make_place (const FlmPreparation *preparation, const char *name, GError **error)
{
  g_autofree char *path = g_strdup (preparation->staging);
  g_auto (GStrv) parts = g_strsplit (name, "/", 0);
  for (char **part = parts + 1; *part; part++)
    {
      if (!g_file_test (path, G_FILE_TEST_IS_DIR))
        {
          flm_temporary_add (path);
          if (!flm_folder_make (path, error))
            return NULL;
        }
      g_autofree char *folder = path;
      path = g_build_filename (folder, *part, NULL);
    }
  flm_temporary_add (path);
  return g_steal_pointer (&path);
}

static void
list_file (FlmPreparation *preparation, const char *name, GBytes *bytes)
{
  const FlmDigest digest = flm_digest_of (bytes);
  json_object_set_new (preparation->identity->files, name, json_string (digest.hex));
  preparation->staged_bytes += g_bytes_get_size (bytes);
}

bool
flm_stage_bytes (FlmPreparation *preparation, const char *name, GBytes *bytes, GError **error)
{
  g_autofree char *path = make_place (preparation, name, error);
  if (!path
      || !flm_file_write (path, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), error))
    return false;
  list_file (preparation, name, bytes);
  return true;
}

bool
flm_stage_graph (FlmPreparation *preparation, const char *name, const FlmGraph *graph,
                 GError **error)
{
  g_autofree char *path = make_place (preparation, name, error);
  g_autoptr (GBytes) bytes = path && flm_graph_write (graph, path, error)
                                 ? flm_file_read (path, FLM_GRAPH_FILE_LIMIT, error)
                                 : NULL;
  if (bytes)
    list_file (preparation, name, bytes);
  return bytes != NULL;
}

bool
flm_staged_graph (const FlmPreparation *preparation, const FlmRunSpec *spec, FlmGraph **graph,
                  GError **error)
{
  g_autofree char *name = flm_prepared_graph_name (spec->graph, spec->null);
  g_autofree char *path = g_build_filename (preparation->staging, strchr (name, '/'), NULL);
  *graph = NULL;
  return !flm_traits (spec).reads_graph || (*graph = flm_graph_read (path, error));
}

/** Training that stopped or diverged before its first manifest can have left that
    interval's files.  Those alone are removed, and their folder if it is then empty.  */

static void
remove_run_file (const FlmStudy *study, char *owned_name)
{
  g_autofree char *name = owned_name;
  g_autofree char *path = flm_study_path (study, name);
  flm_record_sweep (path);
  g_unlink (path);
}

static void
remove_old_runs (const FlmStudy *study, const char *prepared, const json_t *identity)
{
  g_autoptr (GBytes) text = flm_declaration_text (prepared, NULL);
  g_autoptr (FlmDeclaration) old
      = text ? flm_declaration_parse (text, prepared, json_object_get (identity, "defaults"), NULL)
             : NULL;
  for (size_t i = 0; old && i < old->run_count; i++)
    {
      const FlmRun *run = &old->runs[i];
      if (run->adopted)
        continue;
      remove_run_file (study, flm_divergence_file_name (run));
      remove_run_file (study, flm_run_file_name (run, FLM_RUN_VALIDATION, 0));
      for (FlmRunFile kind = 0; kind < FLM_RUN_FILE_KINDS; kind++)
        remove_run_file (study,
                         flm_run_file_name (run, kind, flm_spec_next_checkpoint (&run->spec, 0)));
      g_autofree char *name = flm_run_folder_name (run);
      g_autofree char *path = flm_study_path (study, name);
      g_rmdir (path);
    }
}

bool
flm_staging_commit (FlmPreparation *preparation, GError **error)
{
  FlmStudy *study = preparation->study;
  g_autofree char *identity = flm_study_path (study, FLM_IDENTITY_FILE);
  g_autofree char *prepared = flm_study_path (study, FLM_PREPARED_FOLDER);
  g_autofree char *old = flm_study_path (study, OLD_FOLDER);
  g_autoptr (json_t) old_identity = flm_json_read (identity, NULL);
  if (!flm_timestamp_retire (study->folder, preparation->progress, error))
    return false;
  if (g_remove (identity) != 0 && errno != ENOENT)
    return flm_fail_errno (error, identity, "remove");
  if (!flm_file_sync_name (identity, error))
    return false;
  remove_old_runs (study, prepared, old_identity);
  if (g_rename (prepared, old) != 0 && errno != ENOENT)
    return flm_fail_errno (error, prepared, "replace");
  if (g_rename (preparation->staging, prepared) != 0)
    return flm_fail_errno (error, prepared, "replace");

  return flm_file_sync_name (prepared, error)
         && flm_record_write (identity, FLM_SCHEMA (FlmIdentity), &study->identity,
                              &study->stored.digest, error)
         && flm_timestamp_request (study->folder, &study->stored.digest, error);
}

void
flm_staging_clear (FlmPreparation *preparation)
{
  g_autofree char *old = flm_study_path (preparation->study, OLD_FOLDER);
  flm_folder_remove (old, NULL);
  if (preparation->staging)
    {
      flm_folder_remove (preparation->staging, NULL);
      flm_temporary_forget (preparation->staging);
    }
  g_clear_pointer (&preparation->staging, g_free);
}
