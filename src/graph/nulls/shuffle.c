/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Shuffled weights

    The model divides each weight by its target's total, so a weight means something only beside
    the others into that target.  A shuffle across targets would mix their scales, and one across
    signs would let a neuron both excite and inhibit.  Within a target and a sign it changes one
    thing: which source is the strong one.

    Groups are taken by target, then by sign from @math{-1} to 1, each in the file's order.  In a
    group of @math{n}, for @math{k} from @math{n} down to 2, edge @math{k - 1} exchanges with edge
    @code{below (k)}.  */

#include "graph/nulls/methods.h"

#include "graph/groups.h"
#include "random/pcg64.h"

static void
shuffle_group (FlmGraph *graph, const uint32_t *edges, uint32_t count, FlmPcg64 *generator)
{
  for (uint32_t k = count; k > 1; k--)
    {
      const uint32_t a = edges[k - 1], b = edges[flm_pcg64_below (generator, k)];
      const float weight = graph->weight[a];
      const int64_t contacts = graph->contacts[a];
      graph->weight[a] = graph->weight[b];
      graph->contacts[a] = graph->contacts[b];
      graph->weight[b] = weight;
      graph->contacts[b] = contacts;
    }
}

bool
flm_null_shuffle (const FlmNullDraw *draw, GError **error)
{
  FlmGraph *graph = draw->graph;
  g_autofree uint32_t *keys = g_new (uint32_t, graph->edges);
  for (uint32_t e = 0; e < graph->edges; e++)
    keys[e] = 3 * graph->row[e] + (uint32_t)(graph->source_sign[graph->col[e]] + 1);
  g_auto (FlmGroups) groups = flm_groups_make (keys, graph->edges, 3 * graph->neurons);
  FlmPcg64 generator = flm_pcg64_seed (draw->null->seed);
  for (uint32_t g = 0; g < 3 * graph->neurons; g++)
    if (groups.start[g + 1] > groups.start[g])
      shuffle_group (graph, groups.item + groups.start[g], groups.start[g + 1] - groups.start[g],
                     &generator);
  uint32_t changed = 0;
  for (uint32_t e = 0; e < graph->edges; e++)
    changed += graph->weight[e] != draw->measured->weight[e];
  draw->making->surviving_edges = graph->edges;
  draw->making->changed_weights = changed;
  return changed > 0
         || flm_fail (
             error, FLM_ERROR_INPUT,
             "shuffling changed no weight: too few neurons have unequal inputs of one sign");
}
