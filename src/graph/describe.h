/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Describing a graph

    The description is what a reader needs to judge a graph and its nulls without opening them.  It is
    the same on any machine, but for the last place of the radius.  */

#pragma once

#include "base/record.h"
#include "graph/graph.h"

/* clang-format off */
FLM_RECORD (FlmDegrees,
  (uint32_t, least, ONE),
  (double, median, ONE),
  (double, mean, ONE),
  (uint32_t, most, ONE))

FLM_RECORD (FlmSignCounts,
  (uint32_t, excitatory, ONE),
  (uint32_t, inhibitory, ONE),
  (uint32_t, none, ONE))

FLM_RECORD (FlmGraphDescription,
  (uint32_t, neurons, ONE),
  (uint32_t, edges, ONE),
  (uint32_t, pools, ONE),
  (uint64_t, contacts, ONE), /* stops at the largest that JSON can hold */
  (uint32_t, self_edges, ONE),
  (uint32_t, isolated_neurons, ONE),
  (FlmDegrees, in_degree, ONE),
  (FlmDegrees, out_degree, ONE),
  (FlmSignCounts, neuron_signs, ONE),
  (FlmSignCounts, edge_signs, ONE),
  (double, reciprocity, NULLABLE), /* of the edges that are no self-loop, the share with a reverse */
  (uint32_t, strong_components, ONE),
  (uint32_t, largest_strong_component, ONE),
  (double, spectral_radius, NULLABLE), /* to six places; NaN if it was not found */
  (FlmDigest, col_sha256, ONE),
  (FlmDigest, wiring_sha256, ONE),
  (FlmDigest, pools_sha256, ONE))
/* clang-format on */

/* START_RADIUS, unless NULL, receives that of radius.h.  */
FlmGraphDescription flm_graph_describe (const FlmGraph *graph, double *start_radius);

/* For each neuron, how many others it is joined to in both directions.  */
uint32_t *flm_graph_mutual_partners (const FlmGraph *graph);
