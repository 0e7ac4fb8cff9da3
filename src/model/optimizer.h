/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The optimizer

    Gradients are clipped by their joint norm, and AdamW moves each tensor that
    has one.  */

#pragma once

#include "model/core.h"

/* Zeros: the first moments of each tensor that gets a gradient, then the second.  */
FlmTensors *flm_optimizer_moments (const FlmModel *model);

double flm_gradient_norm (const FlmPass *pass);

/* Moves the parameters of the model of PASS in update NUMBER, counted from 1,
   whose norm and rate are in UPDATE.  */
void flm_optimizer_step (const FlmPass *pass, const FlmTraining *training, uint32_t number,
                         const FlmUpdate *update, FlmTensors *moments);
