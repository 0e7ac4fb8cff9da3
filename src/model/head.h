/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The vocabulary head

    Every architecture ends alike.  The readout maps features to a code
    @math{c}, the logits are @math{Ec + b} with @math{E} the embedding, and the
    loss of a target is minus its log-probability under their softmax.  */

#pragma once

#include "model/core.h"

/* A row of features may have several targets, or none.  */
typedef struct
{
  uint32_t row, token;
} FlmTarget;

typedef struct FlmHead FlmHead;

FlmHead *flm_head_build (FlmPass *pass, size_t features);

/* Gives the loss of each of COUNT targets, which are in order of their rows.
   In a pass that learns, it also takes the gradient of their mean, and leaves
   that by FEATURES in their place.  */
const double *flm_head_run (FlmHead *head, float *features, size_t rows, const FlmTarget *targets,
                            size_t count);

/* The logits for one row of features.  */
const float *flm_head_logits (FlmHead *head, const float *features);
