/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The chain of exchanges

    A whole brain takes tens of millions of proposals, each of which touches memory at random, so
    the time would go in waiting for it.  The draws do not depend on the graph: they are made a
    batch ahead, and what they will probably touch is fetched meanwhile.  */

#include "graph/rewire.h"

#include "graph/groups.h"
#include "graph/pairs.h"
#include "random/pcg64.h"

enum
{
  ACCEPTED_PER_EDGE = 10,
  PROPOSALS_PER_EDGE = 100,
  TRACE_STEPS = 20,
  BATCH = 64
};

/** An exchange never alters the sign at an edge, so the sign is kept beside it.  */

typedef struct
{
  uint32_t source, target;
  int8_t sign;
} Movable;

typedef struct
{
  Movable *edges;
  uint32_t count;
  FlmPairs present;
  FlmPcg64 generator;
  uint64_t proposals, accepted;
  Movable *drawn[BATCH][2];
} Chain;

static void
clear_chain (Chain *chain)
{
  g_free (chain->edges);
  g_free (chain->present.slots);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Chain, clear_chain)

static void
add_pair (Chain *chain, const Movable *edge)
{
  const uint64_t pair = flm_pair (edge->source, edge->target);
  *flm_pairs_slot (&chain->present, pair) = pair;
}

static Chain
start_chain (const FlmGraph *graph, uint64_t seed)
{
  Chain chain = { .edges = g_new (Movable, graph->edges),
                  .present = flm_pairs_make (graph->edges),
                  .generator = flm_pcg64_seed (seed) };
  for (uint32_t e = 0; e < graph->edges; e++)
    if (graph->row[e] != graph->col[e])
      {
        chain.edges[chain.count]
            = (Movable){ graph->col[e], graph->row[e], graph->source_sign[graph->col[e]] };
        add_pair (&chain, &chain.edges[chain.count++]);
      }
  return chain;
}

static void
draw_batch (Chain *chain)
{
  for (int i = 0; i < BATCH; i++)
    for (int side = 0; side < 2; side++)
      {
        chain->drawn[i][side] = chain->edges + flm_pcg64_below (&chain->generator, chain->count);
        __builtin_prefetch (chain->drawn[i][side]);
      }
  for (int i = 0; i < BATCH; i++)
    if (chain->drawn[i][0]->sign == chain->drawn[i][1]->sign)
      for (int k = 0; k < 4; k++)
        {
          const uint64_t pair
              = flm_pair (chain->drawn[i][k / 2]->source, chain->drawn[i][k % 2]->target);
          __builtin_prefetch (chain->present.slots + flm_pairs_home (&chain->present, pair));
        }
}

static void
propose (Chain *chain)
{
  const size_t place = chain->proposals++ % BATCH;
  if (place == 0)
    draw_batch (chain);
  Movable *a = chain->drawn[place][0], *b = chain->drawn[place][1];
  if (a->sign != b->sign || a->source == b->target || b->source == a->target
      || *flm_pairs_slot (&chain->present, flm_pair (b->source, a->target))
      || *flm_pairs_slot (&chain->present, flm_pair (a->source, b->target)))
    return;
  flm_pairs_remove (&chain->present, flm_pair (a->source, a->target));
  flm_pairs_remove (&chain->present, flm_pair (b->source, b->target));
  const uint32_t source = a->source;
  a->source = b->source;
  b->source = source;
  add_pair (chain, a);
  add_pair (chain, b);
  chain->accepted++;
}

static void
store_sources (const Chain *chain, FlmGraph *graph)
{
  for (uint32_t e = 0, i = 0; e < graph->edges; e++)
    if (graph->row[e] != graph->col[e])
      graph->col[e] = chain->edges[i++].source;
}

static uint32_t
count_survivors (const FlmGraph *measured, const FlmGraph *graph, const FlmGroups *inputs)
{
  g_autofree uint32_t *heard_by = g_new0 (uint32_t, graph->neurons); /* plus one */
  uint32_t survivors = 0;
  for (uint32_t target = 0; target < graph->neurons; target++)
    {
      for (uint32_t i = inputs->start[target]; i < inputs->start[target + 1]; i++)
        heard_by[measured->col[inputs->item[i]]] = target + 1;
      for (uint32_t i = inputs->start[target]; i < inputs->start[target + 1]; i++)
        survivors += heard_by[graph->col[inputs->item[i]]] == target + 1;
    }
  return survivors;
}

/** Overlap falls fastest at the start, so the trace is taken at the fractions @math{(k/20)^2} of
    the way.  */

bool
flm_rewire (const FlmGraph *measured, FlmGraph *graph, FlmNull null, json_t *record, GError **error)
{
  g_auto (Chain) chain = start_chain (graph, null.seed);
  if (chain.count < 2)
    return flm_fail (error, FLM_ERROR_INPUT, "rewiring needs two edges that are no self-loop");
  g_auto (FlmGroups) inputs = flm_groups_make (graph->row, graph->edges, graph->neurons);
  const uint64_t most = (uint64_t)PROPOSALS_PER_EDGE * graph->edges;
  const bool by_proposal = null.kind == FLM_NULL_REWIRE_PROPOSALS;
  const uint64_t goal = by_proposal ? most : (uint64_t)ACCEPTED_PER_EDGE * graph->edges;
  const uint64_t *counted = by_proposal ? &chain.proposals : &chain.accepted;
  g_autoptr (json_t) trace = json_array ();
  uint32_t survivors = 0;
  for (uint64_t k = 0; k <= TRACE_STEPS; k++)
    {
      const uint64_t stop = goal * k * k / TRACE_STEPS / TRACE_STEPS;
      while (*counted < stop && chain.proposals < most)
        propose (&chain);
      store_sources (&chain, graph);
      survivors = count_survivors (measured, graph, &inputs);
      json_array_append_new (
          trace, json_pack ("{sI sI sI}", "proposals", (json_int_t)chain.proposals, "accepted",
                            (json_int_t)chain.accepted, "surviving_edges", (json_int_t)survivors));
    }
  if (*counted < goal)
    return flm_fail (error, FLM_ERROR_INPUT,
                     "rewiring accepted only %ju of the %ju exchanges needed in %ju proposals; "
                     "the graph is too small or too dense",
                     (uintmax_t)chain.accepted, (uintmax_t)goal, (uintmax_t)most);
  json_object_update (record, json_array_get (trace, TRACE_STEPS));
  json_object_set (record, "trace", trace);
  return survivors < graph->edges
         || flm_fail (error, FLM_ERROR_INPUT, "rewiring left the set of edges unchanged");
}
