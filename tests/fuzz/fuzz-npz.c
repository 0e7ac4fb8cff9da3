/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The input is tried as a graph file.  Checksums keep most changes from reaching its arrays, so it
   is also divided at "NEXT" into members, each a line with its name and then its bytes.  Those are
   packed, and tried as a graph and as a matrix of NumPy's or SciPy's.  */

#include "base/arena.h"
#include "base/file.h"
#include "base/libraries.h"
#include "graph/describe.h"
#include "graph/import/import.h"
#include "graph/npz.h"
#include "graph/selection.h"
#include "graph/zip.h"

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

static char *folder;

static void
remove_folder (void)
{
  flm_folder_remove (folder, NULL);
}

static void
use (FlmGraph *graph, GError *error)
{
  g_assert_true (!graph != !error);
  g_clear_error (&error);
  if (!graph)
    return;
  g_assert_true (flm_graph_check (graph, "graph", NULL));
  flm_graph_describe (graph, &(double){ 0 });
  for (uint32_t i = 0; i < graph->annotations->len; i++)
    {
      g_auto (FlmArena) arena = { 0 };
      FlmStringList labels;
      uint32_t *class_of;
      g_assert_true (flm_graph_classes (graph, flm_graph_annotation (graph, i)->name, &arena,
                                        &labels, &class_of, NULL));
    }
  flm_graph_free (graph);
}

static bool
pack (const char *text, const char *end, const char *path)
{
  static const char mark[] = "NEXT";
  g_auto (FlmArena) arena = { 0 };
  g_autoptr (GString) empty = g_string_new (NULL);
  FLM_LIST (FlmZipMember) members = { 0 };
  for (const char *next; (next = memmem (text, (size_t)(end - text), mark, strlen (mark)));
       text = next + strlen (mark))
    {
      const char *line_end = memchr (text, '\n', (size_t)(next - text));
      if (line_end)
        *FLM_APPEND (&arena, members)
            = (FlmZipMember){ flm_arena_take (&arena, g_strndup (text, (size_t)(line_end - text))),
                              empty, line_end + 1, (size_t)(next - line_end - 1) };
    }
  return members.count > 0 && flm_zip_write (path, members.items, members.count, NULL);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  if (!folder)
    {
      flm_libraries_start ();
      folder = g_dir_make_tmp ("flm-fuzz-XXXXXX", NULL);
      atexit (remove_folder);
    }
  g_autoptr (GBytes) file = g_bytes_new_static (data, size);
  g_autofree char *path = g_build_filename (folder, "packed.npz", NULL);
  GError *errors[3] = { 0 };
  FlmGraph *graph = flm_graph_parse (file, "input", &errors[0]);
  use (graph, errors[0]);
  if (size == 0 || !pack ((const char *)data, (const char *)data + size, path))
    return 0;
  graph = flm_graph_read (path, &errors[1]);
  use (graph, errors[1]);
  g_autoptr (json_t) card = NULL;
  graph = flm_graph_import (&(FlmImport){ .edges.path = path,
                                          .layout = FLM_EDGES_ROWS_PRESYNAPTIC,
                                          .signs = FLM_SIGNS_EXCITATORY },
                            &card, &errors[2]);
  use (graph, errors[2]);
  return 0;
}
