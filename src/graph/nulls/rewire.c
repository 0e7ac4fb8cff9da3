/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Rewiring

    The kinds of rewiring differ in when their chain stops.  The original study's stops at @math{10E}
    accepted exchanges.  The others count proposals, which is what makes their limit uniform.  A
    @code{rewire} that keeps more makes @math{16E} of them, and since it never proposes edges of
    different signs, most are accepted.

    Survivors fall fastest at the start, so the trace is taken at the fractions @math{(k/20)^2} of
    the way.  */

#include "graph/nulls/chain.h"

#include "graph/nulls/measures.h"

enum
{
  ACCEPTED_PER_EDGE = 10,
  PROPOSALS_PER_EDGE = 100,
  KEEPING_PROPOSALS_PER_EDGE = 16,
  KEEPING_EXTRA_PROPOSALS = 4000, /* since a tiny graph may hang on one rare step */
  TRACE_STEPS = 20
};

static bool
mix (FlmChain *chain, const FlmNullDraw *draw, GError **error)
{
  const uint64_t edges = draw->graph->edges;
  const bool keeps = draw->null->keep.count > 0,
             longer = draw->null->kind == FLM_NULL_REWIRE_PROPOSALS;
  const bool by_proposal = keeps || longer;
  const uint64_t most = edges * (keeps && !longer ? KEEPING_PROPOSALS_PER_EDGE : PROPOSALS_PER_EDGE)
                        + (keeps ? KEEPING_EXTRA_PROPOSALS : 0);
  const uint64_t goal = by_proposal ? most : ACCEPTED_PER_EDGE * edges;
  const uint64_t *counted = by_proposal ? &chain->proposals : &chain->accepted;
  for (uint64_t k = 0; k <= TRACE_STEPS; k++)
    {
      const uint64_t stop = goal * k * k / TRACE_STEPS / TRACE_STEPS;
      while (*counted < stop && chain->proposals < most)
        {
          const FlmStep step = flm_chain_propose (chain);
          flm_chain_take (chain, &step);
        }
      flm_chain_store (chain, draw->graph);
      *FLM_APPEND (draw->arena, draw->making->trace)
          = (FlmNullProgress){ chain->proposals, chain->accepted,
                               flm_surviving_edges (draw->measured, draw->graph) };
    }
  return *counted >= goal
         || flm_fail (error, FLM_ERROR_INPUT,
                      "rewiring accepted only %ju of the %ju exchanges needed in %ju proposals; "
                      "the graph is too small or too dense",
                      (uintmax_t)chain->accepted, (uintmax_t)goal, (uintmax_t)most);
}

bool
flm_null_rewire (const FlmNullDraw *draw, GError **error)
{
  const bool anneal = flm_strings_contain (draw->null->keep, FLM_KEEP_STRENGTH);
  g_auto (FlmChain) chain = { 0 };
  if (!flm_chain_start (&chain, draw, error) || !mix (&chain, draw, error)
      || (anneal && !flm_chain_anneal (&chain, draw, error)))
    return false;
  FlmNullMaking *making = draw->making;
  making->proposals = (FlmCount)chain.proposals;
  making->accepted = (FlmCount)chain.accepted;
  making->surviving_edges = flm_surviving_edges (draw->measured, draw->graph);
  return making->surviving_edges < making->edges
         || flm_fail (error, FLM_ERROR_INPUT, "rewiring left the set of edges unchanged%s",
                      draw->null->keep.count ? "; it may be asked to keep too much" : "");
}
