/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Many machines

    Runs share nothing but a folder, a run resumes wherever it is started again,
    and its lock ends with its process.  So Slurm needs only to be told of one
    task for each run and of one job that waits for them all.  A GPU is at its best with
    many runs, so with GPUs one task trains them all.  */

#pragma once

#include "declaration/declaration.h"

#define FLM_SLURM_FOLDER "slurm"

typedef struct
{
  const char *program; /* the flm-study that the jobs run */
  uint32_t at_once;    /* tasks of one array; 0 for any number */
  uint32_t gpus;       /* for one job that takes all the runs; 0 for a task each, on CPUs */
  bool overwrite;      /* scripts that differ, which the user may have edited */
} FlmSlurmOptions;

/* Writes submit.sh, train.sbatch and finish.sbatch under FOLDER/slurm.  */
bool flm_slurm_write (const char *folder, const FlmDeclaration *declaration,
                      const FlmSlurmOptions *options, GError **error);
