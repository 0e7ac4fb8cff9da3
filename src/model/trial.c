/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Making and comparing trials

    A run of fewer than ten updates is tried with the schedule of one that has ten.  */

#include "model/trial.h"

#include <math.h>
#include <time.h>

#define CBLAS_BOUND 1e-4
#define AFFORDABLE_FLOPS 1.2e10 /* of an update */
#define GENTLE_RATE 1e-3        /* under which no weight decay can overflow */

enum
{
  LEAST_AFFORDABLE_SEQUENCE = 8,
  LEAST_SEQUENCE = 2, /* the shortest that carries a state */
  VALIDATED_BATCHES = 4
};

FlmRunSpec
flm_trial_spec (const FlmRunSpec *spec, bool whole)
{
  FlmRunSpec tried = *spec;
  tried.training.updates = MAX (spec->training.updates, FLM_TRIAL_UPDATES);
  tried.null = whole ? NULL : spec->null;
  flm_spec_reset (&tried, whole ? FLM_ASPECT_SWITCH : 0);
  return tried;
}

static void
shorten (FlmTraining *training, uint32_t sequence)
{
  training->burn_in = (uint32_t)((uint64_t)training->burn_in * sequence / training->sequence);
  training->sequence = sequence;
  training->validation_tokens = (uint32_t)MIN (
      training->validation_tokens, (uint64_t)VALIDATED_BATCHES * training->batch * sequence);
}

/** The batch stays whole, since lanes go through the kernels together and fewer are no faster.  */

FlmRunSpec
flm_trial_affordable (const FlmRunSpec *spec, const FlmGraph *graph)
{
  FlmRunSpec tried = *spec;
  if (!flm_traits (spec).is_network)
    return tried;
  const double flops = flm_model_cost (&spec->model, graph, &spec->training).update_flops;
  const double sequence
      = fmax (spec->training.sequence * AFFORDABLE_FLOPS / flops, LEAST_AFFORDABLE_SEQUENCE);
  if (sequence < spec->training.sequence)
    shorten (&tried.training, (uint32_t)sequence);
  return tried;
}

bool
flm_trial_ease (FlmTraining *training)
{
  const double highest = fmax (training->learning_rate, training->final_learning_rate);
  const bool is_long = training->sequence > LEAST_SEQUENCE, is_fast = highest > GENTLE_RATE;
  if (is_long)
    shorten (training, MAX (training->sequence / 2, LEAST_SEQUENCE));
  if (is_fast)
    {
      training->learning_rate /= 10;
      training->final_learning_rate /= 10;
    }
  return is_long || is_fast;
}

static FlmTrialEasing
easing_of (const FlmTraining *training)
{
  return (FlmTrialEasing){ training->sequence, training->burn_in, training->validation_tokens,
                           training->learning_rate, training->final_learning_rate };
}

FlmTrialEasing
flm_trial_easing (const FlmTraining *declared, const FlmTraining *tried)
{
  const bool same
      = declared->sequence == tried->sequence && declared->learning_rate == tried->learning_rate;
  return same ? (FlmTrialEasing){ 0 } : easing_of (tried);
}

FlmRunSpec
flm_trial_repeated_spec (const FlmTrialRecord *recorded, const FlmRunSpec *spec, bool whole)
{
  FlmRunSpec tried = flm_trial_spec (spec, whole);
  FlmTraining *training = &tried.training;
  const FlmTrialEasing eased = recorded->eased.sequence ? recorded->eased : easing_of (training);
  training->sequence = MIN (eased.sequence, training->sequence);
  training->burn_in = MIN (eased.burn_in, training->sequence - 1);
  training->validation_tokens = CLAMP (eased.validation_tokens, 1, training->validation_tokens);
  training->learning_rate = CLAMP (eased.learning_rate, 0, training->learning_rate);
  training->final_learning_rate
      = CLAMP (eased.final_learning_rate, 0, training->final_learning_rate);
  return tried;
}

/* Other threads may be making other trials.  */
static double
thread_seconds (void)
{
  struct timespec now;
  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

bool
flm_trial_run (const FlmRunSpec *spec, const FlmGraph *graph, FlmTrainingText text,
               uint32_t threads, FlmTrial *trial, GError **error)
{
  if (!flm_traits (spec).is_network)
    text.train = text.validation;
  g_autoptr (FlmLearner) learner = flm_learner_new (spec, graph, text, error);
  if (!learner)
    return false;
  trial->history = g_array_new (FALSE, FALSE, sizeof (FlmUpdate));
  trial->training = spec->training;
  trial->seconds = INFINITY;
  while (learner->update < MIN (FLM_TRIAL_UPDATES, flm_spec_last_update (spec)))
    {
      const double start = thread_seconds ();
      if (!flm_learner_step (learner, threads, trial->history, error))
        return false;
      trial->seconds = MIN (trial->seconds, thread_seconds () - start);
    }
  g_clear_pointer (&learner->trainer, flm_trainer_free);
  trial->parameters = flm_tensors_copy (flm_learner_parameters (learner));
  g_autoptr (FlmPassages) prefixes = flm_validation_passages (spec, text.validation);
  trial->validation = flm_learner_score (learner, prefixes, threads, NULL, error);
  return trial->validation != NULL;
}

void
flm_trial_clear (FlmTrial *trial)
{
  g_clear_pointer (&trial->history, g_array_unref);
  g_clear_pointer (&trial->parameters, flm_tensors_free);
  g_clear_pointer (&trial->validation, flm_scores_free);
}

FlmTrialRecord
flm_trial_record (const FlmTrial *trial, FlmArena *arena)
{
  const FlmTotals totals = flm_scores_totals (trial->validation);
  FlmTrialRecord record = { .parameters_sha256 = flm_tensors_digest (trial->parameters),
                            .validation_loss = totals.nll / (double)MAX (totals.tokens, 1) };
  for (guint k = 0; k < trial->history->len; k++)
    *FLM_APPEND (arena, record.loss) = g_array_index (trial->history, FlmUpdate, k).loss;
  return record;
}

/* fmax passes over a validation loss that was not recorded.  */
double
flm_trial_difference (const FlmTrialRecord *recorded, const FlmTrialRecord *found)
{
  if (recorded->loss.count != found->loss.count)
    return INFINITY;
  double largest = fmax (0, fabs (recorded->validation_loss - found->validation_loss));
  for (size_t k = 0; k < found->loss.count; k++)
    largest = fmax (largest, fabs (recorded->loss.items[k] - found->loss.items[k]));
  return largest;
}

double
flm_trial_bound (const FlmTrialRecord *recorded, FlmArithmetic arithmetic)
{
  double highest = 1;
  FLM_EACH (loss, recorded->loss)
    highest = fmax (highest, *loss);
  return arithmetic == FLM_ARITHMETIC_EXACT ? 0 : CBLAS_BOUND * highest;
}
