/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Proposals

    Without strata a proposal draws two slots with @code{below}, in the file's order.  With them it
    draws one end among all, and another within that end's stratum, or in two proposals of eight
    two others.  If there are several classes,
    proposals take the ends at targets and the ends at sources by turns.  No exchange alters the size
    of a stratum, so the proposal that would undo it is just as likely.

    A whole brain takes tens of millions of proposals, each of which touches memory at random, so
    the time would go in waiting for it.  The draws do not depend on the state of the chain: they
    are made a batch ahead, and what they will probably touch is fetched meanwhile.  */

#include "graph/nulls/chain.h"

#include "graph/groups.h"

enum
{
  BATCH = FLM_CHAIN_BATCH,
  EDGE_TYPES = 12 /* three signs, each with no reverse or one of three signs */
};

static FlmStrata
make_strata (const FlmChain *chain, const uint32_t *class_of, uint32_t classes, bool by_source)
{
  g_autofree uint32_t *keys = g_new (uint32_t, chain->count);
  for (uint32_t i = 0; i < chain->count; i++)
    {
      const FlmSlot *slot = &chain->slots[i];
      const int reverse = slot->reverse == FLM_ONE_WAY ? 0 : chain->slots[slot->reverse].sign + 2;
      keys[i] = class_of[by_source ? slot->source : slot->target] * EDGE_TYPES
                + (uint32_t)(3 * reverse + slot->sign + 1);
    }
  g_auto (FlmGroups) groups = flm_groups_make (keys, chain->count, classes * EDGE_TYPES);
  FlmEnd *ends = g_new (FlmEnd, chain->count);
  for (uint32_t k = 0; k < chain->count; k++)
    ends[k] = (FlmEnd){ groups.item[k], keys[groups.item[k]] };
  return (FlmStrata){ ends, g_steal_pointer (&groups.start) };
}

void
flm_chain_stratify (FlmChain *chain, const uint32_t *class_of, uint32_t classes)
{
  chain->by_target = make_strata (chain, class_of, classes, false);
  if (classes == 1)
    return;
  chain->by_source = make_strata (chain, class_of, classes, true);
  for (uint32_t k = 0; k < chain->count; k++)
    chain->slots[chain->by_source.ends[k].slot].source_end = k;
}

static const FlmStrata *
strata_at (const FlmChain *chain, size_t place)
{
  return place % 2 && chain->by_source.ends ? &chain->by_source : &chain->by_target;
}

static uint32_t
size_at (const FlmChain *chain, size_t place)
{
  return chain->by_target.ends && place % 8 >= 6 ? 3 : 2;
}

static FlmStep
step_at (const FlmChain *chain, size_t place)
{
  const FlmEnd *ends = strata_at (chain, place)->ends;
  const uint32_t *drawn = chain->drawn[place];
  FlmStep step = { .size = size_at (chain, place) };
  for (uint32_t k = 0; k < step.size; k++)
    step.slots[k] = &chain->slots[ends ? ends[drawn[k]].slot : drawn[k]];
  return step;
}

static void
draw_slots (FlmChain *chain)
{
  for (size_t i = 0; i < BATCH; i++)
    for (int side = 0; side < 2; side++)
      chain->drawn[i][side] = flm_pcg64_below (&chain->generator, chain->count);
}

static void
draw_ends (FlmChain *chain)
{
  for (size_t i = 0; i < BATCH; i++)
    {
      chain->drawn[i][0] = flm_pcg64_below (&chain->generator, chain->count);
      __builtin_prefetch (strata_at (chain, i)->ends + chain->drawn[i][0]);
    }
  for (size_t i = 0; i < BATCH; i++)
    {
      const FlmStrata *strata = strata_at (chain, i);
      const uint32_t *start = strata->start + strata->ends[chain->drawn[i][0]].stratum;
      for (uint32_t k = 1; k < size_at (chain, i); k++)
        {
          chain->drawn[i][k] = start[0] + flm_pcg64_below (&chain->generator, start[1] - start[0]);
          __builtin_prefetch (strata->ends + chain->drawn[i][k]);
        }
    }
}

static inline __attribute__ ((always_inline)) void
prefetch_pair (const FlmChain *chain, uint32_t source, uint32_t target)
{
  const uint64_t pair = flm_chain_pair (chain, source, target);
  __builtin_prefetch (chain->present.slots + flm_pairs_home (&chain->present, pair));
}

static void
draw_batch (FlmChain *chain)
{
  if (chain->by_target.ends)
    draw_ends (chain);
  else
    draw_slots (chain);
  FlmStep steps[BATCH];
  for (size_t i = 0; i < BATCH; i++)
    {
      steps[i] = step_at (chain, i);
      for (uint32_t k = 0; k < steps[i].size; k++)
        {
          __builtin_prefetch (&steps[i].slots[k]->source);
          __builtin_prefetch (&steps[i].slots[k]->sign); /* a slot may straddle two lines */
        }
    }
  for (const FlmStep *step = steps; step < steps + BATCH; step++)
    for (uint32_t k = 0; k < step->size && step->slots[0]->sign == step->slots[1]->sign; k++)
      {
        const FlmSlot *slot = step->slots[k], *next = step->slots[k + 1 < step->size ? k + 1 : 0];
        prefetch_pair (chain, slot->source, slot->target);
        prefetch_pair (chain, next->source, slot->target);
        if (slot->reverse != FLM_ONE_WAY)
          __builtin_prefetch (chain->slots + slot->reverse);
      }
}

FlmStep
flm_chain_propose (FlmChain *chain)
{
  const size_t place = chain->proposals++ % BATCH;
  if (place == 0)
    draw_batch (chain);
  return step_at (chain, place);
}
