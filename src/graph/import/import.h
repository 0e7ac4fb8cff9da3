/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Importing a connectome

    An import turns tables, as they are downloaded, into a graph by one rule.

    @enumerate a
    @item Rows that fail an edge filter or name no neuron are dropped.  Rows of the same pair are
    summed, undirected ones are completed both ways, and then pairs with too few contacts are
    dropped.
    @item A neuron is eligible if it passes the neuron filters and stands in the list of ids.
    @item Of those, the @code{top} with most contacts in and out among the eligible are kept, the
    lower id on a tie.  Without @code{top}, all that the edge file names are.
    @item They are ordered by cell type, bytewise, and then by id.
    @item Each has the sign of its transmitter.  Edges from a neuron of sign 0 are dropped.
    @item Edges are sorted by target, then source, and weighted as in @file{graph.c}.
    @end enumerate

    The files that follow are in the order of the work: rows of text; the header and the roles of
    the columns; ids and transmitters; a reader for each format; and the steps above.

    Whatever could be read in two ways is refused with its reason.  What is dropped is counted on
    the card: the contacts read are exactly those kept plus those dropped.  */

#pragma once

#include "base/json.h"
#include "graph/graph.h"

enum
{
  FLM_MOST_CONTACTS = 1000000000 /* in one cell */
};

typedef struct
{
  const char *path;
  const char *member; /* of an archive, or NULL */
} FlmTableSource;

typedef enum
{
  FLM_EDGES_LIST,
  FLM_EDGES_UNWEIGHTED, /* a list in which each row is one contact */
  FLM_EDGES_ROWS_PRESYNAPTIC,
  FLM_EDGES_ROWS_POSTSYNAPTIC
} FlmEdgeLayout;

typedef enum
{
  FLM_HEADER_INFERRED,
  FLM_HEADER_PRESENT,
  FLM_HEADER_ABSENT
} FlmHeaderChoice;

typedef enum
{
  FLM_DIRECTION_BY_KIND, /* both ways if the row says that it is electrical or undirected */
  FLM_DIRECTION_ONE,
  FLM_DIRECTION_BOTH
} FlmDirection;

typedef enum
{
  FLM_SIGNS_TRANSMITTERS,
  FLM_SIGNS_EXCITATORY,
  FLM_SIGNS_RANDOM
} FlmSignRule;

typedef enum
{
  FLM_COLUMN_PRE,
  FLM_COLUMN_POST,
  FLM_COLUMN_COUNT,
  FLM_COLUMN_TRANSMITTER,
  FLM_COLUMN_KIND, /* of synapse, such as chemical or electrical */
  FLM_COLUMN_REGION,
  FLM_COLUMN_ID,
  FLM_COLUMN_TYPE,
  FLM_COLUMN_ROLES
} FlmColumnRole;

/* Lists of strings end in NULL and may be NULL.  */
typedef struct
{
  FlmTableSource edges;
  FlmEdgeLayout layout;
  FlmHeaderChoice header; /* of the edge file */
  FlmDirection direction;
  const FlmTableSource *neuron_tables;
  uint32_t neuron_table_count;
  const char *columns[FLM_COLUMN_ROLES]; /* a name or a number; NULL for the usual names */
  bool names;                            /* every id is a name, exactly as it is written */

  char **where, **where_edge; /* COLUMN=VALUE or COLUMN!=VALUE */
  const char *id_list;        /* a path, or NULL */
  double least_contacts;
  uint32_t top;   /* 0 for all */
  uint32_t pools; /* 0 for 128, or for one to a neuron if there are fewer */

  FlmSignRule signs;
  char **sign_of; /* TRANSMITTER=SIGN */
  uint32_t inhibitory_percent;
  uint64_t seed;
} FlmImport;

static const char *const flm_edge_layout_names[]
    = { "list", "unweighted", "rows-presynaptic", "rows-postsynaptic", NULL };
static const char *const flm_sign_rule_names[] = { "transmitters", "excitatory", "random", NULL };

/* CARD receives the sources, the rules and what was dropped; see card.h.  */
FlmGraph *flm_graph_import (const FlmImport *import, json_t **card, GError **error);
