/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The account of an import  */

#include "graph/cell.h"
#include "graph/import/connectome.h"

static json_t *
list_strings (char *const *strings)
{
  json_t *list = json_array ();
  for (; strings && *strings; strings++)
    json_array_append_new (list, flm_cell_json (*strings));
  return list;
}

static json_t *
list_rules (const FlmImport *import, const FlmGraph *graph)
{
  json_t *rules = json_pack (
      "{ss so so sI so? sI ss so}", "layout", flm_edge_layout_names[import->layout], "where",
      list_strings (import->where), "where_edge", list_strings (import->where_edge), "min_contacts",
      (json_int_t)import->least_contacts, "top", import->top ? json_integer (import->top) : NULL,
      "pools", (json_int_t)graph->pools, "signs", flm_sign_rule_names[import->signs], "sign",
      list_strings (import->sign_of));
  if (import->signs == FLM_SIGNS_RANDOM)
    json_object_update_new (rules, json_pack ("{sI sI}", "inhibitory_percent",
                                              (json_int_t)import->inhibitory_percent, "seed",
                                              (json_int_t)import->seed));
  return rules;
}

static json_t *
list_dropped (const FlmConnectome *connectome)
{
  static const char *const reasons[FLM_DROP_REASONS][2] = {
    [FLM_DROP_EDGE_FILTER] = { "edge_filter", "failed an edge filter" },
    [FLM_DROP_NO_CONTACTS] = { "no_contacts", "had no contacts" },
    [FLM_DROP_NOT_ELIGIBLE] = { "not_eligible", "touched a neuron that is not eligible" },
    [FLM_DROP_FEW_CONTACTS] = { "few_contacts", "had too few contacts" },
    [FLM_DROP_NOT_TOP] = { "not_top", "touched a neuron outside the top" },
    [FLM_DROP_NO_SIGN] = { "no_sign", "came from a neuron of sign 0" },
  };
  json_t *dropped = json_object ();
  for (FlmDropReason reason = 0; reason < FLM_DROP_REASONS; reason++)
    json_object_set_new (dropped, reasons[reason][0],
                         json_pack ("{sI sI ss}", reason < FLM_DROP_FEW_CONTACTS ? "rows" : "pairs",
                                    (json_int_t)connectome->dropped[reason].count, "contacts",
                                    (json_int_t)connectome->dropped[reason].contacts, "why",
                                    reasons[reason][1]));
  return dropped;
}

static json_int_t
count_isolated (const FlmGraph *graph)
{
  g_autofree bool *wired = g_new0 (bool, graph->neurons);
  for (uint32_t e = 0; e < graph->edges; e++)
    wired[graph->row[e]] = wired[graph->col[e]] = true;
  json_int_t isolated = 0;
  for (uint32_t i = 0; i < graph->neurons; i++)
    isolated += !wired[i];
  return isolated;
}

static json_t *
count_neurons (const FlmConnectome *connectome, const FlmGraph *graph, const GArray *kept)
{
  json_int_t in_tables = 0, eligible = 0, unconnected = 0, unknown = 0;
  json_int_t untabled = 0, untyped = 0, voted = 0;
  for (uint32_t i = 0; i < connectome->roster.neurons->len; i++)
    {
      const FlmNeuron *neuron = flm_neuron_index_neuron (&connectome->roster, i);
      in_tables += neuron->in_table;
      eligible += neuron->eligible && (neuron->in_table || neuron->in_edges);
      unconnected += neuron->eligible && neuron->in_table && !neuron->in_edges;
      unknown += !neuron->in_table && !neuron->in_edges;
    }
  for (uint32_t i = 0; i < kept->len; i++)
    {
      const FlmNeuron *neuron
          = flm_neuron_index_neuron (&connectome->roster, g_array_index (kept, uint32_t, i));
      untabled += !neuron->in_table;
      untyped += !neuron->type;
      voted += neuron->transmitter != FLM_TRANSMITTER_UNNAMED && !neuron->transmitter_table;
    }
  return json_pack ("{sI sI sI sI sI sI sI sI sI sI}", "in_tables", in_tables,
                    "table_disagreements", (json_int_t)connectome->disagreements,
                    "listed_but_unknown", unknown, "eligible", eligible, "eligible_in_no_edge_row",
                    unconnected, "kept", (json_int_t)kept->len, "kept_in_no_table", untabled,
                    "kept_without_type", untyped, "kept_without_edge", count_isolated (graph),
                    "kept_with_transmitter_from_edges", voted);
}

static json_t *
count_transmitters (const FlmConnectome *connectome, const GArray *kept)
{
  const FlmTransmitters *set = &connectome->transmitters;
  g_autofree json_int_t *neurons = g_new0 (json_int_t, set->known->len);
  for (uint32_t i = 0; i < kept->len; i++)
    neurons[flm_neuron_index_neuron (&connectome->roster, g_array_index (kept, uint32_t, i))
                ->transmitter]++;
  json_t *list = json_array ();
  for (uint32_t i = 0; i < set->known->len; i++)
    {
      const FlmTransmitter *transmitter = flm_transmitter (set, (uint16_t)i);
      if (neurons[i] > 0 && connectome->import->signs == FLM_SIGNS_TRANSMITTERS)
        json_array_append_new (list, json_pack ("{ss si sI}", "name", transmitter->name, "sign",
                                                transmitter->sign, "neurons", neurons[i]));
    }
  return list;
}

/** Choosing neurons cuts contacts in two senses: of all that passed the edge filters, and of those
    that the kept neurons had.  The second says how much of their input and output is gone.  */

static json_t *
measure_selection (const FlmConnectome *connectome, uint64_t kept_contacts)
{
  const FlmTally *dropped = connectome->dropped;
  const uint64_t all = connectome->read.contacts - dropped[FLM_DROP_EDGE_FILTER].contacts;
  const uint64_t cut = dropped[FLM_DROP_NOT_ELIGIBLE].contacts + dropped[FLM_DROP_NOT_TOP].contacts;
  const uint64_t inside = kept_contacts + dropped[FLM_DROP_NO_SIGN].contacts;
  const uint64_t boundary = connectome->boundary_contacts;
  return json_pack ("{sI sf sI sf}", "cut_contacts", (json_int_t)cut, "cut_share",
                    (double)cut / (double)all, "boundary_contacts", (json_int_t)boundary,
                    "boundary_share", (double)boundary / (double)(boundary + inside));
}

json_t *
flm_connectome_card (const FlmConnectome *connectome, const FlmGraph *graph, const GArray *kept)
{
  uint64_t contacts = 0;
  for (uint32_t e = 0; e < graph->edges; e++)
    contacts += (uint64_t)graph->contacts[e];
  json_t *card = json_pack (
      "{sO so s{sI sI sI} so s{sI sI} so so so}", "sources", connectome->sources, "rules",
      list_rules (connectome->import, graph), "read", "rows", (json_int_t)connectome->read.count,
      "contacts", (json_int_t)connectome->read.contacts, "eligible_pairs",
      (json_int_t)connectome->pairs, "dropped", list_dropped (connectome), "kept", "edges",
      (json_int_t)graph->edges, "contacts", (json_int_t)contacts, "selection",
      measure_selection (connectome, contacts), "neurons", count_neurons (connectome, graph, kept),
      "transmitters", count_transmitters (connectome, kept));
  if (connectome->roster.named)
    {
      json_t *names = json_array ();
      for (uint32_t i = 0; i < kept->len; i++)
        json_array_append_new (
            names,
            json_string (connectome->roster.names->pdata[g_array_index (kept, uint32_t, i)]));
      json_object_set_new (card, "names", names);
    }
  return card;
}
