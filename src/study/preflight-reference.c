/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Preflight against the reference model

    Two correct fits in different precisions drift apart, the faster the higher
    the learning rate, so no bound on that drift suits every study.  Here the
    reference model is put back on the tuned model's parameters before each
    update, and keeps only its own moments.  Each difference is then the
    rounding of one update, and is taken relative to what it is a difference of.
    With stars for the reference, and @math{G} for all gradients together:

    @table @asis
    @item loss
    @math{|L - L^*| / \max(L^*, 1)}.
    @item gradient
    @math{\|g - g^*\| / (\|g^*\| + 10^{-3} \max(\|G^*\|, 1))}, for the worst
    tensor.  The second term allows for a gradient that is zero but for rounding.
    @item step
    @math{\|p - p^*\| / (\|\Delta p^*\| + 2^{-14} \|p^*\|)}, over all parameters.
    The second term allows for a step too small for float32 to take.
    @item validation NLL by document
    @math{|L - L^*| / \max(L^*, n)} over @math{n} targets, after the last update.
    @end table

    The reference is slow.  A model larger than the published one is compared
    on as many windows and validation tokens as cost about the same.  */

#include "study/preflight-fit.h"

#include "corpus/passages.h"
#include "model/score.h"
#include "oracle/oracle.h"

#include <math.h>

#define AGAINST "reference model"
#define LOSS_BOUND 1e-5
#define GRADIENT_BOUND 1e-3
#define STEP_BOUND 1e-2
#define VALIDATION_BOUND 1e-4
#define UPDATE_FLOPS 6e9

enum
{
  SCORED_BATCHES = 4,  /* validation has as many tokens as this many batches */
  LONGEST_PREFIX = 256 /* targets of one document */
};

typedef struct
{
  double loss[FLM_PREFLIGHT_UPDATES];
  double gradient[FLM_PREFLIGHT_UPDATES];
  double step[FLM_PREFLIGHT_UPDATES];
} Differences;

static FlmSubject
affordable_part (const FlmSubject *subject)
{
  const FlmCost cost = flm_model_cost (&subject->blueprint, subject->graph, &subject->training);
  const double batch = subject->training.batch;
  FlmSubject narrowed = *subject;
  narrowed.training.batch = (uint32_t)CLAMP (batch * UPDATE_FLOPS / cost.update_flops, 1, batch);
  return narrowed;
}

/** The reference holds four doubles for each parameter, and a window's
    activations at twice the width.  */

uint64_t
flm_preflight_reference_memory (const FlmSubject *subject)
{
  const FlmSubject narrowed = affordable_part (subject);
  const FlmCost cost = flm_model_cost (&narrowed.blueprint, narrowed.graph, &narrowed.training);
  return cost.memory + cost.memory / 8 + 5 * sizeof (double) * cost.parameters;
}

/* Of WIDE less NARROW, which is float32; or of WIDE alone if NARROW is NULL.  */
static double
squared_distance (const FlmTensor *wide, const FlmTensor *narrow)
{
  double sum = 0;
  for (size_t i = 0; i < wide->count; i++)
    {
      const double difference = wide->f64[i] - (narrow ? (double)narrow->f32[i] : 0);
      sum += difference * difference;
    }
  return sum;
}

static double
distance (const FlmTensors *wide, const FlmTensors *narrow)
{
  double sum = 0;
  for (size_t t = 0; t < wide->count; t++)
    sum += squared_distance (wide->items[t],
                             narrow ? flm_tensors_find (narrow, wide->items[t]->name) : NULL);
  return sqrt (sum);
}

static double
compare_gradients (const FlmTensors *reference, const FlmTensors *tuned)
{
  const double allowance = 1e-3 * MAX (distance (reference, NULL), 1);
  double worst = reference->count == tuned->count ? 0 : INFINITY;
  for (size_t t = 0; t < reference->count; t++)
    {
      const FlmTensor *wide = reference->items[t];
      const double difference = sqrt (squared_distance (wide, flm_tensors_find (tuned, wide->name)))
                                / (sqrt (squared_distance (wide, NULL)) + allowance);
      if (isnan (difference))
        return difference;
      worst = MAX (worst, difference);
    }
  return worst;
}

