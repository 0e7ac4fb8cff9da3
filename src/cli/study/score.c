/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The command @command{flm-study score}  */

#include "run/score.h"
#include "cli/study/commands.h"
#include "cli/study/tables.h"
#include "cli/study/work.h"

static bool
run (FlmInvocation *call, GError **error)
{
  return flm_work_and_print (call, flm_study_score, flm_print_results, error);
}

const FlmCommand flm_score_command
    = { "score", "DIR", "Score a frozen study on the test set and print its results.", run };
