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
    start.

    The lanes go side by side: a state has a row for each neuron and a column for each lane.  A lane
    that has dropped off goes on as a copy of the last one's input, and is not read out.  */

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

  size_t lanes; /* at the start */
  FlmChunk chunk;

  /* A whole state is one row of these.  The steps of FAST and ACTIVITY are updates of h.  */
  FlmOracleHistory fast, slow;
  FlmOracleHistory activity; /* the input, then a, then going backward the input's gradient */
  gsl_matrix *drive;         /* U x + b, for the present token */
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
  const size_t size = lanes * oracle->graph->neurons;
  Pass *pass = g_new (Pass, 1);
  *pass = (Pass){ .oracle = oracle,
                  .ports = flm_oracle_ports_new (oracle),
                  .input = flm_oracle_layer (oracle, "input"),
                  .norm = flm_oracle_layer (oracle, "norm"),
                  .wiring = is_lateral (oracle) ? flm_oracle_wiring_new (oracle) : NULL,
                  .lanes = lanes,
                  .drive = flm_oracle_unset_matrix (1, size),
                  .repeats = settings->steps,
                  .carry = settings->temporal,
                  .alpha = rate_new (oracle, "alpha_logit", 0.05, 0.90),
                  .beta = rate_new (oracle, "beta_logit", slow * 0.002, slow * 0.098),
                  .fast = flm_oracle_history_new (1, size),
                  .activity = flm_oracle_history_new (1, size),
                  .slow = flm_oracle_history_new (1, size) };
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
  gsl_matrix_free (pass->drive);
  gsl_matrix_free (pass->projected);
  gsl_matrix_free (pass->pooled);
  g_free (pass);
}

/** Both states are leaky integrators, @math{y' = (1 - r) y + r u}: the fast one of @math{a}, and
    the slow one of @math{h'}.  */

/* One step.  OLD and NEW may be the same.  */
typedef struct
{
  const Rate *rate;
  double carry; /* how much of the old state counts */
  size_t neurons;
  double *old, *input, *new;
} Leak;

static Leak
fast_leak (const Pass *pass, size_t step)
{
  return (Leak){ &pass->alpha,
                 step % pass->repeats == 0 ? pass->carry : 1,
                 pass->ports.neurons,
                 flm_oracle_history_before (&pass->fast, step).data,
                 flm_oracle_history_after (&pass->activity, step).data,
                 flm_oracle_history_after (&pass->fast, step).data };
}

static Leak
slow_leak (const Pass *pass, size_t token)
{
  return (Leak){ &pass->beta,
                 pass->carry,
                 pass->ports.neurons,
                 flm_oracle_history_before (&pass->slow, token).data,
                 flm_oracle_history_after (&pass->fast, (token + 1) * pass->repeats - 1).data,
                 flm_oracle_history_after (&pass->slow, token).data };
}

FLM_ORACLE_INLINE void
integrate_lanes (Leak leak, size_t lanes)
{
  for (size_t i = 0; i < leak.neurons; i++)
    {
      const double rate = leak.rate->value[i], keep = (1 - rate) * leak.carry;
#pragma omp simd
      for (size_t lane = 0; lane < lanes; lane++)
        leak.new[i * lanes + lane]
            = keep *leak.old[i * lanes + lane] + rate *leak.input[i * lanes + lane];
    }
}

FLM_ORACLE_WIDE static void
integrate (Leak leak, size_t lanes)
{
  FLM_ORACLE_FOR_LANES (lanes, integrate_lanes, leak);
}

/* D_STATE comes in as the gradient of the new state, and leaves as that of the old.  Adds to
   D_INPUT.  */
static void
integrate_backward (Leak leak, size_t lanes, double *d_state, double *d_input)
{
  const Rate *rate = leak.rate;
  for (size_t i = 0; i < leak.neurons; i++)
    for (size_t at = i * lanes; at < (i + 1) * lanes; at++)
      {
        rate->logit.gradient.data[i]
            += d_state[at] * (leak.input[at] - leak.carry * leak.old[at]) * rate->slope[i];
        d_input[at] += d_state[at] * rate->value[i];
        d_state[at] *= (1 - rate->value[i]) * leak.carry;
      }
}

static const double *
projection_at (const Pass *pass, size_t lane, size_t token)
{
  const FlmChunk chunk = pass->chunk;
  return pass->oracle->table ? flm_oracle_row (pass->oracle->table, chunk.ids[lane][token])
                             : flm_oracle_row (pass->projected, lane * chunk.steps + token);
}

static void
fast_forward (const Pass *pass, size_t step)
{
  const Leak leak = fast_leak (pass, step);
  const size_t size = pass->drive->size2;
  if (pass->wiring)
    flm_oracle_wiring_forward (pass->wiring, leak.old, pass->drive->data, leak.input, pass->lanes);
  else
    memcpy (leak.input, pass->drive->data, size * sizeof (double));
  flm_oracle_tanh (leak.input, size);
  integrate (leak, pass->lanes);
}

