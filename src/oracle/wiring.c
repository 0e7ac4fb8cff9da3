/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Products along the edges

    A row of the product is a sum of rows of the state, one for each edge into its neuron.  */

#include "oracle/wiring.h"

#include "graph/groups.h"
#include "oracle/wide.h"

static const double gain_floor = 0.05, gain_range = 2.95, starting_gain = 1.525;
static const double log_gain_limit = 3, least_total = 1e-8;

typedef struct
{
  double entry;
  size_t source;
} Edge;

struct FlmOracleWiring
{
  const FlmGraph *graph;
  FlmOracleParameter edge_log_gain, recurrent_logit;
  double scale, gain; /* c, and g with c in it */
  double *totals;     /* [neurons]: the sum of |v| into each */
  double *entries;    /* [edges]: W */
  double *d_product;  /* [edges]: the gradient of g W */
  FlmGroups incoming; /* the edges by their target */
  Edge *by_target;    /* [edges], in that order */
};

FlmOracleWiring *
flm_oracle_wiring_new (const FlmOracle *oracle)
{
  const FlmGraph *graph = oracle->graph;
  FlmOracleWiring *wiring = g_new (FlmOracleWiring, 1);
  *wiring
      = (FlmOracleWiring){ .graph = graph,
                           .edge_log_gain = flm_oracle_parameter (oracle, "edge_log_gain"),
                           .recurrent_logit = flm_oracle_parameter (oracle, "recurrent_logit"),
                           .totals = g_new0 (double, graph->neurons),
                           .entries = g_new0 (double, graph->edges),
                           .d_product = g_new0 (double, oracle->only_scores ? 0 : graph->edges),
                           .by_target = g_new (Edge, graph->edges),
                           .incoming = flm_groups_make (graph->row, graph->edges, graph->neurons) };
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

  for (size_t i = 0; i < graph->edges; i++)
    {
      const uint32_t e = wiring->incoming.item[i];
      wiring->by_target[i] = (Edge){ wiring->entries[e], graph->col[e] };
    }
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
  g_free (wiring->by_target);
  flm_groups_clear (&wiring->incoming);
  g_free (wiring);
}

/* Adds edge I of the list to the SUMS of COUNT lanes, whose states begin at STATE.  */
FLM_ORACLE_INLINE void
add_edge (const FlmOracleWiring *wiring, size_t i, const double *state, size_t count, double *sums,
          size_t lanes)
{
  const double entry = wiring->by_target[i].entry,
               *row = state + wiring->by_target[i].source * lanes;
#pragma omp simd
  for (size_t lane = 0; lane < count; lane++)
    sums[lane] += entry * row[lane];
}

/** Two sums take the edges in turn, so that neither waits for its last addition.  */

FLM_ORACLE_INLINE void
multiply (const FlmOracleWiring *wiring, const double *state, const double *drive, double *input,
          size_t lanes)
{
  const uint32_t *start = wiring->incoming.start;
  for (size_t first = 0; first < lanes; first += FLM_ORACLE_SCORING_LANES)
    for (size_t target = 0; target < wiring->graph->neurons; target++)
      {
        const size_t count = MIN (FLM_ORACLE_SCORING_LANES, lanes - first),
                     at = target * lanes + first;
        double even[FLM_ORACLE_SCORING_LANES] = { 0 }, odd[FLM_ORACLE_SCORING_LANES] = { 0 };
        size_t i = start[target];
        for (; i + 1 < start[target + 1]; i += 2)
          {
            add_edge (wiring, i, state + first, count, even, lanes);
            add_edge (wiring, i + 1, state + first, count, odd, lanes);
          }
        if (i < start[target + 1])
          add_edge (wiring, i, state + first, count, even, lanes);
#pragma omp simd
        for (size_t lane = 0; lane < count; lane++)
          input[at + lane] = drive[at + lane] + wiring->gain * (even[lane] + odd[lane]);
      }
}

FLM_ORACLE_WIDE void
flm_oracle_wiring_forward (const FlmOracleWiring *wiring, const double *state, const double *drive,
                           double *input, size_t lanes)
{
  FLM_ORACLE_FOR_LANES (lanes, multiply, wiring, state, drive, input);
}

FLM_ORACLE_WIDE void
flm_oracle_wiring_backward (FlmOracleWiring *wiring, const double *state, const double *d_input,
                            double *d_state, size_t lanes)
{
  const FlmGraph *graph = wiring->graph;
  for (size_t e = 0; e < graph->edges; e++)
    {
      const size_t target = graph->row[e] * lanes, source = graph->col[e] * lanes;
      const double weight = wiring->gain * wiring->entries[e];
      double product = 0;
#pragma omp simd reduction(+ : product)
      for (size_t lane = 0; lane < lanes; lane++)
        {
          product += d_input[target + lane] * state[source + lane];
          d_state[source + lane] += weight * d_input[target + lane];
        }
      wiring->d_product[e] += product;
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
  g_autofree double *sums = g_new0 (double, graph->neurons);
  double d_gain = 0;
  for (size_t e = 0; e < graph->edges; e++)
    {
      sums[graph->row[e]] += wiring->d_product[e] * wiring->entries[e];
      d_gain += wiring->d_product[e] * wiring->entries[e];
    }
  const double share = flm_oracle_sigmoid (wiring->recurrent_logit.value.data[0]);
  wiring->recurrent_logit.gradient.data[0]
      += d_gain * wiring->scale * gain_range * share * (1 - share);

  for (size_t e = 0; e < graph->edges; e++)
    {
      const uint32_t target = graph->row[e];
      const double through_total = wiring->totals[target] >= least_total ? sums[target] : 0;
      const double entry = wiring->entries[e];
      if (fabs (wiring->edge_log_gain.value.data[e]) <= log_gain_limit)
        wiring->edge_log_gain.gradient.data[e]
            += wiring->gain * (wiring->d_product[e] * entry - fabs (entry) * through_total);
    }
}
