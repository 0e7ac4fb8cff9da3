/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Reading files and folders

    A folder is read depth first, in bytewise order of names, so neither the
    file system nor the locale orders the documents.  What version control, file
    managers and editors leave there is passed over.  A backup would be nearly a
    copy of its document, and might be drawn for another split.  */

#include "corpus/source.h"

#include "base/file.h"
#include "base/machine.h"
#include "base/stream.h"
#include "corpus/cutter.h"
#include "corpus/formats.h"

enum
{
  DEEPEST_FOLDER = 32,
  MEMORY_FOR_A_BYTE = 3,
  LONGEST_WORD = 32 * 1000 * 1000 /* encoding takes some thirty times a word's size */
};

typedef struct
{
  FlmTextDraft *draft;
  const FlmTextLayout *layout;
  uint64_t memory;
  FlmSourceFacts facts; /* whose digest is that of the last file */
} Reader;

static bool
cut_file (Reader *reader, GError **error)
{
  const FlmTextDraft *draft = reader->draft;
  const size_t size = draft->text->len - draft->end;
  reader->facts.sha256 = flm_digest_bytes (draft->text->str + draft->end, size);
  reader->facts.files++;
  reader->facts.bytes += size;
  return flm_format_cut (reader->draft, reader->layout, &reader->facts, error);
}

/** A compressed file does not tell its size, so memory is checked as the text
    arrives.  Its block doubles as it grows, and its ids will lie beside it.  */

static bool
check_room (const Reader *reader, uint64_t size, const char *name, GError **error)
{
  if (size > FLM_TEXT_LIMIT)
    return flm_fail (error, FLM_ERROR_LIMIT, "%s: the source passes the limit of %zu bytes", name,
                     FLM_TEXT_LIMIT);
  if (size <= reader->memory / MEMORY_FOR_A_BYTE)
    return true;
  g_autofree char *memory = g_format_size_full (reader->memory, G_FORMAT_SIZE_IEC_UNITS);
  return flm_fail (error, FLM_ERROR_LIMIT,
                   "%s: the text takes over a third of the %s of memory that this process may "
                   "use; use less of it, or ask for more memory",
                   name, memory);
}

static bool
read_file (Reader *reader, const char *path, const char *member, GError **error)
{
  if (!reader->layout->literal && !flm_check_not_workbook (path, error))
    return false;
  g_autoptr (FlmStream) stream = flm_stream_open (path, member, FLM_TEXT_LIMIT, error);
  if (!stream)
    return false;
  const char *name = flm_stream_name (stream);
  flm_text_draft_enter_file (reader->draft, name);
  GString *text = reader->draft->text;
  for (FlmSpan block; flm_stream_block (stream, &block);)
    {
      if (!check_room (reader, (uint64_t)text->len + block.size, name, error))
        return false;
      g_string_append_len (text, block.bytes, (gssize)block.size);
    }
  GError *cause = NULL;
  if (!flm_stream_finish (stream, &cause)
      && !(reader->layout->drops_trailing
           && g_error_matches (cause, FLM_ERROR, FLM_ERROR_TRAILING)))
    {
      g_propagate_error (error, cause);
      return false;
    }
  g_clear_error (&cause);
  return cut_file (reader, error);
}

static bool
is_litter (const char *name)
{
  return name[0] == '.' || g_str_has_suffix (name, "~")
         || (name[0] == '#' && g_str_has_suffix (name, "#"))
         || g_ascii_strcasecmp (name, "Thumbs.db") == 0
         || g_ascii_strcasecmp (name, "desktop.ini") == 0;
}

/* Appends to FILES the names, relative to ROOT, of all files below ROOT/FOLDER.  */
static bool
list_files (const char *root, const char *folder, int depth, GPtrArray *files, GError **error)
{
  if (depth > DEEPEST_FOLDER)
    return flm_fail (error, FLM_ERROR_LIMIT,
                     "%s: folders lie more than %d deep; does a link lead in a circle?", root,
                     DEEPEST_FOLDER);
  g_autofree char *path = g_build_filename (root, folder, NULL);
  g_autoptr (GPtrArray) names = flm_folder_list (path, error);
  for (size_t i = 0; names && i < names->len; i++)
    {
      const char *name = names->pdata[i];
      if (is_litter (name))
        continue;
      g_autofree char *relative = g_build_filename (folder, name, NULL);
      g_autofree char *entry = g_build_filename (path, name, NULL);
      if (!g_file_test (entry, G_FILE_TEST_IS_DIR))
        g_ptr_array_add (files, g_steal_pointer (&relative));
      else if (!list_files (root, relative, depth + 1, files, error))
        return false;
    }
  return names != NULL;
}

