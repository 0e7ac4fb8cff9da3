/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Graph files

    A graph file is a NumPy @file{.npz} with one array for each array of
    @code{FlmGraph}, and two for each annotation: @code{annotation.@var{name}} numbers each neuron's
    entry in @code{labels.@var{name}}.  Other arrays are ignored.  What is read keeps the
    invariants of a graph, or is refused.  */

#pragma once

#include "graph/graph.h"

#define FLM_GRAPH_FILE_LIMIT ((size_t)MIN (SIZE_MAX, UINT64_C (16) << 30))

/* NAME stands for the source in messages.  */
FlmGraph *flm_graph_parse (GBytes *file, const char *name, GError **error);
FlmGraph *flm_graph_read (const char *path, GError **error);

/* Equal graphs give equal bytes: no time, owner or compressor leaves a mark.  */
bool flm_graph_write (const FlmGraph *graph, const char *path, GError **error);
