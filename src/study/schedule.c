/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Workers and their shares  */

#include "study/schedule.h"

#include "base/machine.h"
#include "base/stop.h"
#include "model/model.h"
#include "study/estimate.h"

enum
{
  REDRAW_MICROSECONDS = 250000
};

bool
flm_job_estimate (const FlmStudy *study, const FlmRun *run, double steps, FlmJob *job,
                  GError **error)
{
  g_autoptr (FlmGraph) graph = NULL;
  if (!flm_study_graph (study, run->condition, &graph, error))
    return false;
  const FlmBlueprint blueprint = flm_study_blueprint (study, run->condition);
  *job = (FlmJob){ run, .memory = flm_run_memory (study, &blueprint, graph) };
  if (run->seeded)
    job->work
        = steps * flm_model_cost (&blueprint, graph, &study->declaration->training).update_flops;
  return true;
}

typedef struct Crew Crew;

struct FlmWorker
{
  Crew *crew;
  GThread *thread;
  const FlmJob *job; /* NULL once there is none left for it */
  double fraction;
  char *line;
};

/* The mutex guards everything below it, and each worker's job, fraction and line.  */
struct Crew
{
  GArray *jobs;
  FlmJobFunction function;
  void *data;
  uint32_t cores, threads, size;
  FlmWorker *workers;

  GMutex mutex;
  GCond changed;
  guint begun, ended;
  uint32_t busy;
  double work_done;
  GError *failure;
};

uint32_t
flm_worker_threads (FlmWorker *worker)
{
  Crew *crew = worker->crew;
  if (crew->threads)
    return crew->threads;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&crew->mutex);
  uint32_t rank = 0;
  for (const FlmWorker *other = crew->workers; other < worker; other++)
    rank += other->job != NULL;
  return MAX (1, crew->cores / crew->busy + (rank < crew->cores % crew->busy));
}

bool
flm_worker_should_yield (FlmWorker *worker)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&worker->crew->mutex);
  return worker->crew->failure != NULL;
}

void
flm_worker_report (FlmWorker *worker, double fraction, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  char *line = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&worker->crew->mutex);
  g_free (worker->line);
  worker->line = line;
  worker->fraction = fraction;
}

/* Ends the worker's job, which takes FAILURE, and gives it the next if there is one.  */
static void
change_job (FlmWorker *worker, GError *failure)
{
  Crew *crew = worker->crew;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&crew->mutex);
  crew->ended++;
  crew->work_done += worker->job->work * worker->fraction;
  worker->fraction = 0;
  g_clear_pointer (&worker->line, g_free);
  if (crew->failure)
    g_clear_error (&failure);
  else
    crew->failure = failure;
  if (crew->begun < crew->jobs->len && !crew->failure && !flm_stop_requested ())
    worker->job = &g_array_index (crew->jobs, FlmJob, crew->begun++);
  else
    {
      worker->job = NULL;
      crew->busy--;
      g_cond_signal (&crew->changed);
    }
}

static void *
work (void *data)
{
  FlmWorker *worker = data;
  while (worker->job)
    {
      GError *failure = NULL;
      worker->crew->function (worker, worker->job->run, worker->crew->data, &failure);
      change_job (worker, failure);
    }
  return NULL;
}

/* The caller holds the mutex.  */
static char *
describe (const Crew *crew, double seconds)
{
  GString *panel = g_string_new (NULL);
  double done = crew->work_done, left = 0;
  for (const FlmWorker *worker = crew->workers; worker < crew->workers + crew->size; worker++)
    if (worker->job)
      {
        done += worker->job->work * worker->fraction;
        left += worker->job->work * (1 - worker->fraction);
        if (worker->line)
          g_string_append_printf (panel, "%s  %s\n", worker->job->run->name, worker->line);
      }
  for (guint i = crew->begun; i < crew->jobs->len; i++)
    left += g_array_index (crew->jobs, FlmJob, i).work;
  g_string_append_printf (panel, "%u of %u runs done", crew->ended, crew->jobs->len);
  if (done > 0 && left > 0 && seconds > 2)
    {
      g_autofree char *time = flm_format_duration (seconds * left / done);
      g_string_append_printf (panel, ", about %s left", time);
    }
  return g_string_free (panel, FALSE);
}

