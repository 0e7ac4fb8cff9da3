/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Making names

    Of the user's text only the name of a run enters a file's name, and the declaration has held that
    to what every file system takes.  Graphs after the first go by their place, counted from 1.
    What a null keeps, or the file that it comes from, is the user's text too, and goes by a digest.  */

#include "store/names.h"

/* Empty, or a hyphen and sixteen digits.  */
static char *
name_variant (const FlmNull *null)
{
  g_autoptr (GString) text = g_string_new (null->source);
  FLM_EACH (what, null->keep)
    g_string_append_len (text, *what, (gssize)strlen (*what) + 1);
  const FlmDigest digest = flm_digest_bytes (text->str, text->len);
  return text->len > 0 ? g_strdup_printf ("-%.16s", digest.hex) : g_strdup ("");
}

char *
flm_prepared_graph_name (uint32_t graph, const FlmNull *null)
{
  g_autofree char *own = graph ? g_strdup_printf (FLM_PREPARED_GRAPHS "/%u", graph + 1) : NULL;
  if (!null)
    return own ? g_strconcat (own, ".npz", NULL) : g_strdup (FLM_PREPARED_GRAPH);
  g_autofree char *variant = name_variant (null);
  return g_strdup_printf ("%s/%s%s-%ju.npz", own ?: FLM_PREPARED_NULLS,
                          flm_null_kind_name (null->kind), variant, (uintmax_t)null->seed);
}

char *
flm_prepared_card_name (uint32_t graph)
{
  return graph ? g_strdup_printf (FLM_PREPARED_GRAPHS "/%u.card.json", graph + 1)
               : g_strdup (FLM_PREPARED_CARD);
}

const char *
flm_prepared_tokens_name (FlmSplit split)
{
  static const char *const names[FLM_SPLIT_COUNT] = {
    FLM_PREPARED_FOLDER "/train.tokens",
    FLM_PREPARED_FOLDER "/validation.tokens",
    FLM_PREPARED_FOLDER "/test.tokens",
  };
  return names[split];
}

char *
flm_run_folder_name (const FlmRun *run)
{
  return run->adopted ? flm_reference_file_name (run, "run")
                      : g_strconcat (FLM_RUNS_FOLDER "/", run->name, NULL);
}

char *
flm_reference_file_name (const FlmRun *run, const char *file)
{
  return g_strconcat (FLM_PREPARED_REFERENCES "/", run->name, "/", file, NULL);
}

char *
flm_run_file_name (const FlmRun *run, FlmRunFile kind, uint32_t update)
{
  static const char *const stems[] = { [FLM_RUN_CHECKPOINT] = "checkpoint",
                                       [FLM_RUN_VALIDATION] = "validation",
                                       [FLM_RUN_HISTORY] = "history",
                                       [FLM_RUN_MANIFEST] = "manifest" };
  g_autofree char *folder = flm_run_folder_name (run);
  return g_strdup_printf ("%s/%s-%06u.%s", folder, stems[kind], update,
                          kind == FLM_RUN_CHECKPOINT ? "safetensors" : "json");
}

char *
flm_divergence_file_name (const FlmRun *run)
{
  g_autofree char *folder = flm_run_folder_name (run);
  return g_strconcat (folder, "/divergence.json", NULL);
}

char *
flm_score_file_name (const FlmRun *run)
{
  return g_strdup_printf (FLM_SCORES_FOLDER "/%s.json", run->name);
}

char *
flm_probe_file_name (const FlmRun *run)
{
  return g_strdup_printf (FLM_SCORES_FOLDER "/probes/%s.json", run->name);
}
