/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Reading a stranger's files

    Every file is read through here, by its name in the listing and up to a size that its kind
    allows.  Each reading is a comparison of the check @code{records.readable}, and leaves the
    file's digest among the findings, from which @code{files.listed} later knows what was read.  */

#include "audit/examination.h"

#include "base/file.h"
#include "base/path.h"
#include "graph/npz.h"

bool
flm_exam_holds (const FlmExamination *exam, const char *path)
{
  return flm_path_lies_within (path, exam->audit->folder);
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
