/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Reading a stranger's folder  */

#include "audit/examination.h"

#include "base/file.h"
#include "base/path.h"
#include "graph/npz.h"

#include <sys/stat.h>

enum
{
  DEEPEST = 6 /* folders below the study's; a study needs four */
};

bool
flm_exam_holds (const FlmExamination *exam, const char *path)
{
  return flm_path_lies_within (path, exam->audit->folder);
}

/** A link to a file in the folder is as good as the file, since tools that keep
    data under version control make such links.  */

static void
list (const char *folder, const char *name, uint32_t depth, GHashTable *listing)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  struct stat status;
  if (lstat (path, &status) != 0)
    return;
  g_autoptr (GPtrArray) entries
      = S_ISDIR (status.st_mode) && depth < DEEPEST ? flm_folder_list (path, NULL) : NULL;
  const bool is_file = S_ISREG (status.st_mode)
                       || (S_ISLNK (status.st_mode) && flm_path_lies_within (path, folder)
                           && g_file_test (path, G_FILE_TEST_IS_REGULAR));
  const FlmEntryKind kind = entries ? FLM_ENTRY_FOLDER : is_file ? FLM_ENTRY_FILE : FLM_ENTRY_STRAY;
  g_hash_table_insert (listing, g_strdup (name), GUINT_TO_POINTER (kind));
  for (guint i = 0; entries && i < entries->len; i++)
    {
      g_autofree char *below = g_build_filename (name, entries->pdata[i], NULL);
      list (folder, below, depth + 1, listing);
    }
}

/** What is made last is listed first, so a study that advances meanwhile never
    seems to have skipped a step.  */

GHashTable *
flm_listing_take (const char *folder)
{
  static const char *const names[]
      = { FLM_RESULTS_FILE,  FLM_SCORES_FOLDER,   FLM_SELECTION_FILE,  FLM_RUNS_FOLDER,
          FLM_IDENTITY_FILE, FLM_PREPARED_FOLDER, FLM_DECLARATION_FILE };
  GHashTable *listing = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (names); i++)
    list (folder, names[i], 0, listing);
  return listing;
}

bool
flm_exam_has (const FlmExamination *exam, const char *name)
{
  return g_hash_table_contains (exam->listing, name);
}

GBytes *
flm_exam_map (FlmExaminer examiner, const char *name, size_t limit, GError **error)
{
  const guint kind = GPOINTER_TO_UINT (g_hash_table_lookup (examiner.exam->listing, name));
  if (kind != FLM_ENTRY_FILE)
    {
      g_set_error_literal (error, FLM_ERROR, FLM_ERROR_INPUT,
                           kind ? "no plain file inside the study's folder" : "no such file");
      return NULL;
    }
  g_autofree char *path = g_build_filename (examiner.exam->audit->folder, name, NULL);
  g_autoptr (GError) cause = NULL;
  GBytes *bytes = flm_file_read (path, limit, &cause);
  if (!bytes)
    g_set_error (error, cause->domain, cause->code, "%s%s", name, cause->message + strlen (path));
  return bytes;
}

FlmDigest
flm_exam_enter (FlmExaminer examiner, const char *name, GBytes *bytes, FlmPart part,
                const GError *error)
{
  FlmDigest digest = { "" };
  if (bytes)
    digest = flm_digest_of (bytes);
  g_hash_table_insert (examiner.findings->digests, g_strdup (name), g_strdup (digest.hex));
  if (!flm_expect_success (FLM_SITE (examiner, READABLE, name), "the file", "a well-formed file",
                           error))
    flm_findings_lack (examiner.findings, part, "%s could not be read", name);
  return digest;
}

static bool
read_record (FlmExaminer examiner, const char *name, const FlmSchema *schema, FlmPart part,
             void *record, FlmStored *stored)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) text = flm_exam_map (examiner, name, FLM_JSON_LIMIT, &error);
  const bool sound = text && flm_record_parse (text, name, schema, record, stored, &error);
  flm_exam_enter (examiner, name, text, part, error);
  return sound;
}

json_t *
flm_exam_record (FlmExaminer examiner, const char *name, const FlmSchema *schema, FlmPart part,
                 FlmDigest *digest)
{
  g_auto (FlmStored) stored = { 0 };
  read_record (examiner, name, schema, part, NULL, &stored);
  *digest = stored.digest;
  return json_incref (stored.json);
}

const FlmIdentity *
flm_exam_identity (FlmExaminer examiner, const char *name, FlmPart part, FlmStored *stored)
{
  FlmIdentity *identity = flm_arena_allocate (&stored->arena, 1, sizeof *identity);
  return read_record (examiner, name, FLM_SCHEMA (FlmIdentity), part, identity, stored) ? identity
                                                                                        : NULL;
}

json_t *
flm_exam_seed (const FlmRun *run)
{
  return flm_traits (&run->spec).is_network ? json_integer (run->spec.seed) : json_null ();
}

FlmDeclaration *
flm_exam_declaration (FlmExaminer examiner, const char *name, const FlmIdentity *identity,
                      FlmPart part, FlmDigest *digest)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) text = flm_exam_map (examiner, name, FLM_DECLARATION_LIMIT, &error);
  FlmDeclaration *declaration
      = text ? flm_declaration_parse (text, name, identity ? identity->defaults : NULL, &error)
             : NULL;
  *digest = flm_exam_enter (examiner, name, text, part, error);
  return declaration;
}

/** A file that may be very large is hashed only if it parses, so that an absurd
    size costs no time.  */

FlmGraph *
flm_exam_graph (FlmExaminer examiner, uint32_t index, const FlmNull *null)
{
  g_autofree char *name = flm_prepared_graph_name (index, null);
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) file = flm_exam_map (examiner, name, FLM_GRAPH_FILE_LIMIT, &error);
  FlmGraph *graph = file ? flm_graph_parse (file, name, &error) : NULL;
  flm_exam_enter (examiner, name, graph ? file : NULL, FLM_PART_GRAPH, error);
  return graph;
}
