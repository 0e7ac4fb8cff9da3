/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The command @command{flm-study freeze}  */

#include "cli/study/commands.h"
#include "cli/study/tables.h"
#include "cli/study/work.h"
#include "run/gate.h"

static bool
run (FlmInvocation *call, GError **error)
{
  return flm_work_and_print (call, flm_study_freeze, flm_print_selection, error);
}

const FlmCommand flm_freeze_command
    = { "freeze", "DIR", "Verify the runs and fix each one's selected checkpoint.", run };
