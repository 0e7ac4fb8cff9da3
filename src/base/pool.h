/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The worker pool

    Runs share nothing, so a core each is the fastest way through a study or its audit.  The
    longest jobs start first, and when fewer remain than cores, they divide the idle cores among
    them.  No result depends on any of this.

    Jobs that are @dfn{offloaded} have workers of their own, one for each queue of a device.  Those
    mostly wait, so they take no share of the cores.

    Workers are GLib's threads, not OpenMP's, since a trainer or a scorer starts an OpenMP team of
    its own.  */

#pragma once

#include "base/progress.h"

enum
{
  FLM_MOST_THREADS = 1024
};

/* A count of 0 is left to the pool.  */
typedef struct
{
  uint32_t jobs;           /* at a time */
  uint32_t threads;        /* for each */
  FlmProgress *progress;   /* or NULL */
  uint32_t cores;          /* in all */
  const char *activity;    /* as in "replaying", for jobs that say nothing to a log; or NULL */
  const char *device;      /* as --device names it; see model/offload.h */
  const GPtrArray *queues; /* or NULL, and no job is offloaded */
} FlmPoolOptions;

typedef struct
{
  const char *name; /* in the panel, if the job reports */
  size_t index;     /* the caller's number for it */
  double work;      /* in any unit that all jobs share */
  uint64_t memory;  /* in bytes */
  bool offloaded;
} FlmJob;

typedef struct FlmWorker FlmWorker;
typedef bool (*FlmJobFunction) (FlmWorker *worker, size_t index, void *data, GError **error);

/* Calls FUNCTION for each of JOBS, an array of FlmJob, on threads of its own.
   After a failure or a request to stop no job is begun, and the first error
   is the result.  */
bool flm_pool_run (GArray *jobs, const FlmPoolOptions *options, FlmJobFunction function, void *data,
                   GError **error);

/* The job's present share of the cores.  */
uint32_t flm_worker_threads (FlmWorker *worker);

/* The queue of an offloaded job, or NULL.  */
void *flm_worker_queue (const FlmWorker *worker);

/* Whether another job has failed.  */
bool flm_worker_should_yield (FlmWorker *worker);

/* The FRACTION of its work that the job has done, and its line in the panel.  */
void flm_worker_report (FlmWorker *worker, double fraction, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
