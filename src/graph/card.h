/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Cards

    Beside @file{@var{name}.npz} lies @file{@var{name}.card.json}, which says where the graph came
    from.  A card holds the digests of its graph, so one left over from another graph is never taken
    for this one's.  It holds no time and no folder: the same command gives the same card.  */

#pragma once

#include "base/record.h"
#include "graph/graph.h"

/* clang-format off */
FLM_RECORD (FlmCardGraph,
  (FlmDigest, wiring_sha256, ONE))

/* What a reader may rely on.  The rest is the account of whoever wrote the card.  */
FLM_RECORD (FlmCard,
  (FlmCardGraph, graph, ONE))
/* clang-format on */

typedef enum
{
  FLM_CARD_IMPORT,
  FLM_CARD_REWIRE
} FlmCardAuthor;

/* Asks the guard of base/output.h whether AUTHOR may write a graph to PATH, and its card.  A graph
   is an earlier output only if the card beside it is its own and by that author.  INPUTS end in
   NULL.  */
bool flm_card_check_destination (FlmCardAuthor author, const char *path, const char *const *inputs,
                                 bool force, GError **error);

/* Writes GRAPH to PATH, and beside it a card with the members of ACCOUNT.  */
bool flm_card_write_with_graph (const FlmGraph *graph, json_t *account, const char *path,
                                GError **error);

/* CARD becomes NULL if there is none, or if it is another graph's.  */
bool flm_card_read (const FlmGraph *graph, const char *graph_path, json_t **card, GError **error);

/* The size and digests of GRAPH, as a card gives them.  */
json_t *flm_card_identify (const FlmGraph *graph);
