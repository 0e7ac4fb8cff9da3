/* SPDX-License-Identifier: GPL-3.0-or-later */

/** An update

    The loss is the mean cross-entropy after the burn-in.  If it and its
    gradients are finite, the optimizer takes a step.  That step is left in a device's queue, and
    runs with the next update, so each update waits for the device once.  */

#include "model/trainer.h"

#include "base/elementary.h"
#include "kernel/cpu/threads.h"
#include "model/network.h"

#include <math.h>

struct FlmTrainer
{
  FlmModel *model;
  FlmTraining training;
  FlmNetwork *network;
  uint32_t updates_done;
};

FlmTrainer *
flm_trainer_new (FlmModel *model, const FlmTraining *training, uint32_t threads)
{
  FlmTrainer *trainer = g_new (FlmTrainer, 1);
  *trainer = (FlmTrainer){
    .model = model,
    .training = *training,
    .network = flm_network_new (model, training->batch, training->sequence, true, threads),
  };
  return trainer;
}

void
flm_trainer_free (FlmTrainer *trainer)
{
  if (!trainer)
    return;
  flm_network_free (trainer->network);
  g_free (trainer);
}

void
flm_trainer_set_threads (FlmTrainer *trainer, uint32_t threads)
{
  flm_network_set_threads (trainer->network, threads);
}

const FlmTensors *
flm_trainer_gradients (const FlmTrainer *trainer)
{
  return trainer->network->pass.gradients;
}

const FlmTensors *
flm_trainer_moments (const FlmTrainer *trainer)
{
  return trainer->network->optimizer.moments;
}

bool
flm_trainer_resume (FlmTrainer *trainer, const FlmTensors *source, uint32_t updates_done,
                    GError **error)
{
  if (!flm_parameters_load (trainer->network->optimizer.moments, source, error))
    return false;
  trainer->updates_done = updates_done;
  flm_optimizer_upload (&trainer->network->optimizer);
  return flm_model_finish (trainer->model, error);
}

bool
flm_trainer_fetch (FlmTrainer *trainer, GError **error)
{
  flm_optimizer_download (&trainer->network->optimizer);
  return flm_model_finish (trainer->model, error);
}

static FlmBatch
arrange_batch (FlmTrainer *trainer, const uint32_t *windows)
{
  FlmNetwork *network = trainer->network;
  const FlmTraining *training = &trainer->training;
  const FlmBatch batch
      = { network->tokens, training->sequence, training->batch, training->burn_in };
  uint32_t row = 0;
  for (size_t step = 0; step < batch.steps; step++)
    for (size_t lane = 0; lane < batch.lanes; lane++)
      {
        const uint32_t *const pair = windows + lane * (batch.steps + 1) + step;
        network->tokens[step * batch.lanes + lane] = pair[0];
        if (step >= batch.burn_in)
          {
            network->targets[row] = (FlmTarget){ row, pair[1] };
            row++;
          }
      }
  return batch;
}

static int
compare_targets (const void *first, const void *second)
{
  const FlmTarget *a = first, *b = second;
  if (a->row != b->row)
    return a->row < b->row ? -1 : 1;
  return (a->token > b->token) - (a->token < b->token);
}

/** A model without temporal state gives equal tokens equal features.  Its batch
    shrinks to the distinct tokens after the burn-in, each with all the targets
    that followed it.  */

static FlmBatch
fold_batch (FlmTrainer *trainer, const FlmBatch *batch)
{
  FlmDistinct *distinct = &trainer->network->distinct;
  FlmTarget *const targets = trainer->network->targets;
  const size_t count = flm_batch_scored (batch);
  flm_distinct_find (distinct, batch->tokens + batch->burn_in * batch->lanes, count);
  for (size_t i = 0; i < count; i++)
    targets[i].row = distinct->place[i];
  qsort (targets, count, sizeof *targets, compare_targets);
  const size_t steps = flm_parts (distinct->count, batch->lanes);
  for (size_t i = distinct->count; i < steps * batch->lanes; i++)
    distinct->tokens[i] = distinct->tokens[0];
  return (FlmBatch){ distinct->tokens, steps, batch->lanes, 0 };
}

static void
differentiate (FlmTrainer *trainer, const uint32_t *windows)
{
  FlmNetwork *network = trainer->network;
  const FlmModelSpec *spec = &trainer->model->spec;
  FlmBatch batch = arrange_batch (trainer, windows);
  const size_t count = flm_batch_scored (&batch);
  if (spec->architecture == FLM_ARCHITECTURE_FLM && !spec->flm.temporal)
    batch = fold_batch (trainer, &batch);

  flm_optimizer_clear_gradients (&network->optimizer);
  flm_network_refresh (network);
  float *const features = network->kind->forward (network->core, &batch);
  flm_head_run (network->head, features, flm_batch_scored (&batch), network->targets, count);
  network->kind->backward (network->core, &batch, features);
}

static double
mean_loss (const FlmTrainer *trainer)
{
  const FlmTraining *training = &trainer->training;
  const size_t count = (size_t)training->batch * (training->sequence - training->burn_in);
  double sum = 0;
  for (size_t i = 0; i < count; i++)
    sum += flm_head_loss (trainer->network->head, i);
  return sum / (double)count;
}

double
flm_trainer_differentiate (FlmTrainer *trainer, const uint32_t *windows)
{
  FLM_TEAM (&trainer->network->pass.engine)
  differentiate (trainer, windows);
  return flm_model_finish (trainer->model, NULL) ? mean_loss (trainer) : NAN;
}

/** The rate rises linearly through the warmup, and then falls along half a
    cosine to its final value.  */

double
flm_learning_rate (const FlmTraining *training, uint32_t update)
{
  const double warmup = training->warmup_updates;
  const double ramp = update < warmup ? update / warmup : 1;
  const double phase = MAX (0, update - warmup) / MAX (1, training->updates - warmup);
  const double range = training->learning_rate - training->final_learning_rate;
  return ramp * (training->final_learning_rate + range * (1 + flm_cos_turns (phase / 2)) / 2);
}

static bool
make_update (FlmTrainer *trainer, const uint32_t *windows, FlmUpdate *update, GError **error)
{
  const uint32_t number = trainer->updates_done + 1;
  const FlmOptimizer *optimizer = &trainer->network->optimizer;
  differentiate (trainer, windows);
  flm_optimizer_measure (optimizer);
  if (!flm_model_finish (trainer->model, error))
    return false;
  update->loss = mean_loss (trainer);
  update->gradient_norm = flm_optimizer_gradient_norm (optimizer);
  update->learning_rate = flm_learning_rate (&trainer->training, number);
  if (!isfinite (update->loss) || !isfinite (update->gradient_norm))
    return flm_fail (error, FLM_ERROR_NUMERIC, "update %u: the %s is not finite", number,
                     isfinite (update->loss) ? "gradient" : "loss");
  flm_optimizer_step (optimizer, &trainer->training, number, update);
  trainer->updates_done = number;
  return true;
}

bool
flm_trainer_update (FlmTrainer *trainer, const uint32_t *windows, FlmUpdate *update, GError **error)
{
  bool moved = false;
  FLM_TEAM (&trainer->network->pass.engine)
  moved = make_update (trainer, windows, update, error);
  return moved;
}
