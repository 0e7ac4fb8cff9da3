/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Writing and verifying a record of probes

    A record that is read back must have the outline that follows from the study.  Its losses are
    left to the audit.  */

#include "run/probe.h"

#include "base/file.h"
#include "probe/measure.h"

bool
flm_probes_are_due (const FlmStudy *study, const FlmRun *run)
{
  g_autofree char *name = flm_probe_file_name (run);
  return flm_run_is_probed (study->declaration, run) && !flm_study_has (study, name);
}

static bool
verify (const char *path, const FlmProbeRecord *outline, GError **error)
{
  g_auto (FlmStored) stored = { 0 };
  FlmProbeRecord record;
  if (!flm_record_read (path, FLM_SCHEMA (FlmProbeRecord), &record, &stored, error))
    return false;
  const FlmProbeRecord found = flm_probe_outline_of (&record, &stored.arena);
  return flm_record_expect (path, FLM_SCHEMA (FlmProbeRecord), &found, outline, 0, error);
}

bool
flm_run_probe (const FlmFitted *fitted, const FlmTestScore *score, const FlmTokens *test,
               FlmWorker *worker, GError **error)
{
  const FlmStudy *study = fitted->study;
  const FlmRun *run = fitted->run;
  if (!flm_run_is_probed (study->declaration, run))
    return true;
  g_auto (FlmArena) arena = { 0 };
  FlmProbePlan plan;
  if (!flm_probe_plan (&study->declaration->probes, fitted->graph, test, &arena, &plan, error))
    return false;
  const FlmProbeRecord head = { run->name, score->selection_sha256,
                                .checkpoint_sha256 = score->subject.checkpoint_sha256 };
  FlmProbeRecord record = flm_probe_outline (&plan, head, &arena);
  g_autofree char *name = flm_probe_file_name (run);
  g_autofree char *path = flm_study_path (study, name);
  if (!flm_probes_are_due (study, run))
    return verify (path, &record, error);

  flm_worker_report (worker, 0.5, "probing");
  g_autofree char *folder = g_path_get_dirname (path);
  if (!flm_probe_measure (&plan, fitted->learner, flm_worker_threads (worker), &record, error))
    {
      g_prefix_error (error, "run %s: probes: ", run->name);
      return false;
    }
  return flm_folder_make (folder, error)
         && flm_record_write (path, FLM_SCHEMA (FlmProbeRecord), &record, NULL, error);
}
