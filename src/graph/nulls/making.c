/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Choosing the method, and judging a chain

    Each kind of null works on a copy of the measured graph, which already has the neurons that it
    must keep.  */

#include "graph/nulls/making.h"

#include "graph/nulls/methods.h"

#include <float.h>
#include <math.h>

/** A random null makes its weights from the contacts, and strength is counted in them.  Both would
    mislead on a graph whose weights come from something else, such as fractions that an import
    rounded.  So on average at most a twentieth of a neuron's input may be weighted otherwise.  */

static bool
check_contacts (const FlmGraph *measured, GError **error)
{
  g_autofree double *total = g_new0 (double, measured->neurons);
  uint32_t targets = 0;
  for (uint32_t e = 0; e < measured->edges; e++)
    {
      if (measured->contacts[e] == 0)
        return flm_fail (error, FLM_ERROR_INPUT,
                         "this null goes by contact counts, and edge %u has none", e);
      targets += total[measured->row[e]] == 0 && measured->weight[e] != 0;
      total[measured->row[e]] += fabsf (measured->weight[e]);
    }
  g_autoptr (FlmGraph) counted = flm_graph_copy (measured);
  flm_graph_assign_weights (counted);
  g_autofree double *counted_total = g_new0 (double, measured->neurons);
  for (uint32_t e = 0; e < measured->edges; e++)
    counted_total[measured->row[e]] += fabsf (counted->weight[e]);
  double distance = 0;
  for (uint32_t e = 0; e < measured->edges; e++)
    distance += fabs (measured->weight[e] / fmax (total[measured->row[e]], DBL_MIN)
                      - counted->weight[e] / fmax (counted_total[measured->row[e]], DBL_MIN));
  return distance / 2 <= 0.05 * targets
         || flm_fail (
             error, FLM_ERROR_INPUT,
             "this null goes by contact counts, and the graph's weights do not follow from "
             "them; if they were fractions, scale them to whole numbers and import again");
}

FlmGraph *
flm_null_make (const FlmGraph *measured, const FlmNull *null, FlmArena *arena,
               FlmNullMaking *making, GError **error)
{
  static FlmNullMethod *const methods[FLM_NULL_SUPPLIED] = {
    [FLM_NULL_REWIRE] = flm_null_rewire,
    [FLM_NULL_REWIRE_PROPOSALS] = flm_null_rewire,
    [FLM_NULL_SHUFFLE_WEIGHTS] = flm_null_shuffle,
    [FLM_NULL_RANDOM] = flm_null_randomise,
  };
  g_assert (null->kind < FLM_NULL_SUPPLIED);
  if ((null->kind == FLM_NULL_RANDOM || flm_strings_contain (null->keep, FLM_KEEP_STRENGTH))
      && !check_contacts (measured, error))
    return NULL;
  g_autoptr (FlmGraph) graph = flm_graph_copy (measured);
  *making = (FlmNullMaking){ .kind = flm_null_kind_name (null->kind),
                             .edges = graph->edges,
                             .proposals = -1,
                             .accepted = -1,
                             .changed_weights = -1 };
  const FlmNullDraw draw = { measured, null, graph, making, arena };
  return methods[null->kind](&draw, error) ? g_steal_pointer (&graph) : NULL;
}

/** A chain has forgotten its start when further exchanges no longer lower the count of survivors.
    It is taken to have @dfn{mixed} if both of these hold:

    @enumerate a
    @item Over its second half the count fell by no more than 1% of its whole fall, plus four
    standard deviations of the difference between two binomial counts.
    @item It accepted at least two exchanges for each edge that it lost.  Without this, a chain that
    hardly moved would pass, since all of its fall would lie within the noise.
    @end enumerate

    This can show that a chain was too short.  No finite test shows that one was long enough.  */

bool
flm_null_mixed (const FlmNullMaking *making)
{
  const FlmNullProgress *end = &making->trace.items[making->trace.count - 1], *half = end;
  while (half > making->trace.items && 2 * half->proposals > end->proposals)
    half--;
  const double edges = (double)making->edges, left = (double)end->surviving_edges;
  const double lost = edges - left, noise = sqrt (2 * (left + 1) * lost / edges);
  return (double)half->surviving_edges - left <= lost / 100 + 4 * noise
         && (double)end->accepted >= 2 * lost;
}
