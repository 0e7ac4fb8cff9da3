/* SPDX-License-Identifier: GPL-3.0-or-later */

/** NetworkX's edge lists

    By default NetworkX writes an edge's attributes as a Python dictionary, as in @samp{1 2
    @{'weight': 5@}}.  Here its keys become columns after the source and the target, so the rest of
    the reader sees an ordinary table with a header.  */

#pragma once

#include "graph/import/header.h"

typedef struct FlmAttributes FlmAttributes;

/* The separator of such a list, if HEAD begins one; else 0.  */
char flm_networkx_separator (const char *head);

/* Makes the table ready to give its data.  The columns are the keys in the preview.  */
FlmAttributes *flm_attributes_new (FlmTable *table, const FlmPreview *preview, FlmHeader *header);
void flm_attributes_free (FlmAttributes *attributes);

/* Puts ROW into those columns, with an empty cell for a key that it lacks.  */
bool flm_attributes_expand (FlmAttributes *attributes, FlmTableRow *row, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmAttributes, flm_attributes_free)
