/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Making and comparing trials

    A run of fewer than ten updates is tried with the schedule of one that has ten.  */

#include "model/trial.h"

#include <math.h>
#include <time.h>

#define CBLAS_BOUND 1e-4

FlmRunSpec
flm_trial_spec (const FlmRunSpec *spec, bool whole)
{
  FlmRunSpec tried = *spec;
  tried.training.updates = MAX (spec->training.updates, FLM_TRIAL_UPDATES);
  tried.null = whole ? NULL : spec->null;
  flm_spec_reset (&tried, whole ? FLM_ASPECT_SWITCH : 0);
  return tried;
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
  trial->seconds = INFINITY;
  while (learner->update < MIN (FLM_TRIAL_UPDATES, flm_spec_last_update (spec)))
    {
      const clock_t start = clock ();
      if (!flm_learner_step (learner, threads, trial->history, error))
        return false;
      trial->seconds = MIN (trial->seconds, (double)(clock () - start) / CLOCKS_PER_SEC);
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