/* Returns the gradient of the drive.  */
static const double *
fast_backward (const Pass *pass, size_t step, double *dh)
{
  const Leak leak = fast_leak (pass, step);
  const size_t size = pass->drive->size2;
  double *a = leak.input;
  g_autofree double *da = g_new0 (double, size);
  integrate_backward (leak, pass->lanes, dh, da);
  for (size_t i = 0; i < size; i++)
    a[i] = da[i] * (1 - a[i] * a[i]);
  if (pass->wiring)
    flm_oracle_wiring_backward (pass->wiring, leak.old, a, dh, pass->lanes);
  return a;
}

static void
begin_chunk (Pass *pass, const gsl_matrix *embedded, FlmChunk chunk)
{
  const FlmChunk tokens = { .lanes = 1, .steps = chunk.steps };
  const FlmChunk updates = { .lanes = 1, .steps = chunk.steps * pass->repeats };
  const bool keep = !pass->oracle->only_scores;
  pass->chunk = chunk;
  flm_oracle_history_advance (&pass->fast, updates, keep);
  flm_oracle_history_advance (&pass->activity, updates, keep);
  flm_oracle_history_advance (&pass->slow, tokens, keep);
  if (!pass->oracle->table)
    flm_oracle_keep (&pass->projected, flm_oracle_project (pass->input, embedded));
  flm_oracle_keep (&pass->pooled, flm_oracle_unset_matrix (embedded->size1, 2 * pass->ports.pools));
}

/* The rows of POOLED at TOKEN, and of their columns the first half or the second.  */
static gsl_matrix
means_at (const Pass *pass, const gsl_matrix *pooled, size_t token, bool slow)
{
  const gsl_matrix rows = flm_oracle_at_step (pooled, pass->chunk, token);
  return flm_oracle_block (&rows, 0, slow * pass->ports.pools, rows.size1, pass->ports.pools);
}

static gsl_matrix *
forward (void *opaque, const gsl_matrix *embedded, FlmChunk chunk)
{
  Pass *pass = opaque;
  g_autofree const double **projected = g_new (const double *, pass->lanes);
  begin_chunk (pass, embedded, chunk);
  for (size_t token = 0; token < chunk.steps; token++)
    {
      for (size_t lane = 0; lane < pass->lanes; lane++)
        projected[lane] = projection_at (pass, MIN (lane, chunk.lanes - 1), token);
      flm_oracle_drive (&pass->ports, pass->input, projected, pass->drive->data, pass->lanes);
      for (size_t repeat = 0; repeat < pass->repeats; repeat++)
        fast_forward (pass, token * pass->repeats + repeat);
      const Leak leak = slow_leak (pass, token);
      integrate (leak, pass->lanes);
      gsl_matrix fast = means_at (pass, pass->pooled, token, false),
                 slow = means_at (pass, pass->pooled, token, true);
      flm_oracle_pool (&pass->ports, leak.input, &fast, pass->lanes);
      flm_oracle_pool (&pass->ports, leak.new, &slow, pass->lanes);
    }
  return flm_oracle_norm (pass->norm, pass->pooled);
}

static gsl_matrix *
backward (void *opaque, const gsl_matrix *embedded, const gsl_matrix *d_features)
{
  Pass *pass = opaque;
  const FlmOraclePorts *ports = &pass->ports;
  g_autoptr (gsl_matrix) d_pooled = flm_oracle_norm_backward (pass->norm, pass->pooled, d_features);
  g_autoptr (gsl_matrix) d_projected
      = flm_oracle_matrix (embedded->size1, pass->input.weight.value.size1);
  g_autofree double *dh = g_new0 (double, pass->drive->size2);
  g_autofree double *ds = g_new0 (double, pass->drive->size2);
  for (size_t token = pass->chunk.steps; token-- > 0;)
    {
      const gsl_matrix d_fast = means_at (pass, d_pooled, token, false),
                       d_slow = means_at (pass, d_pooled, token, true);
      gsl_matrix d_token = flm_oracle_at_step (d_projected, pass->chunk, token);
      flm_oracle_pool_backward (ports, &d_fast, dh);
      flm_oracle_pool_backward (ports, &d_slow, ds);
      integrate_backward (slow_leak (pass, token), pass->lanes, ds, dh);
      for (size_t repeat = pass->repeats; repeat-- > 0;)
        flm_oracle_drive_backward (
            ports, pass->input, fast_backward (pass, token * pass->repeats + repeat, dh), &d_token);
    }
  if (pass->wiring)
    flm_oracle_wiring_finish (pass->wiring);
  return flm_oracle_project_backward (pass->input, embedded, d_projected);
}

const FlmOracleCore flm_oracle_flm
    = { declare, footprint, begin, forward, backward, end, tabulate };
