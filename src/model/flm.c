/* SPDX-License-Identifier: GPL-3.0-or-later */

/** FLM

    Each neuron has a fast state @math{h} and a slow state @math{s}.  For a token with the embedding
    @math{x}, the first of these is taken @code{steps} times and then the second once:

    @displaymath
    h \leftarrow (1 - \alpha) h + \alpha \tanh (U x + u + g W h), \qquad
    s \leftarrow (1 - \beta) s + \beta h.
    @end displaymath

    @noindent
    The features are the layer-normalised means of @math{h} and of @math{s} in each pool.  With
    @dfn{ports}, @math{U} has rows for the input neurons alone, and only the readout neurons are
    pooled.  The @dfn{drive} @math{U x + u} depends on the token alone, so it is looked up.  */

#include "model/layers.h"
#include "model/wiring.h"

#include <math.h>

typedef struct
{
  const FlmEngine *engine;
  FlmLookup drive;
  FlmRecurrence operands;
  void *recurrence;
  FlmNorm norm;
} Core;

static size_t
count_inputs (const FlmModelSpec *spec, const FlmGraph *graph)
{
  return spec->flm.input_neurons.count ?: graph->neurons;
}

static size_t
count_pools (const FlmModelSpec *spec, const FlmGraph *graph)
{
  return MIN (graph->pools, spec->flm.readout_neurons.count ?: graph->pools);
}

static size_t
declare (GArray *table, const FlmModelSpec *spec, const FlmGraph *graph)
{
  const FlmShape per_neuron = { 1, { graph->neurons } };
  const bool isolated = !spec->flm.lateral;
  const bool shuffled = spec->flm.time_constants == FLM_TIME_CONSTANTS_SHUFFLED;
  flm_declare (table, "edge_log_gain", "",
               (FlmParameter){ .shape = { 1, { graph->edges } }, .disconnected = isolated });
  flm_declare (table, "alpha_logit", "",
               (FlmParameter){ .shape = per_neuron,
                               .built = { FLM_START_SPACED, -1.5, 1.5 },
                               .shuffled = shuffled });
  flm_declare (table, "beta_logit", "",
               (FlmParameter){ .shape = per_neuron,
                               .built = { FLM_START_SPACED, -2.5, 0.5 },
                               .shuffled = shuffled,
                               .disconnected = !spec->flm.slow });
  flm_declare (table, "recurrent_logit", "", (FlmParameter){ .disconnected = isolated });
  flm_declare_vocabulary (table, spec);
  const size_t inputs = count_inputs (spec, graph), features = 2 * count_pools (spec, graph);
  const double bound = 0.7 * sqrt (6 / ((double)inputs + spec->embedding));
  flm_declare_affine (table, "input", spec->embedding, inputs,
                      (FlmStart){ FLM_START_UNIFORM, bound, 0 });
  g_array_index (table, FlmParameter, flm_parameters_find (table, "input", ".bias")).shape
      = per_neuron;
  flm_declare_norm (table, "norm", features);
  return features;
}

/** The @math{j}-th of @math{R} readout neurons is in pool @math{\lfloor j P / R \rfloor}.  The
    others have the number @math{P}, which is no pool's.  */

static void
assign_pools (const FlmModel *model, uint32_t *pool)
{
  const FlmNeuronSet readout = model->spec.flm.readout_neurons;
  const uint64_t pools = count_pools (&model->spec, model->graph);
  for (size_t i = 0; i < model->graph->neurons; i++)
    pool[i] = readout.count ? (uint32_t)pools : model->graph->pool[i];
  for (size_t j = 0; j < readout.count; j++)
    pool[readout.items[j]] = (uint32_t)(j * pools / readout.count);
}

