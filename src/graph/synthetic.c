/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Drawing a graph

    Three neurons in five are excitatory and the others inhibitory.  Contact counts have a heavy
    tail, as measured ones do, and give the weights by the rule of an import.  Nothing is drawn
    twice, so a complete graph takes no longer for each edge than a sparse one.  */

#include "graph/synthetic.h"

#include "random/pcg64.h"

enum
{
  MOST_CONTACTS = 100
};

static uint32_t *
list_neurons (uint32_t neurons)
{
  uint32_t *list = g_new (uint32_t, neurons);
  for (uint32_t i = 0; i < neurons; i++)
    list[i] = i;
  return list;
}

/* The neurons from which one may have edges.  */
typedef struct
{
  uint32_t first, count;
} Sources;

static uint32_t
first_of_pool (const FlmGraph *graph, uint32_t pool)
{
  return (uint32_t)(((uint64_t)pool * graph->neurons + graph->pools - 1) / graph->pools);
}

static Sources
sources_of (const FlmGraph *graph, bool ring, uint32_t target)
{
  if (!ring)
    return (Sources){ 0, graph->neurons };
  const uint32_t before = (graph->pool[target] + graph->pools - 1) % graph->pools;
  const uint32_t first = first_of_pool (graph, before);
  return (Sources){ first, first_of_pool (graph, before + 1) - first };
}

/* Each edge goes to a random neuron that has not yet all its possible sources.  */
static uint32_t *
draw_in_degrees (const FlmGraph *graph, bool ring, FlmPcg64 *generator)
{
  uint32_t *degree = g_new0 (uint32_t, graph->neurons), open_count = graph->neurons;
  g_autofree uint32_t *open = list_neurons (graph->neurons);
  for (uint32_t e = 0; e < graph->edges; e++)
    {
      const uint32_t pick = flm_pcg64_below (generator, open_count);
      if (++degree[open[pick]] == sources_of (graph, ring, open[pick]).count)
        open[pick] = open[--open_count];
    }
  return degree;
}

static int
compare_neurons (const void *first, const void *second)
{
  const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
  return (a > b) - (a < b);
}

static void
draw_edges (FlmGraph *graph, bool ring, FlmPcg64 *generator)
{
  g_autofree uint32_t *degree = draw_in_degrees (graph, ring, generator);
  g_autofree uint32_t *all = list_neurons (graph->neurons);
  for (uint32_t target = 0, e = 0; e < graph->edges; target++)
    {
      const Sources sources = sources_of (graph, ring, target);
      uint32_t *deck = all + sources.first;
      for (uint32_t k = 0; k < degree[target]; k++, e++)
        {
          const uint32_t pick = k + flm_pcg64_below (generator, sources.count - k);
          graph->row[e] = target;
          graph->col[e] = deck[pick];
          graph->contacts[e] = MOST_CONTACTS / (1 + flm_pcg64_below (generator, MOST_CONTACTS));
          deck[pick] = deck[k];
          deck[k] = graph->col[e];
        }
      qsort (graph->col + e - degree[target], degree[target], sizeof *graph->col, compare_neurons);
    }
}

static bool
check_size (uint32_t neurons, uint32_t edges, uint32_t pools, GError **error)
{
  if (neurons > FLM_MAX_NEURONS || edges > FLM_MAX_EDGES)
    return flm_fail (error, FLM_ERROR_LIMIT, "a graph has at most %d neurons and %d edges",
                     FLM_MAX_NEURONS, FLM_MAX_EDGES);
  if (pools < 1 || pools > neurons)
    return flm_fail (error, FLM_ERROR_INPUT, "%u neurons cannot fill %u pools", neurons, pools);
  if (edges > (uint64_t)neurons * neurons)
    return flm_fail (error, FLM_ERROR_INPUT, "%u neurons cannot have %u edges", neurons, edges);
  return true;
}

static FlmGraph *
draw_graph (uint32_t neurons, uint32_t edges, uint32_t pools, uint64_t seed, bool ring)
{
  FlmGraph *graph = flm_graph_new (neurons, edges, pools);
  FlmPcg64 generator = flm_pcg64_seed (seed);
  for (uint32_t i = 0; i < neurons; i++)
    {
      graph->body_ids[i] = i;
      graph->source_sign[i] = flm_pcg64_below (&generator, 5) < 3 ? 1 : -1;
    }
  flm_graph_assign_pools (graph);
  draw_edges (graph, ring, &generator);
  flm_graph_assign_weights (graph);
  return graph;
}

FlmGraph *
flm_graph_synthesize (uint32_t neurons, uint32_t edges, uint32_t pools, uint64_t seed,
                      GError **error)
{
  return check_size (neurons, edges, pools, error) ? draw_graph (neurons, edges, pools, seed, false)
                                                   : NULL;
}

FlmGraph *
flm_graph_synthesize_ring (uint32_t neurons, uint32_t edges, uint32_t pools, uint64_t seed,
                           GError **error)
{
  return check_size (neurons, edges, pools, error)
                 && (edges <= (uint64_t)neurons * (neurons / pools)
                     || flm_fail (error, FLM_ERROR_INPUT,
                                  "a ring of %u neurons in %u pools cannot have %u edges", neurons,
                                  pools, edges))
             ? draw_graph (neurons, edges, pools, seed, true)
             : NULL;
}
