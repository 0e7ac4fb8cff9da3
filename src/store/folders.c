/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Telling records from litter

    A pattern is wider than the names that a study writes, so that a second score or a run that was
    never declared still counts as a record.  No record is hidden, or lies in a hidden folder.  */

#include "store/folders.h"

#include "base/file.h"

#include <errno.h>
#include <unistd.h>

/* A pattern has at most one star.  Bytes are compared, since a name need not be UTF-8.  */
static bool
matches_any (const char *const *patterns, const char *name)
{
  for (; *patterns; patterns++)
    {
      const char *star = strchr (*patterns, '*');
      if (star ? strncmp (name, *patterns, (size_t)(star - *patterns)) == 0
                     && g_str_has_suffix (name, star + 1)
               : strcmp (name, *patterns) == 0)
        return true;
    }
  return false;
}

bool
flm_name_looks_like_record (const char *name)
{
  static const char *const whole[] = { FLM_DECLARATION_FILE,
                                       FLM_IDENTITY_FILE,
                                       FLM_SELECTION_FILE,
                                       FLM_RESULTS_FILE,
                                       FLM_SCORES_FOLDER "/*.json",
                                       FLM_PREPARED_FOLDER "/*.json",
                                       FLM_PREPARED_FOLDER "/*.yaml",
                                       FLM_PREPARED_FOLDER "/*.tokens",
                                       FLM_PREPARED_FOLDER "/*.npz",
                                       NULL };
  static const char *const of_a_run[] = { "*.safetensors",  "manifest-*.json", "validation-*.json",
                                          "history-*.json", "divergence.json", NULL };
  const char *slash = strrchr (name, '/');
  return !strstr (name, "/.")
         && (matches_any (whole, name) || (slash && matches_any (of_a_run, slash + 1)));
}

bool
flm_folder_may_hold_record (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  if (!g_file_test (path, G_FILE_TEST_IS_DIR))
    return g_file_test (path, G_FILE_TEST_IS_SYMLINK);
  g_autoptr (GPtrArray) entries = flm_folder_list (path, NULL);
  for (guint i = 0; entries && i < entries->len; i++)
    {
      g_autofree char *below = g_build_filename (name, entries->pdata[i], NULL);
      if (flm_name_looks_like_record (below))
        return true;
    }
  return !entries;
}

static bool
check_folder (const char *folder, const char *name, GError **error)
{
  g_autofree char *path = g_build_filename (folder, name, "/", NULL);
  if (access (path, R_OK | X_OK) == 0 || errno == ENOTDIR)
    return true;
  path[strlen (path) - 1] = '\0';
  if (errno != ENOENT)
    return flm_fail_errno (error, path, "open the folder");
  g_autofree char *target = g_file_read_link (path, NULL);
  return !target
         || flm_fail (error, FLM_ERROR_INPUT,
                      "%s: a link to %s, which is not there; mount, restore or make that folder",
                      path, target);
}

bool
flm_folders_check (const char *folder, const FlmDeclaration *declaration, GError **error)
{
  static const char *const names[] = { FLM_PREPARED_FOLDER, FLM_PREPARED_GRAPHS, FLM_PREPARED_NULLS,
                                       FLM_RUNS_FOLDER, FLM_SCORES_FOLDER };
  for (size_t i = 0; i < G_N_ELEMENTS (names); i++)
    if (!check_folder (folder, names[i], error))
      return false;
  for (size_t i = 0; declaration && i < declaration->run_count; i++)
    {
      g_autofree char *name = flm_run_folder_name (&declaration->runs[i]);
      if (!check_folder (folder, name, error))
        return false;
    }
  return true;
}