static void
build_neurons (FlmPass *pass, FlmRecurrence *operands)
{
  FlmMemory *memory = &pass->memory;
  const FlmConnectomeSettings *settings = &pass->model->spec.flm;
  const uint32_t count = pass->model->graph->neurons;
  const uint32_t pools = (uint32_t)count_pools (&pass->model->spec, pass->model->graph);
  uint32_t *const pool = flm_memory_host (memory, count, sizeof *pool);
  uint32_t *const lesioned = flm_memory_host (memory, count, sizeof *lesioned);
  if (!memory->sizing)
    {
      assign_pools (pass->model, pool);
      FLM_EACH (neuron, settings->lesion)
        lesioned[*neuron] = true;
    }
  const FlmGroups members = flm_memory_groups (memory, pool, count, pools + 1);
  operands->pools = (FlmPools){ flm_memory_mirror (memory, members.start, pools + 2),
                                flm_memory_mirror (memory, members.item, count), pools };
  operands->rates = (FlmRates){
    .alpha_logit = flm_pass_weight (pass, "alpha_logit", ""),
    .beta_logit = flm_pass_weight (pass, "beta_logit", ""),
    .pool = flm_memory_mirror (memory, pool, count),
    .lesioned = flm_memory_mirror (memory, lesioned, count),
    .neurons = flm_memory_take (memory, count, sizeof (FlmDynamics)),
    .alpha_sigmoid = flm_pass_floats (pass, count, 1),
    .beta_sigmoid = flm_pass_floats (pass, count, 1),
    .d_alpha = flm_pass_floats (pass, count, 1),
    .d_beta = flm_pass_floats (pass, count, 1),
    .count = count,
    .temporal = settings->temporal,
    .slow = settings->slow,
  };
}

/** Every neuron has a bias, so with an input port the recurrence adds it, and the lookup is the
    product alone.  */

static void *
build (FlmPass *pass)
{
  const FlmModelSpec *spec = &pass->model->spec;
  const FlmGraph *graph = pass->model->graph;
  const FlmWeight bias = flm_pass_weight (pass, "input", ".bias"), none = { NULL, NULL };
  const bool ported = count_inputs (spec, graph) < graph->neurons;
  Core *core = flm_memory_record (&pass->memory, sizeof *core);
  core->engine = &pass->engine;
  core->drive = flm_lookup (pass, flm_affine_of (pass, flm_pass_weight (pass, "input", ".weight"),
                                                 ported ? none : bias, spec->embedding,
                                                 count_inputs (spec, graph)));
  core->norm = flm_norm (pass, "norm", pass->model->features);
  core->operands = (FlmRecurrence){ .graph = graph,
                                    .lanes = pass->lanes,
                                    .steps = pass->steps,
                                    .substeps = spec->flm.steps,
                                    .learning = pass->learning,
                                    .drives = core->drive.table,
                                    .most_drives = core->drive.most_rows,
                                    .drive_stride = core->drive.stride };
  if (ported)
    {
      core->operands.inputs = spec->flm.input_neurons;
      core->operands.bias = bias;
    }
  build_neurons (pass, &core->operands);
  if (spec->flm.lateral)
    flm_wiring_build (pass, &core->operands);
  core->recurrence = pass->engine.stages->recurrence_new (&pass->memory, &core->operands);
  return core;
}

static void
refresh (void *state)
{
  const Core *core = state;
  core->engine->stages->rates (core->engine, &core->operands.rates);
  if (core->operands.by_target.count)
    core->engine->stages->weights (core->engine, &core->operands.edges);
}

static void
reset_lane (void *state, size_t lane)
{
  const Core *core = state;
  core->engine->stages->reset_lane (core->recurrence, lane);
}

static void
read_state (void *state, float *fast, float *slow)
{
  const Core *core = state;
  core->engine->stages->read_state (core->recurrence, fast, slow);
}

/* BATCH with each token replaced by the row of its drive.  */
static FlmBatch
drive_rows (const Core *core, const FlmBatch *batch)
{
  return (FlmBatch){ core->drive.distinct.place, batch->steps, batch->lanes, batch->burn_in };
}

static float *
forward (void *state, const FlmBatch *batch)
{
  Core *core = state;
  const FlmBatch rows = drive_rows (core, batch);
  float *const means = core->norm.rows.output;
  flm_lookup_forward (&core->drive, batch);
  core->engine->stages->recur (core->recurrence, &rows, means);
  return flm_norm_forward (&core->norm, means, flm_batch_scored (batch));
}

static void
backward (void *state, const FlmBatch *batch, float *d_features)
{
  const Core *core = state;
  const FlmStages *stages = core->engine->stages;
  const FlmBatch rows = drive_rows (core, batch);
  flm_norm_backward (&core->norm, d_features, flm_batch_scored (batch));
  stages->recur_back (core->recurrence, &rows, d_features, core->drive.distinct.count);
  stages->rates_back (core->engine, &core->operands.rates);
  if (core->operands.edges.d_weight)
    stages->weights_back (core->engine, &core->operands.edges);
  flm_lookup_backward (&core->drive);
}

const FlmCore flm_core_flm = { declare, build, refresh, reset_lane, forward, backward, read_state };
