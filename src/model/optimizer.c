/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Clipping and AdamW  */

#include "model/optimizer.h"

#include "base/elementary.h"

#include <math.h>

enum
{
  STRETCH = 4096, /* entries of a tensor that are summed in single precision */
  ENTRY_WORK = 32 /* of the optimizer on one entry, in multiply-adds */
};

FlmTensors *
flm_optimizer_moments (const FlmModel *model)
{
  FlmTensors *moments = flm_tensors_new ();
  flm_parameters_add_learning (model->table, "optimizer.m.", moments);
  flm_parameters_add_learning (model->table, "optimizer.v.", moments);
  return moments;
}

double
flm_gradient_norm (const FlmPass *pass)
{
  double sum = 0;
  for (size_t i = 0; i < pass->gradients->count; i++)
    {
      const FlmTensor *gradient = pass->gradients->items[i];
      for (size_t at = 0; at < gradient->count; at += STRETCH)
        sum += pass->engine.kernels->dot (gradient->f32 + at, gradient->f32 + at,
                                          MIN (STRETCH, gradient->count - at));
    }
  return sqrt (sum);
}

void
flm_optimizer_step (const FlmPass *pass, const FlmTraining *training, uint32_t number,
                    const FlmUpdate *update, FlmTensors *moments)
{
  const FlmAdamStep step = {
    .clip = (float)MIN (1, training->clip_norm / (update->gradient_norm + 1e-6)),
    .decay = (float)(1 - update->learning_rate * training->weight_decay),
    .step_size = (float)(update->learning_rate / (1 - flm_exp (number * flm_log (0.9)))),
    .inverse_root_correction = (float)(1 / sqrt (1 - flm_exp (number * flm_log (0.999)))),
  };
  for (size_t i = 0; i < pass->gradients->count; i++)
    {
      const FlmTensor *gradient = pass->gradients->items[i];
      float *const value = flm_tensors_find (pass->model->parameters, gradient->name)->f32;
      float *const mean = moments->items[i]->f32;
      float *const square = moments->items[pass->gradients->count + i]->f32;
      FLM_PARALLEL (&pass->engine, gradient->count * ENTRY_WORK)
      for (size_t at = 0; at < gradient->count; at += STRETCH)
        pass->engine.kernels->adam (&step, gradient->f32 + at, MIN (STRETCH, gradient->count - at),
                                    value + at, mean + at, square + at);
    }
}
