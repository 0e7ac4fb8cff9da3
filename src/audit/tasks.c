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
  FlmExamTraining training; /* in its place */
  FlmFindings **findings;   /* of each task */
} Step;

static bool
run_task (FlmWorker *worker, size_t index, void *data, G_GNUC_UNUSED GError **error)
{
  const Step *step = data;
  step->findings[index] = flm_findings_new (step->examiner.findings);
  const FlmExaminer own = { step->examiner.exam, step->findings[index] };
  if (flm_findings_failure (own.findings))
    return true;
  if (step->task)
    step->task (own, index, flm_worker_threads (worker));
  else
    step->training (own, index, flm_worker_threads (worker), flm_worker_queue (worker));
  return true;
}

/** A model that is too large for the machine is never built, so no job asks for more than there
    is.  Once the machine has failed, the remaining tasks are skipped.  */

static GArray *
make_jobs (size_t count, uint64_t memory, const char *activity)
{
  GArray *jobs = g_array_new (FALSE, FALSE, sizeof (FlmJob));
  const uint64_t share = MIN (memory + memory / 2, flm_machine_memory ());
  for (size_t i = 0; i < count; i++)
    g_array_append_vals (jobs, &(FlmJob){ activity, i, 1, .memory = share }, 1);
  return jobs;
}

static void
run_step (Step step, GArray *jobs, FlmOffload *offload, const char *activity)
{
  const FlmAuditOptions *options = step.examiner.exam->options;
  g_autofree FlmFindings **findings = step.findings = g_new0 (FlmFindings *, jobs->len);
  FlmPoolOptions pool = { .progress = options->progress,
                          .cores = options->threads,
                          .activity = activity,
                          .device = options->device };
  g_autoptr (GError) error = NULL;
  if (!flm_offload_start (offload, &pool, &error)
      || !flm_pool_run (jobs, &pool, run_task, &step, &error))
    flm_findings_note_failure (step.examiner.findings, error);
  for (size_t i = 0; i < jobs->len; i++)
    if (findings[i])
      {
        flm_findings_merge (step.examiner.findings, findings[i]);
        flm_findings_free (findings[i]);
      }
}

void
flm_exam_run_tasks (FlmExaminer examiner, size_t count, uint64_t memory, const char *activity,
                    FlmExamTask task)
{
  g_autoptr (GArray) jobs = make_jobs (count, memory, activity);
  run_step ((Step){ examiner, .task = task }, jobs, &(FlmOffload){ 0 }, activity);
}

void
flm_exam_train_runs (FlmExaminer examiner, const double *updates, const char *activity,
                     FlmExamTraining task)
{
  const FlmExamination *exam = examiner.exam;
  g_autoptr (GArray) jobs
      = make_jobs (exam->declaration->run_count, flm_initial_model_memory (exam), activity);
  g_auto (FlmOffload) offload = { 0 };
  for (size_t i = 0; i < jobs->len; i++)
    {
      const FlmRunSpec *spec = &exam->runs[i].run->spec;
      FlmJob *job = &g_array_index (jobs, FlmJob, i);
      job->work = updates[i] * flm_initial_model_cost (exam, spec).update_flops;
      if (flm_device_choice_is_open (exam->options->device))
        flm_initial_model_offer (examiner, spec, job, &offload);
    }
  run_step ((Step){ examiner, .training = task }, jobs, &offload, activity);
}
