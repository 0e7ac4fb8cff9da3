/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Runs as jobs

    Every step over a study's runs hands them to the worker pool, which needs to know how much work
    and memory each will take.  */

#pragma once

#include "base/pool.h"
#include "store/study.h"

/* Appends to JOBS one for RUN, under its index, of STEPS times the work of an update.  */
bool flm_schedule_run (const FlmStudy *study, const FlmRun *run, double steps, GArray *jobs,
                       GError **error);

/* flm_pool_run for such jobs.  Those with work to do go to the device of POOL where they can, and
   FUNCTION then attaches its learner to the worker's queue.  */
bool flm_schedule_jobs (const FlmStudy *study, GArray *jobs, const FlmPoolOptions *pool,
                        FlmJobFunction function, void *data, GError **error);
