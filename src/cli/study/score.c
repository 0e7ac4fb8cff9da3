/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The command @command{flm-study score}

    It scores only what has no score yet, so on a finished study it verifies the records and prints
    the answer again.  */

#include "cli/study/commands.h"
#include "cli/study/work.h"

static bool
run (FlmInvocation *call, GError **error)
{
  g_auto (FlmWork) work = { 0 };
  g_autoptr (FlmStudy) study = NULL;
  if (!flm_work_begin (call, NULL, &work, error) || !(study = flm_study_open (work.folder, error)))
    return false;
  return flm_work_score (&work, study, error);
}

const FlmCommand flm_score_command
    = { "score", "DIR", "Score a frozen study on the test set and print its answer.", run };
