/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Checking a graph

    Messages name an entry as NumPy would, so that its author can look at it.  */

#include "graph/graph.h"
#include "graph/groups.h"
#include "graph/pairs.h"

#include <math.h>

/* GLib's own may read only the low half.  */
static guint
hash_id (const void *id)
{
  return (guint)(flm_scramble (*(const uint64_t *)id) >> 32);
}

static bool
check_neurons (const FlmGraph *graph, GError **error)
{
  if (graph->neurons == 0)
    return flm_fail (error, FLM_ERROR_INPUT, "the graph has no neurons");
  g_autoptr (GHashTable) ids = g_hash_table_new (hash_id, g_int64_equal);
  g_autofree bool *used = g_new0 (bool, graph->pools);
  for (uint32_t i = 0; i < graph->neurons; i++)
    {
      if (graph->source_sign[i] < -1 || graph->source_sign[i] > 1)
        return flm_fail (error, FLM_ERROR_INPUT, "source_sign[%u] is %d; a sign is -1, 0 or 1", i,
                         graph->source_sign[i]);
      if (graph->pool[i] >= graph->pools)
        return flm_fail (error, FLM_ERROR_INPUT, "pool[%u] is %u, but there can be only %u pools",
                         i, graph->pool[i], graph->pools);
      if (!g_hash_table_add (ids, &graph->body_ids[i]))
        return flm_fail (error, FLM_ERROR_INPUT, "body_ids[%u] repeats the id %jd", i,
                         (intmax_t)graph->body_ids[i]);
      used[graph->pool[i]] = true;
    }
  for (uint32_t p = 0; p < graph->pools; p++)
    if (!used[p])
      return flm_fail (error, FLM_ERROR_INPUT,
                       "no neuron is in pool %u; pools are numbered from 0 without gaps", p);
  return true;
}

static bool
check_edge (const FlmGraph *graph, uint32_t e, GError **error)
{
  const bool bad_row = graph->row[e] >= graph->neurons;
  if (bad_row || graph->col[e] >= graph->neurons)
    return flm_fail (error, FLM_ERROR_INPUT, "%s[%u] is %u, but the neurons are numbered 0 to %u",
                     bad_row ? "row" : "col", e, bad_row ? graph->row[e] : graph->col[e],
                     graph->neurons - 1);
  const float weight = graph->weight[e];
  if (!isfinite (weight))
    return flm_fail (error, FLM_ERROR_INPUT, "weight[%u] is not a finite float32", e);
  if (weight != 0 && (weight > 0 ? 1 : -1) != graph->source_sign[graph->col[e]])
    return flm_fail (error, FLM_ERROR_INPUT,
                     "weight[%u] is %g, but its source col[%u] has source_sign %d; "
                     "col is the presynaptic neuron and row the postsynaptic",
                     e, (double)weight, e, graph->source_sign[graph->col[e]]);
  if (graph->contacts[e] < 0)
    return flm_fail (error, FLM_ERROR_INPUT, "contacts[%u] is negative", e);
  return true;
}

static bool
check_edges (const FlmGraph *graph, GError **error)
{
  for (uint32_t e = 0; e < graph->edges; e++)
    if (!check_edge (graph, e, error))
      return false;
  g_auto (FlmGroups) inputs = flm_groups_make (graph->row, graph->edges, graph->neurons);
  g_autofree uint32_t *last_target = g_new0 (uint32_t, graph->neurons); /* plus one */
  for (uint32_t i = 0; i < graph->edges; i++)
    {
      const uint32_t e = inputs.item[i], source = graph->col[e], target = graph->row[e];
      if (last_target[source] == target + 1)
        return flm_fail (error, FLM_ERROR_INPUT, "edge %u repeats an edge from neuron %u to %u", e,
                         source, target);
      last_target[source] = target + 1;
    }
  return true;
}

bool
flm_graph_check (const FlmGraph *graph, const char *name, GError **error)
{
  if (check_neurons (graph, error) && check_edges (graph, error))
    return true;
  g_prefix_error (error, "%s: ", name);
  return false;
}
