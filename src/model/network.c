/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Building a network

    On the CPU a pass works on the model's own tensors.  On a device it has copies.  */

#include "model/network.h"

enum
{
  LEAST_SHARED_WORK = 1 << 24 /* multiply-adds forward: about a millisecond of learning */
};

static void
take_weights (FlmPass *pass)
{
  FlmMemory *memory = &pass->memory;
  const GArray *table = pass->model->table;
  pass->weights = flm_memory_record (memory, table->len * sizeof (FlmWeight));
  pass->gradients = flm_tensors_new ();
  if (pass->learning && !memory->sizing)
    flm_parameters_add_learning (table, "", pass->gradients);
  for (guint i = 0; i < table->len; i++)
    {
      const FlmParameter *row = &g_array_index (table, FlmParameter, i);
      const size_t count = flm_shape_count (row->shape);
      const FlmTensor *gradient = flm_tensors_find (pass->gradients, row->name);
      pass->weights[i].value = flm_memory_mirror (
          memory, memory->sizing ? NULL : pass->model->parameters->items[i]->f32, count);
      if (pass->learning && flm_parameter_learns (row))
        pass->weights[i].gradient
            = flm_memory_mirror (memory, gradient ? gradient->f32 : NULL, count);
    }
}

FlmNetwork *
flm_network_new (const FlmModel *model, size_t lanes, size_t steps, bool learning, uint32_t threads)
{
  FlmNetwork *network = g_new0 (FlmNetwork, 1);
  FlmPass *pass = &network->pass;
  FlmMemory *memory = &pass->memory;
  const size_t rows = lanes * steps;
  *pass = (FlmPass){ model, model->engine, flm_memory_open (&pass->engine, !model->parameters),
                     lanes, steps,         .learning = learning };
  pass->engine.threads = MAX (threads, 1);
  take_weights (pass);
  network->kind = model->core;
  network->core = model->core->build (pass);
  network->head = flm_head_build (pass, model->features);
  network->tokens = flm_memory_host (memory, rows, sizeof (uint32_t));
  network->targets = flm_memory_host (memory, rows, sizeof (FlmTarget));
  if (learning)
    {
      network->optimizer = flm_optimizer (pass);
      network->distinct = flm_distinct (pass);
    }
  else
    {
      network->scored_rows
          = flm_pass_indices (pass, flm_memory_host (memory, rows, sizeof (uint32_t)), rows);
      network->scored_features = flm_pass_floats (pass, rows, model->features);
    }
  flm_network_set_threads (network, threads);
  if (!memory->sizing)
    {
      flm_network_refresh (network);
      pass->engine.stages->finish (&pass->engine, NULL);
    }
  return network;
}

/** A team that is started must also be waited for, which on a busy machine can
    take longer than a small network's whole batch.  */

void
flm_network_set_threads (FlmNetwork *network, uint32_t threads)
{
  const bool alone = network->pass.multiply_adds < LEAST_SHARED_WORK || network->pass.engine.queue;
  network->pass.engine.threads = alone ? 1 : MAX (threads, 1);
}

void
flm_network_refresh (FlmNetwork *network)
{
  if (network->kind->refresh)
    network->kind->refresh (network->core);
}

void
flm_network_free (FlmNetwork *network)
{
  flm_memory_close (&network->pass.memory);
  flm_tensors_free (network->optimizer.moments);
  flm_tensors_free (network->pass.gradients);
  g_free (network);
}
