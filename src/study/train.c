/* SPDX-License-Identifier: GPL-3.0-or-later */

/** From one checkpoint to the next  */

#include "study/train.h"

#include "base/stop.h"
#include "study/build.h"
#include "study/checkpoint.h"
#include "study/gate.h"
#include "study/learner.h"
#include "study/preflight.h"

#include <math.h>

enum
{
  RECENT_UPDATES = 20 /* the loss on display is their mean */
};

typedef struct
{
  const FlmStudy *study;
  FlmProgress *progress;
  bool frozen;
  json_t *build_changes; /* by the name of the architecture */
} Plan;

/* A run, from when this process takes it up until it lets go.  */
typedef struct
{
  const Plan *plan;
  FlmWorker *worker;
  FlmLedger *ledger;
  FlmLearner *learner;
  FlmPassages *passages;
  uint32_t first_update; /* the one that it begins after */
  uint32_t last_update;
  GTimer *timer;
} Sitting;

static double
tokens_per_second (const Sitting *sitting, guint updates, double seconds)
{
  const FlmTraining *training = &sitting->plan->study->declaration->training;
  return (double)updates * training->batch * training->sequence / MAX (seconds, 1e-6);
}

/* As in "500/6000  loss 4.8123  70123 tokens/s  2 min 01 s left".  */
static char *
describe (const Sitting *sitting, const GArray *history)
{
  const guint recent = MIN (history->len, RECENT_UPDATES);
  double loss = 0;
  for (guint i = history->len - recent; i < history->len; i++)
    loss += g_array_index (history, FlmUpdate, i).loss / recent;
  const uint32_t update = flm_learner_fitted (sitting->learner)->update;
  const uint32_t done = update - sitting->first_update;
  const double seconds = g_timer_elapsed (sitting->timer, NULL);
  g_autofree char *left = flm_format_duration (seconds / done * (sitting->last_update - update));
  return g_strdup_printf ("%u/%u  loss %.4f  %.0f tokens/s  %s left", update, sitting->last_update,
                          loss, tokens_per_second (sitting, done, seconds), left);
}

static bool
take_updates (const Sitting *sitting, uint32_t end, GArray *history, GError **error)
{
  const FlmFitted *fitted = flm_learner_fitted (sitting->learner);
  while (fitted->update < end)
    {
      if (flm_stop_requested ())
        {
          flm_progress_say (sitting->plan->progress,
                            "%s  stopped at update %u; it will go on from %u", fitted->run->name,
                            fitted->update, sitting->ledger->last.update);
          return flm_fail (error, FLM_ERROR_INTERRUPTED, "stopped");
        }
      if (!flm_learner_step (sitting->learner, flm_worker_threads (sitting->worker), history,
                             error))
        return false;
      if (history->len == 0)
        continue; /* an n-gram has no loss */
      g_autofree char *line = describe (sitting, history);
      flm_worker_report (sitting->worker,
                         (double)(fitted->update - sitting->first_update)
                             / (sitting->last_update - sitting->first_update),
                         "%s", line);
    }
  return true;
}

static json_t *
history_record (const Sitting *sitting, const GArray *history, double seconds)
{
  json_t *losses = json_array (), *rates = json_array (), *norms = json_array ();
  for (guint i = 0; i < history->len; i++)
    {
      const FlmUpdate *update = &g_array_index (history, FlmUpdate, i);
      json_array_append_new (losses, json_real (update->loss));
      json_array_append_new (rates, json_real (update->learning_rate));
      json_array_append_new (norms, json_real (update->gradient_norm));
    }
  const FlmFitted *fitted = flm_learner_fitted (sitting->learner);
  return json_pack ("{si ss sI sI sf sf so so so}", "format", FLM_RECORD_FORMAT, "label",
                    fitted->run->name, "first_update", (json_int_t)sitting->ledger->last.update + 1,
                    "update", (json_int_t)fitted->update, "seconds", seconds, "tokens_per_second",
                    tokens_per_second (sitting, history->len, seconds), "loss", losses,
                    "learning_rate", rates, "gradient_norm", norms);
}

static bool
validate (const Sitting *sitting, json_t **record, double *bits_per_byte, GError **error)
{
  const FlmFitted *fitted = flm_learner_fitted (sitting->learner);
  g_autoptr (FlmScores) scores
      = flm_fitted_score (fitted, fitted->study->validation, sitting->passages,
                          flm_worker_threads (sitting->worker), error);
  if (!scores)
    return false;
  *bits_per_byte = flm_scores_totals (scores).bits_per_byte;
  *record = json_pack ("{si ss sI so}", "format", FLM_RECORD_FORMAT, "label", fitted->run->name,
                       "update", (json_int_t)fitted->update, "score", flm_scores_to_json (scores));
  return isfinite (*bits_per_byte)
         || flm_fail (error, FLM_ERROR_NUMERIC, "the validation prefixes hold no text to score");
}

