/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The vocabulary head

    Every architecture ends alike.  The readout maps features to a code
    @math{c}, the logits are @math{Ec + b} with @math{E} the embedding, and the
    loss of a target is minus its log-probability under their softmax.  */

#pragma once

#include "model/core.h"

typedef struct FlmHead FlmHead;

FlmHead *flm_head_build (FlmPass *pass, size_t features);

/* Scores COUNT targets, which are in order of their rows.  In a pass that learns, it also takes the
   gradient of their mean loss, and leaves that by FEATURES in their place.  */
void flm_head_run (FlmHead *head, float *features, size_t rows, const FlmTarget *targets,
                   size_t count);

/* The loss of one of those targets, once the engine has finished.  */
double flm_head_loss (const FlmHead *head, size_t target);

/* The logits for one row of features, on the host.  */
const float *flm_head_logits (FlmHead *head, const float *features);
