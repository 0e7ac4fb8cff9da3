/* SPDX-License-Identifier: GPL-3.0-or-later */

/** A core with its head

    A @dfn{network} is what the trainer, the scorer and the predictor each hold: one pass, with all
    that it needs to go from tokens to losses.  On a device, networks are freed in the reverse
    order of their making.  */

#pragma once

#include "model/head.h"
#include "model/layers.h"
#include "model/optimizer.h"

typedef struct
{
  FlmPass pass;
  const FlmCore *kind;
  void *core;
  FlmHead *head;
  uint32_t *tokens;   /* room for a batch */
  FlmTarget *targets; /* and for its targets */

  FlmOptimizer optimizer; /* in learning */
  FlmDistinct distinct;

  FlmIndices scored_rows; /* in scoring: the rows of features that have a target */
  float *scored_features;
} FlmNetwork;

enum
{
  FLM_SCORING_STEPS = 48 /* of a batch; even one lane of them fills a panel of the product */
};

/* It is ready for the model's present parameters.  */
FlmNetwork *flm_network_new (const FlmModel *model, size_t lanes, size_t steps, bool learning,
                             uint32_t threads);

void flm_network_set_threads (FlmNetwork *network, uint32_t threads);

/* Call after the parameters have changed.  */
void flm_network_refresh (FlmNetwork *network);
void flm_network_free (FlmNetwork *network);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmNetwork, flm_network_free)
