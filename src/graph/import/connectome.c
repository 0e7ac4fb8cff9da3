/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Taking in edge rows

    Every row ends in exactly one place: among the links, or in the tally of a reason for dropping
    it.  */

#include "graph/import/connectome.h"

#include <math.h>

enum
{
  MOST_VOTING = 32 /* transmitters */
};

json_t *
flm_connectome_add_source (FlmConnectome *connectome, const char *role, json_t *record)
{
  json_t *entry = json_pack ("{ss}", "role", role);
  json_object_update_new (entry, record);
  json_array_append_new (connectome->sources, entry);
  return entry;
}

/** An index that is still open belongs to an import that admits a neuron of which no table
    knows.  */

uint32_t
flm_connectome_admit (FlmConnectome *connectome, uint32_t neuron)
{
  if (neuron == FLM_NO_NEURON)
    return neuron;
  if (connectome->seen->len <= neuron)
    g_array_set_size (connectome->seen, neuron + 1);
  uint8_t *seen = &g_array_index (connectome->seen, uint8_t, neuron);
  if (!*seen)
    {
      FlmNeuron *met = flm_neuron_index_neuron (&connectome->index, neuron);
      met->in_edges = true;
      met->eligible |= !connectome->index.closed && !met->in_table;
      *seen = met->eligible ? FLM_SEEN | FLM_SEEN_ELIGIBLE : FLM_SEEN;
    }
  return *seen & FLM_SEEN_ELIGIBLE ? neuron : FLM_NO_NEURON;
}

/** A transmitter and a sign belong to a neuron, whatever its target, so rows to neurons that are
    not eligible bear on them too.  */

static bool
vote (FlmConnectome *connectome, FlmLink link, uint16_t transmitter, GError **error)
{
  while (connectome->votes->len <= transmitter)
    g_ptr_array_add (connectome->votes, g_array_new (FALSE, TRUE, sizeof (double)));
  GArray *contacts = connectome->votes->pdata[transmitter];
  if (contacts->len == 0 && ++connectome->voting > MOST_VOTING)
    return flm_fail (error, FLM_ERROR_INPUT, "the edge rows name more than %d transmitters",
                     MOST_VOTING);
  if (contacts->len <= link.source)
    g_array_set_size (contacts, link.source + 1);
  g_array_index (contacts, double, link.source) += link.contacts;
  return true;
}

static void
note_sign (FlmConnectome *connectome, uint32_t neuron, double value)
{
  if (neuron != FLM_NO_NEURON)
    g_array_index (connectome->seen, uint8_t, neuron)
        |= value < 0 ? FLM_SEEN_NEGATIVE : FLM_SEEN_POSITIVE;
}

void
flm_connectome_drop_row (FlmConnectome *connectome, FlmDropReason reason, double value)
{
  flm_tally_add (&connectome->read, fabs (value));
  flm_tally_add (&connectome->dropped[reason], fabs (value));
}

bool
flm_connectome_add_row (FlmConnectome *connectome, FlmLink row, uint16_t transmitter,
                        bool undirected, GError **error)
{
  const FlmLink link = { row.source, row.target, fabs (row.contacts) };
  const FlmDirection direction = connectome->import->direction;
  undirected = direction == FLM_DIRECTION_BY_KIND ? undirected : direction == FLM_DIRECTION_BOTH;
  if (link.contacts == 0)
    {
      flm_connectome_drop_row (connectome, FLM_DROP_NO_CONTACTS, 0);
      return true;
    }
  connectome->negative_rows += row.contacts < 0;
  connectome->fractional_rows += link.contacts != (double)(int64_t)link.contacts;
  note_sign (connectome, link.source, row.contacts);
  if (undirected)
    note_sign (connectome, link.target, row.contacts);
  if (link.source != FLM_NO_NEURON && transmitter != FLM_TRANSMITTER_UNNAMED
      && !vote (connectome, link, transmitter, error))
    return false;
  if (link.source == FLM_NO_NEURON || link.target == FLM_NO_NEURON)
    {
      const uint32_t inside = MIN (link.source, link.target);
      if (inside != FLM_NO_NEURON)
        flm_neuron_index_neuron (&connectome->index, inside)->outside += link.contacts;
      flm_connectome_drop_row (connectome, FLM_DROP_NOT_ELIGIBLE, link.contacts);
      return true;
    }
  if (connectome->links->len + 2 * connectome->undirected_links->len + undirected >= FLM_MAX_EDGES)
    return flm_fail (error, FLM_ERROR_LIMIT,
                     "more rows between eligible neurons than the limit of %d", FLM_MAX_EDGES);
  flm_tally_add (&connectome->read, link.contacts);
  g_array_append_val (undirected ? connectome->undirected_links : connectome->links, link);
  return true;
}

/** NumPy counts from 0, and MATLAB, R and Matrix Market from 1.  A table that counted otherwise
    than its matrix would give each neuron its neighbour's transmitter.  */

int64_t
flm_connectome_first_id (const FlmConnectome *connectome, uint64_t size, int64_t usual)
{
  const bool from_zero = flm_neuron_index_has (&connectome->index, 0);
  return from_zero != flm_neuron_index_has (&connectome->index, (int64_t)size) ? !from_zero : usual;
}

bool
flm_connectome_admit_number (FlmConnectome *connectome, int64_t id, uint32_t *neuron,
                             GError **error)
{
  char text[sizeof "-9223372036854775808"];
  const bool number = connectome->index.numbered;
  if (!number)
    g_snprintf (text, sizeof text, "%jd", (intmax_t)id);
  if (!(number ? flm_neuron_index_find (&connectome->index, id, neuron, error)
               : flm_neuron_index_read (&connectome->index, text, neuron, error)))
    return false;
  *neuron = flm_connectome_admit (connectome, *neuron);
  return true;
}

bool
flm_connectome_add_entry (FlmConnectome *connectome, uint32_t row, uint32_t column, double value,
                          bool symmetric, GError **error)
{
  const bool presynaptic = connectome->layout == FLM_EDGES_ROWS_PRESYNAPTIC;
  return value == 0
         || flm_connectome_add_row (
             connectome, (FlmLink){ presynaptic ? row : column, presynaptic ? column : row, value },
             FLM_TRANSMITTER_UNNAMED, symmetric, error);
}