static void
watch (Crew *crew, FlmProgress *progress)
{
  g_autoptr (GTimer) timer = g_timer_new ();
  g_mutex_lock (&crew->mutex);
  while (crew->busy > 0)
    if (!g_cond_wait_until (&crew->changed, &crew->mutex,
                            g_get_monotonic_time () + REDRAW_MICROSECONDS))
      {
        g_autofree char *panel = describe (crew, g_timer_elapsed (timer, NULL));
        g_mutex_unlock (&crew->mutex);
        flm_progress_show (progress, panel);
        g_mutex_lock (&crew->mutex);
      }
  g_mutex_unlock (&crew->mutex);
  flm_progress_show (progress, "");
}

/** As many runs go at once as there are cores for, unless so many of the
    largest would not fit in memory.  */

static bool
choose_size (Crew *crew, const FlmEffort *effort, GError **error)
{
  const FlmJob *largest = &g_array_index (crew->jobs, FlmJob, 0);
  for (guint i = 1; i < crew->jobs->len; i++)
    if (g_array_index (crew->jobs, FlmJob, i).memory > largest->memory)
      largest = &g_array_index (crew->jobs, FlmJob, i);
  const uint64_t memory = flm_machine_memory ();
  g_autofree char *needed = g_format_size_full (largest->memory, G_FORMAT_SIZE_IEC_UNITS);
  g_autofree char *present = g_format_size_full (memory, G_FORMAT_SIZE_IEC_UNITS);
  if (largest->memory > memory)
    return flm_fail (error, FLM_ERROR_LIMIT, "run %s needs %s of memory, but there are %s",
                     largest->run->name, needed, present);
  const uint32_t by_cores = MAX (1, crew->cores / MAX (1, effort->threads));
  const uint32_t wanted = MIN (effort->jobs ? effort->jobs : by_cores, crew->jobs->len);
  crew->size = (uint32_t)CLAMP (memory / 5 * 4 / MAX (1, largest->memory), 1, wanted);
  if (crew->size < wanted)
    flm_progress_say (effort->progress, "%u at a time, since a run needs %s of the %s of memory",
                      crew->size, needed, present);
  return true;
}

static int
longest_first (const void *first, const void *second)
{
  const FlmJob *a = first, *b = second;
  return (a->work < b->work) - (a->work > b->work);
}

static void
start_workers (Crew *crew)
{
  crew->workers = g_new0 (FlmWorker, crew->size);
  crew->begun = crew->busy = crew->size;
  for (uint32_t i = 0; i < crew->size; i++)
    crew->workers[i] = (FlmWorker){ crew, .job = &g_array_index (crew->jobs, FlmJob, i) };
  for (uint32_t i = 0; i < crew->size; i++)
    crew->workers[i].thread = g_thread_new ("run", work, &crew->workers[i]);
}

bool
flm_schedule (GArray *jobs, const FlmEffort *effort, FlmJobFunction function, void *data,
              GError **error)
{
  Crew crew = { jobs, function, data, .cores = flm_machine_cores (), .threads = effort->threads };
  if (jobs->len == 0)
    return true;
  if (!choose_size (&crew, effort, error))
    return false;
  g_array_sort (jobs, longest_first);
  g_mutex_init (&crew.mutex);
  g_cond_init (&crew.changed);
  start_workers (&crew);
  watch (&crew, effort->progress);
  for (uint32_t i = 0; i < crew.size; i++)
    g_thread_join (crew.workers[i].thread);
  g_free (crew.workers);
  g_cond_clear (&crew.changed);
  g_mutex_clear (&crew.mutex);
  if (crew.failure)
    {
      g_propagate_error (error, crew.failure);
      return false;
    }
  return crew.ended == jobs->len || flm_fail (error, FLM_ERROR_INTERRUPTED, "stopped");
}