/* A log has no panel, so its lines carry the panel's figures, and may be wide.  */
static void
announce_checkpoint (const Sitting *sitting, const GArray *history, double bits_per_byte)
{
  FlmProgress *progress = sitting->plan->progress;
  const FlmLedger *ledger = sitting->ledger;
  g_autofree char *state
      = history->len == 0 || flm_progress_has_panel (progress)
            ? g_strdup_printf ("%u/%u", ledger->last.update, sitting->last_update)
            : describe (sitting, history);
  flm_progress_say (progress, "%s  update %s  validation %.4f bits/byte", ledger->run->name, state,
                    bits_per_byte);
}

static void
clear_interval (FlmInterval *interval)
{
  g_clear_pointer (&interval->checkpoint, g_bytes_unref);
  json_decref (interval->validation);
  json_decref (interval->history);
  json_decref (interval->initial_validation);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlmInterval, clear_interval)

static bool
train_interval (const Sitting *sitting, GError **error)
{
  const FlmRun *run = sitting->ledger->run;
  const uint32_t start = sitting->ledger->last.update;
  const uint32_t end = flm_run_next_checkpoint (sitting->plan->study->declaration, run, start);
  const char *architecture = flm_architecture_names[run->condition->blueprint.architecture];
  g_auto (FlmInterval) interval
      = { .build_change = json_object_get (sitting->plan->build_changes, architecture),
          .resumed = start > 0 && start == sitting->first_update };
  if (start == 0 && run->seeded
      && !validate (sitting, &interval.initial_validation, &interval.bits_per_byte, error))
    return false;

  g_autoptr (GTimer) timer = g_timer_new ();
  g_autoptr (GArray) history = g_array_new (FALSE, FALSE, sizeof (FlmUpdate));
  if (!take_updates (sitting, end, history, error))
    return false;
  interval.history = history_record (sitting, history, g_timer_elapsed (timer, NULL));
  if (!validate (sitting, &interval.validation, &interval.bits_per_byte, error))
    return false;
  interval.checkpoint = flm_learner_checkpoint (sitting->learner, error);
  if (!interval.checkpoint)
    return false;
  if (!flm_ledger_commit (sitting->ledger, &interval, error))
    {
      g_prefix_error (error, "update %u could not be saved: ", end);
      return false;
    }
  announce_checkpoint (sitting, history, interval.bits_per_byte);
  return true;
}

/** When another run has failed, this one still goes on to its next checkpoint,
    so that the failure costs it nothing.  */

static bool
train_intervals (const Plan *plan, FlmWorker *worker, FlmLedger *ledger, GError **error)
{
  const FlmRun *run = ledger->run;
  const uint32_t start = ledger->last.update;
  g_autoptr (GBytes) checkpoint = NULL;
  if (!flm_ledger_begin (ledger, error)
      || (start > 0
          && !(checkpoint = flm_ledger_payload (ledger, FLM_RUN_CHECKPOINT, start, error))))
    return false;
  g_autoptr (FlmLearner) learner
      = flm_learner_new (plan->study, run, checkpoint, start, flm_worker_threads (worker), error);
  if (!learner)
    return false;
  g_clear_pointer (&checkpoint, g_bytes_unref);
  if (start > 0)
    flm_progress_say (plan->progress, "%s  resumes after update %u", run->name, start);

  g_autoptr (FlmPassages) passages = flm_validation_passages (plan->study, run);
  g_autoptr (GTimer) timer = g_timer_new ();
  const uint32_t last = flm_run_last_update (plan->study->declaration, run);
  const Sitting sitting = { plan, worker, ledger, learner, passages, start, last, timer };
  while (!flm_ledger_is_complete (ledger) && !flm_worker_should_yield (worker))
    if (!train_interval (&sitting, error))
      {
        if (!g_error_matches (*error, FLM_ERROR, FLM_ERROR_INTERRUPTED))
          g_prefix_error (error, "run %s: ", run->name);
        return false;
      }
  return true;
}

static FlmLedger *
verified_ledger (const FlmStudy *study, const FlmRun *run, GError **error)
{
  g_autoptr (FlmLedger) ledger = flm_ledger_read (study, run, error);
  return ledger && flm_run_verify (ledger, error) ? g_steal_pointer (&ledger) : NULL;
}

/** A complete run takes no lock, so a finished study can be read-only.  Any
    other is read again under its lock, since its last holder may have gone on
    meanwhile.  */

