/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The reference FLM

    Each neuron has a fast state @math{h} and a slow state @math{s}.  For a
    token with the embedding @math{x}, and primes for the new values:

    @displaymath
    a = \tanh (U x + b + g W h), \quad h' = (1 - \alpha) h + \alpha a,
    \quad s' = (1 - \beta) s + \beta h'.
    @end displaymath

    The features are the means of @math{h'}, then of @math{s'}, in each pool,
    under LayerNorm.  The switches take terms away: without @code{lateral} there
    is no @math{g W h}; without @code{temporal} the old states count as zero;
    without @code{slow}, @math{\beta} is zero.  */

#include "oracle/wiring.h"

/* A rate is floor + range * sigmoid (logit), for each neuron.  */
typedef struct
{
  FlmOracleParameter logit;
  double *value, *slope;
} Rate;

typedef struct
{
  const FlmGraph *graph;
  FlmOracleLayer input, norm;
  FlmOracleWiring *wiring; /* NULL without lateral */
  double carry;            /* 1, or 0 without temporal */
  Rate alpha, beta;
  double *pool_share; /* [pools]: one over the size of each */

  FlmChunk chunk;
  FlmOracleHistory fast, slow;
  gsl_matrix *activity; /* the drive, then a, then going backward the drive's gradient */
  gsl_matrix *pooled;
} Pass;

static bool
is_lateral (const FlmOracle *oracle)
{
  return oracle->spec.flm.lateral && oracle->spec.flm.temporal;
}

static void
declare (FlmOracle *oracle)
{
  const FlmGraph *graph = oracle->graph;
  const FlmShape by_edge = { 1, { graph->edges } }, by_neuron = { 1, { graph->neurons } };
  const size_t embedding = oracle->spec.embedding, features = 2 * (size_t)graph->pools;
  flm_oracle_declare (oracle, "edge_log_gain", by_edge, is_lateral (oracle));
  flm_oracle_declare (oracle, "alpha_logit", by_neuron, true);
  flm_oracle_declare (oracle, "beta_logit", by_neuron, oracle->spec.flm.slow);
  flm_oracle_declare (oracle, "recurrent_logit", (FlmShape){ 0 }, is_lateral (oracle));
  flm_oracle_declare_vocabulary (oracle);
  flm_oracle_declare_affine (oracle, "input", graph->neurons, embedding);
  flm_oracle_declare_norm (oracle, "norm", features);
  flm_oracle_declare_affine (oracle, "readout", embedding, features);
}

static size_t
footprint (const FlmOracle *oracle)
{
  return 3 * (size_t)oracle->graph->neurons + 8 * (size_t)oracle->graph->pools;
}

static Rate
rate_new (const FlmOracle *oracle, const char *name, double floor, double range)
{
  const size_t neurons = oracle->graph->neurons;
  const Rate rate = { .logit = flm_oracle_parameter (oracle, name),
                      .value = g_new (double, neurons),
                      .slope = g_new (double, neurons) };
  for (size_t i = 0; i < neurons; i++)
    {
      const double share = flm_oracle_sigmoid (rate.logit.value.data[i]);
      rate.value[i] = floor + range * share;
      rate.slope[i] = range * share * (1 - share);
    }
  return rate;
}

static void *
begin (const FlmOracle *oracle, size_t lanes)
{
  const FlmGraph *graph = oracle->graph;
  const double slow = oracle->spec.flm.slow;
  Pass *pass = g_new (Pass, 1);
  *pass = (Pass){ .graph = graph,
                  .input = flm_oracle_layer (oracle, "input"),
                  .norm = flm_oracle_layer (oracle, "norm"),
                  .wiring = is_lateral (oracle) ? flm_oracle_wiring_new (oracle) : NULL,
                  .carry = oracle->spec.flm.temporal,
                  .alpha = rate_new (oracle, "alpha_logit", 0.05, 0.90),
                  .beta = rate_new (oracle, "beta_logit", slow * 0.002, slow * 0.098),
                  .pool_share = g_new0 (double, graph->pools),
                  .fast = flm_oracle_history_new (lanes, graph->neurons),
                  .slow = flm_oracle_history_new (lanes, graph->neurons) };
  for (size_t i = 0; i < graph->neurons; i++)
    pass->pool_share[graph->pool[i]]++;
  for (size_t pool = 0; pool < graph->pools; pool++)
    pass->pool_share[pool] = 1 / MAX (1, pass->pool_share[pool]);
  return pass;
}

static void
end (void *opaque)
{
  Pass *pass = opaque;
  flm_oracle_wiring_free (pass->wiring);
  g_free (pass->alpha.value);
  g_free (pass->alpha.slope);
  g_free (pass->beta.value);
  g_free (pass->beta.slope);
  g_free (pass->pool_share);
  flm_oracle_history_clear (&pass->fast);
  flm_oracle_history_clear (&pass->slow);
  gsl_matrix_free (pass->activity);
  gsl_matrix_free (pass->pooled);
  g_free (pass);
}

/* The neurons of one lane, around one step.  */
typedef struct
{
  const double *h, *s;
  double *a, *new_h, *new_s;
} Neurons;

