/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Kinds of null, and shuffled weights  */

#include "graph/null.h"

#include "graph/groups.h"
#include "graph/rewire.h"
#include "random/pcg64.h"

static const char *const kind_names[FLM_NULL_KINDS] = {
  [FLM_NULL_REWIRE] = "rewire",
  [FLM_NULL_REWIRE_PROPOSALS] = "rewire_proposals",
  [FLM_NULL_SHUFFLE_WEIGHTS] = "shuffle_weights",
};

const char *
flm_null_kind_name (FlmNullKind kind)
{
  return kind_names[kind];
}

bool
flm_null_kind_parse (const char *name, FlmNullKind *kind)
{
  for (FlmNullKind known = 0; known < FLM_NULL_KINDS; known++)
    if (strcmp (name, kind_names[known]) == 0)
      {
        *kind = known;
        return true;
      }
  return false;
}

/** The model divides each weight by its target's total, so a weight means something only beside
    the others into that target.  A shuffle across targets would mix their scales, and one across
    signs would let a neuron both excite and inhibit.  Within a target and a sign it changes one
    thing: which source is the strong one.

    Groups are taken by target, then by sign from @math{-1} to 1, each in the file's order.  In a
    group of @math{n}, for @math{k} from @math{n} down to 2, edge @math{k - 1} exchanges with edge
    @code{below (k)}.  */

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

static bool
shuffle_weights (const FlmGraph *measured, FlmGraph *graph, uint64_t seed, json_t *record,
                 GError **error)
{
  g_autofree uint32_t *keys = g_new (uint32_t, graph->edges);
  for (uint32_t e = 0; e < graph->edges; e++)
    keys[e] = 3 * graph->row[e] + (uint32_t)(graph->source_sign[graph->col[e]] + 1);
  g_auto (FlmGroups) groups = flm_groups_make (keys, graph->edges, 3 * graph->neurons);
  FlmPcg64 generator = flm_pcg64_seed (seed);
  for (uint32_t g = 0; g < 3 * graph->neurons; g++)
    if (groups.start[g + 1] > groups.start[g])
      shuffle_group (graph, groups.item + groups.start[g], groups.start[g + 1] - groups.start[g],
                     &generator);
  uint32_t changed = 0;
  for (uint32_t e = 0; e < graph->edges; e++)
    changed += graph->weight[e] != measured->weight[e];
  json_object_set_new (record, "surviving_edges", json_integer (graph->edges));
  json_object_set_new (record, "changed_weights", json_integer (changed));
  return changed > 0
         || flm_fail (
             error, FLM_ERROR_INPUT,
             "shuffling changed no weight: too few neurons have unequal inputs of one sign");
}

FlmGraph *
flm_null_make (const FlmGraph *measured, FlmNull null, json_t **record, GError **error)
{
  g_autoptr (FlmGraph) graph = flm_graph_copy (measured);
  g_autoptr (json_t) account
      = json_pack ("{ss sI}", "kind", kind_names[null.kind], "edges", (json_int_t)graph->edges);
  const bool made = null.kind == FLM_NULL_SHUFFLE_WEIGHTS
                        ? shuffle_weights (measured, graph, null.seed, account, error)
                        : flm_rewire (measured, graph, null, account, error);
  if (!made)
    return NULL;
  if (record)
    *record = g_steal_pointer (&account);
  return g_steal_pointer (&graph);
}

bool
flm_null_equal (const FlmNull *first, const FlmNull *second)
{
  return first && second ? first->kind == second->kind && first->seed == second->seed
                         : first == second;
}
