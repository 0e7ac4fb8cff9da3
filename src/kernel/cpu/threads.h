/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Threads within a run

    Threads share out results, never the terms of one result.  Where a sum is split, its parts are
    fixed by the sizes of the problem and added in a fixed order.  So the number of threads changes
    no bit.  */

#pragma once

#include "kernel/engine.h"

/* Work is counted in multiply-adds of a dense product.  */
enum
{
  FLM_WORK_FOR_A_THREAD = 1 << 20, /* about ten microseconds */
  FLM_FLOAT_WORK = 32              /* of moving a float through memory */
};

/* How many threads are worth waking for WORK.  */
static inline int
flm_engine_team (const FlmEngine *engine, size_t work)
{
  return work < 2 * (size_t)FLM_WORK_FOR_A_THREAD ? 1 : (int)engine->threads;
}

/* The same engine, for use inside a parallel loop.  */
static inline FlmEngine
flm_engine_alone (const FlmEngine *engine)
{
  FlmEngine alone = *engine;
  alone.threads = 1;
  return alone;
}

/** @code{FLM_TEAM} starts the threads for the statement that follows, which one
    of them runs.  Within it, @code{FLM_PARALLEL} offers the rounds of a loop to
    the others.  They are tasks and not a worksharing loop, because a task that
    nobody takes is done by the thread that offered it.  A worksharing loop
    would wait for each thread a few hundred times an update, and on a busy
    machine each wait can last a time slice.  */

#ifdef __clang__ /* which warns of the code that it makes for a task loop */
#pragma clang diagnostic ignored "-Wsign-conversion"
#endif

#define FLM_PRAGMA(text) _Pragma (#text)
#define FLM_TEAM(engine)                                                                           \
  FLM_PRAGMA (omp parallel num_threads ((int)(engine)->threads)) FLM_PRAGMA (omp single nowait)
#define FLM_PARALLEL(engine, work)                                                                 \
  const int G_PASTE (team, __LINE__) = flm_engine_team (engine, work);                             \
  FLM_PRAGMA (omp taskloop default(shared)                                                         \
                  num_tasks (G_PASTE (team, __LINE__)) if (G_PASTE (team, __LINE__) > 1))
