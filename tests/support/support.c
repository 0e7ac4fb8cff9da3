/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "support/support.h"

#include "base/file.h"
#include "base/libraries.h"

static char *scratch_folder;

static void
remove_scratch_folder (void)
{
  flm_folder_remove (scratch_folder, NULL);
  g_free (scratch_folder);
}

void
flm_test_start (int *count, char ***arguments)
{
  g_test_init (count, arguments, NULL);
  flm_libraries_start ();
  scratch_folder = g_dir_make_tmp ("flm-test-XXXXXX", NULL);
  g_assert_nonnull (scratch_folder);
  atexit (remove_scratch_folder);
}

char *
flm_test_data (const char *name)
{
  const char *folder = g_getenv ("FLM_TEST_DATA");
  if (folder && *folder)
    return g_build_filename (folder, name, NULL);
  g_test_skip ("FLM_TEST_DATA is not set");
  return NULL;
}

json_t *
flm_test_data_json (const char *name)
{
  g_autofree char *path = flm_test_data (name);
  g_autoptr (GError) error = NULL;
  json_t *value = path ? flm_json_read (path, &error) : NULL;
  g_assert_no_error (error);
  return value;
}

char *
flm_test_scratch (const char *name)
{
  return g_build_filename (scratch_folder, name, NULL);
}

char *
flm_test_file (const char *name, const char *text)
{
  char *path = flm_test_scratch (name);
  g_assert_true (
      g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, NULL));
  return path;
}

void
flm_test_refused (GError **error, const char *part)
{
  if (!*error)
    g_error ("expected an error with '%s', but there was none", part);
  if (!strstr ((*error)->message, part))
    g_error ("expected an error with '%s', but got '%s'", part, (*error)->message);
  g_clear_error (error);
}
