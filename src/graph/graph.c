/* SPDX-License-Identifier: GPL-3.0-or-later */

/** A graph in memory  */

#include "graph/graph.h"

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
  g_free (graph);
}
