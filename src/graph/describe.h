/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Describing a graph

    The description is a JSON object, the same on any machine:

    @table @code
    @item neurons, edges, pools, contacts, self_edges, isolated_neurons
    Counts.
    @item in_degree, out_degree
    Each has @code{least}, @code{median}, @code{mean} and @code{most}.
    @item neuron_signs, edge_signs
    Each has @code{excitatory}, @code{inhibitory} and @code{none}.
    @item reciprocity
    Among the edges that are no self-loop, the share whose reverse is an edge.
    @item strong_components, largest_strong_component
    How many there are, and the neurons in the largest.
    @item spectral_radius
    Of the signed base weights, rounded to six decimal places; @code{null} if
    the iteration did not reach that precision.
    @item col_sha256, wiring_sha256, pools_sha256
    The digests of @file{graph.h}.
    @end table  */

#pragma once

#include "base/record.h"
#include "graph/graph.h"

/* The members that other records rely on.  */
/* clang-format off */
FLM_RECORD (FlmGraphDescription,
  (uint32_t, neurons, ONE),
  (uint32_t, edges, ONE),
  (uint32_t, pools, ONE),
  (double, reciprocity, NULLABLE),
  (double, spectral_radius, NULLABLE),
  (FlmDigest, wiring_sha256, ONE),
  (FlmDigest, pools_sha256, ONE))
/* clang-format on */

json_t *flm_graph_describe (const FlmGraph *graph);
