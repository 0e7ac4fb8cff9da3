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
  POWER = 8,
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
  double bound; /* the largest sum of moduli in a row, which no eigenvalue exceeds */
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
      product[i] = sum / block->bound;
    }
}

/** A sparse product costs less than keeping a vector orthogonal, so the iteration runs on the eighth
    power of the block, in which the leading moduli also lie eight times further apart.  */

static void
apply_power (void *context, const double *vector, double *product)
{
  const Block *block = context;
  for (int step = 0; step < POWER; step += 2)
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

static double
block_radius (Block *block)
{
  double radius = NAN;
  if (block->size > FLM_ARNOLDI_BASIS)
    radius = block->bound
             * pow (flm_arnoldi_radius (&(FlmOperator){ block->size, apply_power, block }),
                    1.0 / POWER);
  return isnan (radius) && block->size <= MOST_DENSE ? dense_radius (block) : radius;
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
