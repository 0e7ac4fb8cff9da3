/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Parallel loops of random sizes, in teams whose threads all come, or never do.  */

#include "kernel/cpu/threads.h"
#include "random/pcg64.h"
#include "support/support.h"

enum
{
  MOST_ITEMS = 300,
  LOOPS = 400,
  MUCH_WORK = 1 << 30
};

typedef struct
{
  size_t grain;
  uint32_t *visits; /* by item */
  gint *parts;
} Tally;

static void
visit (G_GNUC_UNUSED const FlmEngine *engine, const void *operands, size_t first, size_t end)
{
  const Tally *tally = operands;
  g_assert_cmpuint (first % tally->grain, ==, 0);
  for (size_t i = first; i < end; i++)
    tally->visits[i]++;
  g_atomic_int_inc (tally->parts);
}

static void
run_loops (const FlmEngine *engine)
{
  FlmPcg64 generator = flm_pcg64_seed (engine->threads);
  for (int round = 0; round < LOOPS; round++)
    {
      uint32_t visits[MOST_ITEMS] = { 0 };
      gint parts = 0;
      const size_t count = flm_pcg64_below (&generator, MOST_ITEMS + 1);
      const Tally tally = { 1 + flm_pcg64_below (&generator, 40), visits, &parts };
      flm_parallel (engine, (FlmLoop){ visit, &tally, count, tally.grain, MUCH_WORK });
      for (size_t i = 0; i < MOST_ITEMS; i++)
        g_assert_cmpuint (visits[i], ==, i < count);
      g_assert_cmpuint ((guint)parts, ==,
                        CLAMP (flm_parts (count, tally.grain), 1, engine->threads));
    }
}

/* Holds kernel/cpu/threads.h 1.  */
static void
test_each_item_once (void)
{
  for (uint32_t threads = 1; threads <= 16; threads += threads)
    {
      const FlmEngine engine = { .threads = threads };
      FLM_TEAM (&engine)
      run_loops (&engine);
    }
}

/* Holds kernel/cpu/threads.h 2.  */
static void
test_absent_threads (void)
{
  g_autoptr (FlmTeam) team = flm_team_new (5);
  g_assert_true (flm_team_join (team));
  run_loops (&(FlmEngine){ .threads = 5 });
  flm_team_dismiss (team);
}

static void
visit_by_inner_loop (const FlmEngine *engine, const void *operands, G_GNUC_UNUSED size_t first,
                     G_GNUC_UNUSED size_t end)
{
  uint32_t visits[MOST_ITEMS] = { 0 };
  flm_parallel (engine, (FlmLoop){ visit, &(Tally){ 1, visits, (gint *)operands }, MOST_ITEMS, 1,
                                   MUCH_WORK });
}

static void
test_inner_loops_are_whole (void)
{
  const FlmEngine engine = { .threads = 3 };
  gint inner_parts = 0;
  FLM_TEAM (&engine)
  flm_parallel (&engine, (FlmLoop){ visit_by_inner_loop, &inner_parts, 3, 1, MUCH_WORK });
  g_assert_cmpint (inner_parts, ==, 3);
}

int
main (int argc, char **argv)
{
  flm_test_start (&argc, &argv);
  g_test_add_func ("/threads/each item once", test_each_item_once);
  g_test_add_func ("/threads/absent threads", test_absent_threads);
  g_test_add_func ("/threads/inner loops", test_inner_loops_are_whole);
  return g_test_run ();
}
