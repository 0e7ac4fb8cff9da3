/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The gradient probe

    The probe is two windows of twelve artificial tokens, a fixed walk through
    the vocabulary.  It reads no text and leaves every parameter as it was.

    The tuned code takes no gradient for a tensor that its core calls
    disconnected.  The probe does not take the core's word: for such a tensor it
    takes a finite difference.  */

#include "model/inventory.h"

#include "model/core.h"
#include "model/trainer.h"

enum
{
  PROBE_WINDOWS = 2,
  PROBE_STEPS = 12,
  PROBE_STRIDE = 37
};

static bool
moves_the_loss (FlmTensor *tensor, FlmTrainer *trainer, const uint32_t *windows, double loss)
{
  g_autofree float *kept = g_memdup2 (tensor->data, flm_tensor_size (tensor));
  for (size_t i = 0; i < tensor->count; i++)
    tensor->f32[i] += (float)(1 + i % 2);
  const bool moved = flm_trainer_differentiate (trainer, windows) != loss;
  for (size_t i = 0; i < tensor->count; i++)
    tensor->f32[i] = kept[i];
  return moved;
}

void
flm_inventory_add (FlmInventory *inventory, const FlmTensor *tensor, bool frozen, bool connected,
                   uint64_t nonzero, FlmArena *arena)
{
  const uint64_t count = tensor->count;
  FlmTensorCounts *row = FLM_APPEND (arena, inventory->tensors);
  row->name = flm_arena_format (arena, "%s", tensor->name);
  for (uint32_t axis = 0; axis < tensor->shape.rank; axis++)
    *FLM_APPEND (arena, row->shape) = tensor->shape.extent[axis];
  inventory->total.allocated += row->counts.allocated = count;
  inventory->total.trainable += row->counts.trainable = frozen ? 0 : count;
  inventory->total.frozen += row->counts.frozen = frozen ? count : 0;
  inventory->total.connected += row->counts.connected = connected ? count : 0;
  inventory->total.nonzero += row->counts.nonzero = nonzero;
  if (!frozen)
    *FLM_APPEND (arena, inventory->optimizer) = row->name;
}

FlmInventory
flm_inventory_take (FlmModel *model, FlmArena *arena)
{
  uint32_t windows[PROBE_WINDOWS * (PROBE_STEPS + 1)];
  for (uint32_t i = 0; i < G_N_ELEMENTS (windows); i++)
    windows[i] = (FLM_TOKEN_FIRST_PIECE + i * PROBE_STRIDE) % model->spec.vocabulary;
  const FlmTraining probe = { .batch = PROBE_WINDOWS, .sequence = PROBE_STEPS };
  g_autoptr (FlmTrainer) trainer = flm_trainer_new (model, &probe, 1);
  const double loss = flm_trainer_differentiate (trainer, windows);

  FlmInventory inventory = { 0 };
  for (size_t i = 0; i < model->parameters->count; i++)
    {
      FlmTensor *tensor = model->parameters->items[i];
      const FlmTensor *gradient = flm_tensors_find (flm_trainer_gradients (trainer), tensor->name);
      const bool frozen = flm_model_is_frozen (model, i);
      const bool connected
          = gradient || (!frozen && moves_the_loss (tensor, trainer, windows, loss));
      uint64_t nonzero = 0;
      for (size_t entry = 0; gradient && entry < gradient->count; entry++)
        nonzero += gradient->f32[entry] != 0;
      flm_inventory_add (&inventory, tensor, frozen, connected, nonzero, arena);
    }
  return inventory;
}
