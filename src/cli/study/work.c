/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Options for cores and devices, stopping, and the last step

    A command that is stopped prints itself, as the way to go on.  */

#include "cli/study/work.h"

#include "base/quote.h"
#include "base/stop.h"
#include "cli/study/answer.h"
#include "cli/study/tables.h"
#include "cli/values.h"
#include "run/score.h"
#include "run/train.h"

/* The command line as it was given, in a form that a shell takes back.  */
static char *
compose_farewell (const FlmInvocation *call)
{
  g_autoptr (GString) text
      = g_string_new ("stopped; nothing committed is lost. To go on: flm-study");
  for (char **word = call->arguments; *word; word++)
    {
      g_autofree char *quoted = g_shell_quote (*word);
      const bool plain = g_regex_match_simple ("\\A[-\\w./=]+\\z", *word, G_REGEX_RAW, 0);
      g_string_append_printf (text, " %s", plain ? *word : quoted);
    }
  return flm_quote_terminal (text->str, text->len);
}

bool
flm_work_begin (FlmInvocation *call, char **run, FlmWork *work, GError **error)
{
  g_autofree char *jobs_text = NULL;
  g_autofree char *threads_text = NULL;
  gboolean verbose = FALSE;
  const GOptionEntry options[] = {
    { "run", 0, 0, G_OPTION_ARG_FILENAME, run, "Train this run alone", "NAME" },
    { "jobs", 0, 0, G_OPTION_ARG_FILENAME, &jobs_text,
      "Work on N runs at a time (default: as cores and memory allow)", "N" },
    { "threads", 0, 0, G_OPTION_ARG_FILENAME, &threads_text,
      "Give each run N threads (default: its share of the cores)", "N" },
    flm_device_option (&work->device),
    { "verbose", 'v', 0, G_OPTION_ARG_NONE, &verbose, "Print every checkpoint, score and contrast",
      NULL },
    G_OPTION_ENTRY_NULL,
  };
  work->farewell = compose_farewell (call);
  uint64_t jobs = 0, threads = 0;
  if (!flm_command_parse (call, run ? options : options + 1, 1, 1, error)
      || !flm_command_integer ("--jobs", jobs_text, 1, FLM_MOST_THREADS, &jobs, error)
      || !flm_command_integer ("--threads", threads_text, 1, FLM_MOST_THREADS, &threads, error)
      || !flm_command_device (&work->device, error))
    return false;
  work->folder = call->arguments[0];
  work->pool
      = (FlmPoolOptions){ (uint32_t)jobs, (uint32_t)threads, .progress = flm_progress_new (stderr),
                          .activity = "verifying", .device = work->device };
  work->verbose = verbose;
  flm_progress_want_details (work->pool.progress, verbose || (run && *run));
  g_autofree char *line = g_strdup_printf ("flm-study: %s\n", work->farewell);
  flm_stop_catch_signals (line);
  return true;
}

void
flm_work_clear (FlmWork *work)
{
  flm_progress_free (work->pool.progress);
  g_free (work->device);
  g_free (work->farewell);
}

/** A request that comes too late to stop the training must still stop what
    would follow it.  */

bool
flm_work_train (const FlmWork *work, const FlmStudy *study, const FlmRun *only, GError **error)
{
  FlmPoolOptions pool = work->pool;
  pool.activity = "training";
  flm_stop_defer (true);
  const bool trained = flm_study_train (study, only, &pool, error);
  flm_stop_defer (false);
  if (!trained && !g_error_matches (*error, FLM_ERROR, FLM_ERROR_INTERRUPTED))
    return false;
  g_clear_error (error);
  return !flm_stop_requested () || flm_fail (error, FLM_ERROR_INTERRUPTED, "%s", work->farewell);
}

bool
flm_work_score (const FlmWork *work, const FlmStudy *study, GError **error)
{
  FlmPoolOptions pool = work->pool;
  pool.activity = "scoring";
  g_autoptr (json_t) results = flm_study_score (study, &pool, error);
  if (!results || !flm_print_answer (study, results, error))
    return false;
  if (work->verbose)
    flm_print_results (study->declaration, results);
  return true;
}
