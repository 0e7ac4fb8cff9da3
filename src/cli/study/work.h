/* SPDX-License-Identifier: GPL-3.0-or-later */

/** What the long commands share

    @command{train}, @command{freeze}, @command{score} and @command{run} take
    the same options for cores and devices, report to standard error, and can be stopped and
    given again.  */

#pragma once

#include "cli/command.h"
#include "run/schedule.h"

typedef struct
{
  const char *folder;
  FlmPoolOptions pool;
  bool verbose;
  char *device;
  char *farewell; /* how to go on after a stop */
} FlmWork;

/* Parses DIR, --device, --jobs, --threads and --verbose, and also --run unless RUN is NULL; and
   catches signals.  */
bool flm_work_begin (FlmInvocation *call, char **run, FlmWork *work, GError **error);
void flm_work_clear (FlmWork *work);

/* flm_study_train, which a signal stops between two updates.  */
bool flm_work_train (const FlmWork *work, const FlmStudy *study, const FlmRun *only,
                     GError **error);

/* flm_study_score; then prints the answer and, if verbose, every score and contrast.  */
bool flm_work_score (const FlmWork *work, const FlmStudy *study, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlmWork, flm_work_clear)
