/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Auditing on all cores

    Each task of a step gets findings of its own.  They are merged in the order of the tasks, so the
    result does not depend on which thread took which.  */

#include "audit/examination.h"

#include "base/machine.h"
#include "base/pool.h"

typedef struct
{
  FlmExaminer examiner;
  FlmExamTask task;
  FlmFindings **findings; /* of each task */
} Step;

static bool
run_task (FlmWorker *worker, size_t index, void *data, G_GNUC_UNUSED GError **error)
{
  const Step *step = data;
  step->findings[index] = flm_findings_new (step->examiner.findings);
  if (!flm_findings_failure (step->findings[index]))
    step->task ((FlmExaminer){ step->examiner.exam, step->findings[index] }, index,
                flm_worker_threads (worker));
  return true;
}

/** A model that is too large for the machine is never built, so no job asks for more than there
    is.  Once the machine has failed, the remaining tasks are skipped.  */

void
flm_exam_run_tasks (FlmExaminer examiner, size_t count, uint64_t memory, const char *activity,
                    FlmExamTask task)
{
  const FlmAuditOptions *options = examiner.exam->options;
  g_autoptr (GArray) jobs = g_array_new (FALSE, FALSE, sizeof (FlmJob));
  const uint64_t share = MIN (memory + memory / 2, flm_machine_memory ());
  for (size_t i = 0; i < count; i++)
    g_array_append_vals (jobs, &(FlmJob){ activity, i, 1, .memory = share }, 1);
  g_autofree FlmFindings **findings = g_new0 (FlmFindings *, count);
  const FlmPoolOptions pool
      = { .progress = options->progress, .cores = options->threads, .activity = activity };
  g_autoptr (GError) error = NULL;
  if (!flm_pool_run (jobs, &pool, run_task, &(Step){ examiner, task, findings }, &error))
    flm_findings_note_failure (examiner.findings, error);
  for (size_t i = 0; i < count; i++)
    if (findings[i])
      {
        flm_findings_merge (examiner.findings, findings[i]);
        flm_findings_free (findings[i]);
      }
}
