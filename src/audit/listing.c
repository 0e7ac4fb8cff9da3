/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Listing the folder

    What lies behind a link is listed apart, and joins the rest only if it proves to be a study's.  */

#include "audit/listing.h"

#include "base/file.h"
#include "base/path.h"
#include "store/folders.h"
#include "store/record-file.h"
#include "store/records.h"
#include "store/timestamp.h"

#include <sys/stat.h>
#include <unistd.h>

enum
{
  DEEPEST = 6 /* folders below the study's; a study needs four */
};

typedef struct
{
  const char *folder; /* the study's */
  const char *root;   /* that, or the folder behind the last link that was followed */
  GHashTable *entries;
  FlmFindings *findings;
} Lister;

static void list (Lister lister, const char *name, uint32_t depth);

static GHashTable *
new_entries (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

static void
note (Lister lister, const GError *error)
{
  if (flm_error_is_machine (error))
    flm_findings_note_failure (lister.findings, error);
}

/* A closed folder may be litter, such as lost+found; flm_folders_check tells if it is needed.  */
static bool
list_folder (Lister lister, const char *name, uint32_t depth)
{
  g_autofree char *path = g_build_filename (lister.folder, name, NULL);
  if (depth >= DEEPEST || strstr (name, "/.") || access (path, R_OK | X_OK) != 0)
    return false;
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) names = flm_folder_list (path, &error);
  note (lister, error);
  for (guint i = 0; names && i < names->len; i++)
    {
      g_autofree char *below = g_build_filename (name, names->pdata[i], NULL);
      list (lister, below, depth + 1);
    }
  return names != NULL;
}

/** Names such as @file{train.tokens} and @file{manifest-000500.json} show whose a folder is.  A
    score may be called anything, so it has to parse.  */

static gboolean
shows_a_study (void *name, void *kind, void *data)
{
  const Lister *lister = data;
  if (GPOINTER_TO_UINT (kind) != FLM_ENTRY_FILE || !flm_name_looks_like_record (name))
    return false;
  if (g_str_has_prefix (name, FLM_PREPARED_FOLDER))
    return strcmp (name, flm_prepared_tokens_name (FLM_SPLIT_TRAIN)) == 0;
  if (g_str_has_prefix (name, FLM_RUNS_FOLDER))
    return g_str_has_suffix (name, ".json");
  g_autofree char *path = g_build_filename (lister->folder, name, NULL);
  g_auto (FlmStored) stored = { 0 };
  g_autoptr (GError) error = NULL;
  flm_record_read (path, FLM_SCHEMA (FlmTestScore), NULL, &stored, &error);
  note (*lister, error);
  return !error;
}

/* A link from one run's name to another's, such as runs/latest, would list that run twice.  */
static bool
may_follow (const char *name, const char *path, uint32_t depth)
{
  g_autofree char *parent = g_path_get_dirname (path);
  return depth == 0 ? !flm_name_looks_like_record (name)
                    : depth == 1 && g_str_has_prefix (name, FLM_RUNS_FOLDER)
                          && !flm_path_lies_within (path, parent);
}

static FlmEntryKind
list_link (Lister lister, const char *name, const char *path, uint32_t depth)
{
  if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return flm_path_lies_within (path, lister.root) || flm_path_lies_within (path, lister.folder)
               ? FLM_ENTRY_FILE
               : FLM_ENTRY_OTHER;
  g_autoptr (GHashTable) behind = new_entries ();
  if (!may_follow (name, path, depth)
      || !list_folder ((Lister){ lister.folder, path, behind, lister.findings }, name, depth))
    return FLM_ENTRY_OTHER;
  if (g_hash_table_find (behind, shows_a_study, &lister))
    {
      GHashTableIter entries;
      g_hash_table_iter_init (&entries, behind);
      for (void *below, *kind; g_hash_table_iter_next (&entries, &below, &kind);)
        g_hash_table_insert (lister.entries, g_strdup (below), kind);
    }
  return FLM_ENTRY_FOLDER;
}

static void
list (Lister lister, const char *name, uint32_t depth)
{
  g_autofree char *path = g_build_filename (lister.folder, name, NULL);
  struct stat status;
  if (lstat (path, &status) != 0)
    {
      g_autoptr (GError) error = NULL;
      flm_error_set_errno (&error, path, "read");
      note (lister, error);
      return;
    }
  const FlmEntryKind kind = S_ISREG (status.st_mode)   ? FLM_ENTRY_FILE
                            : S_ISLNK (status.st_mode) ? list_link (lister, name, path, depth)
                            : S_ISDIR (status.st_mode) && list_folder (lister, name, depth)
                                ? FLM_ENTRY_FOLDER
                                : FLM_ENTRY_OTHER;
  g_hash_table_insert (lister.entries, g_strdup (name), GUINT_TO_POINTER (kind));
}

/** What is made last is listed first, so a study that advances meanwhile never seems to have
    skipped a step.  */

GHashTable *
flm_listing_take (const char *folder, FlmFindings *findings)
{
  static const char *const names[]
      = { FLM_RESULTS_FILE,  FLM_SCORES_FOLDER,   FLM_SELECTION_FILE,   FLM_RUNS_FOLDER,
          FLM_IDENTITY_FILE, FLM_PREPARED_FOLDER, FLM_DECLARATION_FILE, FLM_TIMESTAMP_ANSWER };
  const Lister lister = { folder, folder, new_entries (), findings };
  for (size_t i = 0; i < G_N_ELEMENTS (names); i++)
    list (lister, names[i], 0);
  return lister.entries;
}
