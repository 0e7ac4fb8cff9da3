/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The command @command{flm-study graph rewire}

    It writes the null that a condition with the same kind, seed and @code{keep} would train on, and
    says what that kept and lost.  The null's card holds the measured graph's, so its sources keep their credit.  */

#include "base/output.h"
#include "cli/study/commands.h"
#include "graph/card.h"
#include "graph/cell.h"
#include "graph/npz.h"
#include "graph/nulls/comparison.h"

#include <stdio.h>

static void
print_summary (const FlmNullMaking *making, const FlmNullComparison *comparison)
{
  if (making->changed_weights >= 0)
    printf ("Changed %jd of %u weights.\n", (intmax_t)making->changed_weights, comparison->edges);
  else
    {
      if (making->proposals >= 0)
        printf ("Accepted %jd of %jd proposals; ", (intmax_t)making->accepted,
                (intmax_t)making->proposals);
      printf ("%u of %u edges are also in the measured graph.\n", comparison->surviving_edges,
              comparison->edges);
    }
  if (comparison->mixed)
    puts (json_is_true (comparison->mixed)
              ? "The chain mixed."
              : "The chain had not mixed: this null stays nearer to the graph than a true draw.");
  printf ("Correlations with the measured graph: in-degree %.3f, out-degree %.3f, in-strength "
          "%.3f, out-strength %.3f.\n",
          comparison->in_degree_correlation, comparison->out_degree_correlation,
          comparison->in_strength_correlation, comparison->out_strength_correlation);
  FLM_EACH (share, comparison->within_classes)
    {
      g_autofree char *column = flm_row_show ((FlmTableRow){ 1, &share->column });
      printf ("Edges within the %u classes of %s: %.1f%%, from %.1f%%.\n", share->classes, column,
              100 * share->null, 100 * share->measured);
    }
}

/* clang-format off */
FLM_RECORD (Account,
  (uint64_t, seed, ONE),
  (FlmString, keep, OPTIONAL_LIST),
  (FlmNullMaking, null, ONE),
  (FlmNullComparison, comparison, ONE),
  (FlmCard, measured, JSON))
/* clang-format on */

static bool
write_null (const char *input, const FlmNull *null, const char *output, GError **error)
{
  g_auto (FlmArena) arena = { 0 };
  Account account = { .seed = null->seed, .keep = null->keep };
  g_autoptr (FlmGraph) measured = flm_graph_read (input, error);
  if (!measured || !flm_card_read (measured, input, &account.measured, error))
    return false;
  account.measured = flm_arena_take_json (
      &arena, account.measured ?: json_pack ("{so}", "graph", flm_card_identify (measured)));
  g_autoptr (FlmGraph) graph = flm_null_make (measured, null, &arena, &account.null, error);
  if (!graph)
    {
      g_prefix_error (error, "%s: ", input);
      return false;
    }
  account.comparison = flm_null_compare (measured, graph, null, &account.null, &arena);
  g_autoptr (json_t) card = flm_record_to_json (FLM_SCHEMA (Account), &account);
  if (!flm_card_write_with_graph (graph, card, output, error))
    return false;
  print_summary (&account.null, &account.comparison);
  return true;
}

#define KINDS "rewire, rewire_proposals, shuffle_weights, random"

static bool
read_null (const char *kind, char *const *keep, FlmArena *arena, FlmNull *null, GError **error)
{
  if (kind && (!flm_null_kind_parse (kind, &null->kind) || null->kind == FLM_NULL_SUPPLIED))
    return flm_fail (error, FLM_ERROR_USAGE, "--null takes one of " KINDS ", not '%s'", kind);
  g_autoptr (GError) fault = NULL;
  for (; keep && *keep; keep++)
    if (!flm_null_add_keep (null, *keep, arena, &fault))
      return flm_fail (error, FLM_ERROR_USAGE, "--keep: %s", fault->message);
  return true;
}

static bool
run (FlmInvocation *call, GError **error)
{
  g_autofree char *seed = NULL, *kind = NULL, *output = NULL;
  g_auto (GStrv) keep = NULL;
  gboolean force = FALSE;
  const GOptionEntry options[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
      "Write the null here, and its card beside it", "OUT.npz" },
    { "seed", 0, 0, G_OPTION_ARG_FILENAME, &seed, "Seed the null", "S" },
    { "null", 0, 0, G_OPTION_ARG_FILENAME, &kind, "One of " KINDS "; by default the first",
      "KIND" },
    { "keep", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &keep,
      "Also keep reciprocity, strength, or the edges between a column's classes; may be repeated",
      "WHAT" },
    FLM_OPTION_FORCE (&force),
    G_OPTION_ENTRY_NULL,
  };
  g_auto (FlmArena) arena = { 0 };
  FlmNull null = { .kind = FLM_NULL_REWIRE };
  if (!flm_command_parse (call, options, 1, 1, error)
      || !flm_command_integer ("--seed", seed, 0, INT64_MAX, &null.seed, error)
      || !read_null (kind, keep, &arena, &null, error))
    return false;
  if (!seed || !output)
    return flm_fail (error, FLM_ERROR_USAGE, "%s is required", seed ? "-o OUT.npz" : "--seed");
  return flm_card_check_destination (FLM_CARD_REWIRE, output,
                                     (const char *const[]){ call->arguments[0], NULL }, force,
                                     error)
         && write_null (call->arguments[0], &null, output, error);
}

const FlmCommand flm_graph_rewire_command = {
  .name = "graph rewire",
  .operands = "IN.npz --seed S -o OUT.npz",
  .summary = "Make a null of a graph.",
  .run = run,
};
