/* SPDX-License-Identifier: GPL-3.0-or-later */

/** A connectome being imported

    Neuron tables are read first, so that an edge row can be judged as it arrives.  Only rows
    between eligible neurons are held, in twelve bytes each: a region can be cut from a table far
    larger than memory.  */

#pragma once

#include "graph/import/columns.h"
#include "graph/import/neuron-index.h"
#include "graph/import/transmitters.h"

typedef struct
{
  uint32_t source, target, contacts;
} FlmLink;

/* The steps at which rows, and later pairs, are dropped, in their order.  */
typedef enum
{
  FLM_DROP_EDGE_FILTER,
  FLM_DROP_NO_CONTACTS,
  FLM_DROP_NOT_ELIGIBLE,
  FLM_DROP_FEW_CONTACTS,
  FLM_DROP_NOT_TOP,
  FLM_DROP_NO_SIGN,
  FLM_DROP_REASONS
} FlmDropReason;

typedef struct
{
  uint64_t count, contacts;
} FlmTally;

typedef struct
{
  const FlmImport *import;
  FlmNeuronIndex roster;
  FlmTransmitters transmitters;
  FlmFilter *neuron_filter, *edge_filter;
  GStringChunk *types;
  GPtrArray *annotations;
  GArray *verdicts; /* on each neuron that the edge file has named */
  GArray *links;
  GPtrArray *votes; /* for each transmitter that edge rows name: contacts, by source */
  uint32_t voting;  /* how many they name */

  json_t *sources;
  FlmTally read, dropped[FLM_DROP_REASONS];
  uint64_t pairs, boundary_contacts, disagreements;
} FlmConnectome;

static inline void
flm_tally_add (FlmTally *tally, uint64_t contacts)
{
  tally->count++;
  tally->contacts += contacts;
}

/** The stages, in their order.  */

bool flm_connectome_read_neurons (FlmConnectome *connectome, GError **error);
bool flm_connectome_read_edge_list (FlmConnectome *connectome, FlmTable *table, GError **error);
bool flm_connectome_read_matrix (FlmConnectome *connectome, FlmTable *table, GError **error);
void flm_connectome_count_votes (FlmConnectome *connectome);

/* KEPT receives the roster's number for each neuron of the graph.  */
FlmGraph *flm_connectome_select (FlmConnectome *connectome, GArray *kept, GError **error);
void flm_connectome_annotate (const FlmConnectome *connectome, const GArray *kept, FlmGraph *graph);
json_t *flm_connectome_card (const FlmConnectome *connectome, const FlmGraph *graph,
                             const GArray *kept);

/** What the readers share.  */

/* The card's entry for TABLE, which belongs to the connectome.  */
json_t *flm_connectome_add_source (FlmConnectome *connectome, const char *role,
                                   const FlmTable *table);

/* Takes note that the edge file names NEURON.  Gives it back if it is eligible, else FLM_NO_NEURON.  */
uint32_t flm_connectome_admit (FlmConnectome *connectome, uint32_t neuron);

/* Each end of LINK has been through flm_connectome_admit.  */
bool flm_connectome_add_link (FlmConnectome *connectome, const FlmTable *table, FlmLink link,
                              uint16_t transmitter, GError **error);

/* The rows of the neuron tables.  The cells of ROW lie one after another.  */
GPtrArray *flm_annotations_new (void);
void flm_annotations_add_table (GPtrArray *tables, FlmTableRow header, uint32_t id_column);
void flm_annotations_add_row (GPtrArray *tables, uint32_t neuron, FlmTableRow row);
