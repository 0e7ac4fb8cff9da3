/* SPDX-License-Identifier: GPL-3.0-or-later */

/** From parameters to rates and weights

    Once an update, the logits become each neuron's rates and each edge's weight, and at its end
    the gradients go the other way.  These functions do that for one neuron, in plain scalar code
    that is both C and OpenCL C.  The caller brings the sigmoids and exponentials, which a CPU
    takes many at a time.  */

#pragma once

#include "kernel/kernels.h"

#include <math.h>

/* A rate or gain is its least value plus its range times the sigmoid of its logit.  */
#define FLM_LEAST_ALPHA 0.05F
#define FLM_ALPHA_RANGE 0.9F
#define FLM_LEAST_BETA 0.002F
#define FLM_BETA_RANGE 0.098F
#define FLM_LEAST_GAIN 0.05F
#define FLM_GAIN_RANGE 2.95F

#define FLM_LOG_GAIN_LIMIT 3.0F
#define FLM_LEAST_NORM 1e-8F

static inline float
flm_alpha (float sigmoid)
{
  return FLM_LEAST_ALPHA + FLM_ALPHA_RANGE * sigmoid;
}

static inline float
flm_beta (float sigmoid)
{
  return FLM_LEAST_BETA + FLM_BETA_RANGE * sigmoid;
}

static inline float
flm_logit_gradient (float gradient, float range, float sigmoid)
{
  return gradient * range * sigmoid * (1 - sigmoid);
}

/** Conditions change numbers, not code.  Without a slow state @math{\beta} is 0, and a lesioned
    neuron takes nothing in, so it stays at the 0 where it began.  */

static inline void
flm_neuron_dynamics (const FlmRates *rates, size_t i)
{
  const float alpha = flm_alpha (rates->alpha_sigmoid[i]);
  const float beta = flm_beta (rates->beta_sigmoid[i]);
  const FlmDynamics neuron = { .alpha = rates->lesioned[i] ? 0 : alpha,
                               .inverse_alpha = 1 / alpha,
                               .beta = rates->slow ? beta : 0,
                               .keep_fast = 1 - alpha,
                               .keep_slow = rates->temporal ? 1 - beta : 0,
                               .pool = rates->pool[i] };
  rates->neurons[i] = neuron;
}

static inline void
flm_neuron_dynamics_back (const FlmRates *rates, size_t i)
{
  if (rates->alpha_logit.gradient)
    rates->alpha_logit.gradient[i]
        += flm_logit_gradient (rates->d_alpha[i], FLM_ALPHA_RANGE, rates->alpha_sigmoid[i]);
  if (rates->beta_logit.gradient)
    rates->beta_logit.gradient[i]
        += flm_logit_gradient (rates->d_beta[i], FLM_BETA_RANGE, rates->beta_sigmoid[i]);
}

/** Edge @math{e} has the weight @math{v_e = w_e \exp x_e}, with @math{x_e} clamped to
    @math{[-3, 3]}.  The weights into a neuron are divided by the sum of their magnitudes, which
    gives @math{W_e}, and all are multiplied by one gain @math{g}.  */

static inline float
flm_gain (const FlmEdges *edges, float sigmoid)
{
  return edges->scale * (FLM_LEAST_GAIN + FLM_GAIN_RANGE * sigmoid);
}

static inline float
flm_clamped_log_gain (const FlmEdges *edges, size_t i)
{
  const float x = edges->log_gain.value[edges->edge[i]];
  return x > FLM_LOG_GAIN_LIMIT    ? FLM_LOG_GAIN_LIMIT
         : x < -FLM_LOG_GAIN_LIMIT ? -FLM_LOG_GAIN_LIMIT
                                   : x;
}

/* v, from the POWER of e that the clamped x gives.  */
static inline float
flm_edge_value (const FlmEdges *edges, size_t i, float power)
{
  return power * edges->base[edges->edge[i]];
}

/** A hub has thousands of edges, and a GPU is slow to take them one after another.  So several
    work-items may share a neuron: each makes the whole sum, and sets the edges of its share.  */

typedef struct
{
  size_t neuron;
  uint32_t share, shares; /* every SHARES-th edge, from number SHARE on */
} FlmEdgeShare;

/* NORMALISED holds each v.  */
static inline double
flm_neuron_norm (const FlmEdges *edges, size_t neuron)
{
  double sum = 0;
  for (size_t i = edges->start[neuron], end = edges->start[neuron + 1]; i < end; i++)
    sum += fabsf (edges->normalised[i]);
  return sum;
}

/* Turns v into W there.  */
static inline void
flm_neuron_weights (const FlmEdges *edges, FlmEdgeShare own, double norm, float gain)
{
  const size_t begin = edges->start[own.neuron], end = edges->start[own.neuron + 1];
  if (own.share == 0)
    edges->norm[own.neuron] = (float)norm;
  const double scale = 1 / (norm > FLM_LEAST_NORM ? norm : FLM_LEAST_NORM);
  for (size_t i = begin + own.share; i < end; i += own.shares)
    {
      const float weight = gain * (edges->normalised[i] = (float)(edges->normalised[i] * scale));
      edges->forward_weight[edges->forward_entry[i]] = weight;
      if (edges->backward_weight)
        edges->backward_weight[edges->backward_entry[i]] = weight;
    }
}

/** Let @math{G_e} be the gradient by @math{g W_e}.  Then the gradient by @math{g} is
    @math{\sum_e G_e W_e}, and that by @math{x_e} is @math{g (G_e W_e - |W_e| \sum_f G_f W_f)}, with
    @math{f} over the edges into the same neuron.  */

static inline float
flm_edge_term (const FlmEdges *edges, size_t i)
{
  return edges->d_weight[edges->backward_entry[i]] * edges->normalised[i];
}

static inline void
flm_neuron_weights_back (const FlmEdges *edges, FlmEdgeShare own, float gain)
{
  const size_t begin = edges->start[own.neuron], end = edges->start[own.neuron + 1];
  double sum = 0;
  for (size_t i = begin; i < end; i++)
    sum += flm_edge_term (edges, i);
  if (own.share == 0)
    edges->d_gain[own.neuron] = (float)sum;
  const float d_norm = edges->norm[own.neuron] >= FLM_LEAST_NORM ? (float)sum : 0;
  for (size_t i = begin + own.share; edges->log_gain.gradient && i < end; i += own.shares)
    if (fabsf (edges->log_gain.value[edges->edge[i]]) <= FLM_LOG_GAIN_LIMIT)
      edges->log_gain.gradient[edges->edge[i]]
          += gain * (flm_edge_term (edges, i) - fabsf (edges->normalised[i]) * d_norm);
}

/* D_GAIN is the sum over the neurons.  */
static inline void
flm_gain_back (const FlmEdges *edges, float d_gain, float sigmoid)
{
  *edges->gain_logit.gradient
      += flm_logit_gradient (d_gain, FLM_GAIN_RANGE, sigmoid) * edges->scale;
}
