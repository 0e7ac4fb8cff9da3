/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The optimizer

    Gradients are clipped by their joint norm, and AdamW moves each tensor that has one.  The norm
    passes through the host, which decides there whether the update is taken at all.  */

#pragma once

#include "model/core.h"

typedef struct
{
  const FlmPass *pass;
  FlmTensors *moments; /* on the host: the first of each tensor with a gradient, then the second */
  FlmLearned *tensors;
  size_t count;
  float *squares, *host_squares; /* of each stretch of the gradients */
  size_t stretches;
} FlmOptimizer;

/* With moments of zero.  The caller frees those.  */
FlmOptimizer flm_optimizer (FlmPass *pass);

void flm_optimizer_clear_gradients (const FlmOptimizer *optimizer);

/* The second gives the result of the first, once the engine has finished.  */
void flm_optimizer_measure (const FlmOptimizer *optimizer);
double flm_optimizer_gradient_norm (const FlmOptimizer *optimizer);

/* Takes update NUMBER, counted from 1, whose norm and rate are in UPDATE.  */
void flm_optimizer_step (const FlmOptimizer *optimizer, const FlmTraining *training,
                         uint32_t number, const FlmUpdate *update);

/* Copy the parameters and the moments between the host and the engine.  */
void flm_optimizer_upload (const FlmOptimizer *optimizer);
void flm_optimizer_download (const FlmOptimizer *optimizer);
