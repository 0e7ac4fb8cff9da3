/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The inventory of parameters

    Conditions allocate the same tensors but do not use the same ones.  A probe
    takes one gradient on artificial tokens.  A trainable tensor is connected if
    the loss depends on it at all, and the entries of its gradient that are not
    zero are counted apart.  Neither count measures capacity.  */

#pragma once

#include "model/model.h"

typedef struct
{
  const char *name; /* belongs to the model */
  FlmShape shape;
  uint64_t allocated, trainable, frozen, connected, nonzero;
} FlmInventoryRow;

/* An array of FlmInventoryRow, in the order of the parameters.  */
GArray *flm_inventory_take (FlmModel *model);
