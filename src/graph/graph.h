/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Graphs

    A graph is the fixed wiring of a model: which neuron gives input to which, with
    what signed base weight, and into which pool each neuron is read out.  It also
    keeps annotations: named columns of text, such as a cell type or a side, by
    which neurons are selected.

    @enumerate
    @item Every @code{row} and @code{col} is less than @code{neurons}.
    @item No pair of neurons has two edges in the same direction, and no id stands twice.
    @item Every @code{pool} is less than @code{pools}, and no pool is empty.
    @item Every sign is @math{-1}, 0 or 1.  Every weight is finite, and is zero or has the sign
    of its source.  No contact count is negative.
    @item Edges keep the order of their file, which need not be sorted: edge
    parameters follow it.
    @end enumerate  */

#pragma once

#include "base/digest.h"

enum
{
  FLM_MAX_NEURONS = 1 << 24,
  FLM_MAX_EDGES = 1 << 28,
  FLM_MAX_ANNOTATIONS = 256
};

typedef struct
{
  char *name;
  GPtrArray *labels;  /* the distinct values, in UTF-8; "" where nothing is known */
  uint32_t *label_of; /* by neuron */
} FlmAnnotation;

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

  GPtrArray *annotations; /* they never change, so copies of a graph share them */
} FlmGraph;

/* Every array is zero.  */
FlmGraph *flm_graph_new (uint32_t neurons, uint32_t edges, uint32_t pools);
FlmGraph *flm_graph_copy (const FlmGraph *graph);
void flm_graph_free (FlmGraph *graph);

/* Adds an annotation to fewer than FLM_MAX_ANNOTATIONS.  VALUES has a text or NULL for each
   neuron; what is not UTF-8 is replaced.  */
void flm_graph_annotate (FlmGraph *graph, const char *name, const char *const *values);
const FlmAnnotation *flm_graph_annotation (const FlmGraph *graph, uint32_t index);

/* One array of a graph, for code that treats all of them alike.  */
typedef struct
{
  const char *name;
  void *data;
  bool per_edge; /* else per neuron */
  bool real;     /* else integer */
  uint32_t width;
  uint32_t count;
} FlmGraphArray;

enum
{
  FLM_GRAPH_ARRAYS = 7
};

/* In the order of the structure, so that pool comes last.  */
FlmGraphArray flm_graph_array (const FlmGraph *graph, uint32_t index);

/* Checks the invariants.  NAME stands for the graph in the message.  */
bool flm_graph_check (const FlmGraph *graph, const char *name, GError **error);

/* Puts the neurons, in their order, into pools of sizes as equal as can be.  */
void flm_graph_assign_pools (FlmGraph *graph);

/* Sets the weights from the contacts and the signs.  Every edge has a contact.  */
void flm_graph_assign_weights (FlmGraph *graph);

/* The same from positive STRENGTHS, which need not be whole, in place of the contacts.  */
void flm_graph_weigh (FlmGraph *graph, const double *strengths);

/** Digests are taken of the arrays, not of a file, so they do not depend on
    compression or on the width of an integer.  The wiring is every array but
    @code{pool}.  Annotations enter neither digest.  */

FlmDigest flm_graph_wiring_digest (const FlmGraph *graph);
FlmDigest flm_graph_pools_digest (const FlmGraph *graph);

/* Of col alone, as little-endian int32: what NumPy can repeat in a line.  */
FlmDigest flm_graph_sources_digest (const FlmGraph *graph);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmGraph, flm_graph_free)