static Neurons
neurons_at (const Pass *pass, size_t lane, size_t step)
{
  const gsl_matrix h = flm_oracle_history_before (&pass->fast, step);
  const gsl_matrix s = flm_oracle_history_before (&pass->slow, step);
  const size_t position = lane * pass->chunk.steps + step;
  return (Neurons){ .h = flm_oracle_row (&h, lane),
                    .s = flm_oracle_row (&s, lane),
                    .a = flm_oracle_row (pass->activity, position),
                    .new_h = flm_oracle_row (pass->fast.states, position),
                    .new_s = flm_oracle_row (pass->slow.states, position) };
}

static void
advance (const Pass *pass, Neurons n, double *pooled)
{
  const FlmGraph *graph = pass->graph;
  flm_oracle_tanh (n.a, graph->neurons);
  for (size_t i = 0; i < graph->neurons; i++)
    {
      const double alpha = pass->alpha.value[i], beta = pass->beta.value[i];
      const uint32_t pool = graph->pool[i];
      n.new_h[i] = (1 - alpha) * pass->carry * n.h[i] + alpha * n.a[i];
      n.new_s[i] = (1 - beta) * pass->carry * n.s[i] + beta * n.new_h[i];
      pooled[pool] += pass->pool_share[pool] * n.new_h[i];
      pooled[graph->pools + pool] += pass->pool_share[pool] * n.new_s[i];
    }
}

/* DH and DS come in as what later steps owe the new states, and leave as what this one
   owes the old, the wiring's part aside.  */
static void
retreat (const Pass *pass, Neurons n, const double *d_pooled, double *dh, double *ds)
{
  const FlmGraph *graph = pass->graph;
  for (size_t i = 0; i < graph->neurons; i++)
    {
      const double alpha = pass->alpha.value[i], beta = pass->beta.value[i];
      const uint32_t pool = graph->pool[i];
      const double d_new_s = ds[i] + pass->pool_share[pool] * d_pooled[graph->pools + pool];
      const double d_new_h = dh[i] + pass->pool_share[pool] * d_pooled[pool] + beta * d_new_s;
      pass->beta.logit.gradient.data[i]
          += d_new_s * (n.new_h[i] - pass->carry * n.s[i]) * pass->beta.slope[i];
      pass->alpha.logit.gradient.data[i]
          += d_new_h * (n.a[i] - pass->carry * n.h[i]) * pass->alpha.slope[i];
      ds[i] = d_new_s * (1 - beta) * pass->carry;
      dh[i] = d_new_h * (1 - alpha) * pass->carry;
      n.a[i] = d_new_h * alpha * (1 - n.a[i] * n.a[i]);
    }
}

static gsl_matrix *
forward (void *opaque, const gsl_matrix *embedded, FlmChunk chunk)
{
  Pass *pass = opaque;
  pass->chunk = chunk;
  flm_oracle_history_advance (&pass->fast, chunk);
  flm_oracle_history_advance (&pass->slow, chunk);
  flm_oracle_keep (&pass->activity, flm_oracle_affine (pass->input, embedded));
  flm_oracle_keep (&pass->pooled,
                   flm_oracle_matrix (embedded->size1, 2 * (size_t)pass->graph->pools));
  for (size_t step = 0; step < chunk.steps; step++)
    {
      const gsl_matrix h = flm_oracle_history_before (&pass->fast, step);
      gsl_matrix drive = flm_oracle_step (pass->activity, chunk, step);
      if (pass->wiring)
        flm_oracle_wiring_forward (pass->wiring, &h, &drive);
      for (size_t lane = 0; lane < chunk.lanes; lane++)
        advance (pass, neurons_at (pass, lane, step),
                 flm_oracle_row (pass->pooled, lane * chunk.steps + step));
    }
  return flm_oracle_norm (pass->norm, pass->pooled);
}

static gsl_matrix *
backward (void *opaque, const gsl_matrix *embedded, const gsl_matrix *d_features)
{
  Pass *pass = opaque;
  const FlmChunk chunk = pass->chunk;
  g_autoptr (gsl_matrix) d_pooled = flm_oracle_norm_backward (pass->norm, pass->pooled, d_features);
  g_autoptr (gsl_matrix) dh = flm_oracle_matrix (chunk.lanes, pass->graph->neurons);
  g_autoptr (gsl_matrix) ds = flm_oracle_matrix (chunk.lanes, pass->graph->neurons);
  for (size_t step = chunk.steps; step-- > 0;)
    {
      for (size_t lane = 0; lane < chunk.lanes; lane++)
        retreat (pass, neurons_at (pass, lane, step),
                 flm_oracle_row (d_pooled, lane * chunk.steps + step), flm_oracle_row (dh, lane),
                 flm_oracle_row (ds, lane));
      const gsl_matrix h = flm_oracle_history_before (&pass->fast, step);
      const gsl_matrix d_drive = flm_oracle_step (pass->activity, chunk, step);
      if (pass->wiring)
        flm_oracle_wiring_backward (pass->wiring, &h, &d_drive, dh);
    }
  if (pass->wiring)
    flm_oracle_wiring_finish (pass->wiring);
  return flm_oracle_affine_backward (pass->input, embedded, pass->activity);
}

const FlmOracleCore flm_oracle_flm = { declare, footprint, begin, forward, backward, end };
