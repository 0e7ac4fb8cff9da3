/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Path lengths between ports

    Where the token enters some neurons and others are read out, a signal crosses one edge in each
    step of the recurrence.  The distance from the nearest input neuron says how late a readout
    neuron first responds to a token, and whether it ever does.  An edge of weight zero carries
    nothing, and lies on no path.  */

#pragma once

#include "base/record.h"
#include "graph/graph.h"

/* Entry k of by_length counts the readout neurons that lie k edges from the nearest input neuron.
   Its last entry is not zero, so it is empty if no path joins the two sets.  */
/* clang-format off */
FLM_RECORD (FlmPathLengths,
  (uint32_t, by_length, LIST),
  (uint32_t, unreached, ONE))
/* clang-format on */

/* A set names no neuron twice, and an empty one stands for all.  The list lives in ARENA.  */
FlmPathLengths flm_graph_path_lengths (const FlmGraph *graph, uint32_tList input,
                                       uint32_tList readout, FlmArena *arena);
