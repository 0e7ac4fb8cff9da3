/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Offering and taking parts

    Each thread has a @dfn{slot}, on a cache line of its own.  The leader describes the loop and then
    marks some slots as offered.  Whoever turns an offered slot to taken does that part and marks it
    free, and the loop is over when all are free.  So nobody reads the description while it changes.
    A thread tries its own slot first, and then those that are still on offer.  */

#include "kernel/cpu/threads.h"

#include <omp.h>
#include <stdatomic.h>

enum
{
  LEAST_PART_WORK = 1 << 17, /* about two microseconds */
  LOOKS_BEFORE_YIELDING = 1 << 13
};

typedef enum
{
  FREE,
  OFFERED,
  TAKEN,
  DISMISSED
} State;

typedef struct
{
  _Alignas(64) _Atomic State state;
} Slot;

struct FlmTeam
{
  size_t size;
  const FlmEngine *engine;
  FlmLoop loop;
  size_t parts;
  Slot slots[];
};

/* The team that this thread leads, while that is between loops.  */
static _Thread_local FlmTeam *idle_team;

FlmTeam *
flm_team_new (uint32_t threads)
{
  FlmTeam *team = g_aligned_alloc0 (1, sizeof (FlmTeam) + threads * sizeof (Slot), sizeof (Slot));
  team->size = threads;
  return team;
}

void
flm_team_free (FlmTeam *team)
{
  g_aligned_free (team);
}

static size_t
part_start (const FlmTeam *team, size_t part)
{
  const FlmLoop *loop = &team->loop;
  return MIN (flm_parts (loop->count, loop->grain) * part / team->parts * loop->grain, loop->count);
}

static void
take_parts (FlmTeam *team, size_t own)
{
  for (size_t i = 0; i < team->size; i++)
    {
      const size_t part = (own + i) % team->size;
      _Atomic State *const state = &team->slots[part].state;
      if (*state != OFFERED || !atomic_compare_exchange_strong (state, &(State){ OFFERED }, TAKEN))
        continue;
      team->loop.body (team->engine, team->loop.operands, part_start (team, part),
                       part_start (team, part + 1));
      atomic_store_explicit (state, FREE, memory_order_release);
    }
}

/* Returns the first state of SLOT that is ONE or OTHER.  */
static State
await (const Slot *slot, State one, State other)
{
  for (size_t looks = 1;; looks++)
    {
      const State state = slot->state;
      if (state == one || state == other)
        return state;
      if (looks % LOOKS_BEFORE_YIELDING == 0)
        g_thread_yield ();
    }
}

bool
flm_team_join (FlmTeam *team)
{
  const size_t own = (size_t)omp_get_thread_num ();
  if (own == 0)
    idle_team = team;
  else
    while (await (&team->slots[own], OFFERED, DISMISSED) == OFFERED)
      take_parts (team, own);
  return own == 0;
}

void
flm_team_dismiss (FlmTeam *team)
{
  idle_team = NULL;
  for (size_t i = 0; i < team->size; i++)
    team->slots[i].state = DISMISSED;
}

void
flm_parallel (const FlmEngine *engine, FlmLoop loop)
{
  FlmTeam *const team = g_steal_pointer (&idle_team);
  const size_t worth = MIN (loop.work / LEAST_PART_WORK, flm_parts (loop.count, loop.grain));
  const size_t parts = team ? MIN (team->size, worth) : 1;
  if (parts < 2)
    loop.body (engine, loop.operands, 0, loop.count);
  else
    {
      team->engine = engine;
      team->loop = loop;
      team->parts = parts;
      for (size_t i = 0; i < parts; i++)
        atomic_store_explicit (&team->slots[i].state, OFFERED, memory_order_release);
      take_parts (team, 0);
      for (size_t i = 0; i < parts; i++)
        await (&team->slots[i], FREE, FREE);
    }
  idle_team = team;
}
