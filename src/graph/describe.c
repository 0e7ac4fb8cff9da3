/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Counting what a graph holds

    All but the radius is read off the edges grouped by target and by source, in a pass or two.  */

#include "graph/describe.h"

#include "graph/radius.h"

#include <gsl/gsl_statistics_uint.h>
#include <math.h>

static FlmDegrees
describe_degrees (const FlmGraph *graph, const FlmGroups *edges)
{
  g_autofree unsigned *degree = g_new (unsigned, graph->neurons);
  for (uint32_t i = 0; i < graph->neurons; i++)
    degree[i] = flm_group_size (edges, i);
  FlmDegrees degrees = { .mean = (double)graph->edges / graph->neurons };
  gsl_stats_uint_minmax (&degrees.least, &degrees.most, degree, 1, graph->neurons);
  degrees.median = gsl_stats_uint_median (degree, 1, graph->neurons);
  return degrees;
}

/* Counts neurons, or with OUTPUTS their edges.  */
static FlmSignCounts
count_signs (const FlmGraph *graph, const FlmGroups *outputs)
{
  uint32_t count[3] = { 0 };
  for (uint32_t i = 0; i < graph->neurons; i++)
    count[graph->source_sign[i] + 1] += outputs ? flm_group_size (outputs, i) : 1;
  return (FlmSignCounts){ .excitatory = count[2], .inhibitory = count[0], .none = count[1] };
}

uint32_t *
flm_graph_mutual_partners (const FlmGraph *graph)
{
  g_auto (FlmGroups) inputs = flm_groups_make (graph->row, graph->edges, graph->neurons);
  g_auto (FlmGroups) outputs = flm_groups_make (graph->col, graph->edges, graph->neurons);
  g_autofree uint32_t *latest_source = g_new0 (uint32_t, graph->neurons); /* plus one */
  uint32_t *partners = g_new0 (uint32_t, graph->neurons);
  for (uint32_t i = 0; i < graph->neurons; i++)
    {
      for (uint32_t k = outputs.start[i]; k < outputs.start[i + 1]; k++)
        latest_source[graph->row[outputs.item[k]]] = i + 1;
      for (uint32_t k = inputs.start[i]; k < inputs.start[i + 1]; k++)
        {
          const uint32_t source = graph->col[inputs.item[k]];
          partners[i] += source != i && latest_source[source] == i + 1;
        }
    }
  return partners;
}

FlmGraphDescription
flm_graph_describe (const FlmGraph *graph, double *start_radius)
{
  g_auto (FlmGroups) inputs = flm_groups_make (graph->row, graph->edges, graph->neurons);
  g_auto (FlmGroups) outputs = flm_groups_make (graph->col, graph->edges, graph->neurons);
  g_auto (FlmComponents) components = flm_components_find (graph, &inputs);
  const double radius = flm_spectral_radius (graph, &inputs, &components, start_radius);
  FlmGraphDescription description = {
    .neurons = graph->neurons,
    .edges = graph->edges,
    .pools = graph->pools,
    .in_degree = describe_degrees (graph, &inputs),
    .out_degree = describe_degrees (graph, &outputs),
    .neuron_signs = count_signs (graph, NULL),
    .edge_signs = count_signs (graph, &outputs),
    .strong_components = components.count,
    .largest_strong_component = flm_group_size (&components.members, components.largest),
    .spectral_radius = round (radius * 1e6) / 1e6,
    .col_sha256 = flm_graph_sources_digest (graph),
    .wiring_sha256 = flm_graph_wiring_digest (graph),
    .pools_sha256 = flm_graph_pools_digest (graph),
  };
  for (uint32_t e = 0; e < graph->edges; e++)
    {
      description.self_edges += graph->row[e] == graph->col[e];
      description.contacts = MIN (description.contacts + (uint64_t)graph->contacts[e], INT64_MAX);
    }
  g_autofree uint32_t *partners = flm_graph_mutual_partners (graph);
  uint32_t mutual = 0;
  for (uint32_t i = 0; i < graph->neurons; i++)
    {
      description.isolated_neurons
          += flm_group_size (&inputs, i) + flm_group_size (&outputs, i) == 0;
      mutual += partners[i];
    }
  description.reciprocity = (double)mutual / MAX (graph->edges - description.self_edges, 1U);
  return description;
}
