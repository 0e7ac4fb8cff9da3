/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The account of an import

    The card says what was read, by what rules, and where every contact went.  The command prints
    from it, and a report's methods are written from it.  */

#include "graph/cell.h"
#include "graph/import/connectome.h"

/* A count stays an integer.  */
static json_t *
amount (double contacts)
{
  return contacts < 0x1p53 && contacts == (double)(json_int_t)contacts
             ? json_integer ((json_int_t)contacts)
             : json_real (contacts);
}

static json_t *
list_strings (char *const *strings)
{
  json_t *list = json_array ();
  for (; strings && *strings; strings++)
    json_array_append_new (list, flm_cell_json (*strings));
  return list;
}

static json_t *
list_rules (const FlmConnectome *connectome, const FlmGraph *graph)
{
  const FlmImport *import = connectome->import;
  json_t *rules = json_pack (
      "{ss so so so so? sI ss so}", "layout", flm_edge_layout_names[connectome->layout], "where",
      list_strings (import->where), "where_edge", list_strings (import->where_edge), "min_contacts",
      amount (import->least_contacts), "top", import->top ? json_integer (import->top) : NULL,
      "pools", (json_int_t)graph->pools, "signs", flm_sign_rule_names[import->signs], "sign",
      list_strings (import->sign_of));
  if (import->direction != FLM_DIRECTION_BY_KIND)
    json_object_set_new (rules, "undirected",
                         json_boolean (import->direction == FLM_DIRECTION_BOTH));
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
    [FLM_DROP_NO_NEURON] = { "no_neuron", "had no neuron at one end" },
    [FLM_DROP_NO_CONTACTS] = { "no_contacts", "had no contacts" },
    [FLM_DROP_NOT_ELIGIBLE] = { "not_eligible", "touched a neuron that is not eligible" },
    [FLM_DROP_FEW_CONTACTS] = { "few_contacts", "had too few contacts" },
    [FLM_DROP_NOT_TOP] = { "not_top", "touched a neuron outside the top" },
    [FLM_DROP_NO_SIGN] = { "no_sign", "came from a neuron of sign 0" },
  };
  json_t *dropped = json_object ();
  for (FlmDropReason reason = 0; reason < FLM_DROP_REASONS; reason++)
    json_object_set_new (dropped, reasons[reason][0],
                         json_pack ("{sI so ss}", reason < FLM_DROP_FEW_CONTACTS ? "rows" : "pairs",
                                    (json_int_t)connectome->dropped[reason].count, "contacts",
                                    amount (connectome->dropped[reason].contacts), "why",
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
  for (uint32_t i = 0; i < connectome->index.neurons->len; i++)
    {
      const FlmNeuron *neuron = flm_neuron_index_neuron (&connectome->index, i);
      in_tables += neuron->in_table;
      eligible += neuron->eligible && (neuron->in_table || neuron->in_edges);
      unconnected += neuron->eligible && neuron->in_table && !neuron->in_edges;
      unknown += !neuron->in_table && !neuron->in_edges;
    }
  for (uint32_t i = 0; i < kept->len; i++)
    {
      const FlmNeuron *neuron
          = flm_neuron_index_neuron (&connectome->index, g_array_index (kept, uint32_t, i));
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
  g_autofree json_int_t *neurons = g_new0 (json_int_t, set->all->len);
  for (uint32_t i = 0; i < kept->len; i++)
    neurons[flm_neuron_index_neuron (&connectome->index, g_array_index (kept, uint32_t, i))
                ->transmitter]++;
  json_t *list = json_array ();
  for (uint32_t i = 0; i < set->all->len; i++)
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
measure_selection (const FlmConnectome *connectome)
{
  const FlmTally *dropped = connectome->dropped;
  const double cut = dropped[FLM_DROP_NOT_ELIGIBLE].contacts + dropped[FLM_DROP_NOT_TOP].contacts;
  const double inside = connectome->kept_contacts + dropped[FLM_DROP_NO_SIGN].contacts;
  const double all = cut + inside + dropped[FLM_DROP_FEW_CONTACTS].contacts;
  const double boundary = connectome->boundary_contacts;
  return json_pack ("{so sf so sf}", "cut_contacts", amount (cut), "cut_share", cut / all,
                    "boundary_contacts", amount (boundary), "boundary_share",
                    boundary / (boundary + inside));
}

static json_t *
count_read (const FlmConnectome *connectome)
{
  return json_pack (
      "{sI so sI sI sI sI so sI}", "rows", (json_int_t)connectome->read.count, "contacts",
      amount (connectome->read.contacts), "negative_rows", (json_int_t)connectome->negative_rows,
      "fractional_rows", (json_int_t)connectome->fractional_rows, "summed_rows",
      (json_int_t)connectome->summed_rows, "mirrored_pairs", (json_int_t)connectome->mirrored.count,
      "mirrored_contacts", amount (connectome->mirrored.contacts), "eligible_pairs",
      (json_int_t)connectome->pairs);
}

static json_t *
list_annotations (const FlmGraph *graph)
{
  json_t *names = json_array ();
  for (uint32_t i = 0; i < graph->annotations->len; i++)
    json_array_append_new (names, json_string (flm_graph_annotation (graph, i)->name));
  return names;
}

json_t *
flm_connectome_card (const FlmConnectome *connectome, const FlmGraph *graph, const GArray *kept)
{
  json_t *card
      = json_pack ("{sO so so so s{sI so} so so so so}", "sources", connectome->sources, "rules",
                   list_rules (connectome, graph), "read", count_read (connectome), "dropped",
                   list_dropped (connectome), "kept", "edges", (json_int_t)graph->edges, "contacts",
                   amount (connectome->kept_contacts), "selection", measure_selection (connectome),
                   "neurons", count_neurons (connectome, graph, kept), "transmitters",
                   count_transmitters (connectome, kept), "annotations", list_annotations (graph));
  if (connectome->index.named)
    {
      json_t *names = json_array ();
      for (uint32_t i = 0; i < kept->len; i++)
        json_array_append_new (
            names, json_string (connectome->index.names->pdata[g_array_index (kept, uint32_t, i)]));
      json_object_set_new (card, "names", names);
    }
  return card;
}
