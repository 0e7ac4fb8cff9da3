/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The command @command{flm-study slurm}

    The jobs name this very program, since the identity binds its build.  */

#include "run/slurm.h"
#include "cli/study/commands.h"
#include "store/study.h"

#include <stdio.h>

enum
{
  MOST_GPUS = 64
};

static bool
run (FlmInvocation *call, GError **error)
{
  g_autofree char *at_once_text = NULL, *gpus_text = NULL;
  gboolean force = FALSE;
  const GOptionEntry entries[] = {
    { "at-once", 0, 0, G_OPTION_ARG_FILENAME, &at_once_text, "Run at most N tasks at a time", "N" },
    { "gpus", 0, 0, G_OPTION_ARG_FILENAME, &gpus_text, "Train all runs in one task with N GPUs",
      "N" },
    { "force", 0, 0, G_OPTION_ARG_NONE, &force, "Replace scripts that differ", NULL },
    G_OPTION_ENTRY_NULL,
  };
  uint64_t at_once = 0, gpus = 0;
  if (!flm_command_parse (call, entries, 1, 1, error)
      || !flm_command_integer ("--at-once", at_once_text, 1, FLM_MOST_RUNS, &at_once, error)
      || !flm_command_integer ("--gpus", gpus_text, 1, MOST_GPUS, &gpus, error))
    return false;
  g_autoptr (FlmStudy) study = flm_study_open (call->arguments[0], error);
  g_autofree char *self = g_file_read_link ("/proc/self/exe", NULL);
  const FlmSlurmOptions options
      = { self ? self : "flm-study", (uint32_t)at_once, (uint32_t)gpus, force };
  if (!study || !flm_slurm_write (study->folder, study->declaration, &options, error))
    return false;
  g_autofree char *submit = flm_study_path (study, FLM_SLURM_FOLDER "/submit.sh");
  fputs ("To submit the jobs, run this script, with any options for sbatch:\n", stderr);
  puts (submit);
  return true;
}

const FlmCommand flm_slurm_command
    = { "slurm", "DIR", "Write Slurm jobs that train, freeze and score a prepared study.", run };
