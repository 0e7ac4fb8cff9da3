/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The GRU baseline

    One layer of gated recurrent units on the embedding, with its state as the
    features.  Only the state's share of the gates must go step by step; the
    gradient of its weights is one product over all steps afterwards.  */

#include "model/layers.h"

#include <math.h>

enum
{
  GATES = 3,
  KEPT = 4 /* vectors that a step leaves for the backward pass */
};

typedef struct
{
  const FlmPass *pass;
  size_t size;
  FlmLookup input;
  FlmAffine recurrent;
  float *transposed; /* the recurrent weights, transposed */
  float *carried;    /* [lane][size] */
  float *states;     /* [step + 1][lane][size] */
  float *gates;      /* [step][lane][KEPT size] */
  float *features, *d_state;
} Core;

static size_t
declare (GArray *table, const FlmModelSpec *spec, G_GNUC_UNUSED const FlmGraph *graph)
{
  const size_t size = spec->gru.hidden;
  const FlmStart built = { FLM_START_UNIFORM, 1 / sqrt ((double)size), 0 };
  const struct
  {
    const char *name;
    FlmShape shape;
  } rows[] = { { "weight_ih_l0", { 2, { GATES * size, spec->embedding } } },
               { "weight_hh_l0", { 2, { GATES * size, size } } },
               { "bias_ih_l0", { 1, { GATES * size } } },
               { "bias_hh_l0", { 1, { GATES * size } } } };
  flm_declare_vocabulary (table, spec);
  for (size_t i = 0; i < G_N_ELEMENTS (rows); i++)
    flm_declare (table, "core.", rows[i].name,
                 (FlmParameter){ .shape = rows[i].shape, .built = built });
  return size;
}

static FlmAffine
gate_affine (FlmPass *pass, const char *suffix, size_t inputs)
{
  return flm_affine_of (pass, flm_pass_weight (pass, "core.weight_", suffix),
                        flm_pass_weight (pass, "core.bias_", suffix), inputs,
                        GATES * (size_t)pass->model->spec.gru.hidden);
}

static void *
build (FlmPass *pass)
{
  const size_t size = pass->model->spec.gru.hidden, rows = pass->lanes * pass->steps;
  Core *core = flm_memory_record (&pass->memory, sizeof *core);
  *core = (Core){
    .pass = pass,
    .size = size,
    .input = flm_lookup (pass, gate_affine (pass, "ih_l0", pass->model->spec.embedding)),
    .recurrent = gate_affine (pass, "hh_l0", size),
    .transposed = flm_pass_floats (pass, size, flm_round_up (GATES * size, FLM_LANES)),
    .carried = flm_pass_floats (pass, pass->lanes, size),
    .states = flm_pass_floats (pass, rows + pass->lanes, size),
    .gates = flm_pass_floats (pass, rows, KEPT * size),
    .features = flm_pass_floats (pass, rows, size),
    .d_state = flm_pass_floats (pass, pass->lanes, size),
  };
  return core;
}

static FlmMatrix
transposed_weights (const Core *core)
{
  return flm_matrix (core->transposed, core->size, GATES * core->size,
                     flm_round_up (GATES * core->size, FLM_LANES));
}

static void
refresh (void *state)
{
  const Core *core = state;
  core->pass->engine.kernels->transpose (core->recurrent.weight.value, core->size,
                                         GATES * core->size, core->size, core->transposed,
                                         transposed_weights (core).row_stride);
}

static void
reset_lane (void *state, size_t lane)
{
  const Core *core = state;
  memset (core->carried + lane * core->size, 0, core->size * sizeof (float));
}

static float *
forward (void *state, const FlmBatch *batch)
{
  Core *core = state;
  const FlmEngine *engine = &core->pass->engine;
  const size_t size = core->size, lanes = batch->lanes, step_size = lanes * size;
  flm_lookup_forward (&core->input, batch);
  memcpy (core->states, core->carried, step_size * sizeof (float));
  for (size_t first = 0; first < batch->steps * lanes; first += lanes)
    {
      flm_multiply (engine, flm_matrix (core->states + first * size, lanes, size, size),
                    transposed_weights (core), core->recurrent.bias.value,
                    core->gates + first * KEPT * size, KEPT * size);
      for (size_t row = first; row < first + lanes; row++)
        engine->kernels->gate (flm_lookup_row (&core->input, row), core->gates + row * KEPT * size,
                               core->states + row * size, size,
                               core->states + (row + lanes) * size);
    }
  if (!core->pass->learning)
    memcpy (core->carried, core->states + batch->steps * step_size, step_size * sizeof (float));
  return memcpy (core->features, core->states + (batch->burn_in + 1) * step_size,
                 flm_batch_scored (batch) * size * sizeof (float));
}

static void
backward (void *state, const FlmBatch *batch, float *d_features)
{
  const Core *core = state;
  const FlmEngine *engine = &core->pass->engine;
  const size_t size = core->size, lanes = batch->lanes, step_size = lanes * size;
  const FlmMatrix weights = flm_matrix (core->recurrent.weight.value, GATES * size, size, size);
  flm_lookup_clear (&core->input);
  memset (core->d_state, 0, step_size * sizeof (float));
  for (size_t step = batch->steps; step-- > 0;)
    {
      float *const gates = core->gates + step * KEPT * step_size;
      if (step >= batch->burn_in)
        engine->kernels->add (core->d_state, d_features + (step - batch->burn_in) * step_size,
                              step_size);
      for (size_t lane = 0; lane < lanes; lane++)
        engine->kernels->gate_back (
            gates + lane * KEPT * size, core->states + step * step_size + lane * size, size,
            core->d_state + lane * size, flm_lookup_row (&core->input, step * lanes + lane));
      flm_multiply_add (engine, flm_matrix (gates, lanes, GATES * size, KEPT * size), weights,
                        core->d_state, size);
    }
  flm_affine_backward (&core->recurrent, core->states,
                       flm_matrix (core->gates, batch->steps * lanes, GATES * size, KEPT * size),
                       NULL);
  flm_lookup_backward (&core->input);
}

const FlmCore flm_core_gru = { declare, build, refresh, reset_lane, forward, backward, NULL };
