/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Workers and their shares

    Each worker takes the next job when it ends one.  The calling thread only watches: it redraws
    the panel, and estimates the time left from the share of the work that is done.  */

#include "base/pool.h"

#include "base/machine.h"
#include "base/stop.h"

enum
{
  REDRAW_MICROSECONDS = 250000,
  MOST_LINES = 20,   /* of jobs in the panel, so that its last line stays on the screen */
  QUIET_SECONDS = 10 /* at least, before and between the lines for a log */
};

typedef struct Pool Pool;

/* The jobs for the cores, or for the devices: those from NEXT to END are not yet begun.  */
typedef struct
{
  const FlmJob *next, *end;
  uint32_t workers, busy;
} Backlog;

struct FlmWorker
{
  Pool *pool;
  Backlog *backlog;
  void *queue;
  GThread *thread;
  const FlmJob *job; /* NULL once there is none left for it */
  double fraction;
  char *line;
};

/* The mutex guards everything below it, and each worker's job, fraction and line.  */
struct Pool
{
  GArray *jobs;
  FlmJobFunction function;
  void *data;
  uint32_t cores, threads, size;
  FlmWorker *workers;

  GMutex mutex;
  GCond changed;
  Backlog on_cores, offloaded;
  guint ended;
  double work_done;
  GError *failure;
};

uint32_t
flm_worker_threads (FlmWorker *worker)
{
  Pool *pool = worker->pool;
  if (pool->threads || worker->queue)
    return MAX (pool->threads, 1);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&pool->mutex);
  uint32_t rank = 0;
  for (const FlmWorker *other = pool->workers; other < worker; other++)
    rank += other->job != NULL;
  const uint32_t busy = pool->on_cores.busy;
  return MAX (1, pool->cores / busy + (rank < pool->cores % busy));
}

void *
flm_worker_queue (const FlmWorker *worker)
{
  return worker->queue;
}

bool
flm_worker_should_yield (FlmWorker *worker)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&worker->pool->mutex);
  return worker->pool->failure != NULL;
}

void
flm_worker_report (FlmWorker *worker, double fraction, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  char *line = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&worker->pool->mutex);
  g_free (worker->line);
  worker->line = line;
  worker->fraction = fraction;
}

/* Ends the worker's job, which takes FAILURE, and gives it the next if there is one.  */
static void
change_job (FlmWorker *worker, GError *failure)
{
  Pool *pool = worker->pool;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&pool->mutex);
  pool->ended++;
  pool->work_done += worker->job->work;
  worker->fraction = 0;
  g_clear_pointer (&worker->line, g_free);
  if (pool->failure)
    g_clear_error (&failure);
  else
    pool->failure = failure;
  if (worker->backlog->next < worker->backlog->end && !pool->failure && !flm_stop_requested ())
    worker->job = worker->backlog->next++;
  else
    {
      worker->job = NULL;
      worker->backlog->busy--;
      g_cond_signal (&pool->changed);
    }
}

static void *
work (void *data)
{
  FlmWorker *worker = data;
  while (worker->job)
    {
      GError *failure = NULL;
      worker->pool->function (worker, worker->job->index, worker->pool->data, &failure);
      change_job (worker, failure);
    }
  return NULL;
}

static double
work_waiting (const Backlog *backlog)
{
  double work = 0;
  for (const FlmJob *job = backlog->next; job < backlog->end; job++)
    work += job->work;
  return work;
}

/* The last line sums up.  The caller holds the mutex.  */
static char *
describe (const Pool *pool, const char *activity, double seconds)
{
  GString *panel = g_string_new (NULL);
  uint32_t lines = 0;
  double done = pool->work_done,
         left = work_waiting (&pool->on_cores) + work_waiting (&pool->offloaded);
  for (const FlmWorker *worker = pool->workers; worker < pool->workers + pool->size; worker++)
    if (worker->job)
      {
        done += worker->job->work * worker->fraction;
        left += worker->job->work * (1 - worker->fraction);
        if (worker->line && lines++ < MOST_LINES)
          g_string_append_printf (panel, "%s  %s\n", worker->job->name, worker->line);
      }
  if (activity)
    g_string_append_printf (panel, "%s: ", activity);
  g_string_append_printf (panel, "%u of %u %sdone", pool->ended, pool->jobs->len,
                          activity ? "" : "runs ");
  if (done > 0 && left > 0 && seconds > 2)
    {
      g_autofree char *time = flm_format_duration (seconds * left / done);
      g_string_append_printf (panel, ", about %s left", time);
    }
  return g_string_free (panel, FALSE);
}

/** A log has no panel, so it gets the panel's last line, ever more rarely: some thirty lines in
    four hours, however many jobs there are.  */

