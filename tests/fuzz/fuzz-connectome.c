/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The first two bytes pick options.  The rest is an edge file, a neuron table and a list of ids, with a
   form feed between them.  Whatever is accepted must be a sound graph that accounts for every
   contact.  */

#include "base/file.h"
#include "base/libraries.h"
#include "graph/import/import.h"
#include "graph/import/summary.h"

#include <math.h>
#include <stdio.h>

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

static char *folder;

static void
remove_folder (void)
{
  flm_folder_remove (folder, NULL);
}

/* Writes the next part of the input to a file; NULL if there is none.  */
static char *
write_part (const char *name, const uint8_t **data, const uint8_t *end)
{
  if (*data >= end)
    return NULL;
  const uint8_t *feed = memchr (*data, '\f', (size_t)(end - *data));
  char *path = g_build_filename (folder, name, NULL);
  remove (path);
  g_assert_true (g_file_set_contents_full (path, (const char *)*data, (feed ? feed : end) - *data,
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  *data = feed ? feed + 1 : end;
  return path;
}

static double
contacts (const json_t *object)
{
  return json_number_value (json_object_get (object, "contacts"));
}

static void
try_import (const FlmImport *import)
{
  g_autoptr (json_t) card = NULL;
  g_autoptr (GError) error = NULL;
  g_autoptr (FlmGraph) graph = flm_graph_import (import, &card, &error);
  g_assert_true (!graph != !error);
  if (!graph)
    return;
  g_assert_true (card && graph->edges > 0 && flm_graph_check (graph, "graph", NULL));
  double total = contacts (json_object_get (card, "kept"));
  const char *reason;
  const json_t *dropped;
  json_object_foreach (json_object_get (card, "dropped"), reason, dropped)
    total += contacts (dropped);
  g_assert_cmpfloat (fabs (total - contacts (json_object_get (card, "read"))), <=, 1e-9 * total);
  g_free (flm_import_summary (card));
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
  if (size < 3)
    return 0;
  const uint8_t *end = data + size, options = *data++, more = *data++;
  g_autofree char *edges = write_part ("edges", &data, end);
  g_autofree char *neurons = write_part ("neurons", &data, end);
  g_autofree char *ids = write_part ("ids", &data, end);
  g_auto (GStrv) where = g_strsplit ("side=left side!=1", " ", 0);
  g_auto (GStrv) where_edge = g_strsplit ("type=chemical", " ", 0);
  g_auto (GStrv) sign_of = g_strsplit ("unknown=+1", " ", 0);
  try_import (&(FlmImport){ .edges.path = edges,
                            .neuron_tables = &(FlmTableSource){ neurons, NULL },
                            .neuron_table_count = neurons != NULL,
                            .id_list = ids,
                            .header = (more & 3) % 3,
                            .direction = (more >> 2 & 3) % 3,
                            .sign_of = more & 16 ? sign_of : NULL,
                            .columns = { [FLM_COLUMN_PRE] = more & 32 ? "2" : NULL,
                                         [FLM_COLUMN_COUNT] = more & 64 ? "0" : NULL,
                                         [FLM_COLUMN_ID] = more & 128 ? "1" : NULL },
                            .layout = options & 3,
                            .signs = options & 4 ? FLM_SIGNS_RANDOM : FLM_SIGNS_TRANSMITTERS,
                            .inhibitory_percent = 50,
                            .names = options & 8,
                            .where = options & 16 ? where : NULL,
                            .where_edge = options & 32 ? where_edge : NULL,
                            .top = options & 64 ? 2 : 0,
                            .least_contacts = options & 128 ? 5 : 0 });
  return 0;
}
