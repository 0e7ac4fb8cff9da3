/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Building a network  */

#include "model/network.h"

enum
{
  LEAST_SHARED_WORK = 1 << 24 /* multiply-adds forward: about a millisecond of learning */
};

FlmNetwork *
flm_network_new (const FlmModel *model, size_t lanes, size_t steps, bool learning, uint32_t threads)
{
  FlmNetwork *network = g_new0 (FlmNetwork, 1);
  FlmPass *pass = &network->pass;
  *pass = (FlmPass){ .model = model,
                     .engine = model->engine,
                     .lanes = lanes,
                     .steps = steps,
                     .learning = learning,
                     .buffers = g_ptr_array_new_with_free_func (g_free) };

  if (learning && model->parameters)
    {
      pass->gradients = flm_tensors_new ();
      flm_parameters_add_learning (model->table, "", pass->gradients);
    }
  network->kind = model->core;
  network->core = model->core->build (pass);
  network->head = flm_head_build (pass, model->features);
  network->tokens = flm_pass_take (pass, lanes * steps, sizeof (uint32_t));
  network->targets = flm_pass_take (pass, lanes * steps, sizeof (FlmTarget));
  flm_network_set_threads (network, threads);
  if (model->parameters)
    {
      if (model->core->arrange)
        model->core->arrange (network->core);
      flm_network_refresh (network);
    }
  return network;
}

/** A team that is started must also be waited for, which on a busy machine can
    take longer than a small network's whole batch.  */

void
flm_network_set_threads (FlmNetwork *network, uint32_t threads)
{
  const bool small = network->pass.multiply_adds < LEAST_SHARED_WORK;
  network->pass.engine.threads = small ? 1 : MAX (threads, 1);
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
  flm_tensors_free (network->pass.gradients);
  g_ptr_array_unref (network->pass.buffers);
  g_free (network);
}
