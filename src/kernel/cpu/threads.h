/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Threads within a run

    Threads share out results, never the terms of one result.  Where a sum is split, its parts are
    fixed by the sizes of the problem and added in a fixed order.  So the number of threads changes
    no bit.

    One thread @dfn{leads}: it runs the model, and offers the parts of each large loop to its team.
    An update has some hundreds of such loops, most of a few microseconds, so the others watch for
    work and do not sleep.  Part @math{i} goes to thread @math{i} if that is ready, and so meets its
    data in the same cache at every step.

    @enumerate
    @item Each item of a loop is done once, before the leader goes on.
    @item The leader waits only for parts that were begun.  So a thread that has no core, as on a busy
    machine, delays no loop, but only the end of the team.
    @end enumerate  */

#pragma once

#include "kernel/engine.h"

/* Work is counted in multiply-adds of a dense product.  */
enum
{
  FLM_FLOAT_WORK = 32 /* of moving a float through memory */
};

typedef struct FlmTeam FlmTeam;

FlmTeam *flm_team_new (uint32_t threads);
void flm_team_free (FlmTeam *team);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmTeam, flm_team_free)

/* True for the leader.  The others work for it until it dismisses them, and then get false.  */
bool flm_team_join (FlmTeam *team);
void flm_team_dismiss (FlmTeam *team);

/* Starts the engine's threads for the statement that follows, which the leader runs to its end.  */
#define FLM_TEAM(engine)                                                                           \
  g_autoptr (FlmTeam) team = flm_team_new ((engine)->threads);                                     \
  _Pragma (G_STRINGIFY (omp parallel num_threads (                                                 \
      (int)(engine)->threads))) for (bool leads = flm_team_join (team); leads;                     \
                                     flm_team_dismiss (team), leads = false)

/* Does the items from FIRST up to END.  */
typedef void (*FlmLoopBody) (const FlmEngine *engine, const void *operands, size_t first,
                             size_t end);

typedef struct
{
  FlmLoopBody body;
  const void *operands;
  size_t count;
  size_t grain; /* each part begins at a multiple of it */
  size_t work;  /* of all items */
} FlmLoop;

/* Outside a team, and inside another loop, the caller does all of it.  */
void flm_parallel (const FlmEngine *engine, FlmLoop loop);
