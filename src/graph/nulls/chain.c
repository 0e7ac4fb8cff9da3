/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The state of a chain

    Beside the slots lies the set of pairs that they join, so a step asks and changes a few words,
    whatever the degrees.  */

#include "graph/nulls/chain.h"

#include "graph/groups.h"
#include "graph/selection.h"

static void
fill_slots (FlmChain *chain, const FlmGraph *graph)
{
  chain->slots = g_new (FlmSlot, graph->edges);
  chain->present = flm_pairs_make (graph->edges);
  for (uint32_t e = 0; e < graph->edges; e++)
    if (graph->row[e] != graph->col[e])
      {
        chain->slots[chain->count++] = (FlmSlot){ .source = graph->col[e],
                                                  .target = graph->row[e],
                                                  .reverse = FLM_ONE_WAY,
                                                  .contacts = (float)graph->contacts[e],
                                                  .sign = graph->source_sign[graph->col[e]] };
        flm_pairs_add (&chain->present, flm_chain_pair (chain, graph->col[e], graph->row[e]));
      }
}

/* The two edges of a mutual pair have the same lower end, and meet in its group.  */
static void
link_reverses (FlmChain *chain, uint32_t neurons)
{
  g_autofree uint32_t *lower = g_new (uint32_t, chain->count);
  for (uint32_t i = 0; i < chain->count; i++)
    lower[i] = MIN (chain->slots[i].source, chain->slots[i].target);
  g_auto (FlmGroups) groups = flm_groups_make (lower, chain->count, neurons);
  g_autofree uint32_t *latest = g_new0 (uint32_t, neurons); /* by higher end; a slot plus one */
  for (uint32_t k = 0; k < chain->count; k++)
    {
      const uint32_t i = groups.item[k];
      uint32_t *other = &latest[MAX (chain->slots[i].source, chain->slots[i].target)];
      if (*other && lower[*other - 1] == lower[i])
        {
          chain->slots[i].reverse = *other - 1;
          chain->slots[*other - 1].reverse = i;
        }
      *other = i + 1;
    }
}

/* Divides each of the CLASSES by a column that has LABELS values.  Gives their new number.  */
static uint32_t
refine_classes (uint32_t neurons, uint32_t *class_of, uint32_t classes, const uint32_t *label_of,
                size_t labels)
{
  g_auto (FlmGroups) members = flm_groups_make (class_of, neurons, classes);
  g_autofree uint32_t *latest = g_new0 (uint32_t, labels); /* by label; a new class plus one */
  uint32_t count = 0;
  for (uint32_t old = 0, first = 0; old < classes; old++, first = count)
    for (uint32_t k = members.start[old]; k < members.start[old + 1]; k++)
      {
        uint32_t *own = &latest[label_of[members.item[k]]];
        if (*own <= first)
          *own = ++count;
        class_of[members.item[k]] = *own - 1;
      }
  return count;
}

bool
flm_chain_start (FlmChain *chain, const FlmNullDraw *draw, GError **error)
{
  const FlmGraph *graph = draw->measured;
  const FlmStringList keep = draw->null->keep;
  g_autofree uint32_t *class_of = g_new0 (uint32_t, graph->neurons);
  uint32_t classes = 1;
  FLM_EACH (what, keep)
    if (flm_keep_is_column (*what))
      {
        g_auto (FlmArena) arena = { 0 };
        FlmStringList labels;
        uint32_t *label_of;
        if (!flm_graph_classes (graph, *what, &arena, &labels, &label_of, error))
          {
            g_prefix_error (error, "keep takes reciprocity, strength or a column: ");
            return false;
          }
        if (labels.count < 2)
          return flm_fail (error, FLM_ERROR_INPUT,
                           "every neuron has the same '%s', so to keep it would keep nothing more",
                           *what);
        classes = refine_classes (graph->neurons, class_of, classes, label_of, labels.count);
      }
  chain->reciprocity = flm_strings_contain (keep, FLM_KEEP_RECIPROCITY);
  chain->generator = flm_pcg64_seed (draw->null->seed);
  fill_slots (chain, graph);
  if (chain->count < 2)
    return flm_fail (error, FLM_ERROR_INPUT, "rewiring needs two edges that are no self-loop");
  if (chain->reciprocity)
    link_reverses (chain, graph->neurons);
  if (keep.count > 0)
    flm_chain_stratify (chain, class_of, classes);
  return true;
}

