/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Breadth-first search

    One search starts from every input neuron at once, and so meets each neuron at its distance from
    the nearest of them.  */

#include "graph/paths.h"

#include "graph/groups.h"

#define UNREACHED UINT32_MAX

static uint32_t
set_size (const FlmGraph *graph, uint32_tList set)
{
  return set.count ? (uint32_t)set.count : graph->neurons;
}

static uint32_t
set_member (uint32_tList set, uint32_t index)
{
  return set.count ? set.items[index] : index;
}

static uint32_t *
find_distances (const FlmGraph *graph, uint32_tList input)
{
  g_auto (FlmGroups) outputs = flm_groups_make (graph->col, graph->edges, graph->neurons);
  g_autofree uint32_t *queue = g_new (uint32_t, graph->neurons);
  uint32_t *distance = g_new (uint32_t, graph->neurons), end = 0;
  memset (distance, 0xff, graph->neurons * sizeof *distance);
  for (; end < set_size (graph, input); end++)
    {
      queue[end] = set_member (input, end);
      distance[queue[end]] = 0;
    }
  for (uint32_t next = 0; next < end; next++)
    for (uint32_t k = outputs.start[queue[next]]; k < outputs.start[queue[next] + 1]; k++)
      {
        const uint32_t edge = outputs.item[k], target = graph->row[edge];
        if (graph->weight[edge] != 0 && distance[target] == UNREACHED)
          {
            distance[target] = distance[queue[next]] + 1;
            queue[end++] = target;
          }
      }
  return distance;
}

FlmPathLengths
flm_graph_path_lengths (const FlmGraph *graph, uint32_tList input, uint32_tList readout,
                        FlmArena *arena)
{
  g_autofree uint32_t *distance = find_distances (graph, input);
  FlmPathLengths lengths = { 0 };
  for (uint32_t i = 0; i < set_size (graph, readout); i++)
    {
      const uint32_t length = distance[set_member (readout, i)];
      if (length == UNREACHED)
        {
          lengths.unreached++;
          continue;
        }
      while (lengths.by_length.count <= length)
        *FLM_APPEND (arena, lengths.by_length) = 0;
      lengths.by_length.items[length]++;
    }
  return lengths;
}
