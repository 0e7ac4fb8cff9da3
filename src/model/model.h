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
typedef struct FlmQueue FlmQueue;

/* The model at its seeded start.  GRAPH must outlive it, and is NULL for an
   architecture without one.  Fails if a frozen name is no tensor, if nothing
   is left to train, if a size cannot be initialised, or if the ports or the radius do not fit the graph.  */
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

/* Trainers, scorers and predictors that are made from now on run on QUEUE, or on the CPU if that is
   NULL.  A device takes FLM alone, in exact arithmetic, and one thread at a time may use a queue.  */
void flm_model_attach (FlmModel *model, FlmQueue *queue);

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

/* A checkpoint is three times the parameters, and is held twice while it is read: as a file and as
   tensors.  The frozen tensors are held once more.  */
enum
{
  FLM_CHECKPOINT_COPIES = 7
};

/* In bytes, for the same on a device.  The host also holds a checkpoint on its way to the disk.  */
typedef struct
{
  uint64_t device_memory, host_memory;
} FlmDeviceCost;

FlmDeviceCost flm_model_device_cost (const FlmModelSpec *spec, const FlmGraph *graph,
                                     const FlmTraining *training);

/* The work of scoring TOKENS, in updates.  */
static inline double
flm_scoring_updates (const FlmTraining *training, double tokens)
{
  return tokens / (3.0 * training->batch * training->sequence);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmModel, flm_model_free)
