/* SPDX-License-Identifier: GPL-3.0-or-later */

/** A core with its head

    What the trainer, the scorer and the predictor each hold.  */

#pragma once

#include "model/head.h"

typedef struct
{
  FlmPass pass;
  const FlmCore *kind;
  void *core;
  FlmHead *head;
  uint32_t *tokens;   /* room for a batch */
  FlmTarget *targets; /* and for its targets */
} FlmNetwork;

enum
{
  FLM_SCORING_STEPS = 48 /* of a batch; even one lane of them fills a panel of the product */
};

FlmNetwork *flm_network_new (const FlmModel *model, size_t lanes, size_t steps, bool learning,
                             uint32_t threads);

void flm_network_set_threads (FlmNetwork *network, uint32_t threads);

/* Call after the parameters have changed.  A new network is fresh.  */
void flm_network_refresh (FlmNetwork *network);
void flm_network_free (FlmNetwork *network);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmNetwork, flm_network_free)
