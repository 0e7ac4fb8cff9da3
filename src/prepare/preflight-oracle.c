/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Preflight against the oracle

    Two correct fits in different precisions drift apart, so the oracle never runs free.  It starts
    each update from the tuned model's parameters, and takes its step from the tuned model's
    gradients.  Each gap is then the rounding of one stage, relative to what it is a gap of.  With
    stars for the oracle, and @math{G} for all gradients together:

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

    One window can still magnify rounding.  Where the recurrence's radius is above 1, rest is an
    unstable state, and while the network stays near it an error grows by a constant factor with
    each token.  An excitatory graph does so in the rare window that lingers between its two
    saturated states, and a chaotic one in every window.  No float32 program can match the oracle
    there.  But the growth is exponential in the window's length, so a shorter window is a fair
    test of the same code.

    The oracle is slow, so it takes as many windows as cost about an update of the published
    model.  */

#include "prepare/preflight-oracle.h"

#include "model/score.h"
#include "oracle/oracle.h"
#include "probe/rounding.h"

#include <math.h>

#define UPDATE_FLOPS 6e9
#define HUGE_FOR_FLOAT32 1e15 /* a sum of such squares may overflow */

enum
{
  SCORED_BATCHES = 4, /* validation has as many tokens as this many batches, */
  SCORED_WINDOWS = 3, /* and of one document at most as many as this many windows */
  DISTURBANCES = 8    /* one may happen to miss the direction in which errors grow */
};

typedef struct
{
  FlmLearner *learner;
  FlmOracle *oracle;
  FlmOracleGaps *gaps;
  double first_loss, highest_loss; /* the oracle's */
} Comparison;

static FlmRunSpec
affordable_part (const FlmRunSpec *spec, const FlmGraph *graph)
{
  FlmRunSpec part = flm_trial_affordable (spec, graph);
  const FlmCost cost = flm_model_cost (&part.model, graph, &part.training);
  const double batch = part.training.batch;
  part.training.batch = (uint32_t)CLAMP (batch * UPDATE_FLOPS / cost.update_flops, 1, batch);
  return part;
}

/** The oracle holds four doubles for each parameter, and four more while it disturbs them.  */

uint64_t
flm_oracle_gaps_memory (const FlmRunSpec *spec, const FlmGraph *graph)
{
  const FlmRunSpec part = affordable_part (spec, graph);
  const FlmCost cost = flm_model_cost (&part.model, graph, &part.training);
  return 3 * cost.memory + 7 * sizeof (double) * cost.parameters;
}

/* Of EXACT less OTHER, which has either precision; or of EXACT alone if OTHER is NULL.  */
static double
squared_distance (const FlmTensor *exact, const FlmTensor *other)
{
  double sum = 0;
  for (size_t i = 0; i < exact->count; i++)
    {
      const double less = !other                       ? 0
                          : other->type == FLM_FLOAT32 ? (double)other->f32[i]
                                                       : other->f64[i];
      sum += (exact->f64[i] - less) * (exact->f64[i] - less);
    }
  return sum;
}

static double
distance (const FlmTensors *exact, const FlmTensors *other)
{
  double sum = 0;
  for (size_t t = 0; t < exact->count; t++)
    sum += squared_distance (exact->items[t],
                             other ? flm_tensors_find (other, exact->items[t]->name) : NULL);
  return sqrt (sum);
}

static double
gradient_gap (const FlmTensors *exact, const FlmTensors *other)
{
  const double allowance = 1e-3 * fmax (distance (exact, NULL), 1);
  double worst = exact->count == other->count ? 0 : INFINITY;
  for (size_t t = 0; t < exact->count; t++)
    {
      const FlmTensor *tensor = exact->items[t];
      const double gap = sqrt (squared_distance (tensor, flm_tensors_find (other, tensor->name)))
                         / (sqrt (squared_distance (tensor, NULL)) + allowance);
      if (isnan (gap))
        return gap;
      worst = fmax (worst, gap);
    }
  return worst;
}

static double
loss_gap (double exact, double other, double targets)
{
  return fabs (other - exact) / fmax (exact, targets);
}

