/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The oracle's FLM

    Each neuron has a fast state @math{h} and a slow state @math{s}.  For a
    token with the embedding @math{x}, and primes for the new values:

    @displaymath
    a = \tanh (U x + b + g W h), \quad h' = (1 - \alpha) h + \alpha a,
    \quad s' = (1 - \beta) s + \beta h'.
    @end displaymath

    The first two equations are applied @code{steps} times for each token, and
    then the third once.  The features are the means of @math{h'}, then of
    @math{s'}, in each pool, under LayerNorm.

    The switches take terms away: without @code{lateral} there is no
    @math{g W h}; without @code{temporal} the states that the last token left
    count as zero; without @code{slow}, @math{\beta} is zero.  A lesioned neuron
    has @math{\alpha = 0}, so that both its states stay at zero, where they
    start.  */

#include "oracle/ports.h"
#include "oracle/wide.h"
#include "oracle/wiring.h"

enum
{
  MOST_TABULATED = 1 << 23 /* numbers */
};

/* A rate is floor + range * sigmoid (logit), for each neuron.  */
typedef struct
{
  FlmOracleParameter logit;
  double *value, *slope;
} Rate;

typedef struct
{
  const FlmOracle *oracle;
  FlmOraclePorts ports;
  FlmOracleLayer input, norm;
  FlmOracleWiring *wiring; /* NULL without lateral */
  size_t repeats;          /* updates of h for each token */
  double carry;            /* 1, or 0 without temporal */
  Rate alpha, beta;

  /* The steps of FAST and ACTIVITY are updates of h, and those of the others are tokens.  */
  FlmOracleHistory fast, slow;
  FlmOracleHistory activity; /* the drive, then a, then going backward the drive's gradient */
  gsl_matrix *projected;     /* U x by position, unless the oracle has it by token */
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
  const size_t embedding = oracle->spec.embedding, features = 2 * flm_oracle_pool_count (oracle);
  flm_oracle_declare (oracle, "edge_log_gain", by_edge, is_lateral (oracle));
  flm_oracle_declare (oracle, "alpha_logit", by_neuron, true);
  flm_oracle_declare (oracle, "beta_logit", by_neuron, oracle->spec.flm.slow);
  flm_oracle_declare (oracle, "recurrent_logit", (FlmShape){ 0 }, is_lateral (oracle));
  flm_oracle_declare_vocabulary (oracle);
  flm_oracle_declare (oracle, "input.weight",
                      (FlmShape){ 2, { flm_oracle_input_count (oracle), embedding } }, true);
  flm_oracle_declare (oracle, "input.bias", by_neuron, true);
  flm_oracle_declare_norm (oracle, "norm", features);
  flm_oracle_declare_affine (oracle, "readout", embedding, features);
}

static size_t
footprint (const FlmOracle *oracle)
{
  return 2 * (oracle->spec.flm.steps + (size_t)1) * oracle->graph->neurons
         + 8 * flm_oracle_pool_count (oracle);
}

/** A test set has many more positions than there are tokens, so @math{U x} is taken for the whole
    vocabulary in one product, where that fits.  */

static gsl_matrix *
tabulate (const FlmOracle *oracle)
{
  const gsl_matrix embedding = flm_oracle_parameter (oracle, "embedding.weight").value;
  return embedding.size1 * flm_oracle_input_count (oracle) <= MOST_TABULATED
             ? flm_oracle_project (flm_oracle_layer (oracle, "input"), &embedding)
             : NULL;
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
  const FlmConnectomeSettings *settings = &oracle->spec.flm;
  const double slow = settings->slow;
  Pass *pass = g_new (Pass, 1);
  *pass = (Pass){ .oracle = oracle,
                  .ports = flm_oracle_ports_new (oracle),
                  .input = flm_oracle_layer (oracle, "input"),
                  .norm = flm_oracle_layer (oracle, "norm"),
                  .wiring = is_lateral (oracle) ? flm_oracle_wiring_new (oracle) : NULL,
                  .repeats = settings->steps,
                  .carry = settings->temporal,
                  .alpha = rate_new (oracle, "alpha_logit", 0.05, 0.90),
                  .beta = rate_new (oracle, "beta_logit", slow * 0.002, slow * 0.098),
                  .fast = flm_oracle_history_new (lanes, oracle->graph->neurons),
                  .activity = flm_oracle_history_new (lanes, oracle->graph->neurons),
                  .slow = flm_oracle_history_new (lanes, oracle->graph->neurons) };
  for (size_t i = 0; i < settings->lesion.count; i++)
    {
      const uint32_t neuron = settings->lesion.items[i];
      pass->alpha.value[neuron] = pass->alpha.slope[neuron] = 0;
    }
  return pass;
}

static void
end (void *opaque)
{
  Pass *pass = opaque;
  flm_oracle_ports_clear (&pass->ports);
  flm_oracle_wiring_free (pass->wiring);
  g_free (pass->alpha.value);
  g_free (pass->alpha.slope);
  g_free (pass->beta.value);
  g_free (pass->beta.slope);
  flm_oracle_history_clear (&pass->fast);
  flm_oracle_history_clear (&pass->slow);
  flm_oracle_history_clear (&pass->activity);
  gsl_matrix_free (pass->projected);
  gsl_matrix_free (pass->pooled);
  g_free (pass);
}

/** Both states are leaky integrators, @math{y' = (1 - r) y + r u}: the fast one of @math{a}, and
    the slow one of @math{h'}.  */

/* One step, with a row for each lane.  OLD and NEW may be the same.  */
typedef struct
{
  const Rate *rate;
  double carry; /* how much of the old state counts */
  gsl_matrix old, input, new;
} Leak;

static Leak
fast_leak (const Pass *pass, size_t step)
{
  return (Leak){ &pass->alpha, step % pass->repeats == 0 ? pass->carry : 1,
                 flm_oracle_history_before (&pass->fast, step),
                 flm_oracle_history_after (&pass->activity, step),
                 flm_oracle_history_after (&pass->fast, step) };
}

static Leak
slow_leak (const Pass *pass, size_t token)
{
  return (Leak){ &pass->beta, pass->carry, flm_oracle_history_before (&pass->slow, token),
                 flm_oracle_history_after (&pass->fast, (token + 1) * pass->repeats - 1),
                 flm_oracle_history_after (&pass->slow, token) };
}

FLM_ORACLE_WIDE static void
integrate (const Leak *leak, size_t lane)
{
  const double *rate = leak->rate->value, carry = leak->carry;
  const double *old = flm_oracle_row (&leak->old, lane);
  const double *input = flm_oracle_row (&leak->input, lane);
  double *new = flm_oracle_row (&leak->new, lane);
#pragma omp simd
  for (size_t i = 0; i < leak->new.size2; i++)
    new[i] = (1 - rate[i]) * carry *old[i] + rate[i] * input[i];
}

/* D_STATE comes in as the gradient of the new state, and leaves as that of the old.  Adds to
   D_INPUT.  */
static void
integrate_backward (const Leak *leak, size_t lane, double *d_state, double *d_input)
{
  const Rate *rate = leak->rate;
  const double *old = flm_oracle_row (&leak->old, lane);
  const double *input = flm_oracle_row (&leak->input, lane);
  for (size_t i = 0; i < leak->new.size2; i++)
    {
      rate->logit.gradient.data[i]
          += d_state[i] * (input[i] - leak->carry * old[i]) * rate->slope[i];
      d_input[i] += d_state[i] * rate->value[i];
      d_state[i] *= (1 - rate->value[i]) * leak->carry;
    }
}

static const double *
projection_at (const Pass *pass, size_t lane, size_t token)
{
  const FlmChunk chunk = pass->slow.chunk;
  return pass->oracle->table ? flm_oracle_row (pass->oracle->table, chunk.ids[lane][token])
                             : flm_oracle_row (pass->projected, lane * chunk.steps + token);
}

static void
fast_forward (const Pass *pass, size_t step)
{
  Leak leak = fast_leak (pass, step);
  for (size_t lane = 0; lane < leak.new.size1; lane++)
    flm_oracle_drive (&pass->ports, pass->input, projection_at (pass, lane, step / pass->repeats),
                      flm_oracle_row (&leak.input, lane));
  if (pass->wiring)
    flm_oracle_wiring_forward (pass->wiring, &leak.old, &leak.input);
  for (size_t lane = 0; lane < leak.new.size1; lane++)
    {
      flm_oracle_tanh (flm_oracle_row (&leak.input, lane), leak.new.size2);
      integrate (&leak, lane);
    }
}

static void
fast_backward (const Pass *pass, size_t step, gsl_matrix *dh)
{
  const Leak leak = fast_leak (pass, step);
  for (size_t lane = 0; lane < dh->size1; lane++)
    {
      double *a = flm_oracle_row (&leak.input, lane);
      g_autofree double *da = g_new0 (double, dh->size2);
      integrate_backward (&leak, lane, flm_oracle_row (dh, lane), da);
      for (size_t i = 0; i < dh->size2; i++)
        a[i] = da[i] * (1 - a[i] * a[i]);
    }
  if (pass->wiring)
    flm_oracle_wiring_backward (pass->wiring, &leak.old, &leak.input, dh);
}

static void
begin_chunk (Pass *pass, const gsl_matrix *embedded, FlmChunk chunk)
{
  const FlmChunk updates = { .lanes = chunk.lanes, .steps = chunk.steps * pass->repeats };
  const bool keep = !pass->oracle->only_scores;
  flm_oracle_history_advance (&pass->fast, updates, keep);
  flm_oracle_history_advance (&pass->activity, updates, keep);
  flm_oracle_history_advance (&pass->slow, chunk, keep);
  if (!pass->oracle->table)
    flm_oracle_keep (&pass->projected, flm_oracle_project (pass->input, embedded));
  flm_oracle_keep (&pass->pooled, flm_oracle_matrix (embedded->size1, 2 * pass->ports.pools));
}

static gsl_matrix *
forward (void *opaque, const gsl_matrix *embedded, FlmChunk chunk)
{
  Pass *pass = opaque;
  begin_chunk (pass, embedded, chunk);
  for (size_t token = 0; token < chunk.steps; token++)
    {
      for (size_t repeat = 0; repeat < pass->repeats; repeat++)
        fast_forward (pass, token * pass->repeats + repeat);
      const Leak leak = slow_leak (pass, token);
      for (size_t lane = 0; lane < chunk.lanes; lane++)
        {
          integrate (&leak, lane);
          flm_oracle_pool (&pass->ports, flm_oracle_row (&leak.input, lane),
                           flm_oracle_row (&leak.new, lane),
                           flm_oracle_row (pass->pooled, lane * chunk.steps + token));
        }
    }
  return flm_oracle_norm (pass->norm, pass->pooled);
}

static gsl_matrix *
backward (void *opaque, const gsl_matrix *embedded, const gsl_matrix *d_features)
{
  Pass *pass = opaque;
  const FlmOraclePorts *ports = &pass->ports;
  const FlmChunk chunk = pass->slow.chunk;
  g_autoptr (gsl_matrix) d_pooled = flm_oracle_norm_backward (pass->norm, pass->pooled, d_features);
  g_autoptr (gsl_matrix) dh = flm_oracle_matrix (chunk.lanes, ports->neurons);
  g_autoptr (gsl_matrix) ds = flm_oracle_matrix (chunk.lanes, ports->neurons);
  for (size_t token = chunk.steps; token-- > 0;)
    {
      const Leak leak = slow_leak (pass, token);
      for (size_t lane = 0; lane < chunk.lanes; lane++)
        {
          const double *d_means = flm_oracle_row (d_pooled, lane * chunk.steps + token);
          double *d_fast = flm_oracle_row (dh, lane), *d_slow = flm_oracle_row (ds, lane);
          flm_oracle_pool_backward (ports, d_means, d_fast, d_slow);
          integrate_backward (&leak, lane, d_slow, d_fast);
        }
      for (size_t repeat = pass->repeats; repeat-- > 0;)
        fast_backward (pass, token * pass->repeats + repeat, dh);
    }
  if (pass->wiring)
    flm_oracle_wiring_finish (pass->wiring);
  return flm_oracle_drive_backward (ports, pass->input, embedded, pass->activity.states);
}

const FlmOracleCore flm_oracle_flm
    = { declare, footprint, begin, forward, backward, end, tabulate };