GPtrArray *
flm_source_list (const char *folder, GError **error)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_free);
  return list_files (folder, "", 0, files, error) ? g_steal_pointer (&files) : NULL;
}

bool
flm_source_digest_folder (const char *folder, FlmFileDigester digest_file, void *data,
                          FlmDigest *digest, GError **error)
{
  g_autoptr (GPtrArray) files = flm_source_list (folder, error);
  if (!files)
    return false;
  g_autoptr (FlmHasher) listing = flm_hasher_new ();
  for (size_t i = 0; i < files->len; i++)
    {
      g_autofree char *path = g_build_filename (folder, files->pdata[i], NULL);
      FlmDigest of_file;
      if (!digest_file (path, data, &of_file, error))
        return false;
      g_autofree char *line = g_strconcat (of_file.hex, "  ", files->pdata[i], "\n", NULL);
      flm_hasher_add (listing, line, strlen (line));
    }
  *digest = flm_hasher_digest (listing);
  return true;
}

static bool
read_and_digest (const char *path, void *data, FlmDigest *digest, GError **error)
{
  Reader *reader = data;
  const bool read = read_file (reader, path, NULL, error);
  *digest = reader->facts.sha256;
  return read;
}

static bool
check_words (const FlmDocuments *documents, size_t index, GError **error)
{
  const FlmText text = flm_documents_text (documents, index);
  for (size_t start = 0, end; text.size - start > LONGEST_WORD; start = end)
    {
      end = flm_word_end (text, start);
      if (end - start > LONGEST_WORD)
        {
          g_autofree char *origin = flm_documents_origin (documents, index);
          return flm_fail (error, FLM_ERROR_LIMIT,
                           "%s: this document has a word of %zu bytes, but the limit is %d", origin,
                           end - start, LONGEST_WORD);
        }
    }
  return true;
}

static bool
read_source (Reader *reader, const FlmTextSource *source, GError **error)
{
  const size_t before = reader->draft->places->len;
  const bool read = !source->member && g_file_test (source->path, G_FILE_TEST_IS_DIR)
                        ? flm_source_digest_folder (source->path, read_and_digest, reader,
                                                    &reader->facts.sha256, error)
                        : read_file (reader, source->path, source->member, error);
  return read
         && (reader->draft->places->len > before
             || flm_fail (error, FLM_ERROR_INPUT, "%s: holds no text", source->path));
}

FlmDocuments *
flm_source_read_several (const FlmTextSource *sources, size_t count, const FlmTextLayout *layout,
                         uint64_t memory, FlmSourceFacts *facts, GError **error)
{
  g_assert (count <= FLM_MOST_SOURCES);
  g_autoptr (FlmTextDraft) draft = flm_text_draft_new ();
  for (; draft->source < count; draft->source++)
    {
      Reader reader = { .draft = draft, .layout = layout, .memory = memory };
      if (!read_source (&reader, &sources[draft->source], error))
        return NULL;
      facts[draft->source] = reader.facts;
    }
  g_autoptr (FlmDocuments) documents = flm_text_draft_finish (g_steal_pointer (&draft));
  for (size_t i = 0; i < flm_documents_count (documents); i++)
    if (!check_words (documents, i, error))
      return NULL;
  return g_steal_pointer (&documents);
}

FlmDocuments *
flm_source_read (const FlmTextSource *source, const FlmTextLayout *layout, FlmSourceFacts *facts,
                 GError **error)
{
  FlmSourceFacts unwanted;
  return flm_source_read_several (source, 1, layout, flm_machine_memory (),
                                  facts ? facts : &unwanted, error);
}