/* Gives each tensor of EXACT the values of its namesake in SOURCE.  */
static void
overwrite (const FlmTensors *exact, const FlmTensors *source)
{
  for (size_t t = 0; t < exact->count; t++)
    {
      const FlmTensor *from = flm_tensors_find (source, exact->items[t]->name);
      for (size_t i = 0; i < from->count; i++)
        exact->items[t]->f64[i] = from->type == FLM_FLOAT32 ? (double)from->f32[i] : from->f64[i];
    }
}

static void
disturb (FlmOracle *oracle, const FlmTensors *parameters, uint32_t seed)
{
  g_autoptr (FlmTensors) disturbed = flm_rounding_disturb (parameters, seed);
  overwrite (flm_oracle_parameters (oracle), disturbed);
}

static bool
is_excused (double gap, double bound, double noise)
{
  return gap <= bound || flm_rounding_explains (gap, noise);
}

/* The oracle has just differentiated update K on WINDOWS, and found LOSS.  It is of no use
   afterwards.  */
static bool
rounding_explains_update (const Comparison *work, size_t k, const uint32_t *windows, double loss)
{
  g_autoptr (FlmTensors) parameters = flm_tensors_copy (flm_oracle_parameters (work->oracle));
  g_autoptr (FlmTensors) gradients = flm_tensors_copy (flm_oracle_gradients (work->oracle));
  for (uint32_t seed = 0; seed < DISTURBANCES; seed++)
    {
      disturb (work->oracle, parameters, seed);
      const double moved = flm_oracle_differentiate (work->oracle, &work->gaps->training, windows);
      if (is_excused (work->gaps->loss[k], FLM_LOSS_BOUND, loss_gap (loss, moved, 1))
          && is_excused (work->gaps->gradient[k], FLM_GRADIENT_BOUND,
                         gradient_gap (gradients, flm_oracle_gradients (work->oracle))))
        return true;
    }
  return false;
}

/** A fit that is diverging loses digits in another way.  Its units saturate, so float32 rounds
    their slopes to zero, while the gradients that those slopes multiply grow without limit.  */

static bool
has_diverged (const Comparison *work)
{
  return !(work->highest_loss <= 2 * work->first_loss
           && distance (flm_oracle_gradients (work->oracle), NULL) < HUGE_FOR_FLOAT32);
}

static double
step_gap (const Comparison *work)
{
  const FlmTensors *exact = flm_oracle_parameters (work->oracle);
  const FlmTensors *tuned = flm_learner_parameters (work->learner);
  overwrite (flm_oracle_gradients (work->oracle), flm_trainer_gradients (work->learner->trainer));
  const double length = flm_oracle_step (work->oracle, &work->gaps->training).length;
  const double gap = distance (exact, tuned) / (length + 0x1p-14 * distance (exact, NULL));
  overwrite (exact, tuned);
  return gap;
}

/* Stops at the first loss or gradient that is beyond its bound, and then clears *AGREED.  */
static bool
compare_updates (Comparison *work, bool *agreed, GError **error)
{
  FlmLearner *learner = work->learner;
  FlmOracleGaps *gaps = work->gaps;
  g_autoptr (GArray) history = g_array_new (FALSE, FALSE, sizeof (FlmUpdate));
  g_autoptr (FlmSampler) sampler = flm_sampler_new (
      learner->text.train, flm_training_windows (&gaps->training), learner->spec.seed, error);
  for (size_t k = 0; sampler && *agreed && k < FLM_TRIAL_UPDATES; k++)
    {
      const uint32_t *windows = flm_sampler_next (sampler);
      const double loss = flm_oracle_differentiate (work->oracle, &gaps->training, windows);
      work->first_loss = k == 0 ? loss : work->first_loss;
      work->highest_loss = MAX (work->highest_loss, loss);
      if (!flm_learner_step (learner, 1, history, error))
        {
          gaps->is_ill_conditioned = has_diverged (work);
          return false;
        }
      gaps->loss[k] = loss_gap (loss, g_array_index (history, FlmUpdate, k).loss, 1);
      gaps->gradient[k] = gradient_gap (flm_oracle_gradients (work->oracle),
                                        flm_trainer_gradients (learner->trainer));
      *agreed = gaps->loss[k] <= FLM_LOSS_BOUND && gaps->gradient[k] <= FLM_GRADIENT_BOUND;
      if (*agreed)
        gaps->step[k] = step_gap (work);
      else
        gaps->is_ill_conditioned
            = has_diverged (work) || rounding_explains_update (work, k, windows, loss);
    }
  return sampler != NULL;
}

