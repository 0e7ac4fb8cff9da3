/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Exchanging sources

    The movable edges are those that are no self-loop, in the file's order.  A proposal draws two
    of them with @code{below}, and exchanges their sources unless the sources differ in sign, or a
    new edge would be a self-loop or exists already.  */

#pragma once

#include "graph/null.h"

/* GRAPH is a copy of MEASURED, whose sources change.  The counts and the trace join RECORD.  */
bool flm_rewire (const FlmGraph *measured, FlmGraph *graph, FlmNull null, json_t *record,
                 GError **error);
