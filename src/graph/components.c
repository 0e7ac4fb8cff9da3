/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Tarjan's search

    One depth-first search finds every component: a neuron closes its own when nothing below it reaches
    an earlier neuron that is still open.  The search walks edges backwards, which gives the same components.  It keeps its own path, since
    a path through a whole brain is deeper than a call stack.  */

#include "graph/components.h"

#define NONE UINT32_MAX

typedef struct
{
  uint32_t order;  /* when it was first reached, from 1 */
  uint32_t low;    /* the earliest neuron without a label that it is known to reach */
  uint32_t parent; /* the neuron before it on the path */
  uint32_t next;   /* the next of its inputs to follow */
} Visit;

typedef struct
{
  const FlmGraph *graph;
  const FlmGroups *inputs;
  Visit *visits;
  uint32_t *waiting; /* reached, but not yet labelled */
  uint32_t waiting_count, reached;
  FlmComponents found;
} Search;

static uint32_t
enter (Search *search, uint32_t neuron, uint32_t parent)
{
  search->reached++;
  search->visits[neuron]
      = (Visit){ search->reached, search->reached, parent, search->inputs->start[neuron] };
  search->found.label[neuron] = NONE;
  search->waiting[search->waiting_count++] = neuron;
  return neuron;
}

static uint32_t
leave (Search *search, uint32_t neuron)
{
  const Visit *visit = &search->visits[neuron];
  if (visit->low < visit->order)
    search->visits[visit->parent].low = MIN (search->visits[visit->parent].low, visit->low);
  else
    {
      while (search->found.label[neuron] == NONE)
        search->found.label[search->waiting[--search->waiting_count]] = search->found.count;
      search->found.count++;
    }
  return visit->parent;
}

/* Gives the neuron at the end of the path after one step from NEURON.  */
static uint32_t
advance (Search *search, uint32_t neuron)
{
  Visit *visit = &search->visits[neuron];
  if (visit->next == search->inputs->start[neuron + 1])
    return leave (search, neuron);
  const uint32_t source = search->graph->col[search->inputs->item[visit->next++]];
  if (search->visits[source].order == 0)
    return enter (search, source, neuron);
  if (search->found.label[source] == NONE)
    visit->low = MIN (visit->low, search->visits[source].order);
  return neuron;
}

static uint32_t
find_largest (const FlmComponents *components, uint32_t neurons)
{
  const FlmGroups *members = &components->members;
  uint32_t best = components->label[0];
  for (uint32_t i = 1; i < neurons; i++)
    if (flm_group_size (members, components->label[i]) > flm_group_size (members, best))
      best = components->label[i];
  return best;
}

FlmComponents
flm_components_find (const FlmGraph *graph, const FlmGroups *inputs)
{
  g_autofree Visit *visits = g_new0 (Visit, graph->neurons);
  g_autofree uint32_t *waiting = g_new0 (uint32_t, graph->neurons);
  Search search = { .graph = graph,
                    .inputs = inputs,
                    .visits = visits,
                    .waiting = waiting,
                    .found.label = g_new0 (uint32_t, graph->neurons) };
  for (uint32_t root = 0; root < graph->neurons; root++)
    if (visits[root].order == 0)
      for (uint32_t neuron = enter (&search, root, NONE); neuron != NONE;)
        neuron = advance (&search, neuron);
  search.found.members = flm_groups_make (search.found.label, graph->neurons, search.found.count);
  search.found.largest = find_largest (&search.found, graph->neurons);
  return search.found;
}

void
flm_components_clear (FlmComponents *components)
{
  g_free (components->label);
  flm_groups_clear (&components->members);
}
