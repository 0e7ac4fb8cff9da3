/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The oracle's training

    Windows are independent, so a batch is taken in as many parts as keep the
    history of its states within a gibibyte.  Only very large graphs need more
    than one.  */

#include "oracle/core.h"

#include <math.h>

static const size_t history_numbers = ((size_t)1 << 30) / sizeof (double);

static void
clear (FlmTensors *tensors)
{
  for (size_t i = 0; i < tensors->count; i++)
    memset (tensors->items[i]->data, 0, flm_tensor_size (tensors->items[i]));
}

double
flm_oracle_differentiate (FlmOracle *oracle, const FlmTraining *training, const uint32_t *windows)
{
  const size_t batch = training->batch, steps = training->sequence, positions = batch * steps;
  g_autofree const uint32_t **starts = g_new (const uint32_t *, batch);
  g_autofree double *weights = g_new0 (double, positions);
  g_autofree double *losses = g_new0 (double, positions);
  for (size_t lane = 0; lane < batch; lane++)
    {
      starts[lane] = windows + lane * (steps + 1);
      for (size_t step = training->burn_in; step < steps; step++)
        weights[lane * steps + step] = 1 / (double)(batch * (steps - training->burn_in));
    }

  clear (oracle->gradients);
  clear (oracle->discarded);
  const size_t most_lanes = MAX (1, history_numbers / (steps * oracle->core->footprint (oracle)));
  for (size_t lane = 0; lane < batch; lane += most_lanes)
    {
      const FlmChunk chunk = { MIN (most_lanes, batch - lane), steps, starts + lane };
      void *pass = oracle->core->begin (oracle, chunk.lanes);
      flm_oracle_run (oracle, pass, chunk, weights + lane * steps, losses + lane * steps);
      oracle->core->end (pass);
    }
  return cblas_ddot ((int)positions, weights, 1, losses, 1);
}

/** The rate rises linearly through the warmup, then falls along half a cosine.  */

static double
learning_rate (const FlmTraining *training, double update)
{
  const double warmup = training->warmup_updates, final = training->final_learning_rate;
  const double progress = fmax (0, update - warmup) / fmax (1, training->updates - warmup);
  const double rise = update < warmup ? update / warmup : 1;
  return rise * (final + (training->learning_rate - final) * (1 + cos (M_PI * progress)) / 2);
}

static double
joint_norm (const FlmTensors *tensors)
{
  double squares = 0;
  for (size_t i = 0; i < tensors->count; i++)
    for (size_t j = 0; j < tensors->items[i]->count; j++)
      squares += tensors->items[i]->f64[j] * tensors->items[i]->f64[j];
  return sqrt (squares);
}

static FlmTensors *
zeros_like (const FlmTensors *tensors)
{
  FlmTensors *zeros = flm_tensors_new ();
  for (size_t i = 0; i < tensors->count; i++)
    flm_tensors_add (zeros, tensors->items[i]->name, FLM_FLOAT64, tensors->items[i]->shape);
  return zeros;
}

FlmOracleStep
flm_oracle_step (FlmOracle *oracle, const FlmTraining *training)
{
  if (oracle->updates++ == 0)
    {
      oracle->means = zeros_like (oracle->gradients);
      oracle->squares = zeros_like (oracle->gradients);
    }
  const double norm = joint_norm (oracle->gradients);
  const double clip = fmin (1, training->clip_norm / (norm + 1e-6));
  const double rate = learning_rate (training, oracle->updates);
  const double mean_share = 1 - pow (0.9, oracle->updates);
  const double square_share = 1 - pow (0.999, oracle->updates);

  double squares = 0;
  for (size_t i = 0; i < oracle->gradients->count; i++)
    {
      const FlmTensor *gradient = oracle->gradients->items[i];
      double *p = flm_tensors_find (oracle->parameters, gradient->name)->f64;
      double *m = oracle->means->items[i]->f64, *v = oracle->squares->items[i]->f64;
      for (size_t j = 0; j < gradient->count; j++)
        {
          const double g = clip * gradient->f64[j];
          m[j] = 0.9 * m[j] + 0.1 * g;
          v[j] = 0.999 * v[j] + 0.001 * g * g;
          const double move = rate
                              * (training->weight_decay * p[j]
                                 + (m[j] / mean_share) / (sqrt (v[j] / square_share) + 1e-8));
          p[j] -= move;
          squares += move * move;
        }
    }
  return (FlmOracleStep){ norm, rate, sqrt (squares) };
}
