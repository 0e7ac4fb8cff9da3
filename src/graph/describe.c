/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Counting what a graph holds  */

#include "graph/describe.h"

#include "graph/radius.h"

#include <gsl/gsl_statistics_uint.h>
#include <math.h>

static uint32_t
group_size (const FlmGroups *groups, uint32_t group)
{
  return groups->start[group + 1] - groups->start[group];
}

static json_t *
describe_degrees (const FlmGraph *graph, const FlmGroups *edges)
{
  g_autofree unsigned *degree = g_new (unsigned, graph->neurons);
  for (uint32_t i = 0; i < graph->neurons; i++)
    degree[i] = group_size (edges, i);
  unsigned least = 0, most = 0;
  gsl_stats_uint_minmax (&least, &most, degree, 1, graph->neurons);
  return json_pack ("{sI sf sf sI}", "least", (json_int_t)least, "median",
                    gsl_stats_uint_median (degree, 1, graph->neurons), "mean",
                    (double)graph->edges / graph->neurons, "most", (json_int_t)most);
}

/* Counts neurons, or with OUTPUTS their edges.  */
static json_t *
describe_signs (const FlmGraph *graph, const FlmGroups *outputs)
{
  json_int_t count[3] = { 0 };
  for (uint32_t i = 0; i < graph->neurons; i++)
    count[graph->source_sign[i] + 1] += outputs ? group_size (outputs, i) : 1;
  return json_pack ("{sI sI sI}", "excitatory", count[2], "inhibitory", count[0], "none", count[1]);
}

typedef struct
{
  uint32_t self_edges, reciprocated, isolated;
  json_int_t contacts; /* stops at the largest that it can hold */
} Census;

static Census
take_census (const FlmGraph *graph, const FlmGroups *inputs, const FlmGroups *outputs)
{
  Census census = { 0 };
  g_autofree uint32_t *hears = g_new0 (uint32_t, graph->neurons); /* plus one */
  for (uint32_t i = 0; i < graph->neurons; i++)
    {
      census.isolated += group_size (inputs, i) + group_size (outputs, i) == 0;
      for (uint32_t k = outputs->start[i]; k < outputs->start[i + 1]; k++)
        hears[graph->row[outputs->item[k]]] = i + 1;
      for (uint32_t k = inputs->start[i]; k < inputs->start[i + 1]; k++)
        {
          const uint32_t e = inputs->item[k], source = graph->col[e];
          census.self_edges += source == i;
          census.reciprocated += source != i && hears[source] == i + 1;
          census.contacts += MIN (graph->contacts[e], INT64_MAX - census.contacts);
        }
    }
  return census;
}

static void
add_circulation (json_t *description, const FlmGraph *graph, const FlmGroups *inputs)
{
  g_auto (FlmComponents) components = flm_components_find (graph, inputs);
  uint32_t largest = 0;
  for (uint32_t c = 0; c < components.count; c++)
    largest = MAX (largest, group_size (&components.members, c));
  const double radius = flm_spectral_radius (graph, inputs, &components);
  json_object_set_new (description, "strong_components", json_integer (components.count));
  json_object_set_new (description, "largest_strong_component", json_integer (largest));
  json_object_set_new (description, "spectral_radius",
                       isnan (radius) ? json_null () : json_real (round (radius * 1e6) / 1e6));
}

json_t *
flm_graph_describe (const FlmGraph *graph)
{
  g_auto (FlmGroups) inputs = flm_groups_make (graph->row, graph->edges, graph->neurons);
  g_auto (FlmGroups) outputs = flm_groups_make (graph->col, graph->edges, graph->neurons);
  const Census census = take_census (graph, &inputs, &outputs);
  json_t *description = json_pack (
      "{sI sI sI sI sI sI so so so so sf}", "neurons", (json_int_t)graph->neurons, "edges",
      (json_int_t)graph->edges, "pools", (json_int_t)graph->pools, "contacts", census.contacts,
      "self_edges", (json_int_t)census.self_edges, "isolated_neurons", (json_int_t)census.isolated,
      "in_degree", describe_degrees (graph, &inputs), "out_degree",
      describe_degrees (graph, &outputs), "neuron_signs", describe_signs (graph, NULL),
      "edge_signs", describe_signs (graph, &outputs), "reciprocity",
      (double)census.reciprocated / MAX (graph->edges - census.self_edges, 1U));
  add_circulation (description, graph, &inputs);
  const FlmDigest sources = flm_graph_sources_digest (graph);
  const FlmDigest wiring = flm_graph_wiring_digest (graph), pools = flm_graph_pools_digest (graph);
  json_object_set_new (description, "col_sha256", json_string (sources.hex));
  json_object_set_new (description, "wiring_sha256", json_string (wiring.hex));
  json_object_set_new (description, "pools_sha256", json_string (pools.hex));
  return description;
}
