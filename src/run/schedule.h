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
