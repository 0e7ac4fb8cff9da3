/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Cores and passes

    An architecture is a @dfn{core}: it turns tokens into features, and gradients by features into
    gradients by its parameters.  The head, the trainer and the scorer are written once, against
    this interface.

    A @dfn{pass} is the working memory for sequences that run side by side, in @dfn{lanes}, with
    the parameters as its engine sees them.  Tokens and features lie step by step, with the lanes of
    a step together, so the burn-in is a prefix.  */

#pragma once

#include "kernel/memory.h"
#include "model/model.h"
#include "model/parameters.h"

typedef struct FlmCore FlmCore;

struct FlmModel
{
  FlmModelSpec spec; /* with its own sets of neurons; the frozen names are in the table */
  const FlmGraph *graph;
  const FlmCore *core;
  size_t features;
  FlmEngine engine;
  GArray *table;          /* of FlmParameter */
  FlmTensors *parameters; /* NULL in a model that is only being sized */
  FlmDigest generator;
};

typedef struct
{
  const FlmModel *model;
  FlmEngine engine;
  FlmMemory memory;
  size_t lanes, steps; /* the most of each */
  bool learning;
  FlmWeight *weights;    /* for each row of the table */
  FlmTensors *gradients; /* on the host */
  double multiply_adds;  /* forward, when the pass is full */
} FlmPass;

/** A core's state is carried from one batch to the next in a pass that scores,
    and starts at zero in one that learns.  */

struct FlmCore
{
  /* Appends every row but the readout's, and returns the number of features.  */
  size_t (*declare) (GArray *table, const FlmModelSpec *spec, const FlmGraph *graph);

  void *(*build) (FlmPass *pass);

  /* Derives what depends on the parameters alone, after they have changed.  May be NULL.  */
  void (*refresh) (void *core);
  void (*reset_lane) (void *core, size_t lane);

  /* Gives a row of features for each token after the burn-in; the caller may overwrite them.  */
  float *(*forward) (void *core, const FlmBatch *batch);

  /* May overwrite D_FEATURES.  */
  void (*backward) (void *core, const FlmBatch *batch, float *d_features);

  /* Each neuron's states in the first lane.  NULL for an architecture without neurons.  */
  void (*read_state) (void *core, float *fast, float *slow);
};

#define FLM_DECLARE_CORE(NAME, name) extern const FlmCore flm_core_##name;
FLM_NETWORKS (FLM_DECLARE_CORE)

static inline FlmWeight
flm_pass_weight (const FlmPass *pass, const char *prefix, const char *suffix)
{
  return pass->weights[flm_parameters_find (pass->model->table, prefix, suffix)];
}

static inline float *
flm_pass_floats (FlmPass *pass, size_t rows, size_t columns)
{
  return flm_memory_floats (&pass->memory, rows, columns);
}

/* Indices that the host writes and the stages read.  */
typedef struct
{
  uint32_t *host;
  const uint32_t *uploaded;
} FlmIndices;

static inline FlmIndices
flm_pass_indices (FlmPass *pass, uint32_t *host, size_t count)
{
  return (FlmIndices){ host, flm_memory_mirror (&pass->memory, host, count) };
}

static inline const uint32_t *
flm_indices_upload (const FlmEngine *engine, FlmIndices indices, size_t count)
{
  engine->stages->upload (engine, (uint32_t *)indices.uploaded, indices.host,
                          count * sizeof (uint32_t));
  return indices.uploaded;
}
