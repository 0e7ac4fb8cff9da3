/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Two graphs on the same neurons

    The counts by which a null is set beside the measured graph.  They use only exactly rounded
    arithmetic, in a fixed order, so they have the same bits on any machine.  */

#pragma once

#include "graph/graph.h"

/* What it means to keep strength.  */
#define FLM_LEAST_STRENGTH_CORRELATION 0.98

/* A degree counts edges, and a strength their contacts.  */
typedef enum
{
  FLM_IN_DEGREE,
  FLM_OUT_DEGREE,
  FLM_IN_STRENGTH,
  FLM_OUT_STRENGTH
} FlmNeuronTotal;

double *flm_neuron_totals (const FlmGraph *graph, FlmNeuronTotal total);

/* Pearson's, over the neurons.  It is 1 if no total differs, and else 0 if one side is constant.  */
double flm_totals_correlation (const FlmGraph *first, const FlmGraph *second, FlmNeuronTotal total);

/* The pairs that both graphs join.  */
uint32_t flm_surviving_edges (const FlmGraph *first, const FlmGraph *second);
