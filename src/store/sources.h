/* SPDX-License-Identifier: GPL-3.0-or-later */

/** From a declaration to its text and graph

    These read the declared inputs, hold them to the digests that the
    declaration pins, and write and download nothing.  */

#pragma once

#include "declaration/declaration.h"

/* AGAIN is for an audit, which repeats what was done, even if preparation would now refuse it.  */
FlmCorpus *flm_sources_corpus (const char *folder, const FlmDeclaration *declaration, bool again,
                               GError **error);

FlmGraph *flm_sources_graph (const char *folder, const FlmDeclaredGraph *graph, GError **error);

/* The digest of each input under its key: what the identity keeps as "inputs".  */
json_t *flm_sources_digests (const char *folder, const FlmDeclaration *declaration, GError **error);
