/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The sliced layout

    A neuron has few inputs, and no two have as many, so a loop over one row at a time would wait on
    its own sum and then mispredict its end.  Here the rows are sorted by length and cut into
    @dfn{slices} of eight, which are summed side by side.  A shorter row is padded with zeros.  */

#include "graph/block.h"

enum
{
  LANES = FLM_BLOCK_LANES
};

typedef struct
{
  uint32_t neuron, length;
} Row;

static int
compare_rows (const void *first, const void *second)
{
  const Row *a = first, *b = second;
  if (a->length != b->length)
    return a->length > b->length ? -1 : 1;
  return (a->neuron > b->neuron) - (a->neuron < b->neuron);
}

/* The longest first.  */
static Row *
sort_rows (const FlmGraph *graph, const FlmGroups *inputs, const FlmComponents *components,
           uint32_t label, uint32_t size)
{
  Row *rows = g_new0 (Row, size);
  for (uint32_t i = 0; i < size; i++)
    {
      const uint32_t neuron = components->members.item[components->members.start[label] + i];
      rows[i].neuron = neuron;
      for (uint32_t k = inputs->start[neuron]; k < inputs->start[neuron + 1]; k++)
        rows[i].length += components->label[graph->col[inputs->item[k]]] == label;
    }
  qsort (rows, size, sizeof *rows, compare_rows);
  return rows;
}

FlmBlock
flm_block_cut (const FlmGraph *graph, const FlmGroups *inputs, const FlmComponents *components,
               uint32_t label, uint32_t *place)
{
  const uint32_t size = flm_group_size (&components->members, label);
  const uint32_t slices = (size + LANES - 1) / LANES;
  g_autofree Row *rows = sort_rows (graph, inputs, components, label, size);
  FlmBlock block = { .size = size, .start = g_new0 (uint32_t, slices + 1) };
  for (uint32_t slice = 0; slice < slices; slice++)
    block.start[slice + 1] = block.start[slice] + rows[slice * LANES].length;
  block.columns = g_new0 (FlmBlockColumn, block.start[slices]);
  for (uint32_t i = 0; i < size; i++)
    place[rows[i].neuron] = i;
  for (uint32_t i = 0; i < size; i++)
    {
      uint32_t column = block.start[i / LANES];
      double sum = 0;
      for (uint32_t k = inputs->start[rows[i].neuron]; k < inputs->start[rows[i].neuron + 1]; k++)
        {
          const uint32_t edge = inputs->item[k];
          if (components->label[graph->col[edge]] != label)
            continue;
          block.columns[column].source[i % LANES] = place[graph->col[edge]];
          block.columns[column++].weight[i % LANES] = graph->weight[edge];
          sum += ABS (graph->weight[edge]);
        }
      block.bound = MAX (block.bound, sum);
    }
  return block;
}

void
flm_block_clear (FlmBlock *block)
{
  g_free (block->start);
  g_free (block->columns);
}

void
flm_block_multiply (const FlmBlock *block, double factor, const double *vector, double *product)
{
  for (uint32_t first = 0, slice = 0; first < block->size; first += LANES, slice++)
    {
      double sum[LANES] = { 0 };
      for (uint32_t k = block->start[slice]; k < block->start[slice + 1]; k++)
#pragma GCC unroll 8
        for (int lane = 0; lane < LANES; lane++)
          sum[lane] += block->columns[k].weight[lane] * vector[block->columns[k].source[lane]];
      for (uint32_t lane = 0; lane < MIN (LANES, block->size - first); lane++)
        product[first + lane] = factor * sum[lane];
    }
}

void
flm_block_add_to (const FlmBlock *block, gsl_matrix *matrix)
{
  for (uint32_t i = 0; i < block->size; i++)
    for (uint32_t k = block->start[i / LANES]; k < block->start[i / LANES + 1]; k++)
      *gsl_matrix_ptr (matrix, i, block->columns[k].source[i % LANES])
          += block->columns[k].weight[i % LANES];
}
