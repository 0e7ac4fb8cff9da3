/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Staging the prepared files  */

#include "study/preparation.h"

#include "base/file.h"
#include "base/path.h"
#include "graph/npz.h"
#include "study/input.h"
#include "study/records.h"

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

/** A @file{prepared/} of our making always holds a copy of the declaration,
    since it comes and goes by renaming.  Any other belongs to the user.  */

bool
flm_staging_begin (FlmPreparation *preparation, GError **error)
{
  const FlmStudy *study = preparation->study;
  g_autofree char *prepared = flm_study_path (study, FLM_PREPARED_FOLDER);
  g_autofree char *copy = flm_study_path (study, FLM_PREPARED_DECLARATION);
  if (!check_inputs_apart (study, prepared, error))
    return false;
  if (g_file_test (prepared, G_FILE_TEST_EXISTS) && !g_file_test (copy, G_FILE_TEST_EXISTS)
      && g_rmdir (prepared) != 0)
    return flm_fail (error, FLM_ERROR_PROTOCOL,
                     "%s: this was not made by preparing, which would replace it; move it away",
                     prepared);
  flm_staging_clear (preparation);
  preparation->staging = flm_study_path (study, NEW_FOLDER);
  return flm_folder_remove (preparation->staging, error)
         && flm_stage_bytes (preparation, FLM_PREPARED_DECLARATION, study->declaration->text,
                             error);
}

/* The path at which NAME is staged, whose folder is made.  */
static char *
make_place (const FlmPreparation *preparation, const char *name, GError **error)
{
  g_autofree char *path = g_strdup (preparation->staging);
  g_auto (GStrv) parts = g_strsplit (name, "/", 0);
  for (char **part = parts + 1; *part; part++)
    {
      if (!g_file_test (path, G_FILE_TEST_IS_DIR) && !flm_folder_make (path, error))
        return NULL;
      g_autofree char *folder = path;
      path = g_build_filename (folder, *part, NULL);
    }
  return g_steal_pointer (&path);
}

static void
list_file (FlmPreparation *preparation, const char *name, GBytes *bytes)
{
  const FlmDigest digest
      = flm_digest_bytes (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  json_object_set_new (json_object_get (preparation->study->identity, "files"), name,
                       json_string (digest.hex));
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

/* Training that was stopped before its first checkpoint can have left files of the old runs.  */
static bool
remove_old_runs (const FlmStudy *study, const char *prepared, GError **error)
{
  g_autoptr (FlmDeclaration) old = flm_declaration_read (prepared, NULL);
  for (size_t i = 0; old && i < old->run_count; i++)
    {
      g_autofree char *name = flm_run_folder_name (&old->runs[i]);
      g_autofree char *path = flm_study_path (study, name);
      if (!old->runs[i].adopted && !flm_folder_remove (path, error))
        return false;
    }
  return true;
}

bool
flm_staging_commit (FlmPreparation *preparation, GError **error)
{
  FlmStudy *study = preparation->study;
  g_autofree char *identity = flm_study_path (study, FLM_IDENTITY_FILE);
  g_autofree char *prepared = flm_study_path (study, FLM_PREPARED_FOLDER);
  g_autofree char *old = flm_study_path (study, OLD_FOLDER);
  if (g_remove (identity) != 0 && errno != ENOENT)
    return flm_fail_errno (error, identity, "remove");
  if (!flm_file_sync_name (identity, error) || !remove_old_runs (study, prepared, error))
    return false;
  if (g_rename (prepared, old) != 0 && errno != ENOENT)
    return flm_fail_errno (error, prepared, "replace");
  if (g_rename (preparation->staging, prepared) != 0)
    return flm_fail_errno (error, prepared, "replace");
  flm_record_sweep (study, FLM_IDENTITY_FILE);
  return flm_file_sync_name (prepared, error)
         && flm_record_write (study, FLM_IDENTITY_FILE, study->identity, &study->identity_digest,
                              error);
}

void
flm_staging_clear (FlmPreparation *preparation)
{
  g_autofree char *old = flm_study_path (preparation->study, OLD_FOLDER);
  flm_folder_remove (old, NULL);
  if (preparation->staging)
    flm_folder_remove (preparation->staging, NULL);
  g_clear_pointer (&preparation->staging, g_free);
}
