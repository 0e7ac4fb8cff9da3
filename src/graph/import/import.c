/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The course of an import

    The edge file's first bytes tell its format, whatever it is called.  Its reader fills a
    connectome, which is checked against the options, cut down to a graph, and accounted for.  */

#include "base/file.h"
#include "base/stream.h"
#include "graph/import/columns.h"
#include "graph/import/connectome.h"
#include "graph/npy.h"
#include "graph/zip.h"

static void
clear_connectome (FlmConnectome *connectome)
{
  flm_neuron_index_clear (&connectome->index);
  flm_transmitters_clear (&connectome->transmitters);
  g_clear_pointer (&connectome->neuron_filter, flm_filter_free);
  g_clear_pointer (&connectome->edge_filter, flm_filter_free);
  g_string_chunk_free (connectome->types);
  g_ptr_array_unref (connectome->annotations);
  g_array_unref (connectome->seen);
  g_array_unref (connectome->links);
  g_array_unref (connectome->undirected_links);
  g_ptr_array_unref (connectome->votes);
  json_decref (connectome->sources);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlmConnectome, clear_connectome)

static bool
start_connectome (FlmConnectome *connectome, const FlmImport *import, GError **error)
{
  *connectome = (FlmConnectome){
    .import = import,
    .layout = import->layout,
    .types = g_string_chunk_new (1 << 16),
    .annotations = flm_annotations_new (),
    .seen = g_array_new (FALSE, TRUE, sizeof (uint8_t)),
    .links = g_array_new (FALSE, FALSE, sizeof (FlmLink)),
    .undirected_links = g_array_new (FALSE, FALSE, sizeof (FlmLink)),
    .votes = g_ptr_array_new_with_free_func ((GDestroyNotify)g_array_unref),
    .sources = json_array (),
  };
  flm_neuron_index_start (&connectome->index, import->names);
  return flm_transmitters_start (&connectome->transmitters, import->sign_of, error)
         && (connectome->neuron_filter = flm_filter_new ((const char *const *)import->where, error))
         && (connectome->edge_filter
             = flm_filter_new ((const char *const *)import->where_edge, error));
}

static bool
is_scipy_array (const char *name)
{
  return flm_cell_find_word ("format shape data indices indptr row col", name) >= 0;
}

/* NULL if the edge file is anything but SciPy's; if it is unreadable, the table's reader says
   so.  */
static GHashTable *
open_scipy (FlmTableSource source)
{
  g_autoptr (GBytes) file = source.member ? NULL : flm_file_read (source.path, SIZE_MAX, NULL);
  if (!file || g_bytes_get_size (file) < 2 || memcmp (g_bytes_get_data (file, NULL), "PK", 2) != 0)
    return NULL;
  g_autoptr (GHashTable) arrays = flm_zip_read (file, is_scipy_array, FLM_NPY_LIMIT, NULL, NULL);
  return arrays && g_hash_table_contains (arrays, "format") ? g_steal_pointer (&arrays) : NULL;
}

static bool
check_matrix_options (const FlmConnectome *connectome, GError **error)
{
  const FlmImport *import = connectome->import;
  if (import->layout == FLM_EDGES_UNWEIGHTED || import->where_edge)
    return flm_fail (error, FLM_ERROR_USAGE,
                     "%s: --unweighted and --where-edge are for edge lists, not for a matrix",
                     import->edges.path);
  return connectome->layout != FLM_EDGES_LIST
         || flm_fail (error, FLM_ERROR_INPUT,
                      "%s: a matrix, which does not tell whether its rows are the sources; give "
                      "--matrix rows-presynaptic or --matrix rows-postsynaptic",
                      import->edges.path);
}

