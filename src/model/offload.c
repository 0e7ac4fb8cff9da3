/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Taking devices

    Loading a driver and compiling take seconds, so @code{auto} does not even look for a GPU when
    the CPU would soon be done.  Otherwise it times a few updates of the largest run on each.  The
    CPU gets the benefit of the doubt: its rate is that of one run times the runs that fit side by
    side, while a device is timed with a few runs only.  */

#include "model/offload.h"

#include "base/machine.h"
#include "model/device-test.h"

#define LEAST_FLOPS_FOR_A_CORE 2e12               /* about a quarter of a minute */
#define LEAST_ADDRESS_SPACE (UINT64_C (16) << 30) /* with less, a driver may end the process */

enum
{
  MOST_ON_A_DEVICE = 128, /* runs at once; more would fill no GPU better */
  MOST_IN_ALL = 512,      /* each has a thread and an open lock */
  MOST_TIMED = 16
};

typedef struct
{
  bool automatic, opencl, numbered;
  guint64 number;
} Choice;

static bool
parse_choice (const char *text, Choice *choice)
{
  *choice = (Choice){ .automatic = g_strcmp0 (text, "auto") == 0,
                      .numbered = text && g_str_has_prefix (text, "opencl:") };
  choice->opencl = choice->numbered || g_strcmp0 (text, "opencl") == 0;
  if (choice->numbered)
    return g_ascii_string_to_unsigned (text + strlen ("opencl:"), 10, 0, G_MAXINT, &choice->number,
                                       NULL);
  return !text || choice->automatic || choice->opencl || g_str_equal (text, "cpu");
}

bool
flm_device_choice_check (const char *choice, GError **error)
{
  return parse_choice (choice, &(Choice){ 0 })
         || flm_fail (error, FLM_ERROR_USAGE,
                      "--device takes auto, cpu, opencl or opencl:N, not '%s'", choice);
}

bool
flm_device_choice_is_open (const char *choice)
{
  return choice && !g_str_equal (choice, "cpu");
}

void
flm_offload_offer (FlmOffload *offload, FlmJob *job, const FlmRunSpec *spec, const FlmGraph *graph)
{
  job->offloaded = job->work > 0 && spec->model.architecture == FLM_ARCHITECTURE_FLM
                   && spec->arithmetic == FLM_ARITHMETIC_EXACT;
  if (!job->offloaded)
    return;
  const FlmDeviceCost cost = flm_model_device_cost (&spec->model, graph, &spec->training);
  offload->runs++;
  offload->flops += job->work;
  offload->most.host_memory = MAX (offload->most.host_memory, cost.host_memory);
  if (cost.device_memory <= offload->most.device_memory)
    return;
  offload->most.device_memory = cost.device_memory;
  offload->spec = *spec;
  g_clear_pointer (&offload->graph, flm_graph_free);
  offload->graph = flm_graph_copy (graph);
}

void
flm_offload_clear (FlmOffload *offload)
{
  g_clear_pointer (&offload->graph, flm_graph_free);
  g_clear_pointer (&offload->queues, g_ptr_array_unref);
  g_clear_pointer (&offload->devices, g_ptr_array_unref);
}

/* Leaves in DEVICES those that CHOICE means.  A CPU's OpenCL is slower than our own code for it, so
   it is meant only by its number, or when "opencl" can mean nothing else.  */
static bool
keep_meant (GArray *devices, Choice choice, GError **error)
{
  if (choice.opencl && choice.number >= devices->len)
    return flm_fail (error, FLM_ERROR_MACHINE, "there is no OpenCL device%s%s",
                     devices->len ? " of that number; " : ": ",
                     devices->len ? "'flm-study devices' lists those of this machine"
                                  : flm_driver_absence);
  bool gpus_only = choice.automatic;
  for (guint i = 0; i < devices->len; i++)
    gpus_only |= !g_array_index (devices, FlmDeviceInfo, i).is_cpu;
  for (guint i = devices->len; i-- > 0;)
    if (choice.numbered ? i != choice.number
                        : gpus_only && g_array_index (devices, FlmDeviceInfo, i).is_cpu)
      g_array_remove_index (devices, i);
  return true;
}

/* The runs that may be under way on all devices together.  Half the host's memory is for them.  */
static size_t
most_at_once (const FlmOffload *offload, const FlmPoolOptions *pool)
{
  const uint64_t by_memory = flm_machine_memory () / 2 / offload->most.host_memory;
  return CLAMP (MIN (by_memory, offload->runs), 1, MIN (pool->jobs ?: MOST_IN_ALL, MOST_IN_ALL));
}

static FlmCost
largest_cost (const FlmOffload *offload)
{
  return flm_model_cost (&offload->spec.model, offload->graph, &offload->spec.training);
}

/** One command may choose its devices thrice: for the estimate, for training and for scoring.  A
    rate is measured once for each place, number of runs and amount of arithmetic.  */

static double
time_once (const FlmOffload *offload, const char *place, void *const *queues, uint32_t runs,
           uint32_t threads)
{
  static GMutex mutex;
  static GHashTable *rates;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);
  rates = rates ?: g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree char *key
      = g_strdup_printf ("%s %u %u %a", place, runs, threads, largest_cost (offload).update_flops);
  const double *known = g_hash_table_lookup (rates, key);
  if (known)
    return *known;
  const double rate = flm_time_updates (&offload->spec, offload->graph, queues, runs, threads);
  if (rate > 0)
    g_hash_table_insert (rates, g_steal_pointer (&key), g_memdup2 (&rate, sizeof rate));
  return rate;
}

