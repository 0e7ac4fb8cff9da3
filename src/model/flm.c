/* SPDX-License-Identifier: GPL-3.0-or-later */

/** FLM

    Each neuron has a fast state @math{h} and a slow state @math{s}.  For a
    token with the embedding @math{x},

    @displaymath
    h \leftarrow (1 - \alpha) h + \alpha \tanh (U x + u + g W h), \qquad
    s \leftarrow (1 - \beta) s + \beta h,
    @end displaymath

    @noindent
    and the features are the layer-normalised means of @math{h} and of @math{s}
    in each pool.  The conditions change numbers, not code: without temporal
    state the factors @math{1 - \alpha} and @math{1 - \beta} are 0, without a
    slow state @math{\beta} is 0, and without lateral recurrence there is no
    wiring.  Lanes go through in groups of sixteen, one group after another.  */

#include "model/layers.h"
#include "model/pools.h"
#include "model/wiring.h"

#include <math.h>

/* A rate is LOW + RANGE sigmoid (logit).  */
typedef struct
{
  float low, range;
  FlmWeight logit;
  float *sigmoid, *gradient;
} Rate;

typedef struct
{
  const FlmPass *pass;
  const FlmGraph *graph;
  FlmLookup drive;
  FlmWiring *wiring; /* NULL without lateral recurrence */
  FlmNorm norm;
  Rate alpha, beta;
  FlmDynamics *neurons;
  FlmPooling pooling;
  size_t padded;   /* the neurons, rounded up to whole lanes */
  size_t stride;   /* from one state to the next */
  size_t history;  /* fast states that a group keeps */
  size_t now;      /* steps taken so far, in a pass that scores */
  float *fast;     /* [group][history][neuron][lane] */
  float *slow;     /* [group][neuron][lane] */
  float *by_input; /* [step mod 2][neuron][lane] */
  FlmAdjoint *adjoints;
} Core;

/* Up to sixteen lanes of a batch.  */
typedef struct
{
  const FlmBatch *batch;
  size_t index, first_lane, lanes;
} Group;

enum
{
  EDGE_WORK = 4 * FLM_LANES,   /* of an edge in one step, in multiply-adds */
  NEURON_WORK = 32 * FLM_LANES /* and of a neuron */
};

static size_t
declare (GArray *table, const FlmModelSpec *spec, const FlmGraph *graph)
{
  const FlmShape by_neuron = { 1, { graph->neurons } };
  const bool isolated = !spec->flm.lateral;
  const bool shuffled = spec->flm.time_constants == FLM_TIME_CONSTANTS_SHUFFLED;
  flm_declare (table, "edge_log_gain", "",
               (FlmParameter){ .shape = { 1, { graph->edges } }, .disconnected = isolated });
  flm_declare (table, "alpha_logit", "",
               (FlmParameter){ .shape = by_neuron,
                               .built = { FLM_START_SPACED, -1.5, 1.5 },
                               .shuffled = shuffled });
  flm_declare (table, "beta_logit", "",
               (FlmParameter){ .shape = by_neuron,
                               .built = { FLM_START_SPACED, -2.5, 0.5 },
                               .shuffled = shuffled,
                               .disconnected = !spec->flm.slow });
  flm_declare (table, "recurrent_logit", "", (FlmParameter){ .disconnected = isolated });
  flm_declare_vocabulary (table, spec);
  const double bound = 0.7 * sqrt (6 / ((double)graph->neurons + spec->embedding));
  flm_declare_affine (table, "input", spec->embedding, graph->neurons,
                      (FlmStart){ FLM_START_UNIFORM, bound, 0 });
  flm_declare_norm (table, "norm", 2 * (size_t)graph->pools);
  return 2 * (size_t)graph->pools;
}

static Rate
build_rate (FlmPass *pass, const char *name, float low, float range)
{
  const size_t neurons = pass->model->graph->neurons;
  return (Rate){ low, range, flm_pass_weight (pass, name, "_logit"),
                 flm_pass_floats (pass, neurons, 1), flm_pass_floats (pass, neurons, 1) };
}

/** States lie a few cache lines further apart than they need to, so that one
    neuron's states at successive steps fall into different sets of the cache.  */

