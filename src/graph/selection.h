/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Selecting neurons

    Ports, lesions and nulls name neurons by what is known of them.  A graph answers to each of its
    annotations, and to the columns @code{id}, @code{sign} and @code{pool}, which every graph has,
    a synthetic one too.  Names and values are compared as an import's @option{--where} compares
    them (@file{filter.h}).  Messages begin with the filter or column at fault.  */

#pragma once

#include "base/record.h"
#include "graph/graph.h"

/* The neurons that pass FILTERS, in rising order.  FILTERS end in NULL; with none, all pass.  An
   unknown column or value is an error that lists what there is, and so is an empty result.  */
bool flm_graph_select (const FlmGraph *graph, const char *const *filters, FlmArena *arena,
                       uint32_tList *neurons, GError **error);

/* Divides the neurons by COLUMN: neuron I has LABELS->items[(*CLASS_OF)[I]].  Each class is what
   the filter COLUMN=LABEL selects, and none is empty.  Labels are in order: numbers by value, then
   words.  Neurons of which nothing is known have the label "".  */
bool flm_graph_classes (const FlmGraph *graph, const char *column, FlmArena *arena,
                        FlmStringList *labels, uint32_t **class_of, GError **error);
