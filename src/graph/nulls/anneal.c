/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Annealing to the measured strengths

    Contacts stay with their target, so rewiring keeps each neuron's incoming strength and loses its
    outgoing one.  No exchange keeps that exactly.  Following Milisav and others (2025), a chain that
    has mixed is therefore annealed: with measured strengths @math{m} and present ones @math{s}, a
    step that raises the energy

    @displaymath
    H = \sum_i (s_i - m_i)^2 / (m_i + 1)
    @end displaymath

    by @math{\Delta} is taken with the chance @math{e^{-\Delta/T}}, while @math{T} falls.  The divisor
    keeps a few hubs from taking all the attention.  The steps are the chain's own exchanges of two, so whatever else
    the null keeps is still kept.  The result is not uniform over any simple set of graphs.

    If the strengths end too far from the measured ones, the annealing is done again, more slowly.  */

#include "graph/nulls/chain.h"

#include "base/elementary.h"
#include "graph/nulls/measures.h"

enum
{
  STAGES = 12,  /* at first of one proposal for each edge */
  SLOWING = 4,  /* from one attempt to the next */
  HOPELESS = 30 /* a rise, in units of T, for which no chance is drawn */
};

static const double cooling = 0.5;             /* from one stage to the next */
static const uint64_t longest_stage = 1 << 22; /* in proposals, after the first attempt */

typedef struct
{
  double excess; /* s - m */
  double factor; /* 1 / (m + 1) */
} Strength;

static double
rise (const Strength *strength, double gain)
{
  return strength->factor * gain * (2 * strength->excess + gain);
}

static double
rise_by_exchange (const Strength *strengths, const FlmSlot *a, const FlmSlot *b)
{
  const double gain = (double)b->contacts - a->contacts;
  return a->source == b->source
             ? 0
             : rise (&strengths[a->source], gain) + rise (&strengths[b->source], -gain);
}

/* After A and B have exchanged their sources.  */
static void
book_exchange (Strength *strengths, const FlmSlot *a, const FlmSlot *b)
{
  const double gain = (double)a->contacts - b->contacts;
  strengths[a->source].excess += gain;
  strengths[b->source].excess -= gain;
}

static void
try_step (FlmChain *chain, Strength *strengths, double temperature)
{
  FlmStep step = flm_chain_propose (chain);
  step.size = 2;
  FlmSlot *const *pair = step.slots;
  const bool mutual = pair[0]->reverse != FLM_ONE_WAY;
  const FlmSlot *first_reverse = mutual ? &chain->slots[pair[0]->reverse] : NULL;
  const FlmSlot *second_reverse = mutual ? &chain->slots[pair[1]->reverse] : NULL;
  const double change
      = rise_by_exchange (strengths, pair[0], pair[1])
        + (mutual ? rise_by_exchange (strengths, first_reverse, second_reverse) : 0);
  if (change > HOPELESS * temperature
      || (change > 0 && flm_pcg64_real (&chain->generator) >= flm_exp (-change / temperature))
      || !flm_chain_take (chain, &step))
    return;
  book_exchange (strengths, pair[0], pair[1]);
  if (mutual)
    book_exchange (strengths, first_reverse, second_reverse);
}

/* Gives the mean energy of a neuron.  */
static double
measure_strengths (const FlmNullDraw *draw, Strength *strengths)
{
  const FlmGraph *graph = draw->graph;
  g_autofree double *wanted = flm_neuron_totals (draw->measured, FLM_OUT_STRENGTH);
  g_autofree double *present = flm_neuron_totals (graph, FLM_OUT_STRENGTH);
  double energy = 0;
  for (uint32_t i = 0; i < graph->neurons; i++)
    {
      strengths[i] = (Strength){ present[i] - wanted[i], 1 / (wanted[i] + 1) };
      energy += strengths[i].factor * strengths[i].excess * strengths[i].excess;
    }
  return energy / graph->neurons;
}

bool
flm_chain_anneal (FlmChain *chain, const FlmNullDraw *draw, GError **error)
{
  g_autofree Strength *strengths = g_new0 (Strength, draw->graph->neurons);
  const double hottest = measure_strengths (draw, strengths) / 10;
  for (uint64_t length = chain->count;; length *= SLOWING)
    {
      double temperature = hottest;
      for (int stage = 0; stage < STAGES; stage++, temperature *= cooling)
        for (uint64_t i = 0; i < length; i++)
          try_step (chain, strengths, temperature);
      flm_chain_store (chain, draw->graph);
      const double correlation
          = flm_totals_correlation (draw->measured, draw->graph, FLM_OUT_STRENGTH);
      if (correlation >= FLM_LEAST_STRENGTH_CORRELATION)
        return true;
      if (length * SLOWING > MIN (longest_stage, 256 * (uint64_t)chain->count))
        return flm_fail (error, FLM_ERROR_INPUT,
                         "annealing brought the outgoing strengths to a correlation of %.3f with "
                         "the measured ones, and keeping them takes %g",
                         correlation, FLM_LEAST_STRENGTH_CORRELATION);
    }
}
