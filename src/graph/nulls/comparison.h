/* SPDX-License-Identifier: GPL-3.0-or-later */

/** What a null kept and lost

    A finding against a null is about whatever the null lost, which is seldom just the one thing that
    was meant.  So every null, a supplied one too, is measured against the graph that it stands for.
    Radius and reciprocity belong to one graph, and are in its description.  */

#pragma once

#include "graph/nulls/making.h"

/* clang-format off */
/* The share of edges whose two ends have the same value in a column.  */
FLM_RECORD (FlmClassShare,
  (FlmString, column, ONE),
  (uint32_t, classes, ONE),
  (double, measured, ONE),
  (double, null, ONE))

/* Each correlation is with the measured graph, over the neurons.  */
FLM_RECORD (FlmNullComparison,
  (uint32_t, edges, ONE),
  (uint32_t, surviving_edges, ONE),
  (double, in_degree_correlation, ONE),
  (double, out_degree_correlation, ONE),
  (double, in_strength_correlation, ONE),
  (double, out_strength_correlation, ONE),
  (FlmClassShare, within_classes, LIST),
  (bool, mixed, OPTIONAL_JSON)) /* of a chain */
/* clang-format on */

/* GRAPH has the neurons of MEASURED, and as many edges.  Reals are rounded to six places.  */
FlmNullComparison flm_null_compare (const FlmGraph *measured, const FlmGraph *graph,
                                    const FlmNull *null, const FlmNullMaking *making,
                                    FlmArena *arena);