static FlmPassages *
affordable_passages (const FlmLearner *learner)
{
  FlmRunSpec spec = learner->spec;
  FlmTraining *training = &spec.training;
  const uint64_t windows
      = MIN ((uint64_t)SCORED_BATCHES * training->batch,
             SCORED_WINDOWS * flm_tokens_count (learner->text.validation).documents);
  training->validation_tokens
      = (uint32_t)MIN (training->validation_tokens, windows * training->sequence);
  return flm_validation_passages (&spec, learner->text.validation);
}

/* The largest gap between OTHER and EXACT.  EACH, unless it is NULL, gets them all.  */
static double
score_gap (const FlmPassages *passages, const double *exact, const double *other, GArray *each)
{
  double worst = 0;
  for (size_t i = 0; i < passages->count; i++)
    if (passages->tokens[i] > 0)
      {
        const double gap = loss_gap (exact[i], other[i], (double)passages->tokens[i]);
        worst = fmax (worst, isnan (gap) ? (double)INFINITY : gap);
        if (each)
          g_array_append_val (each, gap);
      }
  return worst;
}

static void
compare_scores (const Comparison *work)
{
  FlmOracleGaps *gaps = work->gaps;
  g_autoptr (FlmPassages) passages = affordable_passages (work->learner);
  g_autofree double *exact = g_new (double, passages->count);
  g_autofree double *other = g_new (double, passages->count);
  flm_oracle_score (work->oracle, passages->sequences, passages->count, 1, exact);
  flm_model_score (work->learner->model, passages->sequences, passages->count, 1, other, NULL);
  gaps->tokens = passages->total.tokens;
  const double gap = score_gap (passages, exact, other, gaps->validation);
  if (gap <= FLM_VALIDATION_BOUND)
    return;
  gaps->is_ill_conditioned = has_diverged (work);
  for (uint32_t seed = 0; !gaps->is_ill_conditioned && seed < DISTURBANCES; seed++)
    {
      disturb (work->oracle, flm_learner_parameters (work->learner), seed);
      flm_oracle_score (work->oracle, passages->sequences, passages->count, 1, other);
      gaps->is_ill_conditioned
          = flm_rounding_explains (gap, score_gap (passages, exact, other, NULL));
    }
}

static bool
compare (const FlmRunSpec *spec, const FlmGraph *graph, FlmTrainingText text, FlmOracleGaps *gaps,
         GError **error)
{
  flm_oracle_gaps_clear (gaps);
  *gaps = (FlmOracleGaps){ .training = spec->training,
                           .validation = g_array_new (FALSE, FALSE, sizeof (double)) };
  g_autoptr (FlmLearner) learner = flm_learner_new (spec, graph, text, error);
  g_autoptr (FlmOracle) oracle
      = learner ? flm_oracle_new (&spec->model, graph, flm_learner_parameters (learner), error)
                : NULL;
  Comparison work = { learner, oracle, .gaps = gaps };
  bool agreed = true;
  if (!oracle || !compare_updates (&work, &agreed, error))
    return false;
  g_clear_pointer (&learner->trainer, flm_trainer_free);
  if (agreed)
    compare_scores (&work);
  return true;
}

bool
flm_oracle_gaps_measure (const FlmRunSpec *spec, const FlmGraph *graph, FlmTrainingText text,
                         FlmOracleGaps *gaps, GError **error)
{
  FlmRunSpec part = affordable_part (spec, graph);
  for (;;)
    {
      const bool measured = compare (&part, graph, text, gaps, error);
      if (!gaps->is_ill_conditioned || !flm_trial_ease (&part.training))
        return measured;
      g_clear_error (error);
    }
}

void
flm_oracle_gaps_clear (FlmOracleGaps *gaps)
{
  g_clear_pointer (&gaps->validation, g_array_unref);
}
