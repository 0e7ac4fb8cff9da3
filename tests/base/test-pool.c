/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/machine.h"
#include "base/pool.h"
#include "support/support.h"

enum
{
  JOBS = 5
};

typedef struct
{

  GMutex mutex;
  GString *order;
  uint32_t threads[JOBS];
  uint32_t failing; /* the index of a run, or JOBS */
  int inside, most_inside;
} Log;

static bool
note (FlmWorker *worker, size_t index, void *data, GError **error)
{
  Log *log = data;
  g_mutex_lock (&log->mutex);
  g_string_append_printf (log->order, "%zu", index);
  log->threads[index] = flm_worker_threads (worker);
  log->inside++;
  log->most_inside = MAX (log->most_inside, log->inside);
  g_mutex_unlock (&log->mutex);
  g_usleep (1000);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&log->mutex);
  log->inside--;
  return index != log->failing || flm_fail (error, FLM_ERROR_NUMERIC, "job %zu", index);
}

static GArray *
make_jobs (Log *log, uint64_t memory)
{
  static const double work[JOBS] = { 1, 5, 0, 5, 9 };
  *log = (Log){ .order = g_string_new (NULL), .failing = JOBS };
  GArray *jobs = g_array_new (FALSE, FALSE, sizeof (FlmJob));
  for (uint32_t i = 0; i < JOBS; i++)
    g_array_append_vals (jobs, &(FlmJob){ "run", i, work[i], .memory = memory }, 1);
  return jobs;
}

static void
assert_order (Log *log, const char *expected)
{
  g_autofree char *order = g_string_free (log->order, FALSE);
  g_assert_cmpstr (order, ==, expected);
}

static void
test_longest_first (void)
{
  Log log;
  g_autoptr (GArray) jobs = make_jobs (&log, 0);
  g_assert_true (flm_pool_run (jobs, &(FlmPoolOptions){ .jobs = 1 }, note, &log, NULL));
  assert_order (&log, "41302");
  g_assert_cmpuint (log.threads[2], ==, flm_machine_cores ());
}

static void
test_failure (void)
{
  Log log;
  g_autoptr (GArray) jobs = make_jobs (&log, 0);
  g_autoptr (GError) error = NULL;
  log.failing = 3;
  g_assert_false (
      flm_pool_run (jobs, &(FlmPoolOptions){ .jobs = 1, .threads = 3 }, note, &log, &error));
  flm_test_refused (&error, "job 3");
  assert_order (&log, "413");
  g_assert_cmpuint (log.threads[4], ==, 3);
}

static void
test_memory (void)
{
  Log log;
  g_autoptr (GArray) jobs = make_jobs (&log, flm_machine_memory () / 2);
  g_assert_true (flm_pool_run (jobs, &(FlmPoolOptions){ .jobs = 4 }, note, &log, NULL));
  g_assert_cmpint (log.most_inside, ==, 1);
  g_autoptr (GError) error = NULL;
  g_array_index (jobs, FlmJob, 3).memory = flm_machine_memory () + 1;
  g_assert_false (flm_pool_run (jobs, &(FlmPoolOptions){ 0 }, note, &log, &error));
  flm_test_refused (&error, "of memory, but there are");
  assert_order (&log, "41302");
}

/* The longest job lasts until it has every core, which the others must give up.  */
static bool
outlast (FlmWorker *worker, size_t index, void *data, GError **error)
{
  for (int tries = 0; index == 4 && tries < 60000; tries++)
    {
      if (flm_worker_threads (worker) == flm_machine_cores ())
        break;
      g_usleep (1000);
    }
  return note (worker, index, data, error);
}

static void
test_idle_cores (void)
{
  Log log;
  g_autoptr (GArray) jobs = make_jobs (&log, 0);
  const uint32_t cores = flm_machine_cores ();
  g_assert_true (flm_pool_run (jobs, &(FlmPoolOptions){ .jobs = 2 }, outlast, &log, NULL));
  g_assert_cmpuint (log.threads[1], ==, MAX (1, cores / 2));
  g_assert_cmpuint (log.threads[4], ==, cores);
  g_assert_cmpuint (log.order->len, ==, JOBS);
  g_string_free (log.order, TRUE);
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/pool/longest-first", test_longest_first);
  g_test_add_func ("/pool/failure", test_failure);
  g_test_add_func ("/pool/memory", test_memory);
  g_test_add_func ("/pool/idle-cores", test_idle_cores);
  return g_test_run ();
}
