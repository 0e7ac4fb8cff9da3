/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Writing a report without losing anything

    The list of files may have come with someone else's study, so it is trusted
    only for names that a report could have, and no link is followed.  */

#include "report/publish.h"

#include "base/file.h"
#include "base/path.h"
#include "declaration/declaration.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define LIST "files.json"
#define WRITER "flm-audit report"

static const char *const subfolders[] = { "csv", "figures", "tables" };

static bool
is_there (const char *path)
{
  GStatBuf status;
  return g_lstat (path, &status) == 0;
}

static bool
in_the_way (const char *path, GError **error)
{
  return flm_fail (
      error, FLM_ERROR_INPUT,
      "%s: not as an earlier report left it, so it will not be replaced; move it away, "
      "or name another folder with -o",
      path);
}

/* Under each name, the digests that the file may have.  */
static json_t *
read_list (const char *folder, GError **error)
{
  g_autofree char *path = g_build_filename (folder, LIST, NULL);
  if (!is_there (path))
    return json_object ();
  g_autoptr (json_t) record = flm_json_read (path, NULL);
  json_t *files = json_object_get (record, "files");
  if (json_integer_value (json_object_get (record, "format")) == 1 && json_is_object (files)
      && g_strcmp0 (json_string_value (json_object_get (record, "writer")), WRITER) == 0)
    return json_incref (files);
  in_the_way (path, error);
  return NULL;
}

static bool
write_list (const char *folder, json_t *files, GError **error)
{
  g_autofree char *path = g_build_filename (folder, LIST, NULL);
  g_autoptr (json_t) record
      = json_pack ("{si ss sO}", "format", 1, "writer", WRITER, "files", files);
  return flm_json_write (path, record, error);
}

static bool
is_ours (json_t *listed, const char *name, const char *path)
{
  FlmDigest digest;
  if (!g_regex_match_simple ("^(report|(csv|figures|tables)/[a-z0-9_-]+)\\.[a-z]+$", name,
                             G_REGEX_DOLLAR_ENDONLY, 0)
      || g_file_test (path, G_FILE_TEST_IS_SYMLINK) || !g_file_test (path, G_FILE_TEST_IS_REGULAR)
      || !flm_digest_file (path, &digest, NULL))
    return false;
  json_t *digests = json_object_get (listed, name);
  for (size_t i = 0; i < json_array_size (digests); i++)
    if (g_strcmp0 (json_string_value (json_array_get (digests, i)), digest.hex) == 0)
      return true;
  return false;
}

static bool
may_write (json_t *listed, const char *folder, const char *name, GError **error)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  return !is_there (path) || is_ours (listed, name, path) || in_the_way (path, error);
}

static bool
check_subfolders (const char *folder, GError **error)
{
  for (size_t i = 0; i < G_N_ELEMENTS (subfolders); i++)
    {
      g_autofree char *path = g_build_filename (folder, subfolders[i], NULL);
      if (is_there (path)
          && (g_file_test (path, G_FILE_TEST_IS_SYMLINK)
              || !g_file_test (path, G_FILE_TEST_IS_DIR)))
        return in_the_way (path, error);
    }
  return true;
}

static bool
write_files (FlmEdition *edition, const char *folder, GError **error)
{
  for (GTreeNode *file = g_tree_node_first (edition); file; file = g_tree_node_next (file))
    {
      g_autofree char *path = g_build_filename (folder, g_tree_node_key (file), NULL);
      g_autofree char *parent = g_path_get_dirname (path);
      GBytes *bytes = g_tree_node_value (file);
      if ((!is_there (parent) && !flm_folder_make (parent, error))
          || !flm_file_write (path, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes),
                              error))
        return false;
    }
  return true;
}

/* A table or a PDF left from an earlier report would pass for part of this one.  */
static bool
remove_stale (json_t *listed, json_t *fresh, const char *folder, GError **error)
{
  const char *name = NULL;
  json_t *digests = NULL;
  json_object_foreach (listed, name, digests)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      if (!json_object_get (fresh, name) && is_ours (listed, name, path) && g_unlink (path) != 0)
        return flm_fail_errno (error, path, "remove");
    }
  return true;
}

bool
flm_edition_write (FlmEdition *edition, const char *folder, GError **error)
{
  g_autoptr (json_t) listed = read_list (folder, error);
  if (!listed || !check_subfolders (folder, error))
    return false;
  g_autoptr (json_t) fresh = json_object ();
  for (GTreeNode *file = g_tree_node_first (edition); file; file = g_tree_node_next (file))
    {
      const char *name = g_tree_node_key (file);
      GBytes *bytes = g_tree_node_value (file);
      const FlmDigest digest = flm_digest_of (bytes);
      if (!may_write (listed, folder, name, error))
        return false;
      json_object_set_new (fresh, name, json_pack ("[s]", digest.hex));
      json_t *either = json_pack ("[s]", digest.hex);
      json_array_extend (either, json_object_get (listed, name));
      json_object_set_new (listed, name, either);
    }
  return flm_folder_make (folder, error) && write_list (folder, listed, error)
         && write_files (edition, folder, error) && remove_stale (listed, fresh, folder, error)
         && write_list (folder, fresh, error);
}

/* PATH, or else the nearest folder above it that is there.  */
static char *
nearest_present (const char *path)
{
  g_autofree char *parent = g_path_get_dirname (path);
  return is_there (path) || strcmp (parent, path) == 0 ? g_strdup (path) : nearest_present (parent);
}

/* Neither FOLDER nor that PART of the study need exist yet.  */
static bool
check_outside (const char *folder, const char *study, const char *part, GError **error)
{
  g_autofree char *root = g_canonicalize_filename (study, NULL);
  g_autofree char *outer = g_canonicalize_filename (part, root);
  g_autofree char *inner = g_canonicalize_filename (folder, NULL);
  g_autofree char *present = nearest_present (folder);
  const bool named_inside = g_str_has_prefix (inner, outer) && strchr ("/", inner[strlen (outer)]);
  return !(named_inside || flm_path_lies_within (present, outer))
         || flm_fail (
             error, FLM_ERROR_INPUT,
             "%s: a report inside '%s' would change the study; name another folder with -o", folder,
             part);
}

static bool
check_writable (const char *folder, GError **error)
{
  g_autofree char *present = nearest_present (folder);
  return (g_file_test (present, G_FILE_TEST_IS_DIR) && g_access (present, W_OK) == 0)
         || flm_fail (error, FLM_ERROR_SYSTEM,
                      "%s: not a folder that can be written to; name another with -o", present);
}

bool
flm_edition_check_place (const char *folder, const char *study, GError **error)
{
  static const char *const audited[]
      = { "prepared", "runs", "scores", "data/prepared", "data/runs", "data/scores" };
  for (size_t i = 0; i < G_N_ELEMENTS (audited); i++)
    if (!check_outside (folder, study, audited[i], error))
      return false;
  g_autoptr (FlmDeclaration) declaration = flm_declaration_read (study, NULL);
  for (size_t i = 0; declaration && declaration->inputs[i]; i++)
    if (!check_outside (folder, study, declaration->inputs[i]->path, error))
      return false;

  g_autoptr (json_t) listed = check_writable (folder, error) ? read_list (folder, error) : NULL;
  if (!listed || !check_subfolders (folder, error))
    return false;
  static const char *const mains[]
      = { "report.html", "report.md", "report.tex", "report.json", "report.pdf" };
  for (size_t i = 0; i < G_N_ELEMENTS (mains); i++)
    if (!may_write (listed, folder, mains[i], error))
      return false;
  return true;
}
