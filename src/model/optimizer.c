/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Clipping and AdamW

    The squares of a @dfn{stretch} of a gradient are summed in single precision, and the stretches
    in double.  Whatever is one number for the whole update is worked out here, in double.  */

#include "model/optimizer.h"

#include "base/elementary.h"

#include <math.h>

enum
{
  STRETCH = 4096
};

FlmOptimizer
flm_optimizer (FlmPass *pass)
{
  FlmMemory *memory = &pass->memory;
  const GArray *table = pass->model->table;
  FlmOptimizer optimizer
      = { pass, flm_tensors_new (),
          .tensors = flm_memory_record (memory, table->len * sizeof (FlmLearned)) };
  if (!memory->sizing)
    {
      flm_parameters_add_learning (table, "optimizer.m.", optimizer.moments);
      flm_parameters_add_learning (table, "optimizer.v.", optimizer.moments);
    }
  for (guint i = 0; i < table->len; i++)
    {
      const FlmParameter *row = &g_array_index (table, FlmParameter, i);
      if (!flm_parameter_learns (row))
        continue;
      FlmTensor **moments = memory->sizing ? NULL : optimizer.moments->items + optimizer.count;
      const size_t count = flm_shape_count (row->shape), second = optimizer.moments->count / 2;
      optimizer.tensors[optimizer.count++] = (FlmLearned){
        pass->weights[i], flm_memory_mirror (memory, moments ? moments[0]->f32 : NULL, count),
        flm_memory_mirror (memory, moments ? moments[second]->f32 : NULL, count), count
      };
      optimizer.stretches += flm_parts (count, STRETCH);
    }
  optimizer.squares = flm_pass_floats (pass, optimizer.stretches, 1);
  optimizer.host_squares = flm_memory_host (memory, optimizer.stretches, sizeof (float));
  return optimizer;
}

void
flm_optimizer_clear_gradients (const FlmOptimizer *optimizer)
{
  const FlmEngine *engine = &optimizer->pass->engine;
  for (size_t i = 0; i < optimizer->count; i++)
    engine->stages->clear (engine, optimizer->tensors[i].weight.gradient,
                           optimizer->tensors[i].count * sizeof (float));
}

void
flm_optimizer_measure (const FlmOptimizer *optimizer)
{
  const FlmEngine *engine = &optimizer->pass->engine;
  float *squares = optimizer->squares;
  for (size_t i = 0; i < optimizer->count; i++)
    {
      const float *const gradient = optimizer->tensors[i].weight.gradient;
      const size_t count = optimizer->tensors[i].count;
      engine->stages->dots (engine,
                            &(FlmDots){ gradient, gradient, count, STRETCH, STRETCH, squares });
      squares += flm_parts (count, STRETCH);
    }
  engine->stages->download (engine, optimizer->host_squares, optimizer->squares,
                            optimizer->stretches * sizeof (float));
}

double
flm_optimizer_gradient_norm (const FlmOptimizer *optimizer)
{
  double sum = 0;
  for (size_t i = 0; i < optimizer->stretches; i++)
    sum += optimizer->host_squares[i];
  return sqrt (sum);
}

void
flm_optimizer_step (const FlmOptimizer *optimizer, const FlmTraining *training, uint32_t number,
                    const FlmUpdate *update)
{
  const FlmEngine *engine = &optimizer->pass->engine;
  const FlmAdamStep step = {
    .clip = (float)MIN (1, training->clip_norm / (update->gradient_norm + 1e-6)),
    .decay = (float)(1 - update->learning_rate * training->weight_decay),
    .step_size = (float)(update->learning_rate / (1 - flm_exp (number * flm_log (0.9)))),
    .inverse_root_correction = (float)(1 / sqrt (1 - flm_exp (number * flm_log (0.999)))),
  };
  for (size_t i = 0; i < optimizer->count; i++)
    engine->stages->adam (engine, &step, &optimizer->tensors[i]);
}

static void
transfer (const FlmOptimizer *optimizer, bool to_host)
{
  const FlmPass *pass = optimizer->pass;
  for (size_t i = 0; i < optimizer->count; i++)
    {
      const FlmLearned *tensor = &optimizer->tensors[i];
      const size_t bytes = tensor->count * sizeof (float);
      float *const device[] = { tensor->weight.value, tensor->mean, tensor->square };
      float *const host[]
          = { flm_tensors_find (pass->model->parameters, pass->gradients->items[i]->name)->f32,
              optimizer->moments->items[i]->f32,
              optimizer->moments->items[optimizer->count + i]->f32 };
      for (size_t k = 0; k < G_N_ELEMENTS (host); k++)
        if (to_host)
          pass->engine.stages->download (&pass->engine, host[k], device[k], bytes);
        else
          pass->engine.stages->upload (&pass->engine, device[k], host[k], bytes);
    }
}

void
flm_optimizer_upload (const FlmOptimizer *optimizer)
{
  transfer (optimizer, false);
}

void
flm_optimizer_download (const FlmOptimizer *optimizer)
{
  transfer (optimizer, true);
}
