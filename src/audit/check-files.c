/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Accounting for every file

    A second score or a run that the declaration does not know is how choosing
    among results would look.  So nothing that looks like a record may lie in @file{prepared/},
    @file{runs/} or @file{scores/} unless another record lists it.  Whatever else lies there is
    litter, which is named but is no finding.  The rest of the folder is the author's.  */

#include "audit/checks.h"

#include "store/folders.h"

static void
check_prepared (FlmExaminer examiner, json_t *files)
{
  const char *name;
  json_t *expected;
  json_object_foreach (files, name, expected)
    {
      const FlmSite site = FLM_SITE (examiner, PREPARED, name);
      if (!g_str_has_prefix (name, FLM_PREPARED_FOLDER "/"))
        {
          flm_expect (site, "the name", false, "one under " FLM_PREPARED_FOLDER "/", name);
          continue;
        }
      if (!g_hash_table_contains (examiner.findings->digests, name))
        {
          g_autoptr (GError) error = NULL;
          g_autoptr (GBytes) bytes = flm_exam_map (examiner, name, FLM_JSON_LIMIT, &error);
          flm_exam_enter (examiner, name, bytes, 0, error);
        }
      flm_expect_text (site, "SHA-256", json_string_value (expected),
                       g_hash_table_lookup (examiner.findings->digests, name));
    }
}

/* Adds to NAMES the payloads that training may have written for RUN and not yet committed.  */
static void
add_uncommitted (const FlmExamination *exam, const FlmRun *run, GHashTable *names)
{
  g_autofree char *folder = flm_run_folder_name (run);
  if (run->adopted || !flm_exam_has (exam, folder))
    return;
  if (flm_traits (&run->spec).is_network)
    g_hash_table_add (names, flm_run_file_name (run, FLM_RUN_VALIDATION, 0));
  for (uint32_t update = 0; update < flm_spec_last_update (&run->spec);)
    {
      update = flm_spec_next_checkpoint (&run->spec, update);
      for (FlmRunFile kind = 0; kind < FLM_RUN_MANIFEST; kind++)
        {
          g_autofree char *name = flm_run_file_name (run, kind, update);
          if (flm_exam_has (exam, name))
            g_hash_table_add (names, g_steal_pointer (&name));
        }
    }
}

/* Adds NAME and the folders above it.  */
static void
add_with_folders (GHashTable *names, const char *name)
{
  for (const char *end = name + strlen (name); end; end = g_strrstr_len (name, end - name, "/"))
    g_hash_table_add (names, g_strndup (name, (size_t)(end - name)));
}

/** A folder that holds nothing but litter is named in place of its files.  OURS has the records and
    the folders that hold them.  */

static void
name_litter (const FlmExamination *exam, const GList *names, GHashTable *ours)
{
  for (size_t i = 0; i < exam->declaration->run_count; i++)
    {
      g_autofree char *folder = flm_run_folder_name (exam->runs[i].run);
      add_with_folders (ours, folder);
    }
  for (; names; names = names->next)
    {
      const char *name = names->data;
      g_autofree char *parent = g_path_get_dirname (name);
      if (g_hash_table_contains (ours, name) || !strchr (name, '/')
          || (strchr (parent, '/') && !g_hash_table_contains (ours, parent)))
        continue;
      const bool is_folder
          = GPOINTER_TO_UINT (g_hash_table_lookup (exam->listing, name)) == FLM_ENTRY_FOLDER;
      g_autofree char *shown = g_strconcat (name, is_folder ? "/" : "", NULL);
      g_ptr_array_add (exam->audit->litter, g_utf8_make_valid (shown, -1));
    }
}

void
flm_check_files (FlmExaminer examiner)
{
  const FlmExamination *exam = examiner.exam;
  json_t *files = json_object_get (exam->audit->identity, "files");
  check_prepared (examiner, files);
  g_autoptr (GHashTable) uncommitted
      = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (size_t i = 0; i < exam->declaration->run_count; i++)
    if (!exam->runs[i].audited->complete || exam->runs[i].audited->divergence)
      add_uncommitted (exam, exam->runs[i].run, uncommitted);

  g_autoptr (GHashTable) ours = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GList) names
      = g_list_sort (g_hash_table_get_keys (exam->listing), (GCompareFunc)strcmp);
  for (const GList *link = names; link; link = link->next)
    {
      const char *name = link->data;
      const guint kind = GPOINTER_TO_UINT (g_hash_table_lookup (exam->listing, name));
      const bool prepared = g_str_has_prefix (name, FLM_PREPARED_FOLDER "/");
      const bool listed = prepared ? json_object_get (files, name) != NULL
                                   : g_hash_table_contains (examiner.findings->digests, name);
      if (kind == FLM_ENTRY_FOLDER || !(listed || flm_name_looks_like_record (name)))
        continue;
      add_with_folders (ours, name);
      if ((prepared && !files) || (!listed && g_hash_table_contains (uncommitted, name)))
        continue;
      const char *const expected = "a file that a record lists";
      flm_expect (FLM_SITE (examiner, LISTED, name), "the file", listed, expected,
                  listed ? expected : "one that none lists");
      if (listed && kind == FLM_ENTRY_FILE)
        g_ptr_array_add (exam->audit->files, g_strdup (name));
    }
  name_litter (exam, names, ours);
}