static void
watch (Pool *pool, const char *activity, FlmProgress *progress)
{
  g_autoptr (GTimer) timer = g_timer_new ();
  double said = 0;
  g_mutex_lock (&pool->mutex);
  while (pool->on_cores.busy + pool->offloaded.busy > 0)
    if (!g_cond_wait_until (&pool->changed, &pool->mutex,
                            g_get_monotonic_time () + REDRAW_MICROSECONDS))
      {
        const double now = g_timer_elapsed (timer, NULL);
        g_autofree char *panel = describe (pool, activity, now);
        g_mutex_unlock (&pool->mutex);
        if (activity && !flm_progress_has_panel (progress)
            && now >= said + MAX (QUIET_SECONDS, said / 4))
          {
            flm_progress_say (progress, "%s",
                              strrchr (panel, '\n') ? strrchr (panel, '\n') + 1 : panel);
            said = now;
          }
        flm_progress_show (progress, panel);
        g_mutex_lock (&pool->mutex);
      }
  g_mutex_unlock (&pool->mutex);
  flm_progress_show (progress, "");
}

/** As many runs go at once as there are cores for, unless so many of the
    largest would not fit in memory.  */

static bool
choose_size (Pool *pool, const FlmPoolOptions *options, GError **error)
{
  Backlog *backlog = &pool->on_cores;
  const FlmJob *largest = backlog->next;
  if (backlog->next == backlog->end)
    return true;
  for (const FlmJob *job = backlog->next; job < backlog->end; job++)
    if (job->memory > largest->memory)
      largest = job;
  const uint64_t memory = flm_machine_memory ();
  g_autofree char *needed = g_format_size_full (largest->memory, G_FORMAT_SIZE_IEC_UNITS);
  g_autofree char *present = g_format_size_full (memory, G_FORMAT_SIZE_IEC_UNITS);
  if (largest->memory > memory)
    return flm_fail (error, FLM_ERROR_MACHINE, "run %s needs %s of memory, but there are %s",
                     largest->name, needed, present);
  const uint32_t by_cores = MAX (1, pool->cores / MAX (1, options->threads));
  const uint32_t wanted
      = MIN (options->jobs ? options->jobs : by_cores, (uint32_t)(backlog->end - backlog->next));
  backlog->workers = (uint32_t)CLAMP (memory / 5 * 4 / MAX (1, largest->memory), 1, wanted);
  if (backlog->workers < wanted)
    flm_progress_say (options->progress, "%u at a time, since a run needs %s of the %s of memory",
                      backlog->workers, needed, present);
  return true;
}

static int
longest_first (const void *first, const void *second)
{
  const FlmJob *a = first, *b = second;
  return a->offloaded - b->offloaded ?: (a->work < b->work) - (a->work > b->work);
}

static void
divide_jobs (Pool *pool, const GPtrArray *queues)
{
  FlmJob *const jobs = &g_array_index (pool->jobs, FlmJob, 0), *const end = jobs + pool->jobs->len;
  uint32_t offloaded = 0;
  for (FlmJob *job = jobs; job < end; job++)
    offloaded += job->offloaded = job->offloaded && queues;
  g_array_sort (pool->jobs, longest_first);
  pool->on_cores = (Backlog){ .next = jobs, .end = end - offloaded };
  pool->offloaded
      = (Backlog){ end - offloaded, end, .workers = queues ? MIN (queues->len, offloaded) : 0 };
}

static void
start_workers (Pool *pool, const GPtrArray *queues)
{
  pool->size = pool->on_cores.workers + pool->offloaded.workers;
  pool->workers = g_new0 (FlmWorker, pool->size);
  for (uint32_t i = 0; i < pool->size; i++)
    {
      const bool offloaded = i >= pool->on_cores.workers;
      Backlog *backlog = offloaded ? &pool->offloaded : &pool->on_cores;
      pool->workers[i]
          = (FlmWorker){ pool, backlog, offloaded ? queues->pdata[backlog->busy] : NULL,
                         .job = backlog->next++ };
      backlog->busy++;
    }
  for (uint32_t i = 0; i < pool->size; i++)
    pool->workers[i].thread = g_thread_new ("run", work, &pool->workers[i]);
}

bool
flm_pool_run (GArray *jobs, const FlmPoolOptions *options, FlmJobFunction function, void *data,
              GError **error)
{
  Pool pool = { jobs, function, data, .cores = options->cores ?: flm_machine_cores (),
                .threads = options->threads };
  if (jobs->len == 0)
    return true;
  divide_jobs (&pool, options->queues);
  if (!choose_size (&pool, options, error))
    return false;
  g_mutex_init (&pool.mutex);
  g_cond_init (&pool.changed);
  start_workers (&pool, options->queues);
  watch (&pool, options->activity, options->progress);
  for (uint32_t i = 0; i < pool.size; i++)
    g_thread_join (pool.workers[i].thread);
  g_free (pool.workers);
  g_cond_clear (&pool.changed);
  g_mutex_clear (&pool.mutex);
  if (pool.failure)
    {
      g_propagate_error (error, pool.failure);
      return false;
    }
  return pool.ended == jobs->len || flm_fail (error, FLM_ERROR_INTERRUPTED, "stopped");
}
