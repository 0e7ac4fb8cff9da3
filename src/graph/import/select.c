/* SPDX-License-Identifier: GPL-3.0-or-later */

/** From rows to a graph

    Rows are ordered by counting sorts, so time grows with their number and no faster, and every
    later step drops them in place.  */

#include "graph/import/connectome.h"
#include "random/pcg64.h"

enum
{
  USUAL_POOLS = 128
};

static FlmLink *
links_of (const FlmConnectome *connectome)
{
  return (FlmLink *)connectome->links->data;
}

static void
scatter (const FlmLink *from, FlmLink *to, uint32_t count, uint32_t neurons, bool by_target)
{
  g_autofree uint32_t *next = g_new0 (uint32_t, neurons + 1);
  for (uint32_t i = 0; i < count; i++)
    next[(by_target ? from[i].target : from[i].source) + 1]++;
  for (uint32_t i = 0; i < neurons; i++)
    next[i + 1] += next[i];
  for (uint32_t i = 0; i < count; i++)
    to[next[by_target ? from[i].target : from[i].source]++] = from[i];
}

/* By target, then source.  */
static void
sort_links (FlmConnectome *connectome, uint32_t neurons)
{
  const uint32_t count = connectome->links->len;
  g_autofree FlmLink *scratch = g_new0 (FlmLink, count);
  scatter (links_of (connectome), scratch, count, neurons, false);
  scatter (scratch, links_of (connectome), count, neurons, true);
}

static bool
sum_pairs (FlmConnectome *connectome, GError **error)
{
  FlmLink *links = links_of (connectome);
  uint32_t kept = 0;
  sort_links (connectome, connectome->roster.neurons->len);
  for (uint32_t i = 0; i < connectome->links->len; connectome->pairs++)
    {
      FlmLink pair = links[i++];
      for (; i < connectome->links->len && links[i].source == pair.source
             && links[i].target == pair.target;
           i++)
        if (__builtin_add_overflow (pair.contacts, links[i].contacts, &pair.contacts))
          return flm_fail (error, FLM_ERROR_LIMIT, "a pair has more contacts than the limit of %u",
                           UINT32_MAX);
      if (pair.contacts >= connectome->import->least_contacts)
        links[kept++] = pair;
      else
        flm_tally_add (&connectome->dropped[FLM_DROP_FEW_CONTACTS], pair.contacts);
    }
  g_array_set_size (connectome->links, kept);
  return true;
}

typedef struct
{
  const FlmNeuronIndex *roster;
  const uint64_t *contacts; /* by neuron, to rank them; or NULL, to order them by type */
} Order;

static int
compare_neurons (const void *first, const void *second, void *context)
{
  const Order *order = context;
  const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
  const int lead = order->contacts ? (order->contacts[a] < order->contacts[b])
                                         - (order->contacts[a] > order->contacts[b])
                                   : g_strcmp0 (flm_neuron_index_neuron (order->roster, a)->type,
                                                flm_neuron_index_neuron (order->roster, b)->type);
  return lead ? lead : flm_neuron_index_compare (order->roster, a, b);
}

static bool
choose_neurons (const FlmConnectome *connectome, GArray *kept, GError **error)
{
  const FlmNeuronIndex *roster = &connectome->roster;
  const uint32_t top = connectome->import->top;
  for (uint32_t i = 0; i < roster->neurons->len; i++)
    {
      const FlmNeuron *neuron = flm_neuron_index_neuron (roster, i);
      if (neuron->eligible && (neuron->in_edges || (top && neuron->in_table)))
        g_array_append_val (kept, i);
    }
  if (kept->len < top)
    return flm_fail (error, FLM_ERROR_INPUT, "--top asks for %u neurons, but only %u are eligible",
                     top, kept->len);
  if (top)
    {
      g_autofree uint64_t *contacts = g_new0 (uint64_t, roster->neurons->len);
      const FlmLink *links = links_of (connectome);
      for (uint32_t i = 0; i < connectome->links->len; i++)
        {
          contacts[links[i].source] += links[i].contacts;
          contacts[links[i].target] += links[i].contacts;
        }
      g_array_sort_with_data (kept, compare_neurons, &(Order){ roster, contacts });
      g_array_set_size (kept, top);
    }
  g_array_sort_with_data (kept, compare_neurons, &(Order){ roster, NULL });
  return true;
}

/** Random signs are a draw without replacement, in the graph's order, so the share of inhibitory
    neurons is as near the stated one as it can be.  */

