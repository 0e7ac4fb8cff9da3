/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The command @command{flm-study train}

    It trains every unfinished run, or the one that is named.  Several may work on one study.  */

#include "cli/study/commands.h"
#include "cli/study/work.h"
#include "cli/values.h"

static bool
run (FlmInvocation *call, GError **error)
{
  g_auto (FlmWork) work = { 0 };
  g_autofree char *name = NULL;
  g_autoptr (FlmStudy) study = NULL;
  if (!flm_work_begin (call, &name, &work, error) || !(study = flm_study_open (work.folder, error)))
    return false;
  const FlmRun *only = name ? flm_command_run (study->declaration, name, error) : NULL;
  if ((name && !only) || !flm_work_train (&work, study, only, error))
    return false;
  flm_progress_say (work.pool.progress, "%s is complete and verified.", name ? name : "Every run");
  return true;
}

const FlmCommand flm_train_command
    = { "train", "DIR", "Train the runs, each from its last checkpoint.", run };
