/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Null graphs

    A null keeps some properties of the measured graph and draws the rest at random, so that a
    difference between the two can be put down to the rest.  Every null keeps the neurons, with
    their signs, pools and annotations, and the number of edges.  This header only names a null;
    @file{nulls/} makes, checks and measures it.

    @table @code
    @item random
    Edges are drawn anew.  Each sign keeps its number of edges, and their contact counts.
    @item rewire
    Pairs of edges exchange their sources until @math{10E} exchanges have been accepted.  Each
    neuron keeps its in-degree, out-degree, incoming weights and self-loop.  This is the original
    study's null.
    @item rewire_proposals
    The same exchanges, for exactly @math{100E} proposals.  Counting only accepted ones favours
    graphs that admit many exchanges; counting every proposal makes the chain symmetric, and its
    limit uniform over the graphs that it can reach.
    @item shuffle_weights
    The measured edges stay.  Weights, with their contact counts, are permuted among the edges that
    share a target and a sign.
    @item supplied
    A file of the user's own.
    @end table

    Both rewirings can @dfn{keep} more: reciprocity, outgoing strength, or the number of edges between
    the classes of a column.  */

#pragma once

#include "base/record.h"
#include "graph/graph.h"

typedef enum
{
  FLM_NULL_REWIRE,
  FLM_NULL_REWIRE_PROPOSALS,
  FLM_NULL_SHUFFLE_WEIGHTS,
  FLM_NULL_RANDOM,
  FLM_NULL_SUPPLIED, /* the last, since those before it are drawn from a seed */
  FLM_NULL_KINDS
} FlmNullKind;

#define FLM_KEEP_RECIPROCITY "reciprocity"
#define FLM_KEEP_STRENGTH "strength"

typedef struct
{
  FlmNullKind kind;
  uint64_t seed;      /* of a supplied null, its place in its folder, from 1 */
  FlmStringList keep; /* those two words and names of columns, in bytewise order */
  const char *source; /* the file of a supplied null, as the declaration would give it; else NULL */
} FlmNull;

/* Either may be NULL, for the measured graph.  */
bool flm_null_equal (const FlmNull *first, const FlmNull *second);

/* The names in the table above.  */
const char *flm_null_kind_name (FlmNullKind kind);
bool flm_null_kind_parse (const char *name, FlmNullKind *kind);

/* Adds WHAT, as the user wrote it, to what NULL keeps.  Fails if it is there already, or if this
   kind keeps nothing more.  */
bool flm_null_add_keep (FlmNull *null, const char *what, FlmArena *arena, GError **error);

/* Whether an item of a null's keep names a column.  */
bool flm_keep_is_column (const char *what);

/* As in "rewire 101 (keeping reciprocity, side)", for a message.  */
char *flm_null_label (const FlmNull *null);
