/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The command @command{flm-study freeze}

    It fixes the selection, or verifies the one that is there, and prints it.  The test set is not read.  */

#include "cli/study/commands.h"
#include "cli/study/tables.h"
#include "cli/study/work.h"
#include "run/gate.h"

static bool
run (FlmInvocation *call, GError **error)
{
  g_auto (FlmWork) work = { 0 };
  g_autoptr (FlmStudy) study = NULL;
  if (!flm_work_begin (call, NULL, &work, error) || !(study = flm_study_open (work.folder, error)))
    return false;
  g_autoptr (json_t) selection = flm_study_freeze (study, &work.pool, error);
  if (selection)
    flm_print_selection (selection);
  return selection != NULL;
}

const FlmCommand flm_freeze_command
    = { "freeze", "DIR", "Verify the runs and fix each one's selected checkpoint.", run };
