/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The command @command{flm-study graph describe}

    It prints a graph's description and its starting radius.  What a selection cut cannot be seen in
    the graph that is left, so that comes from the card.  */

#include "cli/study/commands.h"
#include "graph/card.h"
#include "graph/describe.h"
#include "graph/npz.h"

#include <math.h>
#include <stdio.h>

#define LABEL "%-19s"

static void
print_degrees (const char *label, FlmDegrees degrees)
{
  printf (LABEL "%u to %u, median %.15g, mean %.2f\n", label, degrees.least, degrees.most,
          degrees.median, degrees.mean);
}

static void
print_signs (const char *label, uint32_t total, FlmSignCounts signs)
{
  printf (LABEL "%u: %u excitatory, %u inhibitory, %u without a sign\n", label, total,
          signs.excitatory, signs.inhibitory, signs.none);
}

static void
print_text (const FlmGraphDescription *graph, double start_radius, const json_t *selection)
{
  static const char unknown[] = "unknown: the iteration did not converge";
  print_signs ("neurons", graph->neurons, graph->neuron_signs);
  print_signs ("edges", graph->edges, graph->edge_signs);
  printf (LABEL "%ju\n", "contacts", (uintmax_t)graph->contacts);
  printf (LABEL "%u\n", "pools", graph->pools);
  print_degrees ("in-degree", graph->in_degree);
  print_degrees ("out-degree", graph->out_degree);
  printf (LABEL "%u\n", "isolated neurons", graph->isolated_neurons);
  printf (LABEL "%u\n", "self-loops", graph->self_edges);
  printf (LABEL "%.6f\n", "reciprocity", graph->reciprocity);
  printf (LABEL "%u; the largest has %u neurons\n", "strong components", graph->strong_components,
          graph->largest_strong_component);
  if (isnan (graph->spectral_radius))
    printf (LABEL "%s\n", "spectral radius", unknown);
  else
    printf (LABEL "%.6f\n", "spectral radius", graph->spectral_radius);
  if (isnan (start_radius))
    printf (LABEL "%s\n", "starting radius", unknown);
  else
    printf (LABEL "%.4g\n", "starting radius", start_radius);
  if (selection && !json_is_null (selection))
    printf (LABEL "%.2f%% of all contacts, %.2f%% of the kept neurons' contacts\n", "selection cut",
            100 * json_number_value (json_object_get (selection, "cut_share")),
            100 * json_number_value (json_object_get (selection, "boundary_share")));
  else
    printf (LABEL "unknown: no card of this graph's import lies beside it\n", "selection cut");
  printf (LABEL "%s\n", "wiring digest", graph->wiring_sha256.hex);
}

static void
print_json (const FlmGraphDescription *graph, double start_radius, json_t *selection)
{
  g_autoptr (json_t) facts = json_pack ("{si}", "format", 1);
  json_object_update_new (facts, flm_record_to_json (FLM_SCHEMA (FlmGraphDescription), graph));
  json_object_update_new (
      facts, json_pack ("{so sO?}", "rho", flm_json_finite (start_radius), "selection", selection));
  g_autofree char *text = flm_json_format (facts);
  fputs (text, stdout);
}

static bool
run (FlmInvocation *call, GError **error)
{
  gboolean as_json = FALSE;
  const GOptionEntry options[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON", NULL },
    G_OPTION_ENTRY_NULL,
  };
  if (!flm_command_parse (call, options, 1, 1, error))
    return false;
  g_autoptr (json_t) card = NULL;
  g_autoptr (FlmGraph) graph = flm_graph_read (call->arguments[0], error);
  if (!graph || !flm_card_read (graph, call->arguments[0], &card, error))
    return false;
  const json_t *import_card = card;
  while (json_object_get (import_card, "measured"))
    import_card = json_object_get (import_card, "measured");
  json_t *selection = json_object_get (import_card, "selection");
  double start_radius;
  const FlmGraphDescription description = flm_graph_describe (graph, &start_radius);
  if (as_json)
    print_json (&description, start_radius, selection);
  else
    print_text (&description, start_radius, selection);
  return true;
}

const FlmCommand flm_graph_describe_command = {
  .name = "graph describe",
  .operands = "IN.npz",
  .summary = "Give a graph's size, degrees, components and spectral radius.",
  .run = run,
};
