/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Making a null

    A null is a function of the measured graph, its kind, its seed and what it keeps, with the same
    bits on any machine.  So the audit can make it again, and show that it was not picked among
    many.  Its @dfn{making} records how the draw went, in whole numbers.

    An edge @dfn{survives} if the measured graph joins the same pair.  The trace of a chain counts
    the survivors at 21 points, from the measured graph to the end of the chain.  */

#pragma once

#include "graph/null.h"

/* clang-format off */
FLM_RECORD (FlmNullProgress,
  (uint64_t, proposals, ONE),
  (uint64_t, accepted, ONE),
  (uint64_t, surviving_edges, ONE))

FLM_RECORD (FlmNullMaking,
  (FlmString, kind, ONE),
  (uint64_t, edges, ONE),
  (FlmCount, proposals, OPTIONAL), /* both of a chain, with any annealing */
  (FlmCount, accepted, OPTIONAL),
  (uint64_t, surviving_edges, ONE),
  (FlmCount, changed_weights, OPTIONAL), /* by a shuffle */
  (FlmNullProgress, trace, OPTIONAL_LIST)) /* up to the annealing */
/* clang-format on */

/* NULL is not a supplied one.  A null that cannot differ from the measured graph is an error.  */
FlmGraph *flm_null_make (const FlmGraph *measured, const FlmNull *null, FlmArena *arena,
                         FlmNullMaking *making, GError **error);

/* Whether the trace had levelled off half way through the chain.  MAKING has a trace.  */
bool flm_null_mixed (const FlmNullMaking *making);
