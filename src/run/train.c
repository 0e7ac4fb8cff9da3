/* SPDX-License-Identifier: GPL-3.0-or-later */

/** From one checkpoint to the next

    An @dfn{interval} is the updates between two checkpoints.  Each is trained, validated and committed
    before the next begins, so a stop costs at most one.  */

#include "run/train.h"

#include "base/stop.h"
#include "run/admission.h"
#include "run/gate.h"
#include "store/checkpoint.h"
#include "store/locks.h"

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
  FlmAdmissions *admissions;
} Plan;

/* A run, from when this process takes it up until it lets go.  */
typedef struct
{
  const Plan *plan;
  FlmWorker *worker;
  FlmLedger *ledger;
  FlmFitted *fitted;
  FlmPassages *passages;
  uint32_t first_update; /* the one that it begins after */
  uint32_t last_update;
  GTimer *timer;
} ActiveRun;

static double
tokens_per_second (const ActiveRun *active, guint updates, double seconds)
{
  const FlmTraining *training = &active->fitted->run->spec.training;
  return (double)updates * training->batch * training->sequence / MAX (seconds, 1e-6);
}

/* As in "500/6000  loss 4.8123  70123 tokens/s  2 min 01 s left".  */
static char *
describe (const ActiveRun *active, const GArray *history)
{
  const guint recent = MIN (history->len, RECENT_UPDATES);
  double loss = 0;
  for (guint i = history->len - recent; i < history->len; i++)
    loss += g_array_index (history, FlmUpdate, i).loss / recent;
  const uint32_t update = active->fitted->learner->update;
  const uint32_t done = update - active->first_update;
  const double seconds = g_timer_elapsed (active->timer, NULL);
  g_autofree char *left = flm_format_duration (seconds / done * (active->last_update - update));
  return g_strdup_printf ("%u/%u  loss %.4f  %.0f tokens/s%s  %s left", update, active->last_update,
                          loss, tokens_per_second (active, done, seconds),
                          flm_worker_queue (active->worker) ? " on OpenCL" : "", left);
}

static bool
take_updates (const ActiveRun *active, uint32_t end, GArray *history, GError **error)
{
  const FlmFitted *fitted = active->fitted;
  while (fitted->learner->update < end)
    {
      if (flm_stop_requested ())
        {
          flm_progress_say (active->plan->progress,
                            "%s  stopped at update %u; it will go on from %u", fitted->run->name,
                            fitted->learner->update, active->ledger->last.update);
          return flm_fail (error, FLM_ERROR_INTERRUPTED, "stopped");
        }
      if (!flm_learner_step (active->fitted->learner, flm_worker_threads (active->worker), history,
                             error))
        return false;
      if (history->len == 0)
        continue; /* an n-gram has no loss */
      g_autofree char *line = describe (active, history);
      flm_worker_report (active->worker,
                         (double)(fitted->learner->update - active->first_update)
                             / (active->last_update - active->first_update),
                         "%s", line);
    }
  return true;
}

static FlmHistory
history_record (const ActiveRun *active, const GArray *history, double seconds, FlmArena *arena)
{
  FlmHistory record = { active->fitted->run->name, active->ledger->last.update + 1,
                        active->fitted->learner->update, seconds,
                        .tokens_per_second = tokens_per_second (active, history->len, seconds) };
  for (guint i = 0; i < history->len; i++)
    {
      const FlmUpdate *update = &g_array_index (history, FlmUpdate, i);
      *FLM_APPEND (arena, record.loss) = update->loss;
      *FLM_APPEND (arena, record.learning_rate) = update->learning_rate;
      *FLM_APPEND (arena, record.gradient_norm) = update->gradient_norm;
    }
  return record;
}

/* RECORD points into *SCORES, which the caller frees.  */
static bool
validate (const ActiveRun *active, FlmValidation *record, FlmScores **scores, GError **error)
{
  const FlmLearner *learner = active->fitted->learner;
  if (!(*scores = flm_learner_score (learner, active->passages, flm_worker_threads (active->worker),
                                     NULL, error)))
    return false;
  *record
      = (FlmValidation){ active->fitted->run->name, learner->update, flm_scores_record (*scores) };
  return isfinite (record->score.totals.bits_per_byte)
         || flm_fail (error, FLM_ERROR_INPUT, "the validation prefixes hold no text to score");
}

/* A log has no panel, so its lines carry the panel's figures, and may be wide.  */
static void
announce_checkpoint (const ActiveRun *active, const GArray *history, double bits_per_byte)
{
  FlmProgress *progress = active->plan->progress;
  const FlmLedger *ledger = active->ledger;
  g_autofree char *state = history->len == 0 || flm_progress_has_panel (progress)
                               ? g_strdup_printf ("%u/%u", ledger->last.update, active->last_update)
                               : describe (active, history);
  flm_progress_detail (progress, "%s  update %s  validation %.4f bits/byte", ledger->run->name,
                       state, bits_per_byte);
}

