/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Choosing the method, and judging a chain

    Each kind of null works on a copy of the measured graph, which already has the neurons that it
    must keep.  */

#include "graph/nulls/making.h"

#include "graph/nulls/methods.h"

#include <math.h>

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
