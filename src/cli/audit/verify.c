/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The command @command{verify}

    A person is told what failed, what could not be checked, and the opinion.  TAP
    has every check with its evidence; one that was not run is a skip.  */

#include "cli/audit/commands.h"

#include "cli/audit/options.h"
#include "cli/audit/verdicts.h"

static bool
verify (FlmInvocation *call, GError **error)
{
  gboolean tap = FALSE, all = FALSE;
  const GOptionEntry options[] = {
    { "tap", 0, 0, G_OPTION_ARG_NONE, &tap, "Print every check, as TAP", NULL },
    { "verbose", 'v', 0, G_OPTION_ARG_NONE, &all, "Print every check, with its evidence", NULL },
    G_OPTION_ENTRY_NULL,
  };
  FlmAuditRequest request;
  if (!flm_command_audit_parse (call, options, FLM_LEVEL_RECORDS, &request, error))
    return false;
  g_autoptr (FlmAudit) audit = flm_command_audit (call, &request, error);
  if (!audit && tap)
    puts ("Bail out! There is no opinion.");
  if (!audit)
    return false;
  g_autofree char *text = tap ? flm_verdicts_tap (audit) : flm_verdicts_text (audit, all);
  fputs (text, stdout);
  return audit->opinion != FLM_OPINION_ADVERSE;
}

const FlmCommand flm_verify_command
    = { "verify", "DIR", "Check a study's files against the protocol.", verify };
