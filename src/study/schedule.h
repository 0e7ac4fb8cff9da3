/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Spreading runs over the cores

    Runs share nothing, so a core each is the fastest way through a study.  The
    longest start first, and when fewer runs remain than cores, they divide the
    idle cores among them.  No result depends on any of this.  */

#pragma once

#include "base/progress.h"
#include "study/study.h"

enum
{
  FLM_MOST_THREADS = 1024
};

/* A count of 0 is left to the schedule.  */
typedef struct
{
  uint32_t jobs;         /* runs at a time */
  uint32_t threads;      /* for each */
  FlmProgress *progress; /* or NULL */
} FlmEffort;

typedef struct
{
  const FlmRun *run;
  double work;     /* in any unit that all jobs share */
  uint64_t memory; /* in bytes */
} FlmJob;

/* A job for RUN, of STEPS times the work of an update.  */
bool flm_job_estimate (const FlmStudy *study, const FlmRun *run, double steps, FlmJob *job,
                       GError **error);

typedef struct FlmWorker FlmWorker;

typedef bool (*FlmJobFunction) (FlmWorker *worker, const FlmRun *run, void *data, GError **error);

/* Calls FUNCTION for each of JOBS, an array of FlmJob, on threads of its own.
   After a failure or a request to stop no job is begun, and the first error
   is the result.  */
bool flm_schedule (GArray *jobs, const FlmEffort *effort, FlmJobFunction function, void *data,
                   GError **error);

/* The job's present share of the cores.  */
uint32_t flm_worker_threads (FlmWorker *worker);

/* Whether another job has failed.  */
bool flm_worker_should_yield (FlmWorker *worker);

/* The FRACTION of its work that the job has done, and its line in the panel.  */
void flm_worker_report (FlmWorker *worker, double fraction, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
