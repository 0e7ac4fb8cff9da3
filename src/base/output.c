/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Telling records and inputs from other files

    A path can reach a study's records through a link, and a study's @file{runs} may itself be a
    link to scratch space.  So a path is judged both as it is spelt and as it resolves.  */

#include "base/output.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

/* The entries of a study's folder that hold its records.  The first marks a prepared study.  */
static const char *const records[]
    = { "identity.json", "prepared", "runs", "selection.json", "scores", "results.json", NULL };

static bool
names_a_record (const char *absolute)
{
  g_autofree char *name = g_path_get_basename (absolute), *parent = g_path_get_dirname (absolute);
  g_autofree char *identity = g_build_filename (parent, records[0], NULL);
  return (g_strv_contains (records, name) && g_file_test (identity, G_FILE_TEST_EXISTS))
         || (strcmp (parent, absolute) != 0 && names_a_record (parent));
}

static bool
lies_among_records (const char *path)
{
  g_autofree char *name = g_path_get_basename (path), *parent = g_path_get_dirname (path);
  g_autofree char *spelt = g_canonicalize_filename (path, NULL);
  g_autofree char *real_parent = realpath (parent, NULL);
  g_autofree char *resolved = real_parent ? g_build_filename (real_parent, name, NULL) : NULL;
  return names_a_record (spelt) || (resolved && names_a_record (resolved));
}

static bool
is_input (const FlmOutputGuard *guard, const struct stat *file)
{
  struct stat other;
  for (const char *const *input = guard->inputs; input && *input; input++)
    if (stat (*input, &other) == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino)
      return true;
  return false;
}

bool
flm_output_check (const FlmOutputGuard *guard, const char *path, GError **error)
{
  struct stat old;
  const bool exists = stat (path, &old) == 0;
  if (!exists && errno != ENOENT)
    return flm_fail_errno (error, path, "write");
  if (exists && !S_ISREG (old.st_mode))
    return flm_fail (error, FLM_ERROR_INPUT, "%s: not a regular file", path);
  if (exists && is_input (guard, &old))
    return flm_fail (error, FLM_ERROR_INPUT, "%s: the output would replace an input", path);
  if (guard->force)
    return true;
  if (lies_among_records (path))
    return flm_fail (error, FLM_ERROR_PROTOCOL,
                     "%s: lies among a study's records; name another file, or add --force", path);
  return !exists || guard->is_own (path, guard->data)
         || flm_fail (error, FLM_ERROR_INPUT,
                      "%s: exists, and is no output of '%s'; name another file, or add --force",
                      path, guard->command);
}
