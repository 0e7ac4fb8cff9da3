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
#include "oracle/wiring.h"

/* A rate is floor + range * sigmoid (logit), for each neuron.  */
typedef struct
{
  FlmOracleParameter logit;
  double *value, *slope;
} Rate;

typedef struct
{
  FlmOraclePorts ports;
  FlmOracleLayer input, norm;
  FlmOracleWiring *wiring; /* NULL without lateral */
  size_t repeats;          /* updates of h for each token */
  double carry;            /* 1, or 0 without temporal */
  Rate alpha, beta;

  /* The steps of FAST and ACTIVITY are updates of h, and those of the others are tokens.  */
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
  *pass = (Pass){ .ports = flm_oracle_ports_new (oracle),
                  .input = flm_oracle_layer (oracle, "input"),
                  .norm = flm_oracle_layer (oracle, "norm"),
                  .wiring = is_lateral (oracle) ? flm_oracle_wiring_new (oracle) : NULL,
                  .repeats = settings->steps,
                  .carry = settings->temporal,
                  .alpha = rate_new (oracle, "alpha_logit", 0.05, 0.90),
                  .beta = rate_new (oracle, "beta_logit", slow * 0.002, slow * 0.098),
                  .fast = flm_oracle_history_new (lanes, oracle->graph->neurons),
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
  gsl_matrix_free (pass->activity);
  gsl_matrix_free (pass->pooled);
  g_free (pass);
}

/** Both states are leaky integrators, @math{y' = (1 - r) y + r u}: the fast one of @math{a}, and
    the slow one of @math{h'}.  */

/* One lane of one step.  */
typedef struct
{
  const Rate *rate;
  double carry; /* how much of the old state counts */
  size_t count;
  const double *old;
  double *input, *new;
} Leak;

static Leak
leak_at (const FlmOracleHistory *history, const Rate *rate, size_t lane, size_t step)
{
  const gsl_matrix before = flm_oracle_history_before (history, step);
  return (Leak){ .rate = rate,
                 .count = before.size2,
                 .old = flm_oracle_row (&before, lane),
                 .new = flm_oracle_row (history->states, lane * history->chunk.steps + step) };
}

static Leak
fast_leak (const Pass *pass, size_t lane, size_t step)
{
  Leak leak = leak_at (&pass->fast, &pass->alpha, lane, step);
  leak.carry = step % pass->repeats == 0 ? pass->carry : 1;
  leak.input = flm_oracle_row (pass->activity, lane * pass->fast.chunk.steps + step);
  return leak;
}

static Leak
slow_leak (const Pass *pass, size_t lane, size_t token)
{
  Leak leak = leak_at (&pass->slow, &pass->beta, lane, token);
  leak.carry = pass->carry;
  leak.input = fast_leak (pass, lane, (token + 1) * pass->repeats - 1).new;
  return leak;
}

static void
integrate (Leak leak)
{
  const double *rate = leak.rate->value;
#pragma omp simd
  for (size_t i = 0; i < leak.count; i++)
    leak.new[i] = (1 - rate[i]) * leak.carry *leak.old[i] + rate[i] * leak.input[i];
}

/* D_STATE comes in as the gradient of the new state, and leaves as that of the old.  Adds to
   D_INPUT.  */
static void
integrate_backward (Leak leak, double *d_state, double *d_input)
{
  const Rate *rate = leak.rate;
  for (size_t i = 0; i < leak.count; i++)
    {
      rate->logit.gradient.data[i]
          += d_state[i] * (leak.input[i] - leak.carry * leak.old[i]) * rate->slope[i];
      d_input[i] += d_state[i] * rate->value[i];
      d_state[i] *= (1 - rate->value[i]) * leak.carry;
    }
}

static void
fast_forward (const Pass *pass, size_t step)
{
  const gsl_matrix h = flm_oracle_history_before (&pass->fast, step);
  gsl_matrix drive = flm_oracle_at_step (pass->activity, pass->fast.chunk, step);
  if (pass->wiring)
    flm_oracle_wiring_forward (pass->wiring, &h, &drive);
  for (size_t lane = 0; lane < h.size1; lane++)
    {
      const Leak leak = fast_leak (pass, lane, step);
      flm_oracle_tanh (leak.input, leak.count);
      integrate (leak);
    }
}

static void
fast_backward (const Pass *pass, size_t step, gsl_matrix *dh)
{
  for (size_t lane = 0; lane < dh->size1; lane++)
    {
      const Leak leak = fast_leak (pass, lane, step);
      g_autofree double *da = g_new0 (double, leak.count);
      integrate_backward (leak, flm_oracle_row (dh, lane), da);
      for (size_t i = 0; i < leak.count; i++)
        leak.input[i] = da[i] * (1 - leak.input[i] * leak.input[i]);
    }
  const gsl_matrix h = flm_oracle_history_before (&pass->fast, step);
  const gsl_matrix d_drive = flm_oracle_at_step (pass->activity, pass->fast.chunk, step);
  if (pass->wiring)
    flm_oracle_wiring_backward (pass->wiring, &h, &d_drive, dh);
}

static gsl_matrix *
forward (void *opaque, const gsl_matrix *embedded, FlmChunk chunk)
{
  Pass *pass = opaque;
  const FlmOraclePorts *ports = &pass->ports;
  flm_oracle_history_advance (&pass->fast, (FlmChunk){ chunk.lanes, chunk.steps * pass->repeats });
  flm_oracle_history_advance (&pass->slow, chunk);
  flm_oracle_keep (&pass->activity, flm_oracle_drive (ports, pass->input, embedded, pass->repeats));
  flm_oracle_keep (&pass->pooled, flm_oracle_matrix (embedded->size1, 2 * ports->pools));
  for (size_t token = 0; token < chunk.steps; token++)
    {
      for (size_t repeat = 0; repeat < pass->repeats; repeat++)
        fast_forward (pass, token * pass->repeats + repeat);
      for (size_t lane = 0; lane < chunk.lanes; lane++)
        {
          const Leak leak = slow_leak (pass, lane, token);
          double *means = flm_oracle_row (pass->pooled, lane * chunk.steps + token);
          integrate (leak);
          flm_oracle_pool (ports, leak.input, means);
          flm_oracle_pool (ports, leak.new, means + ports->pools);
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
      for (size_t lane = 0; lane < chunk.lanes; lane++)
        {
          const double *d_means = flm_oracle_row (d_pooled, lane * chunk.steps + token);
          double *d_fast = flm_oracle_row (dh, lane), *d_slow = flm_oracle_row (ds, lane);
          flm_oracle_pool_backward (ports, d_means, d_fast);
          flm_oracle_pool_backward (ports, d_means + ports->pools, d_slow);
          integrate_backward (slow_leak (pass, lane, token), d_slow, d_fast);
        }
      for (size_t repeat = pass->repeats; repeat-- > 0;)
        fast_backward (pass, token * pass->repeats + repeat, dh);
    }
  if (pass->wiring)
    flm_oracle_wiring_finish (pass->wiring);
  return flm_oracle_drive_backward (ports, pass->input, embedded, pass->activity);
}

const FlmOracleCore flm_oracle_flm = { declare, footprint, begin, forward, backward, end };