void
flm_chain_clear (FlmChain *chain)
{
  g_free (chain->slots);
  flm_pairs_clear (&chain->present);
  g_free (chain->by_target.ends);
  g_free (chain->by_target.start);
  g_free (chain->by_source.ends);
  g_free (chain->by_source.start);
}

static bool
contains (const uint64_t *pairs, uint32_t count, uint64_t pair)
{
  for (uint32_t i = 0; i < count; i++)
    if (pairs[i] == pair)
      return true;
  return false;
}

/** A step may join again a pair that it parts.  Two inputs of one neuron, for instance, can exchange
    sources, which changes only whose input is the strong one.  The original study's rule declines
    that, and gets there by way of other neurons.  Within a small stratum there may be no such way.  */

static bool
move_pairs (FlmChain *chain, const FlmStep *step)
{
  uint64_t parted[FLM_STEP_MOST], joined[FLM_STEP_MOST];
  for (uint32_t i = 0; i < step->size; i++)
    {
      const FlmSlot *slot = step->slots[i], *next = step->slots[i + 1 < step->size ? i + 1 : 0];
      parted[i] = flm_chain_pair (chain, slot->source, slot->target);
      joined[i] = flm_chain_pair (chain, next->source, slot->target);
      if (next->sign != slot->sign || next->source == slot->target
          || contains (parted, i, parted[i]) || contains (joined, i, joined[i]))
        return false;
    }
  const uint32_t reusable = chain->by_target.ends ? step->size : 0;
  bool any_new = false;
  for (uint32_t i = 0; i < step->size; i++)
    if (!contains (parted, reusable, joined[i]))
      {
        if (*flm_pairs_slot (&chain->present, joined[i]))
          return false;
        any_new = true;
      }
  for (uint32_t i = 0; i < step->size; i++)
    flm_pairs_remove (&chain->present, parted[i]);
  for (uint32_t i = 0; i < step->size; i++)
    flm_pairs_add (&chain->present, joined[i]);
  chain->accepted += any_new;
  return true;
}

static void
swap_sources (FlmChain *chain, FlmSlot *a, FlmSlot *b)
{
  const FlmSlot old = *a;
  a->source = b->source;
  a->source_end = b->source_end;
  b->source = old.source;
  b->source_end = old.source_end;
  if (chain->by_source.ends)
    {
      chain->by_source.ends[a->source_end].slot = (uint32_t)(a - chain->slots);
      chain->by_source.ends[b->source_end].slot = (uint32_t)(b - chain->slots);
    }
}

static void
exchange (FlmChain *chain, FlmSlot *a, FlmSlot *b)
{
  swap_sources (chain, a, b);
  if (a->reverse == FLM_ONE_WAY)
    return;
  FlmSlot *reverse_of_a = &chain->slots[a->reverse], *reverse_of_b = &chain->slots[b->reverse];
  swap_sources (chain, reverse_of_a, reverse_of_b);
  reverse_of_a->reverse = (uint32_t)(b - chain->slots);
  reverse_of_b->reverse = (uint32_t)(a - chain->slots);
  a->reverse = (uint32_t)(reverse_of_b - chain->slots);
  b->reverse = (uint32_t)(reverse_of_a - chain->slots);
}

bool
flm_chain_take (FlmChain *chain, const FlmStep *step)
{
  if (!move_pairs (chain, step))
    return false;
  for (uint32_t i = 1; i < step->size; i++)
    exchange (chain, step->slots[i - 1], step->slots[i]);
  return true;
}

void
flm_chain_store (const FlmChain *chain, FlmGraph *graph)
{
  for (uint32_t e = 0, i = 0; e < graph->edges; e++)
    if (graph->row[e] != graph->col[e])
      graph->col[e] = chain->slots[i++].source;
}
