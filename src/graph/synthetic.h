/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Synthetic graphs

    Random wiring for the demonstration, tests and benchmarks.  It stands for
    no animal.  The same arguments give the same bits on any machine.  */

#pragma once

#include "graph/graph.h"

/* Exactly NEURONS neurons and EDGES edges, self-loops among them.  Fails unless
   1 <= POOLS <= NEURONS and EDGES <= NEURONS^2, within the limits of a graph.  */
FlmGraph *flm_graph_synthesize (uint32_t neurons, uint32_t edges, uint32_t pools, uint64_t seed,
                                GError **error);

/* The same, but every edge leads from a pool to the next, and from the last to the first.  That is a
   planted structure which any rewiring destroys.  EDGES <= NEURONS floor (NEURONS / POOLS).  */
FlmGraph *flm_graph_synthesize_ring (uint32_t neurons, uint32_t edges, uint32_t pools,
                                     uint64_t seed, GError **error);