static bool
train_run (FlmWorker *worker, const FlmRun *run, void *data, GError **error)
{
  const Plan *plan = data;
  flm_worker_report (worker, 0, "verifying");
  g_autoptr (FlmLedger) seen = flm_ledger_read (plan->study, run, error);
  if (!seen || flm_ledger_is_complete (seen))
    return seen && flm_run_verify (seen, error);
  g_autoptr (FlmLock) lock = NULL;
  if (!flm_run_try_lock (plan->study, run, &lock, error))
    return false;
  if (!lock)
    return true;
  g_autoptr (FlmLedger) ledger = verified_ledger (plan->study, run, error);
  if (!ledger || flm_ledger_is_complete (ledger))
    return ledger != NULL;
  flm_worker_report (worker, 0, "starting");
  if (!train_intervals (plan, worker, ledger, error))
    return false;
  if (!flm_ledger_is_complete (ledger))
    return true;
  flm_worker_report (worker, 1, "verifying");
  g_autoptr (FlmLedger) written = verified_ledger (plan->study, run, error);
  return written != NULL;
}

/** A build other than the identity's trains an architecture only after it has
    repeated that architecture's preflight, and says so in each manifest.  */

static bool
admit_build (const Plan *plan, const FlmRun *run, GError **error)
{
  const FlmArchitecture architecture = run->condition->blueprint.architecture;
  const char *name = flm_architecture_names[architecture];
  g_autoptr (json_t) build = flm_build_describe ();
  if (json_equal (build, json_object_get (plan->study->identity, "build"))
      || json_object_get (plan->build_changes, name))
    return true;
  FlmRepetition repetition = { 0 };
  if (run->seeded)
    {
      if (!flm_preflight_repeat (plan->study, architecture, &repetition, error))
        return false;
      flm_progress_say (plan->progress,
                        "another build prepared this study; this one repeats its %s preflight",
                        name);
    }
  json_object_set_new (plan->build_changes, name,
                       json_pack ("{sO ss? so?}", "build", build, "parameters_sha256",
                                  run->seeded ? repetition.parameters.hex : NULL, "loss_difference",
                                  run->seeded ? json_real (repetition.loss_difference) : NULL));
  return true;
}

static bool
updates_left (const FlmStudy *study, const FlmRun *run, uint32_t *left, GError **error)
{
  g_autoptr (FlmLedger) ledger = flm_ledger_read (study, run, error);
  if (ledger)
    *left = flm_run_last_update (study->declaration, run) - ledger->last.update;
  return ledger != NULL;
}

static bool
plan_run (const Plan *plan, const FlmRun *run, GArray *jobs, GError **error)
{
  const FlmStudy *study = plan->study;
  uint32_t left = 0;
  FlmJob job;
  if (!updates_left (study, run, &left, error))
    return false;
  if (left > 0 && (run->adopted || plan->frozen))
    return flm_fail (
        error, FLM_ERROR_PROTOCOL, "%s: run %s lacks checkpoints, but %s; restore them from a copy",
        study->folder, run->name, run->adopted ? "it is adopted" : "the study has been frozen");
  if ((left > 0 && !admit_build (plan, run, error))
      || !flm_job_estimate (study, run, left, &job, error))
    return false;
  g_array_append_val (jobs, job);
  return true;
}

/* Keeps the jobs whose runs are unfinished and held by nobody, and notes in
   HELD an unfinished run that somebody holds.  */
static bool
keep_unfinished (const FlmStudy *study, GArray *jobs, const FlmRun **held, GError **error)
{
  for (guint i = jobs->len; i-- > 0;)
    {
      const FlmRun *run = g_array_index (jobs, FlmJob, i).run;
      g_autoptr (FlmLock) lock = NULL;
      uint32_t left = 0;
      if (!updates_left (study, run, &left, error)
          || (left > 0 && !flm_run_try_lock (study, run, &lock, error)))
        return false;
      if (left > 0 && !lock)
        *held = run;
      if (!lock)
        g_array_remove_index (jobs, i);
    }
  return true;
}

bool
flm_study_train (const FlmStudy *study, const FlmRun *only, const FlmEffort *effort, GError **error)
{
  g_autoptr (json_t) build_changes = json_object ();
  g_autoptr (GArray) jobs = g_array_new (FALSE, FALSE, sizeof (FlmJob));
  Plan plan = { study, effort->progress, flm_gate_was_opened (study), build_changes };
  const FlmDeclaration *declaration = study->declaration;
  for (const FlmRun *run = declaration->runs; run < declaration->runs + declaration->run_count;
       run++)
    if ((!only || run == only) && !plan_run (&plan, run, jobs, error))
      return false;
  const FlmRun *held = NULL;
  while (jobs->len > 0)
    if (!flm_schedule (jobs, effort, train_run, &plan, error)
        || !keep_unfinished (study, jobs, &held, error))
      return false;
  return !held
         || flm_fail (error, FLM_ERROR_PROTOCOL, "%s: run %s is locked by another process",
                      study->folder, held->name);
}
