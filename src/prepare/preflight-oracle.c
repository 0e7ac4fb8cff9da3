/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Preflight against the oracle

    Two correct fits in different precisions drift apart, the faster the higher
    the learning rate, so no bound on that drift suits every study.  Here the
    oracle is put back on the tuned model's parameters before each
    update, and keeps only its own moments.  Each difference is then the
    rounding of one update, and is taken relative to what it is a difference of.
    With stars for the oracle, and @math{G} for all gradients together:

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

    The oracle is slow.  A model larger than the published one is compared
    on as many windows and validation tokens as cost about the same.  */

#include "prepare/preflight-oracle.h"

#include "model/score.h"
#include "oracle/oracle.h"

#include <math.h>

#define UPDATE_FLOPS 6e9

enum
{
  SCORED_BATCHES = 4,  /* validation has as many tokens as this many batches */
  LONGEST_PREFIX = 256 /* targets of one document */
};

static FlmRunSpec
affordable_part (const FlmRunSpec *spec, const FlmGraph *graph)
{
  const FlmCost cost = flm_model_cost (&spec->model, graph, &spec->training);
  const double batch = spec->training.batch;
  FlmRunSpec narrowed = *spec;
  narrowed.training.batch = (uint32_t)CLAMP (batch * UPDATE_FLOPS / cost.update_flops, 1, batch);
  return narrowed;
}

/** The oracle holds four doubles for each parameter, and a window's
    activations at twice the width.  */

uint64_t
flm_oracle_gaps_memory (const FlmRunSpec *spec, const FlmGraph *graph)
{
  const FlmRunSpec narrowed = affordable_part (spec, graph);
  const FlmCost cost = flm_model_cost (&narrowed.model, graph, &narrowed.training);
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
compare_gradients (const FlmTensors *exact, const FlmTensors *tuned)
{
  const double allowance = 1e-3 * MAX (distance (exact, NULL), 1);
  double worst = exact->count == tuned->count ? 0 : INFINITY;
  for (size_t t = 0; t < exact->count; t++)
    {
      const FlmTensor *wide = exact->items[t];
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
fit_in_step (FlmLearner *learner, FlmOracle *oracle, FlmOracleGaps *differences, GError **error)
{
  const FlmTraining *training = &learner->spec.training;
  g_autoptr (GArray) history = g_array_new (FALSE, FALSE, sizeof (FlmUpdate));
  g_autoptr (FlmSampler) sampler = flm_sampler_new (
      learner->text.train, flm_training_windows (training), learner->spec.seed, NULL);
  const FlmTensors *tuned = flm_model_parameters (learner->model);
  for (size_t k = 0; k < FLM_TRIAL_UPDATES; k++)
    {
      const uint32_t *windows = flm_sampler_next (sampler);
      const FlmUpdate expected = flm_oracle_update (oracle, training, windows);
      const FlmTensors *wide = flm_oracle_parameters (oracle);
      const double scale = distance (wide, tuned) + 0x1p-14 * distance (wide, NULL);
      if (!flm_learner_step (learner, 1, history, error))
        return false;
      differences->loss[k] = fabs (g_array_index (history, FlmUpdate, k).loss - expected.loss)
                             / MAX (expected.loss, 1);
      differences->gradient[k] = compare_gradients (flm_oracle_gradients (oracle),
                                                    flm_trainer_gradients (learner->trainer));
      differences->step[k] = distance (wide, tuned) / scale;
      put_back (oracle, learner->model);
    }
  return true;
}

static void
compare_scores (const FlmLearner *learner, const FlmOracle *oracle, FlmOracleGaps *gaps,
                FlmArena *arena)
{
  const FlmTraining *training = &learner->spec.training;
  const FlmTokens *validation = learner->text.validation;
  const uint64_t affordable = (uint64_t)SCORED_BATCHES * training->batch * training->sequence;
  const uint64_t short_enough = LONGEST_PREFIX * flm_tokens_count (validation).documents;
  g_autoptr (FlmPassages) prefixes = flm_passages_prefixes (
      validation, MIN (training->validation_tokens, MIN (affordable, short_enough)));
  size_t count = 0;
  while (count < prefixes->count && prefixes->tokens[count] > 0)
    count++;
  double *each = flm_arena_allocate (arena, count, sizeof *each);
  g_autofree double *expected = g_new (double, count);
  flm_model_score (learner->model, prefixes->sequences, count, 1, each, NULL);
  flm_oracle_score (oracle, prefixes->sequences, count, 1, expected);
  for (size_t i = 0; i < count; i++)
    each[i] = fabs (each[i] - expected[i]) / MAX (expected[i], (double)prefixes->tokens[i]);
  gaps->validation = (doubleList){ each, count };
  gaps->tokens = prefixes->total.tokens;
}

bool
flm_oracle_gaps_measure (const FlmRunSpec *spec, const FlmGraph *graph, FlmTrainingText text,
                         FlmOracleGaps *gaps, FlmArena *arena, GError **error)
{
  const FlmRunSpec narrowed = affordable_part (spec, graph);
  g_autoptr (FlmLearner) learner = flm_learner_new (&narrowed, graph, text, error);
  g_autoptr (FlmOracle) oracle
      = learner ? flm_oracle_new (&narrowed.model, graph, flm_learner_parameters (learner), error)
                : NULL;
  if (!oracle || !fit_in_step (learner, oracle, gaps, error))
    return false;
  g_clear_pointer (&learner->trainer, flm_trainer_free);
  gaps->windows = narrowed.training.batch;
  compare_scores (learner, oracle, gaps, arena);
  return true;
}
