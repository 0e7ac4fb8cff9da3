/* SPDX-License-Identifier: GPL-3.0-or-later */

/** From pairs to a graph

    The neurons are chosen and put in order, and the pairs between them become its edges.  */

#include "graph/import/connectome.h"

#include <math.h>

enum
{
  USUAL_POOLS = 128
};

static FlmLink *
links_of (const FlmConnectome *connectome)
{
  return (FlmLink *)connectome->links->data;
}

typedef struct
{
  const FlmNeuronIndex *index;
  const double *contacts; /* by neuron, to rank them; or NULL, to order them by type */
} Order;

static int
compare_neurons (const void *first, const void *second, void *context)
{
  const Order *order = context;
  const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
  const int lead = order->contacts ? (order->contacts[a] < order->contacts[b])
                                         - (order->contacts[a] > order->contacts[b])
                                   : g_strcmp0 (flm_neuron_index_neuron (order->index, a)->type,
                                                flm_neuron_index_neuron (order->index, b)->type);
  return lead ? lead : flm_neuron_index_compare (order->index, a, b);
}

static bool
choose_neurons (const FlmConnectome *connectome, GArray *kept, GError **error)
{
  const FlmNeuronIndex *index = &connectome->index;
  const uint32_t top = connectome->import->top;
  for (uint32_t i = 0; i < index->neurons->len; i++)
    {
      const FlmNeuron *neuron = flm_neuron_index_neuron (index, i);
      if (neuron->eligible && (neuron->in_edges || (top && neuron->in_table)))
        g_array_append_val (kept, i);
    }
  if (kept->len < top)
    return flm_fail (error, FLM_ERROR_INPUT, "--top asks for %u neurons, but only %u are eligible",
                     top, kept->len);
  if (top)
    {
      g_autofree double *contacts = g_new0 (double, index->neurons->len);
      const FlmLink *links = links_of (connectome);
      for (uint32_t i = 0; i < connectome->links->len; i++)
        {
          contacts[links[i].source] += links[i].contacts;
          contacts[links[i].target] += links[i].contacts;
        }
      g_array_sort_with_data (kept, compare_neurons, &(Order){ index, contacts });
      g_array_set_size (kept, top);
    }
  g_array_sort_with_data (kept, compare_neurons, &(Order){ index, NULL });
  return true;
}

/* Keeps the pairs that become edges, and numbers their neurons as the graph does.  LOST
   receives the contacts that had no sign, by transmitter.  */
static void
cut_links (FlmConnectome *connectome, const GArray *kept, const int8_t *sign, double *lost)
{
  g_autofree uint32_t *place = g_new0 (uint32_t, connectome->index.neurons->len); /* plus one */
  for (uint32_t i = 0; i < kept->len; i++)
    {
      const uint32_t neuron = g_array_index (kept, uint32_t, i);
      place[neuron] = i + 1;
      connectome->boundary_contacts
          += flm_neuron_index_neuron (&connectome->index, neuron)->outside;
    }
  FlmLink *links = links_of (connectome);
  uint32_t count = 0;
  for (uint32_t i = 0; i < connectome->links->len; i++)
    {
      const uint32_t source = place[links[i].source], target = place[links[i].target];
      if (!source != !target)
        connectome->boundary_contacts += links[i].contacts;
      if (!source || !target)
        flm_tally_add (&connectome->dropped[FLM_DROP_NOT_TOP], links[i].contacts);
      else if (sign[source - 1] == 0)
        {
          flm_tally_add (&connectome->dropped[FLM_DROP_NO_SIGN], links[i].contacts);
          lost[flm_neuron_index_neuron (&connectome->index, links[i].source)->transmitter]
              += links[i].contacts;
        }
      else
        {
          connectome->kept_contacts += links[i].contacts;
          links[count++] = (FlmLink){ source - 1, target - 1, links[i].contacts };
        }
    }
  g_array_set_size (connectome->links, count);
}

static bool
check_remainder (const FlmConnectome *connectome, uint32_t neurons, GError **error)
{
  static const char *const causes[FLM_DROP_REASONS] = {
    [FLM_DROP_EDGE_FILTER] = "no row passes --where-edge",
    [FLM_DROP_NO_NEURON] = "no row names a neuron at both ends",
    [FLM_DROP_NO_CONTACTS] = "every row has 0 contacts",
    [FLM_DROP_NOT_ELIGIBLE] = "no row joins two eligible neurons",
    [FLM_DROP_FEW_CONTACTS] = "no pair has as many contacts as --min-contacts asks",
    [FLM_DROP_NOT_TOP] = "no pair joins two of the neurons that --top keeps",
    [FLM_DROP_NO_SIGN]
    = ("no source has a transmitter with a sign; give transmitters with "
       "--neurons or --transmitter-column, or choose --signs excitatory or --signs random "
       "--inhibitory 30 --seed 1"),
  };
  for (int reason = FLM_DROP_REASONS - 1; connectome->links->len == 0 && reason >= 0; reason--)
    if (connectome->dropped[reason].count > 0)
      return flm_fail (error, FLM_ERROR_INPUT, "no edge is left: %s", causes[reason]);
  return connectome->import->pools <= neurons
         || flm_fail (error, FLM_ERROR_INPUT, "%u neurons cannot fill %u pools", neurons,
                      connectome->import->pools);
}

/** A graph's contacts are whole, so a weight that is not is rounded there, to 1 at least.  */

static FlmGraph *
build_graph (const FlmConnectome *connectome, const GArray *kept, const int8_t *sign)
{
  const uint32_t pools = connectome->import->pools;
  FlmGraph *graph = flm_graph_new (kept->len, connectome->links->len,
                                   pools ? pools : MIN (kept->len, (uint32_t)USUAL_POOLS));
  for (uint32_t i = 0; i < graph->neurons; i++)
    {
      const uint32_t neuron = g_array_index (kept, uint32_t, i);
      graph->body_ids[i]
          = connectome->index.named ? i : flm_neuron_index_neuron (&connectome->index, neuron)->id;
      graph->source_sign[i] = sign[i];
    }
  const FlmLink *links = links_of (connectome);
  g_autofree double *strengths = g_new (double, graph->edges);
  for (uint32_t e = 0; e < graph->edges; e++)
    {
      graph->row[e] = links[e].target;
      graph->col[e] = links[e].source;
      strengths[e] = links[e].contacts;
      graph->contacts[e] = MAX (llround (strengths[e]), 1);
    }
  flm_graph_weigh (graph, strengths);
  flm_graph_assign_pools (graph);
  return graph;
}

FlmGraph *
flm_connectome_select (FlmConnectome *connectome, GArray *kept, GError **error)
{
  g_autofree int8_t *sign = NULL;
  g_autofree double *lost = g_new0 (double, connectome->transmitters.all->len);
  if (!choose_neurons (connectome, kept, error)
      || !(sign = flm_connectome_assign_signs (connectome, kept, error)))
    return NULL;
  cut_links (connectome, kept, sign, lost);
  if (!check_remainder (connectome, kept->len, error)
      || !flm_connectome_check_unknown (connectome, lost, error))
    return NULL;
  flm_links_sort (connectome->links, kept->len);
  return build_graph (connectome, kept, sign);
}
