/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The cost of a run

    A null need not have the degrees of its measured graph, and the padding of the sparse matrix
    follows those.  So each run's own graph is read.  */

#include "run/schedule.h"

#include "model/offload.h"

bool
flm_schedule_run (const FlmStudy *study, const FlmRun *run, double steps, GArray *jobs,
                  GError **error)
{
  g_autoptr (FlmGraph) graph = NULL;
  if (!flm_study_graph (study, &run->spec, &graph, error))
    return false;
  const FlmCost cost = flm_run_cost (&run->spec, graph, study->text);
  g_array_append_vals (
      jobs, &(FlmJob){ run->name, run->index, steps * cost.update_flops, .memory = cost.memory },
      1);
  return true;
}

bool
flm_schedule_jobs (const FlmStudy *study, GArray *jobs, const FlmPoolOptions *pool,
                   FlmJobFunction function, void *data, GError **error)
{
  g_auto (FlmOffload) offload = { 0 };
  for (guint i = 0; i < jobs->len && flm_device_choice_is_open (pool->device); i++)
    {
      FlmJob *job = &g_array_index (jobs, FlmJob, i);
      const FlmRunSpec *spec = &study->declaration->runs[job->index].spec;
      g_autoptr (FlmGraph) graph = NULL;
      if (job->work > 0 && !flm_study_graph (study, spec, &graph, error))
        return false;
      flm_offload_offer (&offload, job, spec, graph);
    }
  FlmPoolOptions options = *pool;
  g_autoptr (GError) failure = NULL;
  if (flm_offload_start (&offload, &options, &failure)
      && flm_pool_run (jobs, &options, function, data, &failure))
    return true;
  if (options.queues && flm_error_is_machine (failure))
    return flm_fail (
        error, FLM_ERROR_MACHINE,
        "%s; nothing committed is lost, and the same command goes on, with any --device",
        failure->message);
  g_propagate_error (error, g_steal_pointer (&failure));
  return false;
}
