/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The course of an import  */

#include "graph/import/connectome.h"

static void
clear_connectome (FlmConnectome *connectome)
{
  flm_neuron_index_clear (&connectome->roster);
  flm_transmitters_clear (&connectome->transmitters);
  g_clear_pointer (&connectome->neuron_filter, flm_filter_free);
  g_clear_pointer (&connectome->edge_filter, flm_filter_free);
  g_string_chunk_free (connectome->types);
  g_ptr_array_unref (connectome->annotations);
  g_array_unref (connectome->verdicts);
  g_array_unref (connectome->links);
  g_ptr_array_unref (connectome->votes);
  json_decref (connectome->sources);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlmConnectome, clear_connectome)

static bool
start_connectome (FlmConnectome *connectome, const FlmImport *import, GError **error)
{
  *connectome = (FlmConnectome){
    .import = import,
    .types = g_string_chunk_new (1 << 16),
    .annotations = flm_annotations_new (),
    .verdicts = g_array_new (FALSE, TRUE, sizeof (uint8_t)),
    .links = g_array_new (FALSE, FALSE, sizeof (FlmLink)),
    .votes = g_ptr_array_new_with_free_func ((GDestroyNotify)g_array_unref),
    .sources = json_array (),
  };
  flm_neuron_index_start (&connectome->roster, import->names);
  return flm_transmitters_start (&connectome->transmitters, import->sign_of, error)
         && (connectome->neuron_filter = flm_filter_new ((const char *const *)import->where, error))
         && (connectome->edge_filter
             = flm_filter_new ((const char *const *)import->where_edge, error));
}

static bool
read_edges (FlmConnectome *connectome, GError **error)
{
  const bool matrix = connectome->import->layout >= FLM_EDGES_ROWS_PRESYNAPTIC;
  g_autoptr (FlmTable) table = flm_table_open (connectome->import->edges, error);
  return table
         && (matrix ? flm_connectome_read_matrix : flm_connectome_read_edge_list) (connectome,
                                                                                   table, error)
         && (connectome->read.count > 0 || flm_table_fail (table, error, "the file holds no edge"))
         && flm_neuron_index_end_table (&connectome->roster, table, error)
         && flm_filter_check_values (connectome->edge_filter, error);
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
  for (uint32_t i = 0; i < connectome->roster.neurons->len && !joined; i++)
    joined = flm_neuron_index_neuron (&connectome->roster, i)->in_table
             && flm_neuron_index_neuron (&connectome->roster, i)->in_edges;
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
  if (!start_connectome (&connectome, import, error)
      || !flm_connectome_read_neurons (&connectome, error) || !read_edges (&connectome, error)
      || !check_effects (&connectome, error)
      || !flm_transmitters_check_used (&connectome.transmitters, error))
    return NULL;
  flm_connectome_count_votes (&connectome);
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
