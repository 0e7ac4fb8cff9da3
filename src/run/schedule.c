/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The cost of a run

    A null need not have the degrees of its measured graph, and the padding of the sparse matrix
    follows those.  So each run's own graph is read.  */

#include "run/schedule.h"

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