static bool
train_interval (const ActiveRun *active, GError **error)
{
  const FlmRun *run = active->ledger->run;
  const uint32_t start = active->ledger->last.update;
  const uint32_t end = flm_spec_next_checkpoint (&run->spec, start);
  FlmInterval interval = { .build_change = flm_admission_of (active->plan->admissions, run),
                           .resumed = start > 0 && start == active->first_update };
  g_autoptr (FlmScores) initial = NULL;
  if (start == 0 && flm_traits (&run->spec).is_network
      && !validate (active, &interval.initial_validation, &initial, error))
    return false;
  g_autoptr (GTimer) timer = g_timer_new ();
  g_autoptr (GArray) history = g_array_new (FALSE, FALSE, sizeof (FlmUpdate));
  if (!take_updates (active, end, history, error))
    return false;
  g_auto (FlmArena) arena = { 0 };
  interval.history = history_record (active, history, g_timer_elapsed (timer, NULL), &arena);
  g_autoptr (FlmScores) scores = NULL;
  g_autoptr (GBytes) checkpoint = validate (active, &interval.validation, &scores, error)
                                      ? flm_checkpoint_encode (active->fitted, error)
                                      : NULL;
  if (!(interval.checkpoint = checkpoint))
    return false;
  if (!flm_ledger_commit (active->ledger, &interval, error))
    {
      g_prefix_error (error, "update %u could not be saved: ", end);
      return false;
    }
  announce_checkpoint (active, history, interval.validation.score.totals.bits_per_byte);
  return true;
}

/** A loss or a gradient that is not finite ends its run, and no other.  Training is deterministic,
    so trying again would change nothing.  */

static bool
record_divergence (const ActiveRun *active, GError **error)
{
  if (!g_error_matches (*error, FLM_ERROR, FLM_ERROR_NUMERIC))
    return false;
  const FlmRun *run = active->ledger->run;
  flm_progress_say (active->plan->progress, "%s  diverged: %s", run->name, (*error)->message);
  g_clear_error (error);
  return flm_ledger_diverge (active->ledger, active->fitted->learner->update,
                             flm_admission_of (active->plan->admissions, run), error);
}

/** When another run has failed, this one still goes on to its next checkpoint,
    so that the failure costs it nothing.  */

static bool
train_intervals (const Plan *plan, FlmWorker *worker, FlmLedger *ledger, GError **error)
{
  const FlmRun *run = ledger->run;
  const uint32_t start = ledger->last.update;
  g_autoptr (FlmFitted) fitted
      = flm_ledger_begin (ledger, error) ? flm_checkpoint_resume (ledger, error) : NULL;
  if (!fitted || !flm_learner_attach (fitted->learner, flm_worker_queue (worker), error))
    return false;
  if (start > 0)
    flm_progress_detail (plan->progress, "%s  resumes after update %u", run->name, start);

  g_autoptr (FlmPassages) passages
      = flm_validation_passages (&run->spec, plan->study->text.validation);
  g_autoptr (GTimer) timer = g_timer_new ();
  const uint32_t last = flm_spec_last_update (&run->spec);
  const ActiveRun active = { plan, worker, ledger, fitted, passages, start, last, timer };
  while (!flm_ledger_is_complete (ledger) && !flm_worker_should_yield (worker))
    if (!train_interval (&active, error) && !record_divergence (&active, error))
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
train_run (FlmWorker *worker, size_t index, void *data, GError **error)
{
  const Plan *plan = data;
  const FlmRun *run = &plan->study->declaration->runs[index];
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

static bool
updates_left (const FlmStudy *study, const FlmRun *run, uint32_t *left, GError **error)
{
  g_autoptr (FlmLedger) ledger = flm_ledger_read (study, run, error);
  if (ledger)
    *left = flm_ledger_is_complete (ledger)
                ? 0
                : flm_spec_last_update (&run->spec) - ledger->last.update;
  return ledger != NULL;
}

static bool
plan_run (const Plan *plan, const FlmRun *run, GArray *jobs, GError **error)
{
  const FlmStudy *study = plan->study;
  uint32_t left = 0;

  if (!updates_left (study, run, &left, error))
    return false;
  if (left > 0 && (run->adopted || plan->frozen))
    return flm_fail (
        error, FLM_ERROR_PROTOCOL, "%s: run %s lacks checkpoints, but %s; restore them from a copy",
        study->folder, run->name, run->adopted ? "it is adopted" : "the study has been frozen");
  return (left == 0 || flm_admit (plan->admissions, run, error))
         && flm_schedule_run (study, run, left, jobs, error);
}

/* Keeps the jobs whose runs are unfinished and held by nobody, and notes in
   HELD an unfinished run that somebody holds.  */
static bool
keep_unfinished (const FlmStudy *study, GArray *jobs, const FlmRun **held, GError **error)
{
  for (guint i = jobs->len; i-- > 0;)
    {
      const FlmRun *run = &study->declaration->runs[g_array_index (jobs, FlmJob, i).index];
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
flm_study_train (const FlmStudy *study, const FlmRun *only, const FlmPoolOptions *pool,
                 GError **error)
{
  g_autoptr (FlmAdmissions) admissions = flm_admissions_new (study, pool->progress);
  g_autoptr (GArray) jobs = g_array_new (FALSE, FALSE, sizeof (FlmJob));
  Plan plan = { study, pool->progress, flm_gate_was_opened (study), admissions };
  const FlmDeclaration *declaration = study->declaration;
  for (const FlmRun *run = declaration->runs; run < declaration->runs + declaration->run_count;
       run++)
    if ((!only || run == only) && !plan_run (&plan, run, jobs, error))
      return false;
  const FlmRun *held = NULL;
  while (jobs->len > 0)
    if (!flm_schedule_jobs (study, jobs, pool, train_run, &plan, error)
        || !keep_unfinished (study, jobs, &held, error))
      return false;
  return !held
         || flm_fail (error, FLM_ERROR_PROTOCOL, "%s: run %s is locked by another process",
                      study->folder, held->name);
}
