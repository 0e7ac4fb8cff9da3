/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Counting over two graphs

    Each count takes time in proportion to the edges, and assumes no order among them.  GSL's
    correlation is not used, since it sums in @code{long double}, which differs between machines.  */

#include "graph/nulls/measures.h"

#include "graph/groups.h"

#include <math.h>

double *
flm_neuron_totals (const FlmGraph *graph, FlmNeuronTotal total)
{
  const uint32_t *end
      = total == FLM_IN_DEGREE || total == FLM_IN_STRENGTH ? graph->row : graph->col;
  const bool strength = total == FLM_IN_STRENGTH || total == FLM_OUT_STRENGTH;
  double *totals = g_new0 (double, graph->neurons);
  for (uint32_t e = 0; e < graph->edges; e++)
    totals[end[e]] += strength ? (double)graph->contacts[e] : 1;
  return totals;
}

double
flm_totals_correlation (const FlmGraph *first, const FlmGraph *second, FlmNeuronTotal total)
{
  g_autofree double *x = flm_neuron_totals (first, total), *y = flm_neuron_totals (second, total);
  const uint32_t count = first->neurons;
  if (memcmp (x, y, count * sizeof *x) == 0)
    return 1;
  double x_sum = 0, y_sum = 0, xx = 0, xy = 0, yy = 0;
  for (uint32_t i = 0; i < count; i++)
    {
      x_sum += x[i];
      y_sum += y[i];
    }
  for (uint32_t i = 0; i < count; i++)
    {
      const double dx = x[i] - x_sum / count, dy = y[i] - y_sum / count;
      xx += dx * dx;
      xy += dx * dy;
      yy += dy * dy;
    }
  return xx > 0 && yy > 0 ? xy / sqrt (xx * yy) : 0;
}

uint32_t
flm_surviving_edges (const FlmGraph *first, const FlmGraph *second)
{
  g_auto (FlmGroups) ours = flm_groups_make (first->row, first->edges, first->neurons);
  g_auto (FlmGroups) theirs = flm_groups_make (second->row, second->edges, second->neurons);
  g_autofree uint32_t *latest_target = g_new0 (uint32_t, first->neurons); /* plus one */
  uint32_t survivors = 0;
  for (uint32_t target = 0; target < first->neurons; target++)
    {
      for (uint32_t k = ours.start[target]; k < ours.start[target + 1]; k++)
        latest_target[first->col[ours.item[k]]] = target + 1;
      for (uint32_t k = theirs.start[target]; k < theirs.start[target + 1]; k++)
        survivors += latest_target[second->col[theirs.item[k]]] == target + 1;
    }
  return survivors;
}
