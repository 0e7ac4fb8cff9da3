/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The neurons met so far

    Ids are exact signed 64-bit integers, or they are all names; the first one decides.  A
    spreadsheet keeps fifteen digits of an id, which merges neurons without a trace in the result,
    so every sign of that is an error.  */

#pragma once

#include "graph/filter.h"
#include "graph/import/table.h"

#define FLM_NO_NEURON UINT32_MAX

typedef struct
{
  int64_t id;       /* unless ids are names */
  const char *type; /* or NULL */
  FlmMatches matches;
  uint64_t outside; /* contacts with neurons that are not eligible */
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
  GPtrArray *names; /* by neuron */
  GHashTable *by_name, *by_folded_name;
  FlmNeuronIndexSlot *slots;
  uint32_t bits;
  uint64_t long_ids, round_long_ids; /* in the table being read */
} FlmNeuronIndex;

void flm_neuron_index_start (FlmNeuronIndex *roster, bool exact_names);
void flm_neuron_index_clear (FlmNeuronIndex *roster);

/* Reads the id in CELL as a KEY, and starts to fetch what looking it up will need.  */
bool flm_neuron_index_parse (FlmNeuronIndex *roster, const FlmTable *table, const char *cell,
                             int64_t *key, GError **error);

/* Finds or adds the neuron with KEY; FLM_NO_NEURON if a closed roster lacks it.  */
bool flm_neuron_index_find (FlmNeuronIndex *roster, const FlmTable *table, int64_t key,
                            uint32_t *neuron, GError **error);

/* Both at once.  */
bool flm_neuron_index_read (FlmNeuronIndex *roster, const FlmTable *table, const char *cell,
                            uint32_t *neuron, GError **error);

/* Call after each table's last row.  */
bool flm_neuron_index_end_table (FlmNeuronIndex *roster, const FlmTable *table, GError **error);

/* Orders two neurons by id: by value, or bytewise.  */
int flm_neuron_index_compare (const FlmNeuronIndex *roster, uint32_t first, uint32_t second);

static inline FlmNeuron *
flm_neuron_index_neuron (const FlmNeuronIndex *roster, uint32_t neuron)
{
  return &g_array_index (roster->neurons, FlmNeuron, neuron);
}
