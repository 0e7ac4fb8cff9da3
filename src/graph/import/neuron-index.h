/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The neurons met so far

    Ids are exact signed 64-bit integers, or they are all names; the first one decides.  A
    spreadsheet keeps fifteen digits of an id, which merges neurons without a trace in the result,
    so every sign of that is an error.  So are two names that may be one, typed in two ways.

    Messages here do not say where the id stood; the caller knows.  */

#pragma once

#include "graph/filter.h"
#include "graph/graph.h"

#define FLM_NO_NEURON UINT32_MAX

typedef struct
{
  int64_t id;       /* unless ids are names */
  const char *type; /* or NULL */
  FlmMatches matches;
  double outside; /* contacts with neurons that are not eligible */
  uint16_t transmitter;
  uint16_t type_table, transmitter_table; /* which table gave each, from 1 */
  bool in_table, in_list, in_edges, eligible;
} FlmNeuron;

typedef struct
{
  int64_t id;
  uint32_t neuron; /* plus one; 0 is an empty slot */
} FlmNeuronIndexSlot;

typedef struct
{
  GArray *neurons;
  bool closed; /* no neuron is added any more */
  bool exact_names, named, numbered;
  bool segments;    /* ids are CAVE's, among which 0 means no segment */
  GPtrArray *names; /* by neuron */
  GHashTable *by_name, *by_plain_name;
  FlmNeuronIndexSlot *slots;
  uint32_t bits;
  uint64_t long_ids, round_long_ids; /* in the table being read */
} FlmNeuronIndex;

void flm_neuron_index_start (FlmNeuronIndex *index, bool exact_names);
void flm_neuron_index_clear (FlmNeuronIndex *index);

/* Learns from the NAME of a column of ids, or from a CELL of it, whether they are CAVE's.  */
void flm_neuron_index_sample (FlmNeuronIndex *index, const char *name, const char *cell);

/* Whether CELL stands where there is no neuron, as NA does.  */
bool flm_neuron_index_is_none (const FlmNeuronIndex *index, const char *cell);

/* Whether LABEL is a word for a row or column of sums.  */
bool flm_label_is_total (const char *label);

/* Reads the id in CELL as a KEY, and starts to fetch what looking it up will need.  */
bool flm_neuron_index_parse (FlmNeuronIndex *index, const char *cell, int64_t *key, GError **error);

/* Finds or adds the neuron with KEY; FLM_NO_NEURON if a closed index lacks it.  */
bool flm_neuron_index_find (FlmNeuronIndex *index, int64_t key, uint32_t *neuron, GError **error);

/* Both at once.  */
bool flm_neuron_index_read (FlmNeuronIndex *index, const char *cell, uint32_t *neuron,
                            GError **error);

/* Whether a neuron's id is NUMBER.  */
bool flm_neuron_index_has (const FlmNeuronIndex *index, int64_t number);

/* Call after each table's last row.  */
bool flm_neuron_index_end_table (FlmNeuronIndex *index, GError **error);

/* Orders two neurons by id: by value, or bytewise.  */
int flm_neuron_index_compare (const FlmNeuronIndex *index, uint32_t first, uint32_t second);

/* Its id as text.  */
char *flm_neuron_index_label (const FlmNeuronIndex *index, uint32_t neuron);

static inline FlmNeuron *
flm_neuron_index_neuron (const FlmNeuronIndex *index, uint32_t neuron)
{
  return &g_array_index (index->neurons, FlmNeuron, neuron);
}