static void *
build (FlmPass *pass)
{
  const FlmModelSpec *spec = &pass->model->spec;
  const FlmGraph *graph = pass->model->graph;
  const size_t padded = flm_round_up (graph->neurons, FLM_LANES), stride = (padded + 5) * FLM_LANES;
  const size_t groups = flm_parts (pass->lanes, FLM_LANES), features = 2 * (size_t)graph->pools;
  const size_t history = pass->learning ? pass->steps + 1 : 2;
  Core *core = flm_pass_record (pass, sizeof *core);
  *core = (Core){
    .pass = pass,
    .graph = graph,
    .drive = flm_lookup (pass, flm_affine (pass, "input", spec->embedding, graph->neurons)),
    .wiring = spec->flm.lateral ? flm_wiring_build (pass) : NULL,
    .norm = flm_norm (pass, "norm", features),
    .alpha = build_rate (pass, "alpha", 0.05F, 0.9F),
    .beta = build_rate (pass, "beta", 0.002F, 0.098F),
    .neurons = flm_pass_take (pass, graph->neurons, sizeof (FlmDynamics)),
    .pooling = flm_pooling (pass),
    .padded = padded,
    .stride = stride,
    .history = history,
    .fast = flm_pass_floats (pass, groups * history, stride),
    .slow = flm_pass_floats (pass, groups, stride),
    .by_input = flm_pass_floats (pass, pass->learning ? 2 : 0, stride),
    .adjoints = flm_pass_take (pass, pass->learning ? graph->neurons : 0, sizeof (FlmAdjoint)),
  };
  return core;
}

static void
arrange (void *state)
{
  const Core *core = state;
  if (core->wiring)
    flm_wiring_arrange (core->wiring);
}

static void
refresh (void *state)
{
  Core *core = state;
  const FlmModelSpec *spec = &core->pass->model->spec;
  const size_t count = core->graph->neurons;
  core->pass->engine.kernels->sigmoid (core->alpha.logit.value, count, core->alpha.sigmoid);
  core->pass->engine.kernels->sigmoid (core->beta.logit.value, count, core->beta.sigmoid);
  for (size_t i = 0; i < count; i++)
    {
      const float alpha = core->alpha.low + core->alpha.range * core->alpha.sigmoid[i];
      const float beta = core->beta.low + core->beta.range * core->beta.sigmoid[i];
      core->neurons[i] = (FlmDynamics){ .alpha = alpha,
                                        .inverse_alpha = 1 / alpha,
                                        .beta = spec->flm.slow ? beta : 0,
                                        .keep_fast = spec->flm.temporal ? 1 - alpha : 0,
                                        .keep_slow = spec->flm.temporal ? 1 - beta : 0,
                                        .pool = core->graph->pool[i] };
    }
  if (core->wiring)
    flm_wiring_refresh (core->wiring);
}

/* The fast state of group GROUP before step STEP of the batch.  */
static float *
fast_state (const Core *core, size_t group, size_t step)
{
  return core->fast + (group * core->history + (core->now + step) % core->history) * core->stride;
}

/* Scoring one sequence, whose states lie without lanes.  */
static bool
is_solo (const Core *core)
{
  return core->pass->lanes == 1 && !core->pass->learning;
}

static void
forget (void *state, size_t lane)
{
  const Core *core = state;
  float *const fast = fast_state (core, lane / FLM_LANES, 0) + lane % FLM_LANES;
  float *const slow = core->slow + lane / FLM_LANES * core->stride + lane % FLM_LANES;
  const size_t lanes = is_solo (core) ? 1 : FLM_LANES;
  for (size_t i = 0; i < core->graph->neurons; i++)
    fast[i * lanes] = slow[i * lanes] = 0;
}

static Group
group_at (const FlmBatch *batch, size_t lane)
{
  return (Group){ batch, lane / FLM_LANES, lane, MIN (FLM_LANES, batch->lanes - lane) };
}

/* Idle lanes repeat the last live one, and get no gradient.  */
static void
find_drives (const Core *core, Group group, size_t step, uint32_t rows[FLM_LANES])
{
  const uint32_t *place = core->drive.distinct.place + step * group.batch->lanes + group.first_lane;
  for (size_t lane = 0; lane < FLM_LANES; lane++)
    rows[lane] = place[MIN (lane, group.lanes - 1)];
}

/* Where GROUP at STEP begins among the ROWS of a batch's features; NULL during the burn-in.  */
static float *
features_at (const Core *core, Group group, size_t step, float *rows)
{
  const FlmBatch *batch = group.batch;
  if (step < batch->burn_in)
    return NULL;
  return rows + ((step - batch->burn_in) * batch->lanes + group.first_lane) * core->norm.size;
}

static size_t
step_work (const Core *core)
{
  return (core->wiring ? (size_t)core->graph->edges * EDGE_WORK : 0) + core->padded * NEURON_WORK;
}

static void
step_forward (const Core *core, Group group, size_t step)
{
  const FlmEngine *engine = &core->pass->engine;
  const size_t neurons = core->graph->neurons;
  const float *const before = fast_state (core, group.index, step);
  float *const after = fast_state (core, group.index, step + 1);
  uint32_t rows[FLM_LANES];
  find_drives (core, group, step, rows);
  FLM_PARALLEL (engine, step_work (core))
  for (size_t first = 0; first < neurons; first += FLM_SPAN)
    {
      _Alignas(64) float input[FLM_SPAN * FLM_LANES];
      engine->kernels->spread (core->drive.table + first, core->drive.stride, rows,
                               MIN (FLM_SPAN, core->padded - first), input);
      if (core->wiring)
        flm_wiring_hear (core->wiring, first, before, input);
      engine->kernels->leak (core->neurons + first, MIN (FLM_SPAN, neurons - first), input,
                             before + first * FLM_LANES, after + first * FLM_LANES);
    }
  flm_pooling_forward (&core->pooling, core->neurons, after,
                       core->slow + group.index * core->stride, group.lanes,
                       features_at (core, group, step, core->norm.output));
}

