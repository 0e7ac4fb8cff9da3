/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The radius, a component at a time

    Ordered by strong component, the weights are block triangular, so their eigenvalues are those of
    the blocks.  That takes out the long feed-forward chains, whose zero eigenvalues rounding would
    scatter over a wide disc.  */

#include "graph/radius.h"

#include "graph/arnoldi.h"
#include "graph/block.h"

#include <math.h>

enum
{
  FIRST_POWER = 8,
  FIRST_ROUNDS = 4,
  SECOND_ROUNDS = 20,
  MOST_DENSE = 1024 /* neurons for which a dense matrix is a last resort */
};

/** The iteration runs on a power of the block, in which the leading moduli lie further apart.  A low
    power finds an eigenvalue that stands out.  On the rim of a random graph's disc they lie about
    @math{1/\sqrt n} apart, so a second attempt takes a power that grows as @math{\sqrt n}.  */

typedef struct
{
  const FlmBlock *block;
  uint32_t exponent; /* even */
  double scale;      /* the best estimate so far, by which each product is divided */
  double *scratch;
} Power;

static void
apply_power (void *context, const double *vector, double *product)
{
  const Power *power = context;
  for (uint32_t step = 0; step < power->exponent; step += 2)
    {
      flm_block_multiply (power->block, 1 / power->scale, step ? product : vector, power->scratch);
      flm_block_multiply (power->block, 1 / power->scale, power->scratch, product);
    }
}

static bool
iterate (Power *power, uint32_t exponent, int rounds)
{
  double radius = 0;
  power->exponent = exponent;
  const bool converged = flm_arnoldi_radius (
      &(FlmOperator){ power->block->size, apply_power, power }, rounds, 1e-9 * exponent, &radius);
  power->scale *= pow (radius, 1.0 / exponent);
  return converged;
}

static double
dense_radius (const FlmBlock *block)
{
  g_autofree double *cells = g_new0 (double, (size_t)block->size * block->size);
  gsl_matrix_view matrix = gsl_matrix_view_array (cells, block->size, block->size);
  flm_block_add_to (block, &matrix.matrix);
  return flm_dense_radius (&matrix.matrix);
}

static double
block_radius (const FlmBlock *block)
{
  const uint32_t second_power = FIRST_POWER + 2 * (uint32_t)(sqrt (block->size) / 12);
  g_autofree double *scratch = g_new (double, block->size);
  Power power = { .block = block, .scale = block->bound, .scratch = scratch };
  if (block->size > FLM_ARNOLDI_BASIS
      && (iterate (&power, FIRST_POWER, FIRST_ROUNDS)
          || (power.scale > 0 && iterate (&power, second_power, SECOND_ROUNDS))))
    return power.scale;
  return block->size <= MOST_DENSE ? dense_radius (block) : NAN;
}

/* 0 if it cannot exceed KNOWN.  */
static double
component_radius (const FlmGraph *graph, const FlmGroups *inputs, const FlmComponents *components,
                  uint32_t label, uint32_t *place, double known)
{
  g_auto (FlmBlock) block = flm_block_cut (graph, inputs, components, label, place);
  return block.bound > known ? block_radius (&block) : 0;
}

/** An import's weights are normalised already, as nearly as float32 can be.  They are left as they
    are, so that both ways to the starting radius give the same digits.  */

static double *
find_divisors (const FlmGraph *graph)
{
  double *total = g_new0 (double, graph->neurons);
  for (uint32_t e = 0; e < graph->edges; e++)
    total[graph->row[e]] += fabsf (graph->weight[e]);
  for (uint32_t i = 0; i < graph->neurons; i++)
    total[i] = fabs (total[i] - 1) < 1e-7 ? 1 : fmax (total[i], 1e-8);
  return total;
}

static bool
is_normalised (const FlmGraph *graph)
{
  g_autofree double *divisor = find_divisors (graph);
  for (uint32_t e = 0; e < graph->edges; e++)
    if (graph->weight[e] == 0 || divisor[graph->row[e]] != 1)
      return false;
  return true;
}

/* The edges whose weight is not zero, with the weights that a new model gives them.  */
static FlmGraph *
normalise (const FlmGraph *graph)
{
  g_autofree double *divisor = find_divisors (graph);
  FlmGraph *start = flm_graph_new (graph->neurons, graph->edges, graph->pools);
  start->edges = 0;
  for (uint32_t e = 0; e < graph->edges; e++)
    if (graph->weight[e] != 0)
      {
        start->row[start->edges] = graph->row[e];
        start->col[start->edges] = graph->col[e];
        start->weight[start->edges++] = (float)(graph->weight[e] / divisor[graph->row[e]]);
      }
  return start;
}

static double
round_to_four_digits (double value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  return g_ascii_strtod (g_ascii_formatd (digits, sizeof digits, "%.3e", value), NULL);
}

double
flm_graph_start_radius (const FlmGraph *graph)
{
  g_autoptr (FlmGraph) start = normalise (graph);
  g_auto (FlmGroups) inputs = flm_groups_make (start->row, start->edges, start->neurons);
  g_auto (FlmComponents) components = flm_components_find (start, &inputs);
  g_autofree uint32_t *place = g_new (uint32_t, start->neurons);
  return round_to_four_digits (
      component_radius (start, &inputs, &components, components.largest, place, 0));
}

/** The largest component comes last, since a small one often makes its iteration needless.  */

double
flm_spectral_radius (const FlmGraph *graph, const FlmGroups *inputs,
                     const FlmComponents *components, double *start)
{
  g_autofree uint32_t *place = g_new (uint32_t, graph->neurons);
  double radius = 0;
  for (uint32_t label = 0; label < components->count && !isnan (radius); label++)
    if (label != components->largest)
      {
        const double own = component_radius (graph, inputs, components, label, place, radius);
        radius = isnan (own) ? own : fmax (radius, own);
      }
  const bool shared = start && is_normalised (graph);
  const double largest = component_radius (graph, inputs, components, components->largest, place,
                                           shared ? 0 : radius);
  if (start)
    *start = shared ? round_to_four_digits (largest) : flm_graph_start_radius (graph);
  return isnan (radius) || isnan (largest) ? NAN : fmax (radius, largest);
}
