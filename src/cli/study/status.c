/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The command @command{flm-study status}

    One record is made, and printed as JSON or as a table.  Nothing is locked or written.  */

#include "run/status.h"
#include "cli/study/commands.h"
#include "cli/study/tables.h"

#include <stdio.h>

static bool
run (FlmInvocation *call, GError **error)
{
  gboolean as_json = FALSE;
  const GOptionEntry options[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print a JSON record", NULL },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (json_t) status = NULL;
  if (!flm_command_parse (call, options, 1, 1, error)
      || !(status = flm_study_status (call->arguments[0], error)))
    return false;
  if (as_json)
    {
      g_autofree char *text = flm_json_format (status);
      fputs (text, stdout);
    }
  else
    flm_print_status (status);
  const json_t *problem = json_array_get (json_object_get (status, "problems"), 0);
  return !problem || flm_fail (error, FLM_ERROR_PROTOCOL, "%s", json_string_value (problem));
}

const FlmCommand flm_status_command
    = { "status", "DIR", "Show where a study and each of its runs stand.", run };
