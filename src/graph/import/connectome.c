/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Taking in edge rows  */

#include "graph/import/connectome.h"

const char *const flm_edge_layout_names[]
    = { "list", "unweighted", "rows-presynaptic", "rows-postsynaptic", NULL };
const char *const flm_sign_rule_names[] = { "transmitters", "excitatory", "random", NULL };

enum
{
  MOST_VOTING = 32 /* transmitters */
};

json_t *
flm_connectome_add_source (FlmConnectome *connectome, const char *role, const FlmTable *table)
{
  json_t *record = json_pack ("{ss}", "role", role);
  json_object_update_new (record, flm_table_record (table));
  json_array_append_new (connectome->sources, record);
  return record;
}

/** A roster that is still open belongs to an import that admits a neuron of which no table knows.
    The verdicts are kept apart from the neurons, a byte each, so that they stay in the cache.  */

typedef enum
{
  VERDICT_NONE,
  VERDICT_ELIGIBLE,
  VERDICT_EXCLUDED
} Verdict;

uint32_t
flm_connectome_admit (FlmConnectome *connectome, uint32_t neuron)
{
  if (neuron == FLM_NO_NEURON)
    return neuron;
  if (connectome->verdicts->len <= neuron)
    g_array_set_size (connectome->verdicts, neuron + 1);
  uint8_t *verdict = &g_array_index (connectome->verdicts, uint8_t, neuron);
  if (*verdict == VERDICT_NONE)
    {
      FlmNeuron *met = flm_neuron_index_neuron (&connectome->roster, neuron);
      met->in_edges = true;
      met->eligible |= !connectome->roster.closed && !met->in_table;
      *verdict = met->eligible ? VERDICT_ELIGIBLE : VERDICT_EXCLUDED;
    }
  return *verdict == VERDICT_ELIGIBLE ? neuron : FLM_NO_NEURON;
}

/** A transmitter belongs to a neuron, whatever it speaks to, so rows to neurons that are not
    eligible vote too.  */

static bool
vote (FlmConnectome *connectome, const FlmTable *table, FlmLink link, uint16_t transmitter,
      GError **error)
{
  while (connectome->votes->len <= transmitter)
    g_ptr_array_add (connectome->votes, g_array_new (FALSE, TRUE, sizeof (uint64_t)));
  GArray *contacts = connectome->votes->pdata[transmitter];
  if (contacts->len == 0 && ++connectome->voting > MOST_VOTING)
    return flm_table_fail (table, error, "the edge rows name more than %d transmitters",
                           MOST_VOTING);
  if (contacts->len <= link.source)
    g_array_set_size (contacts, link.source + 1);
  g_array_index (contacts, uint64_t, link.source) += link.contacts;
  return true;
}

bool
flm_connectome_add_link (FlmConnectome *connectome, const FlmTable *table, FlmLink link,
                         uint16_t transmitter, GError **error)
{
  flm_tally_add (&connectome->read, link.contacts);
  if (link.contacts == 0)
    {
      flm_tally_add (&connectome->dropped[FLM_DROP_NO_CONTACTS], 0);
      return true;
    }
  if (link.source != FLM_NO_NEURON && transmitter != FLM_TRANSMITTER_UNNAMED
      && !vote (connectome, table, link, transmitter, error))
    return false;
  if (link.source == FLM_NO_NEURON || link.target == FLM_NO_NEURON)
    {
      const uint32_t inside = MIN (link.source, link.target);
      if (inside != FLM_NO_NEURON)
        flm_neuron_index_neuron (&connectome->roster, inside)->outside += link.contacts;
      flm_tally_add (&connectome->dropped[FLM_DROP_NOT_ELIGIBLE], link.contacts);
      return true;
    }
  if (connectome->links->len == FLM_MAX_EDGES)
    return flm_table_fail (table, error, "more rows between eligible neurons than the limit of %d",
                           FLM_MAX_EDGES);
  g_array_append_val (connectome->links, link);
  return true;
}

static uint16_t
elect (const GPtrArray *votes, uint32_t neuron)
{
  uint16_t winner = FLM_TRANSMITTER_UNNAMED;
  uint64_t most = 0;
  for (uint32_t transmitter = 0; transmitter < votes->len; transmitter++)
    {
      const GArray *tally = votes->pdata[transmitter];
      const uint64_t contacts = neuron < tally->len ? g_array_index (tally, uint64_t, neuron) : 0;
      if (contacts > 0 && contacts >= most)
        winner = contacts > most ? (uint16_t)transmitter : FLM_TRANSMITTER_UNCLEAR;
      most = MAX (most, contacts);
    }
  return winner;
}

void
flm_connectome_count_votes (FlmConnectome *connectome)
{
  for (uint32_t i = 0; i < connectome->roster.neurons->len; i++)
    {
      FlmNeuron *neuron = flm_neuron_index_neuron (&connectome->roster, i);
      if (neuron->transmitter == FLM_TRANSMITTER_UNNAMED)
        neuron->transmitter = elect (connectome->votes, i);
    }
}
