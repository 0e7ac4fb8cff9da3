/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The command @command{flm-study graph describe}

    What a selection cut cannot be seen in the graph that is left, so it comes from the card.  */

#include "cli/study/commands.h"
#include "graph/card.h"
#include "graph/describe.h"
#include "graph/npz.h"

#include <stdio.h>

static double
number (const json_t *object, const char *key)
{
  return json_number_value (json_object_get (object, key));
}

static void
print_degrees (const char *label, const json_t *degrees)
{
  printf ("%-19s%.0f to %.0f, median %.15g, mean %.2f\n", label, number (degrees, "least"),
          number (degrees, "most"), number (degrees, "median"), number (degrees, "mean"));
}

static void
print_signs (const char *label, double total, const json_t *signs)
{
  printf ("%-19s%.0f: %.0f excitatory, %.0f inhibitory, %.0f without a sign\n", label, total,
          number (signs, "excitatory"), number (signs, "inhibitory"), number (signs, "none"));
}

static void
print_text (const json_t *facts)
{
  print_signs ("neurons", number (facts, "neurons"), json_object_get (facts, "neuron_signs"));
  print_signs ("edges", number (facts, "edges"), json_object_get (facts, "edge_signs"));
  printf ("%-19s%.0f\n", "contacts", number (facts, "contacts"));
  printf ("%-19s%.0f\n", "pools", number (facts, "pools"));
  print_degrees ("in-degree", json_object_get (facts, "in_degree"));
  print_degrees ("out-degree", json_object_get (facts, "out_degree"));
  printf ("%-19s%.0f\n", "isolated neurons", number (facts, "isolated_neurons"));
  printf ("%-19s%.0f\n", "self-loops", number (facts, "self_edges"));
  printf ("%-19s%.6f\n", "reciprocity", number (facts, "reciprocity"));
  printf ("%-19s%.0f; the largest has %.0f neurons\n", "strong components",
          number (facts, "strong_components"), number (facts, "largest_strong_component"));
  if (json_is_null (json_object_get (facts, "spectral_radius")))
    printf ("%-19sunknown: the iteration did not converge\n", "spectral radius");
  else
    printf ("%-19s%.6f\n", "spectral radius", number (facts, "spectral_radius"));
  const json_t *selection = json_object_get (facts, "selection");
  if (json_is_null (selection))
    printf ("%-19sunknown: no card of this graph's import lies beside it\n", "selection cut");
  else
    printf ("%-19s%.2f%% of all contacts, %.2f%% of the kept neurons' contacts\n", "selection cut",
            100 * number (selection, "cut_share"), 100 * number (selection, "boundary_share"));
  printf ("%-19s%s\n", "wiring digest",
          json_string_value (json_object_get (facts, "wiring_sha256")));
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
  g_autoptr (json_t) facts = json_pack ("{si}", "format", 1);
  json_object_update_new (facts, flm_graph_describe (graph));
  json_object_update_new (
      facts, json_pack ("{sO?}", "selection", json_object_get (import_card, "selection")));
  g_autofree char *text = as_json ? flm_json_format (facts) : NULL;
  if (text)
    fputs (text, stdout);
  else
    print_text (facts);
  return true;
}

const FlmCommand flm_graph_describe_command = {
  .name = "graph describe",
  .operands = "IN.npz",
  .summary = "Give a graph's size, degrees, components and spectral radius.",
  .run = run,
};
