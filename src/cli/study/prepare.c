/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The command @command{flm-study prepare}

    The summary is made from the study as it is read back, so what is printed is
    what was bound.  */

#include "cli/study/commands.h"

#include "base/quote.h"
#include "cli/columns.h"
#include "cli/study/text-summary.h"
#include "cli/values.h"
#include "prepare/prepare.h"
#include "store/study.h"

#include <math.h>

static bool
have_same_counts (const json_t *first, const json_t *second)
{
  bool same = true;
  for (const char *const *name = flm_count_names; *name; name++)
    same = same && flm_member_number (first, *name) == flm_member_number (second, *name);
  return same;
}

/* A family of nulls gets one row, as long as its members count alike.  */
static void
print_inventories (const FlmStudy *study)
{
  g_autoptr (GString) rows = g_string_new ("parameters\tallocated\ttrainable\tfrozen\tconnected\n");
  const FlmCondition *shown = NULL;
  const json_t *shown_counts = NULL;
  for (size_t i = 0; i < study->declaration->condition_count; i++)
    {
      const FlmCondition *condition = &study->declaration->conditions[i];
      const json_t *counts = flm_json_find (study->stored.json, "inventories", "condition",
                                            condition->candidate->name);
      const bool follows = shown && condition->family && shown->family == condition->family;
      if (!counts || (follows && have_same_counts (counts, shown_counts)))
        continue;
      g_string_append (rows, condition->family && !follows ? condition->family : condition->name);
      for (const char *const *name = flm_count_names; *name; name++)
        g_string_append_printf (rows, "\t%.0f", flm_member_number (counts, *name));
      g_string_append_c (rows, '\n');
      shown = condition;
      shown_counts = counts;
    }
  if (!shown)
    return;
  flm_columns_print (rows->str, "lrrrr");
  putchar ('\n');
}

static void
add_graphs (GString *lines, const FlmStudy *study)
{
  for (uint32_t i = 0; i < study->declaration->graphs.count; i++)
    {
      const FlmDeclaredGraph *declared = &study->declaration->graphs.items[i];
      const FlmGraphRecord *record = flm_identity_graph (&study->identity, i, NULL);
      const json_t *graph = record ? record->description : NULL;
      g_string_append_printf (
          lines, "graph:       %s%s%s%.0f neurons, %.0f edges, %.0f pools", declared->name ?: "",
          declared->name ? ": " : "", declared->input ? "" : "synthetic, ",
          flm_member_number (graph, "neurons"), flm_member_number (graph, "edges"),
          flm_member_number (graph, "pools"));
      if (record && !isnan (record->rho))
        g_string_append_printf (lines, ", radius %g before scaling", record->rho);
      g_string_append_c (lines, '\n');
    }
  if (study->identity.nulls.count > 0)
    g_string_append_printf (lines, "nulls:       %zu\n", study->identity.nulls.count);
  FLM_EACH (paths, study->identity.paths)
    {
      const FlmCondition *first
          = paths->conditions.count
                ? flm_declaration_condition (study->declaration, paths->conditions.items[0])
                : NULL;
      g_string_append_printf (lines, "paths:       %s: readout neurons by edges from an input:",
                              first ? first->declared : "");
      for (size_t k = 0; k < paths->lengths.by_length.count; k++)
        if (paths->lengths.by_length.items[k] > 0)
          g_string_append_printf (lines, " %u at %zu,", paths->lengths.by_length.items[k], k);
      g_string_append_printf (lines, " %u unreached\n", paths->lengths.unreached);
    }
}

static void
add_design (GString *lines, const FlmDeclaration *declaration)
{
  FLM_EACH (tuning, declaration->tunings)
    {
      const FlmCondition *first = &declaration->conditions[(*tuning)->conditions.items[0]];
      g_string_append_printf (lines, "tuning:      %u candidates for %s",
                              (*tuning)->candidate_count, first->name);
      if ((*tuning)->conditions.count > 1)
        g_string_append_printf (lines, " and %zu more, with one choice",
                                (*tuning)->conditions.count - 1);
      g_string_append_c (lines, '\n');
    }
  for (size_t i = 0; i < declaration->condition_count; i++)
    {
      const FlmCondition *condition = &declaration->conditions[i];
      if (!condition->match
          || (i > 0 && condition->family && condition->family == condition[-1].family))
        continue;
      g_string_append_printf (lines, "matched:     %s to %s", condition->family ?: condition->name,
                              condition->match->declared);
      FLM_EACH (size, condition->sized)
        g_string_append_printf (lines, ", %s %.0f", strrchr ((*size)->key, '.') + 1,
                                flm_setting_number (*size, &condition->spec));
      g_string_append_c (lines, '\n');
    }
}

