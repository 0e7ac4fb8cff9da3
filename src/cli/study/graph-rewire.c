/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The command @command{flm-study graph rewire}

    It writes the null that a condition with the same kind and seed would train on.  The null's card
    holds the measured graph's, so its sources keep their credit.  */

#include "base/output.h"
#include "cli/study/commands.h"
#include "graph/card.h"
#include "graph/npz.h"
#include "graph/null.h"

#include <stdio.h>

static void
print_summary (const FlmGraph *null, const json_t *record)
{
  const intmax_t surviving = json_integer_value (json_object_get (record, "surviving_edges"));
  const json_t *changed = json_object_get (record, "changed_weights");
  if (changed)
    printf ("Changed %jd of %u weights.\n", (intmax_t)json_integer_value (changed), null->edges);
  else
    printf ("Accepted %jd of %jd proposals; %jd of %u edges are also in the measured graph.\n",
            (intmax_t)json_integer_value (json_object_get (record, "accepted")),
            (intmax_t)json_integer_value (json_object_get (record, "proposals")), surviving,
            null->edges);
}

static bool
write_null (const char *input, FlmNull null, const char *output, GError **error)
{
  g_autoptr (json_t) measured_card = NULL, record = NULL;
  g_autoptr (FlmGraph) measured = flm_graph_read (input, error);
  if (!measured || !flm_card_read (measured, input, &measured_card, error))
    return false;
  g_autoptr (FlmGraph) graph = flm_null_make (measured, null, &record, error);
  if (!graph)
    {
      g_prefix_error (error, "%s: ", input);
      return false;
    }
  g_autoptr (json_t) account
      = json_pack ("{sI sO so}", "seed", (json_int_t)null.seed, "null", record, "measured",
                   measured_card ? json_incref (measured_card)
                                 : json_pack ("{so}", "graph", flm_card_identify (measured)));
  if (!flm_card_write_with_graph (graph, account, output, error))
    return false;
  print_summary (graph, record);
  return true;
}

static bool
run (FlmInvocation *call, GError **error)
{
  g_autofree char *seed = NULL, *kind = NULL, *output = NULL;
  gboolean force = FALSE;
  const GOptionEntry options[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
      "Write the null here, and its card beside it", "OUT.npz" },
    { "seed", 0, 0, G_OPTION_ARG_FILENAME, &seed, "Seed the null", "S" },
    { "null", 0, 0, G_OPTION_ARG_FILENAME, &kind,
      "rewire (the default), rewire_proposals or shuffle_weights", "KIND" },
    FLM_OPTION_FORCE (&force),
    G_OPTION_ENTRY_NULL,
  };
  FlmNull null = { FLM_NULL_REWIRE, 0 };
  if (!flm_command_parse (call, options, 1, 1, error)
      || !flm_command_integer ("--seed", seed, 0, INT64_MAX, &null.seed, error))
    return false;
  if (kind && !flm_null_kind_parse (kind, &null.kind))
    return flm_fail (error, FLM_ERROR_USAGE,
                     "--null takes one of rewire, rewire_proposals, shuffle_weights, not '%s'",
                     kind);
  if (!seed || !output)
    return flm_fail (error, FLM_ERROR_USAGE, "%s is required", seed ? "-o OUT.npz" : "--seed");
  return flm_card_check_destination (FLM_CARD_REWIRE, output,
                                     (const char *const[]){ call->arguments[0], NULL }, force,
                                     error)
         && write_null (call->arguments[0], null, output, error);
}

const FlmCommand flm_graph_rewire_command = {
  .name = "graph rewire",
  .operands = "IN.npz --seed S -o OUT.npz",
  .summary = "Make a null of a graph.",
  .run = run,
};
