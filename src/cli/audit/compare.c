/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The command @command{flm-audit compare}

    It needs no study, so it also compares runs of different studies, or of
    other programs that write the same shape of file.  Only the documents' rows
    count: totals are taken again from them.  */

#include "base/quote.h"
#include "cli/audit/commands.h"
#include "stats/bootstrap.h"
#include "store/migration.h"

#include <stdio.h>

typedef struct
{
  const char *path;
  FlmScores *scores;
} Side;

static FlmScores *
read_scores (const char *path, GError **error)
{
  g_autoptr (json_t) file = flm_json_read (path, error);
  const json_t *format = json_object_get (file, "format");
  if (!file
      || (format
          && !flm_format_check (json_integer_value (format), FLM_RECORD_FORMAT, path, error)))
    return NULL;
  json_t *score = json_object_get (file, "score");
  if (json_is_object (score))
    return flm_scores_from_json (score, path, error);
  g_set_error (error, FLM_ERROR, FLM_ERROR_INPUT, "%s: not a score file: it has no 'score'", path);
  return NULL;
}

static json_t *
side_to_json (Side side)
{
  g_autofree char *path = g_utf8_make_valid (side.path, -1);
  return json_pack ("{s:s, s:f}", "file", path, "bits_per_byte",
                    flm_scores_totals (side.scores).bits_per_byte);
}

static void
print_json (Side first, Side second, uint64_t draws, uint64_t seed, const FlmBootstrap *result)
{
  g_autoptr (json_t) record
      = json_pack ("{s:i, s:o, s:o, s:I, s:I, s:I}", "format", 1, "first", side_to_json (first),
                   "second", side_to_json (second), "documents", (json_int_t)first.scores->count,
                   "draws", (json_int_t)draws, "seed", (json_int_t)seed);
  json_object_update_new (record, flm_record_to_json (FLM_SCHEMA (FlmBootstrap), result));
  g_autofree char *text = flm_json_format (record);
  fputs (text, stdout);
}

static void
print_side (const char *label, Side side)
{
  g_autofree char *path = flm_quote_terminal (side.path, strlen (side.path));
  printf ("%-12s% .6f bits per byte  %s\n", label, flm_scores_totals (side.scores).bits_per_byte,
          path);
}

static void
print_text (Side first, Side second, uint64_t draws, uint64_t seed, const FlmBootstrap *result)
{
  print_side ("first", first);
  print_side ("second", second);
  printf ("%-12s% .6f (negative favours the first)\n", "difference", result->difference);
  if (result->no_interval)
    {
      printf ("%-12s none: %s\n", "95% interval", result->no_interval);
      return;
    }
  printf ("%-12s [%.6f, %.6f]\n\n"
          "The interval resamples %zu documents (%ju draws, seed %ju).  It holds for\n"
          "these two fitted models, not for others trained the same way.\n",
          "95% interval", result->lower, result->upper, first.scores->count, (uintmax_t)draws,
          (uintmax_t)seed);
}

static bool
run (FlmInvocation *call, GError **error)
{
  g_autofree char *seed_text = NULL, *draws_text = NULL;
  gboolean as_json = FALSE;
  const GOptionEntry options[] = {
    { "seed", 0, 0, G_OPTION_ARG_FILENAME, &seed_text, "Seed the resampling (required)", "S" },
    { "draws", 0, 0, G_OPTION_ARG_FILENAME, &draws_text, "Resample N times (10000)", "N" },
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON", NULL },
    G_OPTION_ENTRY_NULL,
  };
  uint64_t seed = 0, draws = FLM_BOOTSTRAP_DEFAULT_DRAWS;
  if (!flm_command_parse (call, options, 2, 2, error)
      || !flm_command_integer ("--seed", seed_text, 0, INT64_MAX, &seed, error)
      || !flm_command_integer ("--draws", draws_text, FLM_BOOTSTRAP_LEAST_DRAWS,
                               FLM_BOOTSTRAP_MOST_DRAWS, &draws, error))
    return false;
  if (!seed_text)
    return flm_fail (error, FLM_ERROR_USAGE, "--seed is required, so that the interval repeats");

  g_autoptr (FlmScores) first_scores = read_scores (call->arguments[0], error);
  g_autoptr (FlmScores) second_scores
      = first_scores ? read_scores (call->arguments[1], error) : NULL;
  if (!second_scores)
    return false;
  const Side first = { call->arguments[0], first_scores };
  const Side second = { call->arguments[1], second_scores };
  FlmBootstrap result;
  if (!flm_bootstrap (first.scores, second.scores, (uint32_t)draws, seed, &result, error))
    {
      g_prefix_error (error, "cannot compare %s with %s: ", first.path, second.path);
      return false;
    }
  (as_json ? print_json : print_text) (first, second, draws, seed, &result);
  return true;
}

const FlmCommand flm_compare_command = {
  .name = "compare",
  .operands = "FIRST.json SECOND.json",
  .summary = "Give the paired bootstrap of two score files.",
  .run = run,
};
