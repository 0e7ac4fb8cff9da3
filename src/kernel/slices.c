/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Slices of rows of like length

    A slice is as long as its longest row.  Sorting the rows by length keeps the padding small even
    for a connectome's heavy tail.  The CPU sorts within each span of neurons, so that a span's
    results stay together in its cache.  */

#include "kernel/slices.h"

typedef struct
{
  uint32_t row, length;
} Row;

static int
longer_first (const void *first, const void *second)
{
  const Row *a = first, *b = second;
  if (a->length != b->length)
    return a->length > b->length ? -1 : 1;
  return a->row < b->row ? -1 : 1;
}

static Row *
sorted_rows (const uint32_t *row, size_t edges, size_t count, size_t span)
{
  Row *rows = g_new0 (Row, count);
  for (size_t i = 0; i < count; i++)
    rows[i].row = (uint32_t)i;
  for (size_t edge = 0; edge < edges; edge++)
    rows[row[edge]].length++;
  for (size_t first = 0; first < count; first += span)
    qsort (rows + first, MIN (span, count - first), sizeof *rows, longer_first);
  return rows;
}

FlmSliced
flm_sliced (FlmMemory *memory, const FlmGraph *graph, const uint32_t *row, const uint32_t *column,
            const uint32_t *order, size_t multiple)
{
  const FlmStages *stages = memory->engine->stages;
  const size_t height = stages->slice_rows;
  const size_t count = flm_round_up (graph->neurons, MAX (height, FLM_LANES));
  g_autofree Row *rows
      = sorted_rows (row, graph->edges, count, stages->slice_span (memory->engine, count));
  g_autofree uint32_t *next = g_new (uint32_t, count);
  uint32_t *const first = flm_memory_host (memory, count / height + 1, sizeof *first);
  uint32_t *const neuron = flm_memory_host (memory, count, sizeof *neuron);
  size_t entries = 0;
  for (size_t slice = 0; slice < count / height; slice++)
    {
      for (size_t i = slice * height; first && i < (slice + 1) * height; i++)
        next[neuron[i] = rows[i].row] = (uint32_t)(entries + i % height);
      entries += flm_round_up (rows[slice * height].length * height, multiple);
      if (first)
        first[slice + 1] = (uint32_t)entries;
    }

  uint32_t *const source = flm_memory_host (memory, entries + FLM_LOOK_AHEAD, sizeof *source);
  uint32_t *const entry = flm_memory_host (memory, graph->edges, sizeof *entry);
  for (size_t i = 0; entry && i < graph->edges; i++)
    {
      entry[i] = next[row[order[i]]];
      source[entry[i]] = column[order[i]] * FLM_LANES;
      next[row[order[i]]] += (uint32_t)height;
    }
  return (FlmSliced){ { flm_memory_mirror (memory, first, count / height + 1),
                        flm_memory_mirror (memory, neuron, count),
                        flm_memory_mirror (memory, source, entries),
                        flm_memory_floats (memory, entries, 1), count / height },
                      flm_memory_mirror (memory, entry, graph->edges),
                      entries };
}
