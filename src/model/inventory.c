/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The gradient probe

    The probe is two windows of twelve artificial tokens, a fixed walk through
    the vocabulary.  It reads no text and moves no parameter.  */

#include "model/inventory.h"

#include "model/core.h"
#include "model/trainer.h"

enum
{
  PROBE_WINDOWS = 2,
  PROBE_STEPS = 12,
  PROBE_STRIDE = 37
};

GArray *
flm_inventory_take (FlmModel *model)
{
  uint32_t windows[PROBE_WINDOWS * (PROBE_STEPS + 1)];
  for (uint32_t i = 0; i < G_N_ELEMENTS (windows); i++)
    windows[i] = (FLM_TOKEN_FIRST_PIECE + i * PROBE_STRIDE) % model->blueprint.vocabulary;
  const FlmTraining probe = { .batch = PROBE_WINDOWS, .sequence = PROBE_STEPS };
  g_autoptr (FlmTrainer) trainer = flm_trainer_new (model, &probe, 1);
  flm_trainer_differentiate (trainer, windows);

  GArray *rows = g_array_new (FALSE, FALSE, sizeof (FlmInventoryRow));
  for (size_t i = 0; i < model->parameters->count; i++)
    {
      const FlmTensor *tensor = model->parameters->items[i];
      const FlmTensor *gradient = flm_tensors_find (flm_trainer_gradients (trainer), tensor->name);
      const bool frozen = flm_model_is_frozen (model, i);
      FlmInventoryRow row = { .name = tensor->name,
                              .shape = tensor->shape,
                              .allocated = tensor->count,
                              .trainable = frozen ? 0 : tensor->count,
                              .frozen = frozen ? tensor->count : 0,
                              .connected = gradient ? tensor->count : 0 };
      for (size_t entry = 0; entry < row.connected; entry++)
        row.nonzero += gradient->f32[entry] != 0;
      g_array_append_val (rows, row);
    }
  return rows;
}
