/* SPDX-License-Identifier: GPL-3.0-or-later */

/** A graph in memory

    A graph is a few flat arrays, which a table lists, so that copying, digests and files treat all
    alike.  */

#include "graph/graph.h"

#include "base/elementary.h"

static void
clear_annotation (void *pointer)
{
  FlmAnnotation *annotation = pointer;
  g_free (annotation->name);
  g_ptr_array_unref (annotation->labels);
  g_free (annotation->label_of);
}

static void
release_annotation (void *annotation)
{
  g_atomic_rc_box_release_full (annotation, clear_annotation);
}

FlmGraph *
flm_graph_new (uint32_t neurons, uint32_t edges, uint32_t pools)
{
  FlmGraph *graph = g_new (FlmGraph, 1);
  *graph = (FlmGraph){
    .neurons = neurons,
    .edges = edges,
    .pools = pools,
    .row = g_new0 (uint32_t, edges),
    .col = g_new0 (uint32_t, edges),
    .weight = g_new0 (float, edges),
    .contacts = g_new0 (int64_t, edges),
    .body_ids = g_new0 (int64_t, neurons),
    .source_sign = g_new0 (int8_t, neurons),
    .pool = g_new0 (uint32_t, neurons),
    .annotations = g_ptr_array_new_with_free_func (release_annotation),
  };
  return graph;
}

void
flm_graph_free (FlmGraph *graph)
{
  if (!graph)
    return;
  g_free (graph->row);
  g_free (graph->col);
  g_free (graph->weight);
  g_free (graph->contacts);
  g_free (graph->body_ids);
  g_free (graph->source_sign);
  g_free (graph->pool);
  g_ptr_array_unref (graph->annotations);
  g_free (graph);
}

void
flm_graph_annotate (FlmGraph *graph, const char *name, const char *const *values)
{
  g_return_if_fail (graph->annotations->len < FLM_MAX_ANNOTATIONS);
  FlmAnnotation *annotation = g_atomic_rc_box_new (FlmAnnotation);
  *annotation = (FlmAnnotation){ g_strdup (name), g_ptr_array_new_with_free_func (g_free),
                                 g_new (uint32_t, graph->neurons) };
  g_autoptr (GHashTable) numbers = g_hash_table_new (g_str_hash, g_str_equal); /* plus one */
  for (uint32_t i = 0; i < graph->neurons; i++)
    {
      const char *value = values[i] ? values[i] : "";
      uint32_t number = GPOINTER_TO_UINT (g_hash_table_lookup (numbers, value));
      if (number == 0)
        {
          g_ptr_array_add (annotation->labels, g_utf8_make_valid (value, -1));
          number = annotation->labels->len;
          g_hash_table_insert (numbers, (char *)value, GUINT_TO_POINTER (number));
        }
      annotation->label_of[i] = number - 1;
    }
  g_ptr_array_add (graph->annotations, annotation);
}

const FlmAnnotation *
flm_graph_annotation (const FlmGraph *graph, uint32_t index)
{
  return graph->annotations->pdata[index];
}

FlmGraphArray
flm_graph_array (const FlmGraph *graph, uint32_t index)
{
  const FlmGraphArray arrays[FLM_GRAPH_ARRAYS] = {
    { "row", graph->row, true, false, sizeof *graph->row, graph->edges },
    { "col", graph->col, true, false, sizeof *graph->col, graph->edges },
    { "weight", graph->weight, true, true, sizeof *graph->weight, graph->edges },
    { "contacts", graph->contacts, true, false, sizeof *graph->contacts, graph->edges },
    { "body_ids", graph->body_ids, false, false, sizeof *graph->body_ids, graph->neurons },
    { "source_sign", graph->source_sign, false, false, sizeof *graph->source_sign, graph->neurons },
    { "pool", graph->pool, false, false, sizeof *graph->pool, graph->neurons },
  };
  return arrays[index];
}

FlmGraph *
flm_graph_copy (const FlmGraph *graph)
{
  FlmGraph *copy = flm_graph_new (graph->neurons, graph->edges, graph->pools);
  for (uint32_t i = 0; i < FLM_GRAPH_ARRAYS; i++)
    {
      const FlmGraphArray array = flm_graph_array (graph, i);
      if (array.count > 0)
        memcpy (flm_graph_array (copy, i).data, array.data, (size_t)array.count * array.width);
    }
  for (uint32_t i = 0; i < graph->annotations->len; i++)
    g_ptr_array_add (copy->annotations, g_atomic_rc_box_acquire (graph->annotations->pdata[i]));
  return copy;
}

void
flm_graph_assign_pools (FlmGraph *graph)
{
  for (uint32_t i = 0; i < graph->neurons; i++)
    graph->pool[i] = (uint32_t)((uint64_t)i * graph->pools / graph->neurons);
}

/** An edge @math{e} with @math{c_e} contacts from a source of sign @math{s} has the weight
    @math{s \log(1 + c_e) / \sum_f \log(1 + c_f)}, where @math{f} runs over the edges into the
    same target.  It is computed in double precision and rounded once.  The quotient in
    @code{log_one_plus} restores what a small strength lost to the addition (Kahan), and is exactly 1
    for a count.  */

static double
log_one_plus (double x)
{
  const double sum = 1 + x;
  return sum == 1 ? x : flm_log (sum) * (x / (sum - 1));
}

void
flm_graph_weigh (FlmGraph *graph, const double *strengths)
{
  g_autofree double *total = g_new0 (double, graph->neurons);
  g_autofree double *term = g_new (double, graph->edges);
  for (uint32_t e = 0; e < graph->edges; e++)
    total[graph->row[e]] += term[e] = log_one_plus (strengths[e]);
  for (uint32_t e = 0; e < graph->edges; e++)
    graph->weight[e] = (float)(graph->source_sign[graph->col[e]] * term[e] / total[graph->row[e]]);
}

void
flm_graph_assign_weights (FlmGraph *graph)
{
  g_autofree double *strengths = g_new (double, graph->edges);
  for (uint32_t e = 0; e < graph->edges; e++)
    strengths[e] = (double)graph->contacts[e];
  flm_graph_weigh (graph, strengths);
}

/** Each array enters a digest as a line with its name and length, and then its little-endian
    bytes at the width that it has in memory.  */

static FlmDigest
digest_arrays (const FlmGraph *graph, uint32_t first, uint32_t end)
{
  g_autoptr (FlmHasher) hasher = flm_hasher_new ();
  for (uint32_t i = first; i < end; i++)
    {
      const FlmGraphArray array = flm_graph_array (graph, i);
      g_autofree char *line = g_strdup_printf ("%s %u\n", array.name, array.count);
      flm_hasher_add (hasher, line, strlen (line));
      flm_hasher_add (hasher, array.data, (size_t)array.count * array.width);
    }
  return flm_hasher_digest (hasher);
}

FlmDigest
flm_graph_wiring_digest (const FlmGraph *graph)
{
  return digest_arrays (graph, 0, FLM_GRAPH_ARRAYS - 1);
}

FlmDigest
flm_graph_pools_digest (const FlmGraph *graph)
{
  return digest_arrays (graph, FLM_GRAPH_ARRAYS - 1, FLM_GRAPH_ARRAYS);
}

FlmDigest
flm_graph_sources_digest (const FlmGraph *graph)
{
  return flm_digest_bytes (graph->col, graph->edges * sizeof *graph->col);
}