static void
step_solo (const Core *core, Group group, size_t step)
{
  const float *const before = fast_state (core, 0, step);
  float *const after = fast_state (core, 0, step + 1);
  memcpy (after, flm_lookup_row (&core->drive, step), core->padded * sizeof *after);
  if (core->wiring)
    flm_wiring_hear_solo (core->wiring, before, after);
  core->pass->engine.kernels->leak_and_pool_solo (
      &core->pooling.pools, core->neurons, before, after, core->slow,
      features_at (core, group, step, core->norm.output));
}

static float *
forward (void *state, const FlmBatch *batch)
{
  Core *core = state;
  flm_lookup_forward (&core->drive, batch);
  for (size_t lane = 0; lane < batch->lanes; lane += FLM_LANES)
    {
      const Group group = group_at (batch, lane);
      if (core->pass->learning)
        memset (core->slow + group.index * core->stride, 0, core->stride * sizeof (float));
      for (size_t step = 0; step < batch->steps; step++)
        (is_solo (core) ? step_solo : step_forward) (core, group, step);
    }
  if (!core->pass->learning)
    core->now += batch->steps;
  return flm_norm_forward (&core->norm, core->norm.output, flm_batch_scored (batch));
}

static float *
input_gradient (const Core *core, size_t step)
{
  return core->by_input + step % 2 * core->stride;
}

static void
step_backward (const Core *core, Group group, size_t step)
{
  const FlmEngine *engine = &core->pass->engine;
  const size_t neurons = core->graph->neurons;
  uint32_t rows[FLM_LANES];
  find_drives (core, group, step, rows);
  FLM_PARALLEL (engine, step_work (core))
  for (size_t first = 0; first < neurons; first += FLM_SPAN)
    {
      _Alignas(64) float heard[FLM_SPAN * FLM_LANES] = { 0 };
      float *const by_input = input_gradient (core, step) + first * FLM_LANES;
      const float *const after = fast_state (core, group.index, step + 1) + first * FLM_LANES;
      if (core->wiring && step + 1 < group.batch->steps)
        flm_wiring_hear_back (core->wiring, first, input_gradient (core, step + 1), heard, after);
      engine->kernels->leak_back (&(FlmLeakGradient){
          .neurons = core->neurons + first,
          .count = MIN (FLM_SPAN, neurons - first),
          .carry = core->pass->model->spec.flm.temporal,
          .before = fast_state (core, group.index, step) + first * FLM_LANES,
          .after = after,
          .heard = heard,
          .by_fast_pool = core->pooling.fast,
          .by_slow_pool = core->pooling.slow,
          .adjoints = core->adjoints + first,
          .by_input = by_input,
          .by_alpha = core->alpha.gradient + first,
          .by_beta = core->beta.gradient + first,
      });
      engine->kernels->collect (by_input, MIN (FLM_SPAN, core->padded - first), rows,
                                core->drive.table + first, core->drive.stride);
    }
}

static void
finish_rate (const Rate *rate, size_t neurons)
{
  for (size_t i = 0; rate->logit.gradient && i < neurons; i++)
    rate->logit.gradient[i]
        += rate->gradient[i] * rate->range * rate->sigmoid[i] * (1 - rate->sigmoid[i]);
  memset (rate->gradient, 0, neurons * sizeof (float));
}

static void
backward (void *state, const FlmBatch *batch, float *by_features)
{
  const Core *core = state;
  flm_norm_backward (&core->norm, by_features, flm_batch_scored (batch));
  flm_lookup_clear (&core->drive);
  for (size_t lane = 0; lane < batch->lanes; lane += FLM_LANES)
    {
      const Group group = group_at (batch, lane);
      memset (core->adjoints, 0, core->graph->neurons * sizeof (FlmAdjoint));
      for (size_t step = batch->steps; step-- > 0;)
        {
          flm_pooling_backward (&core->pooling, group.lanes,
                                features_at (core, group, step, by_features));
          step_backward (core, group, step);
        }
    }
  finish_rate (&core->alpha, core->graph->neurons);
  finish_rate (&core->beta, core->graph->neurons);
  if (core->wiring)
    flm_wiring_backward (core->wiring);
  flm_lookup_backward (&core->drive);
}

const FlmCore flm_core_flm = { declare, build, arrange, refresh, forget, forward, backward };