static bool
read_any_format (FlmConnectome *connectome, GError **error)
{
  const FlmTableSource source = connectome->import->edges;
  g_autoptr (GHashTable) arrays = open_scipy (source);
  if (arrays)
    return check_matrix_options (connectome, error)
           && flm_connectome_read_scipy (connectome, arrays, error);
  g_autoptr (FlmTable) table = flm_table_open (source, error);
  if (!table)
    return false;
  if (g_str_has_prefix (flm_table_head (table), FLM_NPY_SIGNATURE))
    {
      g_autoptr (GBytes) file = NULL;
      return check_matrix_options (connectome, error)
             && (file = flm_stream_read_all (source.path, source.member, FLM_NPY_LIMIT, error))
             && flm_connectome_read_npy (connectome, file, error);
    }
  static const char banner[] = "%%MatrixMarket";
  const bool market = !g_ascii_strncasecmp (flm_table_head (table), banner, strlen (banner));
  if (market && connectome->layout < FLM_EDGES_ROWS_PRESYNAPTIC)
    connectome->layout = FLM_EDGES_ROWS_PRESYNAPTIC;
  if (connectome->layout < FLM_EDGES_ROWS_PRESYNAPTIC)
    return flm_connectome_read_edge_list (connectome, table, error);
  return check_matrix_options (connectome, error)
         && (market ? flm_connectome_read_matrix_market
                    : flm_connectome_read_matrix) (connectome, table, error);
}

static bool
read_edges (FlmConnectome *connectome, GError **error)
{
  if (!read_any_format (connectome, error))
    return false;
  if (!(connectome->read.count > 0 || flm_fail (error, FLM_ERROR_INPUT, "the file holds no edge"))
      || !flm_neuron_index_end_table (&connectome->index, error))
    g_prefix_error (error, "%s: ", connectome->import->edges.path);
  else if (!flm_filter_check_values (connectome->edge_filter, error))
    g_prefix_error (error, "--where-edge ");
  else
    return true;
  return false;
}

/** An option that had no effect was a mistake: a column that no file has, or tables about other
    neurons.  */

static bool
some_source_has (const FlmConnectome *connectome, FlmColumnRole role)
{
  size_t index;
  const json_t *source;
  json_array_foreach (connectome->sources, index, source)
    if (json_object_get (json_object_get (source, "columns"), flm_column_role_name (role)))
      return true;
  return false;
}

static bool
check_effects (const FlmConnectome *connectome, GError **error)
{
  const FlmImport *import = connectome->import;
  for (FlmColumnRole role = 0; role < FLM_COLUMN_ROLES; role++)
    if (import->columns[role] && !some_source_has (connectome, role))
      return flm_fail (error, FLM_ERROR_INPUT, "--%s-column: no file has a column '%s'",
                       flm_column_role_name (role), import->columns[role]);
  bool joined = import->neuron_table_count == 0;
  for (uint32_t i = 0; i < connectome->index.neurons->len && !joined; i++)
    joined = flm_neuron_index_neuron (&connectome->index, i)->in_table
             && flm_neuron_index_neuron (&connectome->index, i)->in_edges;
  return joined
         || flm_fail (error, FLM_ERROR_INPUT,
                      "%s: none of its ids is in a neuron table; the files may be of "
                      "different releases, or --id-column may name a better column",
                      import->edges.path);
}

FlmGraph *
flm_graph_import (const FlmImport *import, json_t **card, GError **error)
{
  g_auto (FlmConnectome) connectome = { 0 };
  if (!start_connectome (&connectome, import, error) || !read_edges (&connectome, error)
      || !check_effects (&connectome, error)
      || !flm_transmitters_check_used (&connectome.transmitters, error))
    return NULL;
  flm_connectome_sum_pairs (&connectome);
  g_autoptr (GArray) kept = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  FlmGraph *graph = flm_connectome_select (&connectome, kept, error);
  if (graph)
    {
      flm_connectome_annotate (&connectome, kept, graph);
      *card = flm_connectome_card (&connectome, graph, kept);
    }
  else
    g_prefix_error (error, "%s: ", import->edges.path);
  return graph;
}
