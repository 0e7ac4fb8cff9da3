/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "support/study.h"

#include "base/file.h"
#include "prepare/prepare.h"
#include "run/gate.h"
#include "run/score.h"
#include "run/train.h"

const FlmPoolOptions flm_test_pool = { .jobs = 1, .threads = 1 };

char *
flm_test_study_declare (const char *name, const char *changes)
{
  g_autofree char *source = flm_data_path ("tests/support/tiny.yaml");
  g_autofree char *tiny = NULL;
  g_assert_true (g_file_get_contents (source, &tiny, NULL, NULL));
  g_autofree char *both = g_strconcat (changes, "\n", tiny, NULL);
  g_auto (GStrv) lines = g_strsplit (both, "\n", 0);
  g_autoptr (GHashTable) keys = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  for (char **line = lines; *line; line++)
    if (g_hash_table_add (keys, g_strndup (*line, strcspn (*line, ":"))) && strstr (*line, ": "))
      g_string_append_printf (text, "%s\n", *line);

  char *folder = flm_test_scratch (name);
  g_autofree char *path = g_build_filename (folder, FLM_DECLARATION_FILE, NULL);
  g_assert_true (flm_folder_make (folder, NULL)
                 && flm_file_write (path, text->str, text->len, NULL));
  return folder;
}

FlmStudy *
flm_test_study (const char *name, const char *changes, FlmTestStage stage)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *folder = flm_test_study_declare (name, changes);
  flm_study_prepare (folder, false, NULL, NULL, &error);
  g_assert_no_error (error);
  FlmStudy *study = flm_study_open (folder, &error);
  if (!error && stage >= FLM_TEST_TRAINED)
    flm_study_train (study, NULL, &flm_test_pool, &error);
  if (!error && stage >= FLM_TEST_FROZEN)
    json_decref (flm_study_freeze (study, &flm_test_pool, &error));
  if (!error && stage >= FLM_TEST_SCORED)
    json_decref (flm_study_score (study, &flm_test_pool, &error));
  g_assert_no_error (error);
  return study;
}

static void
copy_tree (const char *source, const char *target)
{
  g_autoptr (GPtrArray) names = flm_folder_list (source, NULL);
  if (!names)
    {
      g_autofree char *bytes = NULL;
      gsize size = 0;
      g_assert_true (g_file_get_contents (source, &bytes, &size, NULL));
      g_assert_true (g_file_set_contents_full (target, bytes, (gssize)size,
                                               G_FILE_SET_CONTENTS_NONE, 0666, NULL));
      return;
    }
  g_assert_cmpint (g_mkdir_with_parents (target, 0777), ==, 0);
  for (guint i = 0; i < names->len; i++)
    {
      g_autofree char *from = g_build_filename (source, names->pdata[i], NULL);
      g_autofree char *to = g_build_filename (target, names->pdata[i], NULL);
      copy_tree (from, to);
    }
}

char *
flm_test_study_copy (const char *folder, const char *name)
{
  char *copy = flm_test_scratch (name);
  g_assert_true (flm_folder_remove (copy, NULL));
  copy_tree (folder, copy);
  return copy;
}

json_t *
flm_test_record (const FlmStudy *study, const char *name)
{
  g_autofree char *path = flm_study_path (study, name);
  return flm_json_read (path, NULL);
}
