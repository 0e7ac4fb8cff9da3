/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The command @command{flm-study fetch}

    It is the one step that needs a network, and so stands apart: on a cluster it runs on the login node.  */

#include "prepare/fetch.h"
#include "cli/study/commands.h"

static bool
run (FlmInvocation *call, GError **error)
{
  if (!flm_command_parse (call, NULL, 1, 1, error))
    return false;
  g_autoptr (FlmProgress) progress = flm_progress_new (stderr);
  if (!flm_study_fetch (call->arguments[0], progress, error))
    return false;
  flm_progress_say (progress, "Every input is at hand.");
  return true;
}

const FlmCommand flm_fetch_command
    = { "fetch", "DIR", "Download the declared inputs that are absent.", run };
