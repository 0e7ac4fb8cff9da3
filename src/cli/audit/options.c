/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Parsing the options of an audit

    Numbers arrive as text, so that a wrong one gets our message and a missing one is known to be
    missing.  An auditor who names no seed leaves the choice of intervals to the audit, which then
    replays all of a small study.  */

#include "cli/audit/options.h"

#include "audit/token.h"
#include "base/machine.h"
#include "bundle/unpack.h"
#include "cli/values.h"
#include "run/schedule.h"

typedef struct
{
  char *level, *identity, *replay_seed, *threads, *roots, *device;
  gboolean replay_all, outside_sources;
} Given;

static void
clear_given (Given *given)
{
  g_free (given->level);
  g_free (given->identity);
  g_free (given->replay_seed);
  g_free (given->threads);
  g_free (given->roots);
  g_free (given->device);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Given, clear_given)

static bool
parse (FlmInvocation *call, const GOptionEntry *own, FlmAuditLevel level, Given *given,
       GError **error)
{
  g_autofree char *levels
      = g_strdup_printf ("records, rescore or replay (default %s)", flm_level_name (level));
  const GOptionEntry shared[] = {
    { "level", 0, 0, G_OPTION_ARG_FILENAME, &given->level, levels, "LEVEL" },
    { "identity", 0, 0, G_OPTION_ARG_FILENAME, &given->identity,
      "Hold the study to this identity digest", "SHA256" },
    { "timestamp-root", 0, 0, G_OPTION_ARG_FILENAME, &given->roots,
      "Verify the study's time stamp against the certificates in FILE", "FILE" },
    { "replay-seed", 0, 0, G_OPTION_ARG_FILENAME, &given->replay_seed,
      "Replay in each run the selected interval and one that SEED picks (default 0)", "SEED" },
    { "replay-all", 0, 0, G_OPTION_ARG_NONE, &given->replay_all,
      "Replay every interval, as a clean opinion needs", NULL },
    { "outside-sources", 0, 0, G_OPTION_ARG_NONE, &given->outside_sources,
      "Read declared sources that lie outside the folder", NULL },
    { "threads", 0, 0, G_OPTION_ARG_FILENAME, &given->threads, "Use N threads (default: all cores)",
      "N" },
    flm_device_option (&given->device),
  };
  g_autoptr (GArray) entries = g_array_new (TRUE, TRUE, sizeof (GOptionEntry));
  for (; own && own->long_name; own++)
    g_array_append_vals (entries, own, 1);
  g_array_append_vals (entries, shared, G_N_ELEMENTS (shared));
  return flm_command_parse (call, &g_array_index (entries, GOptionEntry, 0), 1, 1, error);
}

/** Saying which intervals to replay asks for a replay.  */

static bool
choose_level (const Given *given, FlmAuditLevel *level, GError **error)
{
  const bool replay = given->replay_all || given->replay_seed;
  if (given->replay_all && given->replay_seed)
    return flm_fail (error, FLM_ERROR_USAGE, "give --replay-seed or --replay-all, not both");
  uint32_t chosen = replay ? FLM_LEVEL_REPLAY : *level;
  if (!flm_command_choice ("--level", given->level, flm_level_names, &chosen, error))
    return false;
  *level = chosen;
  return !replay || chosen == FLM_LEVEL_REPLAY
         || flm_fail (error, FLM_ERROR_USAGE, "level %s replays nothing", given->level);
}

bool
flm_command_audit_parse (FlmInvocation *call, const GOptionEntry *own, FlmAuditLevel level,
                         FlmAuditRequest *request, GError **error)
{
  g_auto (Given) given = { 0 };
  uint64_t threads = flm_machine_cores (), seed = 0;
  if (!parse (call, own, level, &given, error) || !choose_level (&given, &level, error)
      || !flm_command_integer ("--threads", given.threads, 1, FLM_MOST_THREADS, &threads, error)
      || !flm_command_integer ("--replay-seed", given.replay_seed, 0, INT64_MAX, &seed, error)
      || !flm_command_device (&given.device, error)
      || (given.roots && !flm_token_check_roots (given.roots, error)))
    return false;
  request->options = (FlmAuditOptions){ .level = level,
                                        .identity = given.identity ? &request->identity : NULL,
                                        .timestamp_roots = g_intern_string (given.roots),
                                        .replay_seed = seed,
                                        .replay_all = given.replay_all,
                                        .small_study = given.replay_seed ? 0 : FLM_SMALL_STUDY,
                                        .outside_sources = given.outside_sources,
                                        .threads = (uint32_t)threads,
                                        .device = g_intern_string (given.device) };
  return !given.identity || flm_digest_parse (g_strstrip (given.identity), &request->identity)
         || flm_fail (error, FLM_ERROR_USAGE,
                      "--identity takes the 64 hexadecimal digits of a SHA-256, not '%s'",
                      given.identity);
}

FlmAudit *
flm_command_audit (const FlmInvocation *call, const FlmAuditRequest *request, GError **error)
{
  g_autoptr (FlmProgress) progress = flm_progress_new (stderr);
  FlmAuditOptions options = request->options;
  options.progress = progress;
  const char *path = call->arguments[0];
  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return flm_audit_study (path, &options, error);
  g_autoptr (FlmUnpacked) folder = flm_bundle_unpack (path, error);
  return folder ? flm_audit_study (folder, &options, error) : NULL;
}
