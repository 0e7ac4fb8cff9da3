/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Null graphs

    A null keeps some properties of the measured graph and draws the rest at
    random, so that a difference between the two can be put down to the rest.
    Every null keeps the neurons, their signs and pools, the target of each
    edge, and each neuron's incoming weights.

    @table @code
    @item rewire
    Pairs of edges exchange their sources until @math{10E} exchanges have been
    accepted.  Only @code{col} changes.  Each neuron keeps its in-degree and
    out-degree, each edge the sign of its source, and self-loops stay.  This is
    the original study's null.
    @item rewire_proposals
    The same exchanges, for exactly @math{100E} proposals.  Counting only
    accepted ones favours graphs that admit many exchanges; counting every
    proposal makes the chain symmetric, and its limit uniform over the graphs
    that it can reach.
    @item shuffle_weights
    The measured edges stay.  Weights, with their contact counts, are permuted
    among the edges that share a target and a sign.
    @end table  */

#pragma once

#include "base/record.h"
#include "graph/graph.h"

typedef enum
{
  FLM_NULL_REWIRE,
  FLM_NULL_REWIRE_PROPOSALS,
  FLM_NULL_SHUFFLE_WEIGHTS,
  FLM_NULL_KINDS
} FlmNullKind;

typedef struct
{
  FlmNullKind kind;
  uint64_t seed;
} FlmNull;

/* Either may be NULL, for the measured graph.  */
bool flm_null_equal (const FlmNull *first, const FlmNull *second);

/* The names in the table above.  */
const char *flm_null_kind_name (FlmNullKind kind);
bool flm_null_kind_parse (const char *name, FlmNullKind *kind);

/** If @code{record} is not @code{NULL} it receives how the null was made, in
    whole numbers that are the same on any machine:

    @example
    @{"kind": "rewire", "edges": 25625, "proposals": 596923,
     "accepted": 256250, "surviving_edges": 2286,
     "trace": [@{"proposals": 0, "accepted": 0, "surviving_edges": 25625@}, @dots{}]@}
    @end example

    An edge survives if the measured graph joins the same pair.  The trace ends
    with the null itself.  For shuffled weights the record has only
    @code{kind}, @code{edges}, @code{surviving_edges} and
    @code{changed_weights}.  A null that cannot differ from the measured graph
    is an error.  */

/* clang-format off */
FLM_RECORD (FlmNullProgress,
  (uint64_t, proposals, ONE),
  (uint64_t, accepted, ONE),
  (uint64_t, surviving_edges, ONE))

FLM_RECORD (FlmNullMaking,
  (uint64_t, edges, ONE),
  (uint64_t, surviving_edges, ONE),
  (FlmNullProgress, trace, OPTIONAL_LIST))
/* clang-format on */

FlmGraph *flm_null_make (const FlmGraph *measured, FlmNull null, json_t **record, GError **error);

/* Whether CANDIDATE keeps what a null of KIND promises, and differs from
   MEASURED where it should.  The error names the first promise broken.  */
bool flm_null_check (const FlmGraph *measured, const FlmGraph *candidate, FlmNullKind kind,
                     GError **error);

/* The promises of KIND as a phrase, for a report: "each neuron's in-degree, ...".  */
const char *flm_null_promises (FlmNullKind kind);
