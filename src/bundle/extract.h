/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Extracts

    A source may hold more than a study read of it: the other fields of JSON records, such as their
    writers' addresses, or further arrays in a graph's file.  Such a source is packed as an
    @dfn{extract}, which holds what was read and nothing else.

    @enumerate
    @item An extract gives the same documents, or the same graph, as its source.
    @end enumerate  */

#pragma once

#include "store/input.h"

/* *EXTRACT stays NULL if the study in FOLDER read all of SOURCE, which is where INPUT was found.  */
bool flm_extract_make (const char *folder, const FlmDeclaration *declaration, const FlmInput *input,
                       const FlmResolved *source, GBytes **extract, GError **error);
