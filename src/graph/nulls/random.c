/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Random wiring

    The lowest rung of the ladder keeps no degree.  Each edge in turn, with its contacts, draws a
    source among the neurons of its sign and then a target among all others, and draws both again
    if that pair is taken.  So every graph without self-loops is as likely as any other, and so is
    every way to lay the contact counts on it.  Order and weights then follow the rule of an import.  */

#include "graph/nulls/methods.h"

#include "graph/groups.h"
#include "graph/nulls/measures.h"
#include "graph/pairs.h"
#include "random/pcg64.h"

enum
{
  SIGNS = 3
};

static uint32_t
sign_index (const FlmGraph *graph, uint32_t neuron)
{
  return (uint32_t)(graph->source_sign[neuron] + 1);
}

static bool
check_room (const FlmGraph *graph, const FlmGroups *by_sign, GError **error)
{
  uint64_t edges[SIGNS] = { 0 };
  for (uint32_t e = 0; e < graph->edges; e++)
    edges[sign_index (graph, graph->col[e])]++;
  for (uint32_t sign = 0; sign < SIGNS; sign++)
    if (edges[sign] > (uint64_t)flm_group_size (by_sign, sign) * (graph->neurons - 1))
      return flm_fail (error, FLM_ERROR_INPUT,
                       "a random null has no self-loops, and without them %ju edges do not fit",
                       (uintmax_t)edges[sign]);
  return true;
}

static void
draw_edges (FlmGraph *graph, const FlmGroups *by_sign, FlmPcg64 generator)
{
  g_auto (FlmPairs) taken = flm_pairs_make (graph->edges);
  for (uint32_t e = 0; e < graph->edges; e++)
    {
      const uint32_t sign = sign_index (graph, graph->col[e]);
      const uint32_t *sources = by_sign->item + by_sign->start[sign];
      do
        {
          graph->col[e] = sources[flm_pcg64_below (&generator, flm_group_size (by_sign, sign))];
          graph->row[e] = flm_pcg64_below (&generator, graph->neurons - 1);
          graph->row[e] += graph->row[e] >= graph->col[e];
        }
      while (!flm_pairs_add (&taken, flm_pair (graph->col[e], graph->row[e])));
    }
}

/* A stable sort of the edges by KEYS, which is one of their two ends.  */
static void
sort_edges (FlmGraph *graph, const uint32_t *keys)
{
  g_auto (FlmGroups) order = flm_groups_make (keys, graph->edges, graph->neurons);
  g_autoptr (FlmGraph) old = flm_graph_copy (graph);
  for (uint32_t e = 0; e < graph->edges; e++)
    {
      graph->row[e] = old->row[order.item[e]];
      graph->col[e] = old->col[order.item[e]];
      graph->contacts[e] = old->contacts[order.item[e]];
    }
}

bool
flm_null_randomise (const FlmNullDraw *draw, GError **error)
{
  FlmGraph *graph = draw->graph;
  g_autofree uint32_t *signs = g_new (uint32_t, graph->neurons);
  for (uint32_t i = 0; i < graph->neurons; i++)
    signs[i] = sign_index (graph, i);
  g_auto (FlmGroups) by_sign = flm_groups_make (signs, graph->neurons, SIGNS);
  if (!check_room (graph, &by_sign, error))
    return false;
  draw_edges (graph, &by_sign, flm_pcg64_seed (draw->null->seed));
  sort_edges (graph, graph->col);
  sort_edges (graph, graph->row);
  flm_graph_assign_weights (graph);
  draw->making->surviving_edges = flm_surviving_edges (draw->measured, graph);
  return draw->making->surviving_edges < graph->edges
         || flm_fail (
             error, FLM_ERROR_INPUT,
             "the draw gave the measured edges again; the graph is too small or too dense");
}
