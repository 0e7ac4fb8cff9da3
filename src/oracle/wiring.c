/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Products along the edges

    The walk takes eight lanes at a time, with a neuron's eight values side by
    side, so that each edge is read once for all of them.  */

#include "oracle/wiring.h"

#include "oracle/wide.h"

static const double gain_floor = 0.05, gain_range = 2.95, starting_gain = 1.525;
static const double log_gain_limit = 3, least_total = 1e-8;

enum
{
  BUNDLE = 8,
  BLOCK = 128 /* bundles that stay in the nearest cache */
};

typedef struct
{
  double lane[BUNDLE];
} Bundle;

static Bundle *
bundles_new (size_t count)
{
  return g_aligned_alloc0 (count, sizeof (Bundle), sizeof (Bundle));
}

struct FlmOracleWiring
{
  const FlmGraph *graph;
  FlmOracleParameter edge_log_gain, recurrent_logit;
  double scale, gain; /* c, and g with c in it */
  double *totals;     /* [neurons]: the sum of |v| into each */
  double *entries;    /* [edges]: W */
  double *d_product;  /* [edges]: the gradient of g W */
  uint32_t *run_ends; /* [edges]: for each run of edges into one target, where the next begins */
  Bundle *state, *d_drive, *sums; /* [neurons] */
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
                               .d_product = g_new0 (double, oracle->only_scores ? 0 : graph->edges),
                               .run_ends = g_new (uint32_t, graph->edges),
                               .state = bundles_new (graph->neurons),
                               .d_drive = bundles_new (graph->neurons),
                               .sums = bundles_new (graph->neurons) };
  const FlmConnectomeSettings *settings = &oracle->spec.flm;
  const double share = flm_oracle_sigmoid (wiring->recurrent_logit.value.data[0]);
  wiring->scale = settings->radius > 0 ? settings->radius / (starting_gain * settings->rho) : 1;
  wiring->gain = wiring->scale * (gain_floor + gain_range * share);
  for (size_t e = 0; e < graph->edges; e++)
    {
      const double x = wiring->edge_log_gain.value.data[e];
      wiring->entries[e] = graph->weight[e] * exp (CLAMP (x, -log_gain_limit, log_gain_limit));
      wiring->totals[graph->row[e]] += fabs (wiring->entries[e]);
    }
  for (size_t e = 0; e < graph->edges; e++)
    wiring->entries[e] /= fmax (wiring->totals[graph->row[e]], least_total);
  for (uint32_t e = 1, run = 0; e <= graph->edges; e++)
    if (e == graph->edges || graph->row[e] != graph->row[e - 1])
      wiring->run_ends[run++] = e;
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
  g_free (wiring->run_ends);
  g_aligned_free (wiring->state);
  g_aligned_free (wiring->d_drive);
  g_aligned_free (wiring->sums);
  g_free (wiring);
}

static inline void
add_multiple (Bundle *sum, double factor, const Bundle *term)
{
#pragma omp simd
  for (size_t i = 0; i < BUNDLE; i++)
    sum->lane[i] += factor * term->lane[i];
}

/** A matrix may end before a bundle does.  Its last lane then stands in for the missing ones,
    which keeps every loop at its full width.  */

static void
bundle_lanes (const gsl_matrix *matrix, size_t first, Bundle *bundles)
{
  const double *rows[BUNDLE];
  for (size_t i = 0; i < BUNDLE; i++)
    rows[i] = flm_oracle_row (matrix, MIN (first + i, matrix->size1 - 1));
  const size_t neurons = matrix->size2;
  for (size_t neuron = 0; neuron < neurons; neuron++)
#pragma GCC unroll 8
    for (size_t i = 0; i < BUNDLE; i++)
      bundles[neuron].lane[i] = rows[i][neuron];
}

/* Adds FACTOR times SUMS to the lanes of MATRIX from FIRST on, and leaves SUMS zero.  */
static void
empty_into_lanes (double factor, Bundle *sums, gsl_matrix *matrix, size_t first)
{
  const size_t lanes = MIN (BUNDLE, matrix->size1 - first), neurons = matrix->size2;
  for (size_t start = 0; start < neurons; start += BLOCK)
    {
      const size_t end = MIN (start + BLOCK, neurons);
      for (size_t i = 0; i < lanes; i++)
        {
          double *row = flm_oracle_row (matrix, first + i);
#pragma omp simd
          for (size_t neuron = start; neuron < end; neuron++)
            row[neuron] += factor * sums[neuron].lane[i];
        }
      memset (sums + start, 0, (end - start) * sizeof *sums);
    }
}

/** Most files list a target's edges together.  Summing each such run before it is stored is much
    the faster, and right for any order.  Two sums take the edges in turn, so that neither waits
    for its last addition.  */

FLM_ORACLE_WIDE void
flm_oracle_wiring_forward (const FlmOracleWiring *wiring, const gsl_matrix *state,
                           gsl_matrix *drive)
{
  const FlmGraph *graph = wiring->graph;
  const Bundle *h = wiring->state;
  for (size_t first = 0; first < state->size1; first += BUNDLE)
    {
      bundle_lanes (state, first, wiring->state);
      for (size_t run = 0, e = 0; e < graph->edges; run++)
        {
          Bundle *sum = &wiring->sums[graph->row[e]];
          Bundle even = *sum, odd = { 0 };
          for (; e + 1 < wiring->run_ends[run]; e += 2)
            {
              add_multiple (&even, wiring->entries[e], &h[graph->col[e]]);
              add_multiple (&odd, wiring->entries[e + 1], &h[graph->col[e + 1]]);
            }
          for (; e < wiring->run_ends[run]; e++)
            add_multiple (&even, wiring->entries[e], &h[graph->col[e]]);
          add_multiple (&even, 1, &odd);
          *sum = even;
        }
      empty_into_lanes (wiring->gain, wiring->sums, drive, first);
    }
}

FLM_ORACLE_WIDE void
flm_oracle_wiring_backward (FlmOracleWiring *wiring, const gsl_matrix *state,
                            const gsl_matrix *d_drive, gsl_matrix *d_state)
{
  const FlmGraph *graph = wiring->graph;
  const Bundle *h = wiring->state, *d = wiring->d_drive;
  for (size_t first = 0; first < state->size1; first += BUNDLE)
    {
      Bundle counts; /* 0 for a lane that only stands in */
      for (size_t i = 0; i < BUNDLE; i++)
        counts.lane[i] = first + i < state->size1;
      bundle_lanes (state, first, wiring->state);
      bundle_lanes (d_drive, first, wiring->d_drive);
      for (size_t e = 0; e < graph->edges; e++)
        {
          const uint32_t target = graph->row[e], source = graph->col[e];
          double product = 0;
#pragma omp simd reduction(+ : product)
          for (size_t i = 0; i < BUNDLE; i++)
            product += counts.lane[i] * d[target].lane[i] * h[source].lane[i];
          wiring->d_product[e] += product;
          add_multiple (&wiring->sums[source], wiring->entries[e], &d[target]);
        }
      empty_into_lanes (wiring->gain, wiring->sums, d_state, first);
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
  wiring->recurrent_logit.gradient.data[0]
      += d_gain * wiring->scale * gain_range * share * (1 - share);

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
