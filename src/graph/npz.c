/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Reading and writing @file{.npz}

    The zip file is read through its central directory, as NumPy reads it, so a truncated one is
    refused and each array is held to its checksum.  Memory is taken as data arrives, never on
    the word of a header.  */

#include "graph/npz.h"

#include "base/draft.h"
#include "base/file.h"
#include "graph/npy.h"

#include <archive.h>
#include <archive_entry.h>

typedef struct archive ZipReader;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ZipReader, archive_read_free)

typedef struct
{
  GByteArray *file[FLM_GRAPH_ARRAYS];
  FlmNpy vector[FLM_GRAPH_ARRAYS];
} Members;

static void
clear_members (Members *members)
{
  for (uint32_t i = 0; i < FLM_GRAPH_ARRAYS; i++)
    g_clear_pointer (&members->file[i], g_byte_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Members, clear_members)

static FlmGraphArray
layout (uint32_t index)
{
  return flm_graph_array (&(FlmGraph){ 0 }, index);
}

static bool
fail_damaged (ZipReader *zip, GError **error)
{
  const char *cause = archive_error_string (zip);
  g_autofree char *line = g_strchomp (g_strdup (cause ? cause : "the data ends early"));
  return flm_fail (error, FLM_ERROR_INPUT, "damaged, or no NumPy .npz file: %s", line);
}

static bool
read_member (ZipReader *zip, Members *members, uint32_t index, GError **error)
{
  if (members->file[index])
    return flm_fail (error, FLM_ERROR_INPUT, "it is in the file twice");
  GByteArray *file = members->file[index] = g_byte_array_new ();
  uint8_t block[1 << 16];
  for (ssize_t size; (size = archive_read_data (zip, block, sizeof block)) != 0;)
    {
      if (size < 0)
        return fail_damaged (zip, error);
      if (file->len > FLM_NPY_LIMIT)
        return flm_fail (error, FLM_ERROR_LIMIT, "it is longer than the limit of %d",
                         FLM_MAX_EDGES);
      g_byte_array_append (file, block, (guint)size);
    }
  return flm_npy_parse (file->data, file->len, &members->vector[index], error);
}

static bool
blame (uint32_t index, GError **error)
{
  g_prefix_error (error, "array '%s': ", layout (index).name);
  return false;
}

static bool
read_members (GBytes *file, Members *members, GError **error)
{
  g_autoptr (ZipReader) zip = archive_read_new ();
  archive_read_support_format_zip_seekable (zip);
  if (archive_read_open_memory (zip, g_bytes_get_data (file, NULL), g_bytes_get_size (file))
      != ARCHIVE_OK)
    return fail_damaged (zip, error);
  struct archive_entry *entry;
  for (int status; (status = archive_read_next_header (zip, &entry)) != ARCHIVE_EOF;)
    {
      if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
        return fail_damaged (zip, error);
      for (uint32_t i = 0; i < FLM_GRAPH_ARRAYS; i++)
        {
          g_autofree char *name = g_strconcat (layout (i).name, ".npy", NULL);
          if (g_strcmp0 (name, archive_entry_pathname (entry)) == 0
              && !read_member (zip, members, i, error))
            return blame (i, error);
        }
    }
  return true;
}

enum
{
  EDGE_RULER = 0, /* the arrays that give the two lengths */
  NEURON_RULER = FLM_GRAPH_ARRAYS - 1
};

static bool
check_lengths (const Members *members, GError **error)
{
  for (uint32_t i = 0; i < FLM_GRAPH_ARRAYS; i++)
    if (!members->file[i])
      return flm_fail (error, FLM_ERROR_INPUT, "the array '%s' is missing", layout (i).name);
  for (uint32_t i = 0; i < FLM_GRAPH_ARRAYS; i++)
    {
      const uint32_t ruler = layout (i).per_edge ? EDGE_RULER : NEURON_RULER;
      if (members->vector[i].count != members->vector[ruler].count)
        return flm_fail (error, FLM_ERROR_INPUT, "'%s' has %u entries, but '%s' has %u",
                         layout (i).name, members->vector[i].count, layout (ruler).name,
                         members->vector[ruler].count);
    }
  if (members->vector[NEURON_RULER].count > FLM_MAX_NEURONS)
    return flm_fail (error, FLM_ERROR_LIMIT, "more neurons than the limit of %d", FLM_MAX_NEURONS);
  return true;
}

static FlmGraph *
assemble (Members *members, GError **error)
{
  g_autoptr (FlmGraph) graph
      = flm_graph_new (members->vector[NEURON_RULER].count, members->vector[EDGE_RULER].count, 0);
  for (uint32_t i = 0; i < FLM_GRAPH_ARRAYS; i++)
    {
      if (!flm_npy_convert (&members->vector[i], flm_graph_array (graph, i), error))
        {
          blame (i, error);
          return NULL;
        }
      g_clear_pointer (&members->file[i], g_byte_array_unref);
    }
  for (uint32_t i = 0; i < graph->neurons; i++)
    graph->pools = MAX (graph->pools, MIN (graph->pool[i] + 1, graph->neurons));
  return g_steal_pointer (&graph);
}

FlmGraph *
flm_graph_parse (GBytes *file, const char *name, GError **error)
{
  g_auto (Members) members = { 0 };
  g_autoptr (FlmGraph) graph = NULL;
  if (read_members (file, &members, error) && check_lengths (&members, error))
    graph = assemble (&members, error);
  if (!graph)
    g_prefix_error (error, "%s: ", name);
  return graph && flm_graph_check (graph, name, error) ? g_steal_pointer (&graph) : NULL;
}

FlmGraph *
flm_graph_read (const char *path, GError **error)
{
  g_autoptr (GBytes) file = flm_file_read (path, FLM_GRAPH_FILE_LIMIT, error);
  return file ? flm_graph_parse (file, path, error) : NULL;
}

/** Arrays are stored, not deflated: compressors differ in their output, and would take longer
    than all the rest of an import.  */

static bool
write_member (struct archive *zip, FlmGraphArray array)
{
  g_autofree char *name = g_strconcat (array.name, ".npy", NULL);
  g_autoptr (GString) header = flm_npy_header (array);
  const size_t size = (size_t)array.count * array.width;
  struct archive_entry *entry = archive_entry_new ();
  archive_entry_set_pathname (entry, name);
  archive_entry_set_mode (entry, AE_IFREG | 0644);
  archive_entry_set_size (entry, (la_int64_t)(header->len + size));
  const bool written
      = archive_write_header (zip, entry) == ARCHIVE_OK
        && archive_write_data (zip, header->str, header->len) > 0
        && (size == 0 || archive_write_data (zip, array.data, size) == (ssize_t)size);
  archive_entry_free (entry);
  return written;
}

static bool
write_archive (int descriptor, const char *path, const void *graph, GError **error)
{
  struct archive *zip = archive_write_new ();
  archive_write_set_format_zip (zip);
  archive_write_zip_set_compression_store (zip);
  archive_write_set_bytes_per_block (zip, 0);
  bool written = archive_write_open_fd (zip, descriptor) == ARCHIVE_OK;
  for (uint32_t i = 0; written && i < FLM_GRAPH_ARRAYS; i++)
    written = write_member (zip, flm_graph_array (graph, i));
  written = (written && archive_write_close (zip) == ARCHIVE_OK)
            || flm_fail (error, FLM_ERROR_SYSTEM, "%s: cannot write: %s", path,
                         g_strerror (archive_errno (zip)));
  archive_write_free (zip);
  return written;
}

bool
flm_graph_write (const FlmGraph *graph, const char *path, GError **error)
{
  return flm_draft_write (path, write_archive, graph, error);
}
