/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Models

    A model is a spec, a graph if its architecture reads one, and a list
    of named parameters.  It holds no state of a computation: trainers and
    scorers bring their own.  */

#pragma once

#include "base/tensors.h"
#include "graph/graph.h"
#include "spec/settings.h"

typedef struct FlmModel FlmModel;

/* The model at its seeded start.  GRAPH must outlive it, and is NULL for an
   architecture without one.  Fails if a frozen name is no tensor, if nothing
   is left to train, or if a size cannot be initialised.  */
FlmModel *flm_model_new (const FlmModelSpec *spec, const FlmGraph *graph, FlmArithmetic arithmetic,
                         uint32_t seed, GError **error);
void flm_model_free (FlmModel *model);

/* In the optimizer's order, frozen ones included.  */
const FlmTensors *flm_model_parameters (const FlmModel *model);

/* Takes each parameter from the tensor of its name in SOURCE, which may hold
   others too.  Fails on a missing tensor, another layout or a value that is
   not finite.  */
bool flm_model_load (FlmModel *model, const FlmTensors *source, GError **error);

/* INDEX counts in flm_model_parameters.  */
bool flm_model_is_frozen (const FlmModel *model, size_t index);

/* The state of the initialising generator after construction.  */
FlmDigest flm_model_generator_digest (const FlmModel *model);

/* Sets each neuron's ALPHA and BETA from the parameters.  The architecture is FLM.  */
void flm_model_rates (const FlmModel *model, float *alpha, float *beta);

/* Waits for the model's device.  Fails if that has ever failed, and never on the CPU.  */
bool flm_model_finish (const FlmModel *model, GError **error);

/** What a run will cost is known before anything large is allocated.  */

typedef struct
{
  uint64_t parameters;
  uint64_t memory;     /* bytes, for the model, a trainer and a scorer */
  double update_flops; /* multiplications and additions of one update */
} FlmCost;

FlmCost flm_model_cost (const FlmModelSpec *spec, const FlmGraph *graph,
                        const FlmTraining *training);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmModel, flm_model_free)