static void
put_back (FlmOracle *oracle, const FlmModel *model)
{
  const FlmTensors *wide = flm_oracle_parameters (oracle);
  for (size_t t = 0; t < wide->count; t++)
    {
      const FlmTensor *tuned
          = flm_tensors_find (flm_model_parameters (model), wide->items[t]->name);
      for (size_t i = 0; i < tuned->count; i++)
        wide->items[t]->f64[i] = (double)tuned->f32[i];
    }
}

static bool
fit_in_step (const FlmFit *fit, FlmOracle *oracle, const FlmTraining *training,
             Differences *differences, GError **error)
{
  const FlmTensors *tuned = flm_model_parameters (fit->model);
  for (size_t k = 0; k < FLM_PREFLIGHT_UPDATES; k++)
    {
      const uint32_t *windows = flm_sampler_next (fit->sampler);
      const FlmUpdate expected = flm_oracle_update (oracle, training, windows);
      const FlmTensors *wide = flm_oracle_parameters (oracle);
      const double scale = distance (wide, tuned) + 0x1p-14 * distance (wide, NULL);
      FlmUpdate found;
      if (!flm_trainer_update (fit->trainer, windows, &found, error))
        return false;
      differences->loss[k] = fabs (found.loss - expected.loss) / MAX (expected.loss, 1);
      differences->gradient[k]
          = compare_gradients (flm_oracle_gradients (oracle), flm_trainer_gradients (fit->trainer));
      differences->step[k] = distance (wide, tuned) / scale;
      put_back (oracle, fit->model);
    }
  return true;
}

static bool
check_validation (const FlmSubject *subject, const FlmModel *model, const FlmOracle *oracle,
                  json_t *record, GError **error)
{
  const FlmStudy *study = subject->study;
  const uint64_t affordable
      = (uint64_t)SCORED_BATCHES * subject->training.batch * subject->training.sequence;
  const uint64_t short_enough = LONGEST_PREFIX * flm_tokens_count (study->validation).documents;
  g_autoptr (FlmPassages) prefixes
      = flm_passages_prefixes (study->validation, MIN (study->declaration->validation_tokens,
                                                       MIN (affordable, short_enough)));
  size_t count = 0;
  while (count < prefixes->count && prefixes->tokens[count] > 0)
    count++;
  g_autofree double *each = g_new (double, count);
  g_autofree double *expected = g_new (double, count);
  flm_model_score (model, prefixes->sequences, count, 1, each, NULL);
  flm_oracle_score (oracle, prefixes->sequences, count, 1, expected);
  for (size_t i = 0; i < count; i++)
    each[i] = fabs (each[i] - expected[i]) / MAX (expected[i], (double)prefixes->tokens[i]);
  json_object_set_new (record, "reference_tokens",
                       json_integer ((json_int_t)prefixes->total.tokens));
  return flm_preflight_judge (record, AGAINST, "validation NLL by document", each, count,
                              VALIDATION_BOUND, error);
}

bool
flm_preflight_reference (const FlmSubject *subject, json_t *record, GError **error)
{
  const FlmSubject narrowed = affordable_part (subject);
  g_auto (FlmFit) fit = { 0 };
  if (!flm_fit_begin (&fit, &narrowed, 1, error))
    return false;
  g_autoptr (FlmOracle) oracle = flm_oracle_new (&narrowed.blueprint, narrowed.graph,
                                                 flm_model_parameters (fit.model), error);
  Differences differences;
  if (!oracle || !fit_in_step (&fit, oracle, &narrowed.training, &differences, error))
    return false;
  g_clear_pointer (&fit.trainer, flm_trainer_free);
  json_object_set_new (record, "reference_windows", json_integer (narrowed.training.batch));
  const size_t count = FLM_PREFLIGHT_UPDATES;
  return flm_preflight_judge (record, AGAINST, "loss", differences.loss, count, LOSS_BOUND, error)
         && flm_preflight_judge (record, AGAINST, "gradient", differences.gradient, count,
                                 GRADIENT_BOUND, error)
         && flm_preflight_judge (record, AGAINST, "step", differences.step, count, STEP_BOUND,
                                 error)
         && check_validation (&narrowed, fit.model, oracle, record, error);
}
