/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Products along the edges

    States are transposed for the walk, so that the lanes of a neuron lie
    together and each edge is read once for all of them.  */

#include "oracle/wiring.h"

#include <math.h>

static const double gain_floor = 0.05, gain_range = 2.95;
static const double log_gain_limit = 3, least_total = 1e-8;

struct FlmOracleWiring
{
  const FlmGraph *graph;
  FlmOracleParameter edge_log_gain, recurrent_logit;
  double gain;
  double *totals;    /* [neurons]: the sum of |v| into each */
  double *entries;   /* [edges]: W */
  double *d_product; /* [edges]: the gradient of g W */
};

FlmOracleWiring *
flm_oracle_wiring_new (const FlmOracle *oracle)
{
  const FlmGraph *graph = oracle->graph;
  FlmOracleWiring *wiring = g_new (FlmOracleWiring, 1);
  *wiring = (FlmOracleWiring){ .graph = graph,
                               .edge_log_gain = flm_oracle_parameter (oracle, "edge_log_gain"),
                               .recurrent_logit = flm_oracle_parameter (oracle, "recurrent_logit"),
                               .totals = g_new0 (double, graph->neurons),
                               .entries = g_new0 (double, graph->edges),
                               .d_product = g_new0 (double, graph->edges) };
  wiring->gain
      = gain_floor + gain_range * flm_oracle_sigmoid (wiring->recurrent_logit.value.data[0]);
  for (size_t e = 0; e < graph->edges; e++)
    {
      const double x = wiring->edge_log_gain.value.data[e];
      wiring->entries[e] = graph->weight[e] * exp (CLAMP (x, -log_gain_limit, log_gain_limit));
      wiring->totals[graph->row[e]] += fabs (wiring->entries[e]);
    }
  for (size_t e = 0; e < graph->edges; e++)
    wiring->entries[e] /= fmax (wiring->totals[graph->row[e]], least_total);
  return wiring;
}

void
flm_oracle_wiring_free (FlmOracleWiring *wiring)
{
  if (!wiring)
    return;
  g_free (wiring->totals);
  g_free (wiring->entries);
  g_free (wiring->d_product);
  g_free (wiring);
}

static gsl_matrix *
by_neuron (const gsl_matrix *by_lane)
{
  gsl_matrix *transposed = flm_oracle_matrix (by_lane->size2, by_lane->size1);
  for (size_t neuron = 0; neuron < by_lane->size2; neuron++)
    for (size_t lane = 0; lane < by_lane->size1; lane++)
      flm_oracle_row (transposed, neuron)[lane] = flm_oracle_row (by_lane, lane)[neuron];
  return transposed;
}

/* Carries INPUT, by neuron, along each edge FROM one end TO the other, and adds g times
   the result to OUTPUT, by lane.  */
static void
propagate (const FlmOracleWiring *wiring, const uint32_t *from, const uint32_t *to,
           const gsl_matrix *input, gsl_matrix *output)
{
  const size_t neurons = input->size1, lanes = input->size2;
  g_autoptr (gsl_matrix) sums = flm_oracle_matrix (neurons, lanes);
  for (size_t e = 0; e < wiring->graph->edges; e++)
    {
      const double entry = wiring->entries[e], *source = flm_oracle_row (input, from[e]);
      double *sum = flm_oracle_row (sums, to[e]);
#pragma omp simd
      for (size_t lane = 0; lane < lanes; lane++)
        sum[lane] += entry * source[lane];
    }
  for (size_t lane = 0; lane < lanes; lane++)
    cblas_daxpy ((int)neurons, wiring->gain, sums->data + lane, (int)lanes,
                 flm_oracle_row (output, lane), 1);
}

void
flm_oracle_wiring_forward (const FlmOracleWiring *wiring, const gsl_matrix *state,
                           gsl_matrix *drive)
{
  g_autoptr (gsl_matrix) h = by_neuron (state);
  propagate (wiring, wiring->graph->col, wiring->graph->row, h, drive);
}

void
flm_oracle_wiring_backward (FlmOracleWiring *wiring, const gsl_matrix *state,
                            const gsl_matrix *d_drive, gsl_matrix *d_state)
{
  const FlmGraph *graph = wiring->graph;
  g_autoptr (gsl_matrix) h = by_neuron (state);
  g_autoptr (gsl_matrix) d = by_neuron (d_drive);
  propagate (wiring, graph->row, graph->col, d, d_state);
  for (size_t e = 0; e < graph->edges; e++)
    {
      const double *target = flm_oracle_row (d, graph->row[e]);
      const double *source = flm_oracle_row (h, graph->col[e]);
      double sum = 0;
      for (size_t lane = 0; lane < state->size1; lane++)
        sum += target[lane] * source[lane];
      wiring->d_product[e] += sum;
    }
}

/** Let @math{G} be the gradient of @math{g W}, and @math{S} the sum of
    @math{G W} over the edges into one target.  Then @math{dg} is the sum of all
    the @math{S}, and an edge inside its clamp has
    @math{dx = g (G W - |W| S)}.  The second term comes through @math{Z}, and is
    absent where @math{Z} is held at its floor.  */

void
flm_oracle_wiring_finish (const FlmOracleWiring *wiring)
{
  const FlmGraph *graph = wiring->graph;
  g_autofree double *by_target = g_new0 (double, graph->neurons);
  double d_gain = 0;
  for (size_t e = 0; e < graph->edges; e++)
    {
      by_target[graph->row[e]] += wiring->d_product[e] * wiring->entries[e];
      d_gain += wiring->d_product[e] * wiring->entries[e];
    }
  const double share = flm_oracle_sigmoid (wiring->recurrent_logit.value.data[0]);
  wiring->recurrent_logit.gradient.data[0] += d_gain * gain_range * share * (1 - share);

  for (size_t e = 0; e < graph->edges; e++)
    {
      const uint32_t target = graph->row[e];
      const double through_total = wiring->totals[target] >= least_total ? by_target[target] : 0;
      const double entry = wiring->entries[e];
      if (fabs (wiring->edge_log_gain.value.data[e]) <= log_gain_limit)
        wiring->edge_log_gain.gradient.data[e]
            += wiring->gain * (wiring->d_product[e] * entry - fabs (entry) * through_total);
    }
}
