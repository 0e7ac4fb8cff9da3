/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Slices of rows of like length

    A slice is as long as its longest row.  Sorting the rows of each span by
    length keeps the padding small even for a connectome's heavy tail, and
    keeps each span's results together.  */

#include "model/slices.h"

enum
{
  NEAR_NEURONS = 8192 /* whose state is half a megabyte */
};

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
sorted_rows (const uint32_t *row, size_t edges, size_t count)
{
  Row *rows = g_new0 (Row, count);
  for (size_t i = 0; i < count; i++)
    rows[i].row = (uint32_t)i;
  for (size_t edge = 0; edge < edges; edge++)
    rows[row[edge]].length++;
  for (size_t first = 0; first < count; first += FLM_SPAN)
    qsort (rows + first, MIN (FLM_SPAN, count - first), sizeof *rows, longer_first);
  return rows;
}

FlmSliced
flm_sliced (FlmPass *pass, const uint32_t *row, size_t multiple)
{
  const FlmGraph *graph = pass->model->graph;
  const size_t count = flm_round_up (graph->neurons, FLM_LANES);
  g_autofree Row *rows = sorted_rows (row, graph->edges, count);
  size_t entries = 0;
  for (size_t i = 0; i < count; i += FLM_SLICE_ROWS)
    entries += flm_round_up ((size_t)rows[i].length * FLM_SLICE_ROWS, multiple);
  return (FlmSliced){ .first = flm_pass_take (pass, count / FLM_SLICE_ROWS + 1, sizeof (uint32_t)),
                      .source = flm_pass_take (pass, entries + FLM_LOOK_AHEAD, sizeof (uint32_t)),
                      .row = flm_pass_take (pass, count, sizeof (uint8_t)),
                      .weight = flm_pass_floats (pass, entries, 1),
                      .entry = flm_pass_take (pass, graph->edges, sizeof (uint32_t)),
                      .rows = count,
                      .entries = entries,
                      .multiple = multiple };
}

void
flm_sliced_arrange (FlmSliced *matrix, const uint32_t *row, const uint32_t *column,
                    const uint32_t *order, size_t edges)
{
  g_autofree Row *rows = sorted_rows (row, edges, matrix->rows);
  g_autofree uint32_t *next = g_new (uint32_t, matrix->rows);
  for (uint32_t i = 0; i < matrix->rows; i++)
    {
      uint32_t *const first = matrix->first + i / FLM_SLICE_ROWS;
      if (i % FLM_SLICE_ROWS == 0)
        first[1]
            = first[0]
              + (uint32_t)flm_round_up ((size_t)rows[i].length * FLM_SLICE_ROWS, matrix->multiple);
      matrix->row[i] = (uint8_t)(rows[i].row % FLM_SPAN);
      next[rows[i].row] = first[0] + i % FLM_SLICE_ROWS;
    }
  for (size_t i = 0; i < edges; i++)
    {
      const uint32_t edge = order[i], entry = next[row[edge]];
      matrix->entry[i] = entry;
      matrix->source[entry] = column[edge] * FLM_LANES;
      next[row[edge]] += FLM_SLICE_ROWS;
    }
}

FlmSlices
flm_sliced_span (const FlmSliced *matrix, size_t first)
{
  return (FlmSlices){ matrix->first + first / FLM_SLICE_ROWS,
                      matrix->row + first,
                      matrix->source,
                      matrix->weight,
                      MIN (FLM_SPAN, matrix->rows - first) / FLM_SLICE_ROWS,
                      matrix->rows > NEAR_NEURONS };
}