static void
add_models (GString *lines, const FlmStudy *study)
{
  const FlmIdentity *identity = &study->identity;
  g_string_append_printf (lines, "vocabulary:  %u\n", identity->vocabulary);
  add_graphs (lines, study);
  add_design (lines, study->declaration);
  if (identity->extends.study)
    g_string_append_printf (
        lines, "extends:     %s, %s; %zu of %zu runs are adopted\n", identity->extends.study,
        identity->extends.scored ? "after seeing its results" : "which is not scored",
        identity->references.count, study->declaration->run_count);
  else
    FLM_EACH (adoption, identity->references)
      g_string_append_printf (lines, "adopted:     %s, which is %s of %s\n", adoption->run,
                              adoption->original_run, adoption->study);
  g_autoptr (GHashTable) shown = g_hash_table_new (g_str_hash, g_str_equal);
  FLM_EACH (preflight, identity->preflight)
    if (g_hash_table_add (shown, (char *)preflight->architecture))
      g_string_append_printf (
          lines, "preflight:   %s repeats itself and agrees with the reference model\n",
          preflight->architecture);
}

static void
add_provenance (GString *lines, const json_t *identity)
{
  const json_t *declaration = json_object_get (identity, "declaration");
  const char *state = flm_member_text (declaration, "version_control");
  if (g_strcmp0 (state, "committed") == 0)
    g_string_append_printf (lines, "declaration: committed in %s\n",
                            flm_member_text (declaration, "commit"));
  else
    g_string_append_printf (lines, "declaration: %s\n",
                            g_strcmp0 (state, "untracked") == 0
                                ? "not under version control"
                                : "in a repository, but git could not be asked about it");
  const json_t *build = json_object_get (identity, "build");
  const char *commit = flm_member_text (build, "commit");
  g_string_append_printf (
      lines, "build:       %s, commit %s%s\n", flm_member_text (build, "version"),
      commit ? commit : "unknown",
      json_is_true (json_object_get (build, "dirty")) ? ", with uncommitted edits" : "");
}

bool
flm_command_prepare (const char *folder, bool again, bool brief, const FlmPoolOptions *pool,
                     GError **error)
{
  g_autofree char *estimate = NULL;
  g_autoptr (FlmStudy) study = flm_study_prepare (folder, again, pool, &estimate, error)
                                   ? flm_study_open (folder, error)
                                   : NULL;
  if (!study)
    return false;
  if (!estimate)
    flm_progress_say (pool->progress, "prepare: the study is prepared already, and unchanged");
  g_autoptr (GString) lines = g_string_new (NULL);
  if (!brief)
    {
      flm_print_text_summary (study);
      print_inventories (study);
      add_models (lines, study);
      add_provenance (lines, study->stored.json);
    }
  size_t index = 0;
  const json_t *notice = NULL;
  json_array_foreach (json_object_get (study->stored.json, "notices"), index, notice)
    if (json_is_string (notice))
      g_string_append_printf (lines, "note:        %s\n", json_string_value (notice));
  g_string_append_printf (lines, "identity:    %s\n", study->stored.digest.hex);
  if (estimate)
    g_string_append_printf (lines, "estimate:    %s\n", estimate);
  g_autofree char *harmless = flm_quote_terminal (lines->str, lines->len);
  fputs (harmless, stdout);
  return true;
}

static bool
run (FlmInvocation *call, GError **error)
{
  gboolean again = FALSE;
  g_autofree char *threads_text = NULL, *device = NULL;
  const GOptionEntry options[] = {
    { "again", 0, 0, G_OPTION_ARG_NONE, &again,
      "Discard the earlier preparation, if nothing has been trained", NULL },
    { "threads", 0, 0, G_OPTION_ARG_FILENAME, &threads_text,
      "Use N threads (default: one for each core)", "N" },
    flm_device_option (&device),
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (FlmProgress) progress = flm_progress_new (stderr);
  uint64_t threads = 0;
  if (!flm_command_parse (call, options, 1, 1, error)
      || !flm_command_integer ("--threads", threads_text, 1, FLM_MOST_THREADS, &threads, error)
      || !flm_command_device (&device, error))
    return false;
  const FlmPoolOptions pool
      = { .progress = progress, .cores = (uint32_t)threads, .device = device };
  return flm_command_prepare (call->arguments[0], again, false, &pool, error);
}

const FlmCommand flm_prepare_command
    = { "prepare", "DIR", "Tokenize, check the models and fix the study's identity.", run };
