/* SPDX-License-Identifier: GPL-3.0-or-later */

/** An update

    The loss is the mean cross-entropy after the burn-in.  If it and its
    gradients are finite, the optimizer takes a step.  */

#include "model/trainer.h"

#include "base/elementary.h"
#include "model/layers.h"
#include "model/network.h"
#include "model/optimizer.h"

#include <math.h>

struct FlmTrainer
{
  FlmModel *model;
  FlmTraining training;
  FlmNetwork *network;
  FlmTensors *moments;
  FlmDistinct distinct;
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
    .moments = flm_optimizer_moments (model),
  };
  trainer->distinct = flm_distinct (&trainer->network->pass);
  return trainer;
}

void
flm_trainer_free (FlmTrainer *trainer)
{
  if (!trainer)
    return;
  flm_network_free (trainer->network);
  flm_tensors_free (trainer->moments);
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
  return trainer->moments;
}

bool
flm_trainer_resume (FlmTrainer *trainer, const FlmTensors *source, uint32_t updates_done,
                    GError **error)
{
  if (!flm_parameters_load (trainer->moments, source, error))
    return false;
  trainer->updates_done = updates_done;
  return true;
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
by_row_and_token (const void *first, const void *second)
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
  FlmDistinct *distinct = &trainer->distinct;
  FlmTarget *const targets = trainer->network->targets;
  const size_t count = flm_batch_scored (batch);
  flm_distinct_find (distinct, batch->tokens + batch->burn_in * batch->lanes, count);
  for (size_t i = 0; i < count; i++)
    targets[i].row = distinct->place[i];
  qsort (targets, count, sizeof *targets, by_row_and_token);
  const size_t steps = flm_parts (distinct->count, batch->lanes);
  for (size_t i = distinct->count; i < steps * batch->lanes; i++)
    distinct->tokens[i] = distinct->tokens[0];
  return (FlmBatch){ distinct->tokens, steps, batch->lanes, 0 };
}

static double
differentiate (FlmTrainer *trainer, const uint32_t *windows)
{
  FlmNetwork *network = trainer->network;
  const FlmModelSpec *spec = &trainer->model->spec;
  FlmBatch batch = arrange_batch (trainer, windows);
  const size_t count = flm_batch_scored (&batch);
  if (spec->architecture == FLM_ARCHITECTURE_FLM && !spec->flm.temporal)
    batch = fold_batch (trainer, &batch);

  const FlmTensors *gradients = network->pass.gradients;
  for (size_t i = 0; i < gradients->count; i++)
    memset (gradients->items[i]->data, 0, flm_tensor_size (gradients->items[i]));
  flm_network_refresh (network);
  float *const features = network->kind->forward (network->core, &batch);
  const double *const losses
      = flm_head_run (network->head, features, flm_batch_scored (&batch), network->targets, count);
  network->kind->backward (network->core, &batch, features);

  double sum = 0;
  for (size_t i = 0; i < count; i++)
    sum += losses[i];
  return sum / (double)count;
}

double
flm_trainer_differentiate (FlmTrainer *trainer, const uint32_t *windows)
{
  double loss = 0;
  FLM_TEAM (&trainer->network->pass.engine)
  loss = differentiate (trainer, windows);
  return loss;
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
  update->loss = differentiate (trainer, windows);
  update->gradient_norm = flm_gradient_norm (&trainer->network->pass);
  update->learning_rate = flm_learning_rate (&trainer->training, number);
  if (!isfinite (update->loss) || !isfinite (update->gradient_norm))
    return flm_fail (error, FLM_ERROR_NUMERIC, "update %u: the %s is not finite", number,
                     isfinite (update->loss) ? "gradient" : "loss");
  flm_optimizer_step (&trainer->network->pass, &trainer->training, number, update,
                      trainer->moments);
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
