/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The inventory of parameters

    Conditions allocate the same tensors but do not use the same ones.  A probe
    takes one gradient on artificial tokens.  A trainable tensor is connected if
    the loss depends on it at all, and the entries of its gradient that are not
    zero are counted apart.  Neither count measures capacity.  */

#pragma once

#include "model/model.h"

/* clang-format off */
FLM_RECORD (FlmCounts,
  (uint64_t, allocated, ONE),
  (uint64_t, trainable, ONE),
  (uint64_t, frozen, ONE),
  (uint64_t, connected, ONE),
  (uint64_t, nonzero, ONE))

FLM_RECORD (FlmTensorCounts,
  (FlmString, name, ONE),
  (uint64_t, shape, LIST),
  (FlmCounts, counts, FLAT))

FLM_RECORD (FlmInventory,
  (FlmCounts, total, FLAT),
  (FlmString, optimizer, LIST), /* the tensors that are not frozen */
  (FlmTensorCounts, tensors, LIST))
/* clang-format on */

/* In the order of the parameters.  The result belongs to ARENA.  */
FlmInventory flm_inventory_take (FlmModel *model, FlmArena *arena);

/* Enters one more tensor.  */
void flm_inventory_add (FlmInventory *inventory, const FlmTensor *tensor, bool frozen,
                        bool connected, uint64_t nonzero, FlmArena *arena);
