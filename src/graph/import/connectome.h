/* SPDX-License-Identifier: GPL-3.0-or-later */

/** A connectome being imported

    A reader of the edge file looks at its first rows, has the neuron tables read, and then hands
    over its rows, each of which can now be judged as it arrives.  Only rows between eligible
    neurons are held, in sixteen bytes each: a region can be cut from a table far larger than
    memory.

    Contacts are doubles, since a file may give weights in their place.  Counts stay exact.  */

#pragma once

#include "graph/import/neuron-index.h"
#include "graph/import/table.h"
#include "graph/import/transmitters.h"

typedef struct
{
  uint32_t source, target;
  double contacts;
} FlmLink;

/* The steps at which rows, and later pairs, are dropped, in their order.  */
typedef enum
{
  FLM_DROP_EDGE_FILTER,
  FLM_DROP_NO_NEURON,
  FLM_DROP_NO_CONTACTS,
  FLM_DROP_NOT_ELIGIBLE,
  FLM_DROP_FEW_CONTACTS,
  FLM_DROP_NOT_TOP,
  FLM_DROP_NO_SIGN,
  FLM_DROP_REASONS
} FlmDropReason;

typedef struct
{
  uint64_t count;
  double contacts;
} FlmTally;

/* What the edge file has shown of a neuron.  */
enum
{
  FLM_SEEN = 1,
  FLM_SEEN_ELIGIBLE = 2,
  FLM_SEEN_POSITIVE = 4, /* as the source of such a value */
  FLM_SEEN_NEGATIVE = 8
};

typedef struct
{
  const FlmImport *import;
  FlmEdgeLayout layout; /* as the file turned out to be */
  FlmNeuronIndex index;
  FlmTransmitters transmitters;
  FlmFilter *neuron_filter, *edge_filter;
  GStringChunk *types;
  GPtrArray *annotations;
  GArray *seen; /* a byte for each neuron, kept apart so that they stay in the cache */
  GArray *links, *undirected_links;
  GPtrArray *votes; /* for each transmitter that edge rows name: contacts, by source */
  uint32_t voting;  /* how many they name */

  json_t *sources;
  FlmTally read, mirrored, dropped[FLM_DROP_REASONS];
  uint64_t negative_rows, fractional_rows, summed_rows, pairs, disagreements;
  double boundary_contacts, kept_contacts;
} FlmConnectome;

static inline void
flm_tally_add (FlmTally *tally, double contacts)
{
  tally->count++;
  tally->contacts += contacts;
}

/** One of these reads the edge file.  For SciPy's, that is the arrays of its archive.  */

bool flm_connectome_read_edge_list (FlmConnectome *connectome, FlmTable *table, GError **error);
bool flm_connectome_read_matrix (FlmConnectome *connectome, FlmTable *table, GError **error);
bool flm_connectome_read_matrix_market (FlmConnectome *connectome, FlmTable *table, GError **error);
bool flm_connectome_read_npy (FlmConnectome *connectome, GBytes *file, GError **error);
bool flm_connectome_read_scipy (FlmConnectome *connectome, GHashTable *arrays, GError **error);

/** The readers share the following.  */

/* Reads the neuron tables and the list of ids.  NAMED tells that the edge file's ids look like
   names.  */
bool flm_connectome_read_neurons (FlmConnectome *connectome, bool named, GError **error);

/* Adds RECORD to the card's sources, and gives the entry, which belongs to the connectome.  */
json_t *flm_connectome_add_source (FlmConnectome *connectome, const char *role, json_t *record);

/* Takes note that the edge file names NEURON.  Gives it back if it is eligible, else
   FLM_NO_NEURON.  */
uint32_t flm_connectome_admit (FlmConnectome *connectome, uint32_t neuron);

/* Each end of ROW has been through flm_connectome_admit.  Its contacts may be negative.  */
bool flm_connectome_add_row (FlmConnectome *connectome, FlmLink row, uint16_t transmitter,
                             bool undirected, GError **error);
void flm_connectome_drop_row (FlmConnectome *connectome, FlmDropReason reason, double value);

/* The id of the first row of a matrix that has no labels and SIZE rows: USUAL, unless the neuron
   tables or the list of ids count from 0 or up to SIZE.  */
int64_t flm_connectome_first_id (const FlmConnectome *connectome, uint64_t size, int64_t usual);

/* Reads a number as an id, and admits its neuron.  */
bool flm_connectome_admit_number (FlmConnectome *connectome, int64_t id, uint32_t *neuron,
                                  GError **error);

/* Adds an entry of a matrix, whose row and column are admitted neurons.  A zero is no row.  */
bool flm_connectome_add_entry (FlmConnectome *connectome, uint32_t row, uint32_t column,
                               double value, bool symmetric, GError **error);

/** Then come the stages, in their order.  @var{kept} has the index's number for each neuron of the
    graph.  */

/* Leaves one link for each pair with enough contacts.  */
void flm_connectome_sum_pairs (FlmConnectome *connectome);
FlmGraph *flm_connectome_select (FlmConnectome *connectome, GArray *kept, GError **error);
void flm_connectome_annotate (const FlmConnectome *connectome, const GArray *kept, FlmGraph *graph);
json_t *flm_connectome_card (const FlmConnectome *connectome, const FlmGraph *graph,
                             const GArray *kept);

/* By target, then source, each of which is less than NEURONS.  */
void flm_links_sort (GArray *links, uint32_t neurons);

/* A sign for each kept neuron, or NULL.  */
int8_t *flm_connectome_assign_signs (FlmConnectome *connectome, const GArray *kept, GError **error);

/* Fails if too much was dropped for want of a transmitter.  LOST has contacts, by transmitter.  */
bool flm_connectome_check_unknown (const FlmConnectome *connectome, const double *lost,
                                   GError **error);

/** The rows of the neuron tables wait here to become annotations.  */

typedef struct FlmHeldTable FlmHeldTable;

GPtrArray *flm_annotations_new (void);

/* A column with an empty name is not kept.  The cells of ROW lie one after another.  */
FlmHeldTable *flm_annotations_add_table (GPtrArray *tables, FlmTableRow names);
void flm_annotations_add_row (FlmHeldTable *table, uint32_t neuron, FlmTableRow row);
