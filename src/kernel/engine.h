/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The engine: kernels, arithmetic and threads

    Threads share out results, never the terms of one result.  Where a sum is
    split, its parts are fixed by the sizes of the problem and added in a fixed
    order.  So the number of threads changes no bit.  */

#pragma once

#include "kernel/kernels.h"
#include "spec/settings.h"

#include <glib.h>

typedef struct
{
  const FlmKernels *kernels;
  FlmArithmetic arithmetic;
  uint32_t threads;
} FlmEngine;

/* How many threads are worth waking for WORK, counted in multiply-adds of a dense product.  */
int flm_engine_team (const FlmEngine *engine, size_t work);

/* The same engine, for use inside a parallel loop.  */
FlmEngine flm_engine_alone (const FlmEngine *engine);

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
  FLM_PRAGMA (omp parallel num_threads ((int)(engine)->threads)) FLM_PRAGMA (omp master)
#define FLM_PARALLEL(engine, work)                                                                 \
  const int G_PASTE (team, __LINE__) = flm_engine_team (engine, work);                             \
  FLM_PRAGMA (omp taskloop default(shared)                                                         \
                  num_tasks (G_PASTE (team, __LINE__)) if (G_PASTE (team, __LINE__) > 1))

static inline FlmMatrix
flm_matrix (const float *data, size_t rows, size_t columns, size_t stride)
{
  return (FlmMatrix){ data, rows, columns, stride, 1 };
}

static inline FlmMatrix
flm_transposed (FlmMatrix matrix)
{
  return (FlmMatrix){ matrix.data, matrix.columns, matrix.rows, matrix.column_stride,
                      matrix.row_stride };
}

/* RESULT = LEFT RIGHT, plus the row BIAS in each row unless it is NULL.  */
void flm_multiply (const FlmEngine *engine, FlmMatrix left, FlmMatrix right, const float *bias,
                   float *result, size_t stride);

/* RESULT += LEFT RIGHT.  */
void flm_multiply_add (const FlmEngine *engine, FlmMatrix left, FlmMatrix right, float *result,
                       size_t stride);

/* How many parts of SIZE it takes to cover COUNT.  */
static inline size_t
flm_parts (size_t count, size_t size)
{
  return (count + size - 1) / size;
}

static inline size_t
flm_round_up (size_t count, size_t multiple)
{
  return flm_parts (count, multiple) * multiple;
}
