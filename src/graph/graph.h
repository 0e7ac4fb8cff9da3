/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Graphs

    A graph is the fixed wiring of a model: which neuron hears which, with what
    signed base weight, and into which pool each neuron is read out.

    @enumerate
    @item Every @code{row} and @code{col} is less than @code{neurons}.
    @item Every @code{pool} is less than @code{pools}, and some neuron is in the last.
    @item Every weight is finite.
    @item Edges keep the order of their file, which need not be sorted: edge
    parameters follow it.
    @end enumerate  */

#pragma once

#include "base/digest.h"

typedef struct
{
  uint32_t neurons, edges, pools;

  uint32_t *row; /* the postsynaptic neuron, or target, of each edge */
  uint32_t *col; /* the presynaptic neuron, or source */
  float *weight;
  int64_t *contacts;

  int64_t *body_ids;
  int8_t *source_sign;
  uint32_t *pool;
} FlmGraph;

/* Every array is zero.  */
FlmGraph *flm_graph_new (uint32_t neurons, uint32_t edges, uint32_t pools);
void flm_graph_free (FlmGraph *graph);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmGraph, flm_graph_free)
