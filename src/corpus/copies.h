/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Copies and near-copies

    A corpus often holds a text several times: posted twice, or saved on two days with another date
    line.  If one version is trained on and another tested, the test rewards memorising.  So
    documents are first gathered into @dfn{groups}, which are split as wholes.

    @enumerate
    @item Documents that differ only in ASCII white space are in one group, however short they are.
    @item Time is linear in the text, but for one sort of the documents by size.
    @end enumerate

    Only integers take part, so every machine finds the same groups.  Stored studies depend on
    them: a change is a new rule of @file{spec/settings.h}.  */

#pragma once

#include "corpus/documents.h"

/* For each document, the index of the longest one in its group.  */
uint32_t *flm_copies_group (const FlmDocuments *documents);
