/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Reading neurons out by pools

    A row of features is the mean fast state of each pool, and then the mean
    slow state.  The states of a step lie in lanes and the features in rows, so
    both directions go through a transposition.  */

#pragma once

#include "model/core.h"

typedef struct
{
  const FlmEngine *engine;
  FlmPools pools;
  float *fast, *slow; /* [pool][lane], in one piece: the means, or the gradient for a member */
} FlmPooling;

FlmPooling flm_pooling (FlmPass *pass);

/* Moves the SLOW state on by the new FAST one, and gives a row of FEATURES for
   each of the first LANES.  FEATURES is NULL during the burn-in.  */
void flm_pooling_forward (const FlmPooling *pooling, const FlmDynamics *neurons, const float *fast,
                          float *slow, size_t lanes, float *features);

/* Shares the gradient of each pool equally among its members.  That of idle
   lanes is zero, and all is if BY_FEATURES is NULL.  */
void flm_pooling_backward (const FlmPooling *pooling, size_t lanes, const float *by_features);
