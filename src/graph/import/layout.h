/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The layout of a table

    Before its first row of data is read, all that must be known of a table is known: whether it has
    a header, and which column has which role.  */

#pragma once

#include "graph/import/header.h"

typedef struct
{
  const FlmImport *import;
  const FlmPreview *preview;
  FlmHeader header;
  FlmColumns columns;
  uint32_t partner; /* in a table of pairs, the column of right ids; else FLM_NO_COLUMN */
} FlmLayout;

/* Those that may be in each kind of table, the needed ones first.  They end in
   FLM_COLUMN_ROLES.  */
extern const FlmColumnRole flm_edge_roles[], flm_neuron_roles[];

/* Each finds the columns under a header that was read.  NAMED tells that the edge file's ids are
   names.  */
bool flm_layout_edges (FlmLayout *layout, GError **error);
bool flm_layout_neurons (FlmLayout *layout, bool named, GError **error);
