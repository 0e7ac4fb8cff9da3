/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The command @command{flm-study score}  */

#include "cli/study-commands.h"
#include "cli/tables.h"
#include "cli/work.h"
#include "study/score.h"

static bool
run (FlmInvocation *call, GError **error)
{
  g_auto (FlmWork) work = { 0 };
  g_autoptr (FlmStudy) study = NULL;
  if (!flm_work_begin (call, NULL, &work, error) || !(study = flm_study_open (work.folder, error)))
    return false;
  g_autoptr (json_t) results = flm_study_score (study, &work.effort, error);
  if (results)
    flm_print_results (results);
  return results != NULL;
}

const FlmCommand flm_score_command
    = { "score", "DIR", "Score a frozen study on the test set and print its results.", run };
