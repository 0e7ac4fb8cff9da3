/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Finding what was not read

    A source is packed whole only where it is plain that all of it was read, since then it keeps the
    digest that the identity binds.  In any doubt it is extracted.  */

#include "bundle/extract.h"

#include "base/file.h"
#include "base/stream.h"
#include "declaration/nulls.h"
#include "graph/npz.h"
#include "store/names.h"

#include <archive.h>
#include <archive_entry.h>

/* Whether each line of the file is blank, or an object with one member.  */
static bool
has_one_field (const char *path, const char *member)
{
  g_autoptr (GBytes) bytes = flm_stream_read_all (path, member, FLM_TEXT_LIMIT, NULL);
  if (!bytes)
    return false;
  FlmText rest
      = flm_text_skip_mark ((FlmText){ g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes) });
  while (rest.size > 0)
    {
      const FlmText line = flm_text_take_line (&rest);
      g_autoptr (json_t) record
          = json_loadb (line.bytes, line.size, JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, NULL);
      if (json_object_size (record) != 1
          && (flm_text_valid_size (line) < line.size || flm_text_strip (line).size > 0))
        return false;
    }
  return true;
}

static bool
holds_only_text (const FlmResolved *source)
{
  if (!g_file_test (source->path, G_FILE_TEST_IS_DIR))
    return has_one_field (source->path, source->member);
  g_autoptr (GPtrArray) files = flm_source_list (source->path, NULL);
  for (guint i = 0; files && i < files->len; i++)
    {
      g_autofree char *path = g_build_filename (source->path, files->pdata[i], NULL);
      if (!has_one_field (path, NULL))
        return false;
    }
  return files != NULL;
}

/** Reading drops a byte-order mark at the start of a text.  So a document that begins with one all
    the same is given another to lose.  */

static GBytes *
extract_text (FlmTextLayout layout, const FlmResolved *source, GError **error)
{
  layout.literal = layout.drops_trailing = true;
  g_autoptr (FlmDocuments) documents
      = flm_source_read (&(FlmTextSource){ source->path, source->member }, &layout, NULL, error);
  if (!documents)
    return NULL;
  GString *lines = g_string_new (NULL);
  for (size_t i = 0; i < flm_documents_count (documents); i++)
    {
      const FlmText text = flm_documents_text (documents, i);
      g_autoptr (GString) value
          = g_string_new (flm_text_skip_mark (text).size < text.size ? "\xef\xbb\xbf" : "");
      g_string_append_len (value, text.bytes, (gssize)text.size);
      g_autoptr (json_t) record = json_pack ("{so}", layout.field ?: "text",
                                             json_stringn_nocheck (value->str, value->len));
      g_autofree char *line = flm_json_compact (record);
      g_string_append_c (g_string_append (lines, line), '\n');
    }
  return g_string_free_to_bytes (lines);
}

/* The set of the names in a zip file.  */
static GHashTable *
list_members (GBytes *zip)
{
  GHashTable *names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  struct archive *archive = archive_read_new ();
  struct archive_entry *entry;
  int status;
  archive_read_support_format_zip_seekable (archive);
  if (archive_read_open_memory (archive, g_bytes_get_data (zip, NULL), g_bytes_get_size (zip))
      == ARCHIVE_OK)
    while ((status = archive_read_next_header (archive, &entry)) == ARCHIVE_OK
           || status == ARCHIVE_WARN)
      g_hash_table_add (names, g_strdup (archive_entry_pathname (entry) ?: ""));
  archive_read_free (archive);
  return names;
}

/** The prepared graph is what was read of a graph's file, and so is its extract.  */

static bool
extract_graph (const char *folder, uint32_t graph, const FlmNull *null, const FlmResolved *source,
               GBytes **extract, GError **error)
{
  g_autofree char *name = flm_prepared_graph_name (graph, null);
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autoptr (GBytes) prepared = flm_file_read (path, FLM_GRAPH_FILE_LIMIT, error);
  if (!prepared)
    return false;
  g_autoptr (GBytes) file
      = source->member
            ? flm_stream_read_all (source->path, source->member, FLM_GRAPH_FILE_LIMIT, error)
            : flm_file_read (source->path, FLM_GRAPH_FILE_LIMIT, error);
  if (!file)
    return false;
  g_autoptr (GHashTable) held = list_members (file), read = list_members (prepared);
  GHashTableIter names;
  g_hash_table_iter_init (&names, held);
  for (void *array; !*extract && g_hash_table_iter_next (&names, &array, NULL);)
    if (!g_hash_table_contains (read, array))
      *extract = g_bytes_ref (prepared);
  return true;
}

bool
flm_extract_make (const char *folder, const FlmDeclaration *declaration, const FlmInput *input,
                  const FlmResolved *source, GBytes **extract, GError **error)
{
  for (uint32_t i = 0; i < declaration->graphs.count; i++)
    if (declaration->graphs.items[i].input == input)
      return extract_graph (folder, i, NULL, source, extract, error);
  for (size_t i = 0; i < declaration->run_count; i++)
    {
      const FlmRunSpec *spec = &declaration->runs[i].spec;
      if (spec->null && spec->null->source
          && flm_declaration_null_input (declaration, spec->null) == input)
        return extract_graph (folder, spec->graph, spec->null, source, extract, error);
    }
  const FlmDeclaredCorpus *corpus = &declaration->corpus;
  for (const FlmInput **text = corpus->sources; *text; text++)
    if (*text == input && corpus->layout.format == FLM_TEXT_JSONL && !holds_only_text (source))
      return (*extract = extract_text (corpus->layout, source, error)) != NULL;
  return true;
}
