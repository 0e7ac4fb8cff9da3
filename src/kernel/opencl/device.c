/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Rounds

    The queues of a heap are a @dfn{cohort}.  Whichever of their threads finds no round under way
    leads the next.  It waits a little for the runs of the last round to come back, so that they
    stay together; one that is writing a checkpoint is left behind, and joins a later round.  Which
    runs share a round changes no result.  */

#include "kernel/opencl/device.h"

#include "kernel/memory.h"

enum
{
  LEAST_PATIENCE = 300, /* microseconds */
  MOST_PATIENCE = 5000
};

struct FlmCohort
{
  FlmHeap *heap;
  FlmQueue *queues;
  size_t count;
  FlmRound round;

  GMutex mutex;
  GCond complete, ended;
  bool led;
  size_t missing;   /* queues that are expected and not yet waiting */
  int64_t duration; /* of the last round */
  GError *failure;
};

struct FlmDevice
{
  FlmDeviceInfo info;
  FlmProgram *program;
  GPtrArray *cohorts, *queues;
};

static void
free_cohort (void *data)
{
  FlmCohort *cohort = data;
  for (size_t i = 0; i < cohort->count; i++)
    flm_script_clear (&cohort->queues[i].script);
  flm_heap_free (cohort->heap);
  g_array_unref (cohort->round.operations);
  g_byte_array_unref (cohort->round.staged);
  g_mutex_clear (&cohort->mutex);
  g_cond_clear (&cohort->complete);
  g_cond_clear (&cohort->ended);
  g_clear_error (&cohort->failure);
  g_free (cohort->queues);
  g_free (cohort);
}

FlmDevice *
flm_device_open (const FlmDeviceInfo *info, GError **error)
{
  if (info->defect)
    {
      g_set_error (error, FLM_ERROR, FLM_ERROR_MACHINE, "%s: %s", info->name, info->defect);
      return NULL;
    }
  FlmProgram *program = flm_program_build (info, error);
  if (!program)
    return NULL;
  FlmDevice *device = g_new (FlmDevice, 1);
  *device = (FlmDevice){ *info, program, g_ptr_array_new_with_free_func (free_cohort),
                         g_ptr_array_new () };
  return device;
}

void
flm_device_free (FlmDevice *device)
{
  g_ptr_array_unref (device->queues);
  g_ptr_array_unref (device->cohorts);
  flm_program_free (device->program);
  g_free (device);
}

/* The heap's first bytes are left out, so that no buffer has the address NULL.  */
static bool
add_cohort (FlmDevice *device, size_t count, size_t bytes, GError **error)
{
  FlmHeap *heap = flm_heap_new (device->program, FLM_DEVICE_ALIGNMENT + count * bytes, error);
  if (!heap)
    return false;
  FlmCohort *cohort = g_new (FlmCohort, 1);
  *cohort = (FlmCohort){ heap, g_new (FlmQueue, count), count,
                         .round = { g_array_new (FALSE, FALSE, sizeof (FlmOperation)),
                                    g_byte_array_new () } };
  g_mutex_init (&cohort->mutex);
  g_cond_init (&cohort->complete);
  g_cond_init (&cohort->ended);
  for (size_t i = 0, next = FLM_DEVICE_ALIGNMENT; i < count; i++, next += bytes)
    {
      cohort->queues[i] = (FlmQueue){ flm_script_new (), next, next + bytes, .cohort = cohort };
      g_ptr_array_add (device->queues, &cohort->queues[i]);
    }
  g_ptr_array_add (device->cohorts, cohort);
  return true;
}

static bool
add_cohorts (FlmDevice *device, size_t count, size_t most_in_heap, size_t bytes, GError **error)
{
  g_ptr_array_set_size (device->queues, 0);
  g_ptr_array_set_size (device->cohorts, 0);
  for (size_t heaps = MAX (flm_parts (count, most_in_heap), count < 4 ? 1 : 2); heaps > 0; heaps--)
    if (!add_cohort (device, flm_parts (count - device->queues->len, heaps), bytes, error))
      return false;
  return true;
}

/** A device tells its whole memory, not what other programs have left.  If an allocation fails,
    half as many runs are tried.  */

const GPtrArray *
flm_device_reserve (FlmDevice *device, uint32_t wanted, uint64_t bytes, GError **error)
{
  g_assert (wanted > 0 && bytes > 0);
  const FlmDeviceInfo *info = &device->info;
  const uint64_t usable = info->memory / 5 * 4;
  const uint64_t largest
      = MIN (usable, MAX (info->largest_buffer, FLM_DEVICE_ALIGNMENT) - FLM_DEVICE_ALIGNMENT);
  if (bytes > largest)
    {
      g_autofree char *needed = g_format_size_full (bytes, G_FORMAT_SIZE_IEC_UNITS);
      g_autofree char *present = g_format_size_full (largest, G_FORMAT_SIZE_IEC_UNITS);
      g_set_error (error, FLM_ERROR, FLM_ERROR_MACHINE,
                   "%s: a run needs %s in one piece, but it gives %s", info->name, needed, present);
      return NULL;
    }
  for (size_t count = MIN (wanted, usable / bytes); count > 0; count /= 2)
    if (add_cohorts (device, count, largest / bytes, bytes, count == 1 ? error : NULL))
      return device->queues;
  return NULL;
}

/* Called, and returns, with the mutex held.  */
static void
lead_round (FlmCohort *cohort)
{
  cohort->led = true;
  const int64_t deadline
      = g_get_monotonic_time () + CLAMP (cohort->duration / 4, LEAST_PATIENCE, MOST_PATIENCE);
  while (cohort->missing > 0 && g_cond_wait_until (&cohort->complete, &cohort->mutex, deadline))
    continue;
  g_autofree FlmScript **scripts = g_new (FlmScript *, cohort->count);
  size_t count = 0;
  for (FlmQueue *queue = cohort->queues; queue < cohort->queues + cohort->count; queue++)
    {
      queue->expected = queue->waiting;
      if (queue->waiting)
        scripts[count++] = &queue->script;
    }
  GError *failure = cohort->failure;
  g_mutex_unlock (&cohort->mutex);

  const int64_t start = g_get_monotonic_time ();
  if (!failure)
    {
      flm_scripts_merge (scripts, count, &cohort->round);
      flm_heap_run (cohort->heap, &cohort->round, &failure);
    }
  for (size_t i = 0; i < count; i++)
    flm_script_end (scripts[i], failure ? NULL : &cohort->round);

  g_mutex_lock (&cohort->mutex);
  for (FlmQueue *queue = cohort->queues; queue < cohort->queues + cohort->count; queue++)
    queue->waiting = queue->waiting && !queue->expected;
  cohort->missing = count;
  cohort->duration = g_get_monotonic_time () - start;
  cohort->failure = failure;
  cohort->led = false;
  g_cond_broadcast (&cohort->ended);
}

bool
flm_queue_finish (FlmQueue *queue, GError **error)
{
  FlmCohort *cohort = queue->cohort;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&cohort->mutex);
  queue->waiting = queue->script.steps->len > 0;
  if (queue->waiting && queue->expected)
    {
      queue->expected = false;
      if (--cohort->missing == 0)
        g_cond_signal (&cohort->complete);
    }
  while (queue->waiting)
    if (cohort->led)
      g_cond_wait (&cohort->ended, &cohort->mutex);
    else
      lead_round (cohort);
  if (cohort->failure)
    g_propagate_error (error, g_error_copy (cohort->failure));
  return !cohort->failure;
}
