/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Cores and passes

    An architecture is a core: it turns tokens into features, and gradients by
    features into gradients by its parameters.  The head, the trainer and the
    scorer are written once, against this interface.

    A pass is the working memory for sequences that run side by side, in lanes.
    Tokens and features lie step by step, with the lanes of a step together, so
    the burn-in is a prefix.  */

#pragma once

#include "graph/groups.h"
#include "kernel/engine.h"
#include "model/model.h"
#include "model/parameters.h"

typedef struct FlmCore FlmCore;

struct FlmModel
{
  FlmModelSpec spec; /* without the frozen names, which are in the table */
  const FlmGraph *graph;
  const FlmCore *core;
  size_t features;
  FlmEngine engine;
  GArray *table;          /* of FlmParameter */
  FlmTensors *parameters; /* NULL in a model that is only being sized */
  FlmDigest generator;
};

/** A pass over a model that is only being sized counts its buffers and gets
    none.  The code that allocates is thus also the code that estimates, and a
    constructor must not touch its buffers.  */

typedef struct
{
  const FlmModel *model;
  FlmEngine engine;
  size_t lanes, steps; /* the most of each */
  bool learning;
  FlmTensors *gradients;
  GPtrArray *buffers;
  double bytes;
  double multiply_adds; /* forward, when the pass is full */
} FlmPass;

typedef struct
{
  const uint32_t *tokens; /* [steps][lanes] */
  size_t steps, lanes;
  size_t burn_in; /* steps that give no features */
} FlmBatch;

/** A core's state is carried from one batch to the next in a pass that scores,
    and starts at zero in one that learns.  */

struct FlmCore
{
  /* Appends every row but the readout's, and returns the number of features.  */
  size_t (*declare) (GArray *table, const FlmModelSpec *spec, const FlmGraph *graph);

  void *(*build) (FlmPass *pass);

  /* Lays out what never changes, once, unless the model is only being sized.  May be NULL.  */
  void (*arrange) (void *core);

  /* Takes notice of new parameters.  May be NULL.  */
  void (*refresh) (void *core);
  void (*forget) (void *core, size_t lane);

  /* Gives a row of features for each token after the burn-in; the caller may overwrite them.  */
  float *(*forward) (void *core, const FlmBatch *batch);

  /* May overwrite BY_FEATURES.  */
  void (*backward) (void *core, const FlmBatch *batch, float *by_features);
};

#define FLM_DECLARE_CORE(NAME, name) extern const FlmCore flm_core_##name;
FLM_NETWORKS (FLM_DECLARE_CORE)

/* A parameter as a pass sees it.  */
typedef struct
{
  const float *value;
  float *gradient; /* NULL if it is not to be computed */
} FlmWeight;

FlmWeight flm_pass_weight (const FlmPass *pass, const char *prefix, const char *suffix);

/* Zeros, aligned to a cache line, that last as long as the pass.  */
void *flm_pass_take (FlmPass *pass, size_t rows, size_t row_bytes);
float *flm_pass_floats (FlmPass *pass, size_t rows, size_t columns);

/* The same for a structure, which even a pass that only counts is given.  */
void *flm_pass_record (FlmPass *pass, size_t bytes);

/* Groups that last as long as the pass; none in a pass that only counts.  */
FlmGroups flm_pass_groups (FlmPass *pass, const uint32_t *keys, uint32_t count, uint32_t groups);

static inline size_t
flm_batch_scored (const FlmBatch *batch)
{
  return (batch->steps - batch->burn_in) * batch->lanes;
}
