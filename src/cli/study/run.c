/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The command @command{flm-study run}

    Each step verifies what the one before it left, so a step that is done is
    passed over.  */

#include "cli/study/commands.h"
#include "cli/study/work.h"
#include "prepare/fetch.h"
#include "run/gate.h"

static bool
prepare (const FlmWork *work, GError **error)
{
  if (!flm_study_fetch (work->folder, work->pool.progress, error)
      || !flm_command_prepare (work->folder, false, !work->verbose, &work->pool, error))
    return false;
  putchar ('\n');
  fflush (stdout);
  return true;
}

static bool
train_and_freeze (const FlmWork *work, const FlmStudy *study, GError **error)
{
  if (!flm_work_train (work, study, NULL, error))
    return false;
  g_autoptr (json_t) selection = flm_study_freeze (study, &work->pool, error);
  return selection != NULL;
}

static bool
run (FlmInvocation *call, GError **error)
{
  g_auto (FlmWork) work = { 0 };
  if (!flm_work_begin (call, NULL, &work, error)
      || (!flm_study_is_prepared (work.folder) && !prepare (&work, error)))
    return false;
  g_autoptr (FlmStudy) study = flm_study_open (work.folder, error);
  if (!study
      || (!flm_study_has (study, FLM_SELECTION_FILE) && !train_and_freeze (&work, study, error)))
    return false;
  return flm_work_score (&work, study, error);
}

const FlmCommand flm_run_command
    = { "run", "DIR", "Fetch, prepare, train, freeze and score, as far as is left to do.", run };
