/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The radius, a component at a time

    Ordered by strong component, the weights are block triangular, so their eigenvalues are those of
    the blocks.  That takes out the long feed-forward chains, whose zero eigenvalues rounding would
    scatter over a wide disc.  */

#include "graph/radius.h"

#include "graph/arnoldi.h"

#include <math.h>

enum
{
  FIRST_POWER = 8,
  FIRST_ROUNDS = 2,
  SECOND_ROUNDS = 20,
  MOST_DENSE = 1024 /* neurons for which a dense matrix is a last resort */
};

typedef struct
{
  uint32_t source;
  float weight;
} Entry;

typedef struct
{
  uint32_t size;
  uint32_t *start; /* of each row in entries */
  GArray *entries;
  double bound;   /* the largest sum of moduli in a row, which no eigenvalue exceeds */
  uint32_t power; /* even */
  double scale;   /* by which each product is divided, to stay within range */
  double *scratch;
} Block;

static void
clear_block (Block *block)
{
  g_free (block->start);
  g_array_unref (block->entries);
  g_free (block->scratch);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Block, clear_block)

/* PLACE is room for each neuron's number within its component.  */
static Block
cut_block (const FlmGraph *graph, const FlmGroups *inputs, const FlmComponents *components,
           uint32_t label, uint32_t *place)
{
  const uint32_t *members = components->members.item + components->members.start[label];
  const uint32_t size = components->members.start[label + 1] - components->members.start[label];
  Block block = { .size = size,
                  .start = g_new0 (uint32_t, size + 1),
                  .entries = g_array_new (FALSE, FALSE, sizeof (Entry)),
                  .scratch = g_new0 (double, size) };
  for (uint32_t i = 0; i < size; i++)
    place[members[i]] = i;
  for (uint32_t i = 0; i < size; i++)
    {
      double sum = 0;
      for (uint32_t k = inputs->start[members[i]]; k < inputs->start[members[i] + 1]; k++)
        {
          const uint32_t e = inputs->item[k];
          if (components->label[graph->col[e]] != label)
            continue;
          const Entry entry = { place[graph->col[e]], graph->weight[e] };
          g_array_append_val (block.entries, entry);
          sum += fabsf (entry.weight);
        }
      block.start[i + 1] = block.entries->len;
      block.bound = fmax (block.bound, sum);
    }
  return block;
}

static void
multiply (const Block *block, const double *vector, double *product)
{
  const Entry *entries = (const Entry *)block->entries->data;
  for (uint32_t i = 0; i < block->size; i++)
    {
      double sum = 0;
      for (uint32_t k = block->start[i]; k < block->start[i + 1]; k++)
        sum += entries[k].weight * vector[entries[k].source];
      product[i] = sum / block->scale;
    }
}

static void
apply_power (void *context, const double *vector, double *product)
{
  const Block *block = context;
  for (uint32_t step = 0; step < block->power; step += 2)
    {
      multiply (block, step == 0 ? vector : product, block->scratch);
      multiply (block, block->scratch, product);
    }
}

static double
dense_radius (const Block *block)
{
  g_autofree double *cells = g_new0 (double, (size_t)block->size * block->size);
  gsl_matrix_view matrix = gsl_matrix_view_array (cells, block->size, block->size);
  for (uint32_t i = 0; i < block->size; i++)
    for (uint32_t k = block->start[i]; k < block->start[i + 1]; k++)
      {
        const Entry entry = g_array_index (block->entries, Entry, k);
        gsl_matrix_set (&matrix.matrix, i, entry.source, entry.weight);
      }
  return flm_dense_radius (&matrix.matrix);
}

/** The iteration runs on a power of the block, in which the leading moduli lie further apart.  A low
    power finds an eigenvalue that stands out.  On the rim of a random graph's disc they lie about
    @math{1/\sqrt n} apart, so a second attempt takes a power that grows as @math{\sqrt n}.  */

static bool
iterate (Block *block, uint32_t power, int rounds)
{
  double radius = 0;
  block->power = power;
  const bool converged = flm_arnoldi_radius (&(FlmOperator){ block->size, apply_power, block },
                                             rounds, 1e-9 * power, &radius);
  block->scale *= pow (radius, 1.0 / power);
  return converged;
}

static double
block_radius (Block *block)
{
  const uint32_t second_power = FIRST_POWER + 2 * (uint32_t)(sqrt (block->size) / 12);
  block->scale = block->bound;
  if (block->size > FLM_ARNOLDI_BASIS
      && (iterate (block, FIRST_POWER, FIRST_ROUNDS)
          || (block->scale > 0 && iterate (block, second_power, SECOND_ROUNDS))))
    return block->scale;
  return block->size <= MOST_DENSE ? dense_radius (block) : NAN;
}

double
flm_spectral_radius (const FlmGraph *graph, const FlmGroups *inputs,
                     const FlmComponents *components)
{
  g_autofree uint32_t *place = g_new (uint32_t, graph->neurons);
  double radius = 0;
  for (uint32_t label = 0; label < components->count; label++)
    {
      g_auto (Block) block = cut_block (graph, inputs, components, label, place);
      const double own = block.bound > radius ? block_radius (&block) : 0;
      if (isnan (own))
        return NAN;
      radius = fmax (radius, own);
    }
  return radius;
}

/* The edges whose weight is not zero, with the weights that a new model gives them.  */
static FlmGraph *
normalise (const FlmGraph *graph)
{
  g_autofree double *total = g_new0 (double, graph->neurons);
  for (uint32_t e = 0; e < graph->edges; e++)
    total[graph->row[e]] += fabsf (graph->weight[e]);
  FlmGraph *start = flm_graph_new (graph->neurons, graph->edges, graph->pools);
  start->edges = 0;
  for (uint32_t e = 0; e < graph->edges; e++)
    if (graph->weight[e] != 0)
      {
        start->row[start->edges] = graph->row[e];
        start->col[start->edges] = graph->col[e];
        start->weight[start->edges++]
            = (float)(graph->weight[e] / fmax (total[graph->row[e]], 1e-8));
      }
  return start;
}

static uint32_t
largest_component (const FlmGraph *graph, const FlmComponents *components)
{
  const uint32_t *start = components->members.start;
  uint32_t best = components->label[0];
  for (uint32_t i = 1; i < graph->neurons; i++)
    {
      const uint32_t label = components->label[i];
      if (start[label + 1] - start[label] > start[best + 1] - start[best])
        best = label;
    }
  return best;
}

double
flm_graph_start_radius (const FlmGraph *graph)
{
  g_autoptr (FlmGraph) start = normalise (graph);
  g_auto (FlmGroups) inputs = flm_groups_make (start->row, start->edges, start->neurons);
  g_auto (FlmComponents) components = flm_components_find (start, &inputs);
  g_autofree uint32_t *place = g_new (uint32_t, start->neurons);
  g_auto (Block) block
      = cut_block (start, &inputs, &components, largest_component (start, &components), place);
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  g_ascii_formatd (digits, sizeof digits, "%.3e", block_radius (&block));
  return g_ascii_strtod (digits, NULL);
}
