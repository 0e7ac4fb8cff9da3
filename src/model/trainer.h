/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Training

    A trainer moves a model's parameters, one update at a time.  With
    @code{exact} arithmetic, the bits of an update depend on the parameters,
    the moments and the windows, and on nothing else.

    Different trainers may run on different threads.  Each starts its own
    OpenMP team, so run them on threads that OpenMP did not start.  */

#pragma once

#include "model/model.h"

typedef struct FlmTrainer FlmTrainer;

FlmTrainer *flm_trainer_new (FlmModel *model, const FlmTraining *training, uint32_t threads);
void flm_trainer_free (FlmTrainer *trainer);

/* Takes effect with the next update, and changes no result.  */
void flm_trainer_set_threads (FlmTrainer *trainer, uint32_t threads);

/* The next update.  A loss or gradient that is not finite is an error that
   names the update, and leaves the parameters as they were.  */
bool flm_trainer_update (FlmTrainer *trainer, const uint32_t *windows, FlmUpdate *update,
                         GError **error);

/* Brings the model's parameters and the moments up to date, which on a device they are not after
   an update.  */
bool flm_trainer_fetch (FlmTrainer *trainer, GError **error);

/* Computes the loss and its gradients, and moves nothing.  */
double flm_trainer_differentiate (FlmTrainer *trainer, const uint32_t *windows);

/* Unclipped, under the parameters' names.  A tensor that is frozen, or that
   the loss does not depend on, is absent.  A device's gradients stay there.  */
const FlmTensors *flm_trainer_gradients (const FlmTrainer *trainer);

/* "optimizer.m.NAME" and "optimizer.v.NAME" for each tensor with a gradient.  */
const FlmTensors *flm_trainer_moments (const FlmTrainer *trainer);

/* Takes the moments from SOURCE, as flm_model_load takes parameters, and
   goes on after UPDATES_DONE.  */
bool flm_trainer_resume (FlmTrainer *trainer, const FlmTensors *source, uint32_t updates_done,
                         GError **error);

/* The rate of UPDATE, counted from 1.  */
double flm_learning_rate (const FlmTraining *training, uint32_t update);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmTrainer, flm_trainer_free)