static int8_t *
assign_signs (const FlmConnectome *connectome, const GArray *kept)
{
  const FlmImport *import = connectome->import;
  int8_t *sign = g_new0 (int8_t, kept->len);
  FlmPcg64 generator = flm_pcg64_seed (import->seed);
  uint32_t wanted
      = import->signs == FLM_SIGNS_RANDOM ? (kept->len * import->inhibitory_percent + 50) / 100 : 0;
  for (uint32_t i = 0; i < kept->len; i++)
    if (import->signs == FLM_SIGNS_TRANSMITTERS)
      {
        const FlmNeuron *neuron
            = flm_neuron_index_neuron (&connectome->roster, g_array_index (kept, uint32_t, i));
        sign[i] = flm_transmitter (&connectome->transmitters, neuron->transmitter)->sign;
      }
    else
      {
        sign[i] = flm_pcg64_below (&generator, kept->len - i) < wanted ? -1 : 1;
        wanted -= sign[i] < 0;
      }
  return sign;
}

/* Keeps the pairs that become edges, and numbers their neurons as the graph does.  */
static void
cut_links (FlmConnectome *connectome, const GArray *kept, const int8_t *sign)
{
  g_autofree uint32_t *place = g_new0 (uint32_t, connectome->roster.neurons->len); /* plus one */
  for (uint32_t i = 0; i < kept->len; i++)
    {
      const uint32_t neuron = g_array_index (kept, uint32_t, i);
      place[neuron] = i + 1;
      connectome->boundary_contacts
          += flm_neuron_index_neuron (&connectome->roster, neuron)->outside;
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
        flm_tally_add (&connectome->dropped[FLM_DROP_NO_SIGN], links[i].contacts);
      else
        links[count++] = (FlmLink){ source - 1, target - 1, links[i].contacts };
    }
  g_array_set_size (connectome->links, count);
}

static bool
check_remainder (const FlmConnectome *connectome, uint32_t neurons, GError **error)
{
  static const char *const causes[FLM_DROP_REASONS] = {
    [FLM_DROP_EDGE_FILTER] = "no row passes --where-edge",
    [FLM_DROP_NO_CONTACTS] = "every row has 0 contacts",
    [FLM_DROP_NOT_ELIGIBLE] = "no row joins two eligible neurons",
    [FLM_DROP_FEW_CONTACTS] = "no pair has as many contacts as --min-contacts asks",
    [FLM_DROP_NOT_TOP] = "no pair joins two of the neurons that --top keeps",
    [FLM_DROP_NO_SIGN] = ("no source has a transmitter with a sign; give transmitters with "
                          "--neurons, or choose --signs excitatory or --signs random"),
  };
  for (int reason = FLM_DROP_REASONS - 1; connectome->links->len == 0 && reason >= 0; reason--)
    if (connectome->dropped[reason].count > 0)
      return flm_fail (error, FLM_ERROR_INPUT, "no edge is left: %s", causes[reason]);
  return connectome->import->pools <= neurons
         || flm_fail (error, FLM_ERROR_INPUT, "%u neurons cannot fill %u pools", neurons,
                      connectome->import->pools);
}

static FlmGraph *
build_graph (const FlmConnectome *connectome, const GArray *kept, const int8_t *sign)
{
  const uint32_t pools = connectome->import->pools;
  FlmGraph *graph = flm_graph_new (kept->len, connectome->links->len,
                                   pools ? pools : MIN (kept->len, (uint32_t)USUAL_POOLS));
  for (uint32_t i = 0; i < graph->neurons; i++)
    {
      const uint32_t neuron = g_array_index (kept, uint32_t, i);
      graph->body_ids[i] = connectome->roster.named
                               ? i
                               : flm_neuron_index_neuron (&connectome->roster, neuron)->id;
      graph->source_sign[i] = sign[i];
    }
  const FlmLink *links = links_of (connectome);
  for (uint32_t e = 0; e < graph->edges; e++)
    {
      graph->row[e] = links[e].target;
      graph->col[e] = links[e].source;
      graph->contacts[e] = links[e].contacts;
    }
  flm_graph_assign_weights (graph);
  flm_graph_assign_pools (graph);
  return graph;
}

FlmGraph *
flm_connectome_select (FlmConnectome *connectome, GArray *kept, GError **error)
{
  if (!sum_pairs (connectome, error) || !choose_neurons (connectome, kept, error))
    return NULL;
  g_autofree int8_t *sign = assign_signs (connectome, kept);
  cut_links (connectome, kept, sign);
  if (!check_remainder (connectome, kept->len, error))
    return NULL;
  sort_links (connectome, kept->len);
  return build_graph (connectome, kept, sign);
}
