/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The command @command{flm-audit bundle}

    The study is audited first, since the audit's list of files is what is packed.  The one line of output
    is what @command{sha256sum -c} reads.  */

#include "bundle/bundle.h"
#include "base/machine.h"
#include "base/output.h"
#include "bundle/bag.h"
#include "cli/audit/commands.h"
#include "cli/values.h"

#include <time.h>

static bool
run (FlmInvocation *call, GError **error)
{
  g_autofree char *output = NULL;
  gboolean without_sources = FALSE, whole_sources = FALSE, force = FALSE;
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
      "Write FILE, which ends in .tar.gz, .tgz, .tar.xz, .tar.zst, .tar or .zip", "FILE" },
    { "without-sources", 0, 0, G_OPTION_ARG_NONE, &without_sources,
      "Leave out the declared input files", NULL },
    { "whole-sources", 0, 0, G_OPTION_ARG_NONE, &whole_sources,
      "Pack them with the fields and arrays that the study did not read", NULL },
    FLM_OPTION_FORCE (&force),
    G_OPTION_ENTRY_NULL,
  };
  if (!flm_command_parse (call, entries, 1, 1, error))
    return false;
  if (!output)
    return flm_fail (error, FLM_ERROR_USAGE, "name the archive with -o FILE");
  if (without_sources && whole_sources)
    return flm_fail (error, FLM_ERROR_USAGE, "give --without-sources or --whole-sources, not both");
  g_autoptr (FlmProgress) progress = flm_progress_new (stderr);
  FlmBundleOptions options = { .sources = without_sources ? FLM_SOURCES_NONE
                                          : whole_sources ? FLM_SOURCES_WHOLE
                                                          : FLM_SOURCES_AS_READ,
                               .force = force,
                               .progress = progress };
  if (!flm_bag_check_name (output, error) || !flm_command_source_date (&options.time, error))
    return false;
  /* A zip file holds local times.  */
  g_setenv ("TZ", "UTC0", TRUE);
  tzset ();

  const FlmAuditOptions checks = { .level = FLM_LEVEL_RECORDS, .threads = flm_machine_cores () };
  g_autoptr (FlmAudit) audit = flm_audit_study (call->arguments[0], &checks, error);
  FlmDigest digest;
  if (!audit || !flm_bundle_write (audit, &options, output, error)
      || !flm_digest_file (output, &digest, error))
    return false;
  if (!audit->results)
    flm_progress_say (progress, "The study is unfinished, and was packed as far as it goes.");
  printf ("%s  %s\n", digest.hex, output);
  return true;
}

const FlmCommand flm_bundle_command
    = { "bundle", "DIR", "Pack a study as a BagIt archive for deposit.", run };