static double
time_cpu (const FlmOffload *offload, const FlmPoolOptions *pool)
{
  const uint32_t cores = pool->cores ?: flm_machine_cores ();
  const uint64_t memory = largest_cost (offload).memory;
  const uint32_t runs = (uint32_t)MIN (MIN (offload->runs, pool->jobs ?: cores),
                                       MIN (cores, flm_machine_memory () / memory));
  return runs ? runs * time_once (offload, "cpu", NULL, 1, cores / runs) : 0;
}

static double
seconds_needed (const FlmOffload *offload, double updates_per_second)
{
  return offload->flops / largest_cost (offload).update_flops / updates_per_second;
}

/* Takes the device for up to WANTED runs.  If CPU_RATE is 0, it need not be faster.  */
static bool
take_device (FlmOffload *offload, const FlmDeviceInfo *info, size_t wanted, double cpu_rate,
             FlmProgress *progress, GError **error)
{
  g_autoptr (FlmDevice) device = flm_device_open_tested (info, error);
  const GPtrArray *queues
      = device ? flm_device_reserve (device, (uint32_t)wanted, offload->most.device_memory, error)
               : NULL;
  if (!queues)
    return false;
  const bool timed = cpu_rate > 0 || offload->estimates;
  const double rate
      = timed ? time_once (offload, info->name, queues->pdata, MIN (queues->len, MOST_TIMED), 1)
              : 0;
  if (timed && rate <= cpu_rate)
    return flm_fail (error, FLM_ERROR_MACHINE,
                     "%s: it takes %.3g updates a second, and the CPU %.3g", info->name, rate,
                     cpu_rate);
  offload->rate += rate;
  g_autoptr (GString) line = g_string_new (NULL);
  g_string_printf (line, "using %s, %u %s at a time", info->name, queues->len,
                   queues->len == 1 ? "run" : "runs");
  if (cpu_rate > 0)
    {
      g_autofree char *here = flm_format_duration (seconds_needed (offload, rate));
      g_autofree char *there = flm_format_duration (seconds_needed (offload, cpu_rate));
      g_string_append_printf (line, ": about %s by itself, where the CPU would take %s", here,
                              there);
    }
  flm_progress_say (progress, "%s", line->str);
  g_ptr_array_extend (offload->queues, (GPtrArray *)queues, NULL, NULL);
  g_ptr_array_add (offload->devices, g_steal_pointer (&device));
  return true;
}

/** Each device takes an equal part of the runs that the ones before it have left.  */

bool
flm_offload_start (FlmOffload *offload, FlmPoolOptions *pool, GError **error)
{
  Choice choice;
  parse_choice (pool->device, &choice);
  const double least
      = LEAST_FLOPS_FOR_A_CORE * (double)MIN (offload->runs, pool->cores ?: flm_machine_cores ());
  if (offload->runs == 0 || !(choice.opencl || (choice.automatic && offload->flops >= least)))
    return true;
  if (choice.automatic && flm_machine_address_space () < LEAST_ADDRESS_SPACE)
    {
      flm_progress_say (pool->progress, "using the CPU; ulimit leaves no room for a GPU's driver");
      return true;
    }
  g_autoptr (GArray) devices = flm_driver_devices ();
  if (!keep_meant (devices, choice, error))
    return false;
  const double cpu_rate = choice.automatic && devices->len > 0 ? time_cpu (offload, pool) : 0;
  const size_t at_once = most_at_once (offload, pool);
  offload->devices = g_ptr_array_new_with_free_func ((GDestroyNotify)flm_device_free);
  offload->queues = g_ptr_array_new ();
  for (guint i = 0; i < devices->len && offload->queues->len < at_once; i++)
    {
      const size_t share = flm_parts (at_once - offload->queues->len, devices->len - i);
      const bool is_last_hope = choice.opencl && i + 1 == devices->len && offload->queues->len == 0;
      g_autoptr (GError) failure = NULL;
      if (take_device (offload, &g_array_index (devices, FlmDeviceInfo, i),
                       MIN (share, MOST_ON_A_DEVICE), cpu_rate, pool->progress,
                       is_last_hope ? error : &failure))
        continue;
      if (is_last_hope)
        return false;
      flm_progress_say (pool->progress, "passing over %s", failure->message);
    }
  if (offload->queues->len > 0)
    pool->queues = offload->queues;
  else
    flm_progress_say (pool->progress, "using the CPU%s", devices->len ? "" : "; there is no GPU");
  return true;
}

double
flm_offload_seconds (FlmOffload *offload, FlmPoolOptions pool)
{
  offload->estimates = true;
  FlmProgress *progress = g_steal_pointer (&pool.progress);
  g_autoptr (GError) failure = NULL;
  if (!flm_offload_start (offload, &pool, &failure))
    flm_progress_say (progress, "estimating for the CPU, since %s", failure->message);
  return pool.queues ? seconds_needed (offload, offload->rate) : 0;
}

bool
flm_offload_learner (FlmOffload *offload, FlmLearner *learner, const FlmGraph *graph, double tokens,
                     FlmPoolOptions pool, GError **error)
{
  const FlmRunSpec *spec = &learner->spec;
  if (!learner->model || !flm_device_choice_is_open (pool.device))
    return true;
  const FlmCost cost = flm_model_cost (&spec->model, graph, &spec->training);
  FlmJob job
      = { .work = cost.update_flops * flm_scoring_updates (&spec->training, MAX (tokens, 1)) };
  flm_offload_offer (offload, &job, spec, graph);
  return flm_offload_start (offload, &pool, error)
         && flm_learner_attach (learner, pool.queues ? pool.queues->pdata[0] : NULL, error);
}
