/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Accounting for every file

    A second score or a run that the declaration does not know is how choosing
    among results would look.  So nothing may lie in @file{prepared/}, @file{runs/}
    or @file{scores/} without a record that lists it.  The rest of the folder is
    the author's.  */

#include "audit/checks.h"

#include <fnmatch.h>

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

/** Two kinds of file mean nothing and are let be: what a killed writer leaves,
    and what file managers and network file systems scatter in every folder.  */

static bool
is_litter (const char *name)
{
#define SIX "[A-Z0-9][A-Z0-9][A-Z0-9][A-Z0-9][A-Z0-9][A-Z0-9]"
  static const char *const patterns[] = { "*.json." SIX, "*.safetensors." SIX, ".DS_Store", "._*",
                                          "Thumbs.db",   "desktop.ini",        ".nfs*" };
  g_autofree char *base = g_path_get_basename (name);
  for (size_t i = 0; i < G_N_ELEMENTS (patterns); i++)
    if (fnmatch (patterns[i], base, 0) == 0)
      return true;
  return false;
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

void
flm_check_files (FlmExaminer examiner)
{
  const FlmExamination *exam = examiner.exam;
  json_t *files = json_object_get (exam->audit->identity, "files");
  check_prepared (examiner, files);
  g_autoptr (GHashTable) uncommitted
      = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (size_t i = 0; i < exam->declaration->run_count; i++)
    if (!exam->runs[i].audited->complete)
      add_uncommitted (exam, exam->runs[i].run, uncommitted);

  g_autoptr (GList) names
      = g_list_sort (g_hash_table_get_keys (exam->listing), (GCompareFunc)strcmp);
  for (const GList *link = names; link; link = link->next)
    {
      const char *name = link->data;
      const guint kind = GPOINTER_TO_UINT (g_hash_table_lookup (exam->listing, name));
      const bool prepared = g_str_has_prefix (name, FLM_PREPARED_FOLDER "/");
      if (kind == FLM_ENTRY_FOLDER || (prepared && !files))
        continue;
      const bool listed = prepared ? json_object_get (files, name) != NULL
                                   : g_hash_table_contains (examiner.findings->digests, name);
      if (!listed && (g_hash_table_contains (uncommitted, name) || is_litter (name)))
        continue;
      const char *const expected = "a file that a record lists";
      flm_expect (FLM_SITE (examiner, LISTED, name), "the file", listed, expected,
                  listed ? expected
                  : kind == FLM_ENTRY_FILE
                      ? "one that none lists"
                      : "a link, or something else that an audit does not open");
      if (listed && kind == FLM_ENTRY_FILE)
        g_ptr_array_add (exam->audit->files, g_strdup (name));
    }
}
