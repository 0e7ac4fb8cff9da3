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

/* Fails if writing a graph to PATH would replace the file INPUT, or anything but a file.  */
bool flm_card_check_destination (const char *path, const char *input, GError **error);

/* Writes GRAPH to PATH, and beside it a card with the members of ACCOUNT.  */
bool flm_card_write_with_graph (const FlmGraph *graph, json_t *account, const char *path,
                                GError **error);

/* CARD becomes NULL if there is none, or if it is another graph's.  */
bool flm_card_read (const FlmGraph *graph, const char *graph_path, json_t **card, GError **error);

/* The size and digests of GRAPH, as a card gives them.  */
json_t *flm_card_identify (const FlmGraph *graph);
