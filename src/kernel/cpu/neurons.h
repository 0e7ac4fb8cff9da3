/* SPDX-License-Identifier: GPL-3.0-or-later */

/** A step of the neurons

    Everything in a step of FLM but the edges: the drive, the leak, the pools,
    and the way back through them.  */

#pragma once

#include "kernel/cpu/curves.h"
#include "kernel/cpu/shuffles.h"

/** Drives are computed once for each distinct token, a row each.  Spreading
    turns the rows of sixteen tokens into lanes, and collecting adds lanes of
    gradient back to them, lane by lane.  @var{count} is a multiple of 16.  */

static void
spread (const float *table, size_t stride, const uint32_t *rows, size_t count, float *lanes)
{
  for (size_t neuron = 0; neuron < count; neuron += WIDTH)
    for (size_t lane = 0; lane < FLM_LANES; lane += WIDTH)
      {
        Vector square[WIDTH];
        UNROLLED
        for (size_t i = 0; i < WIDTH; i++)
          square[i] = load (table + rows[lane + i] * stride + neuron);
        transpose_square (square);
        UNROLLED
        for (size_t i = 0; i < WIDTH; i++)
          store (lanes + (neuron + i) * FLM_LANES + lane, square[i]);
      }
}

static void
collect (const float *lanes, size_t count, const uint32_t *rows, float *table, size_t stride)
{
  for (size_t neuron = 0; neuron < count; neuron += WIDTH)
    for (size_t lane = 0; lane < FLM_LANES; lane += WIDTH)
      {
        Vector square[WIDTH];
        UNROLLED
        for (size_t i = 0; i < WIDTH; i++)
          square[i] = load (lanes + (neuron + i) * FLM_LANES + lane);
        transpose_square (square);
        UNROLLED
        for (size_t i = 0; i < WIDTH; i++)
          {
            float *const entry = table + rows[lane + i] * stride + neuron;
            store (entry, load (entry) + square[i]);
          }
      }
}

/** Forward, from the input @math{z}: @math{h' = (1 - \alpha) h + \alpha \tanh z}
    and @math{s' = (1 - \beta) s + \beta h'}.  The history of @math{h} outgrows
    the caches, so both directions fetch it a span ahead.  */

static void
leak (const FlmDynamics *neurons, size_t count, const float *input, const float *before,
      float *after)
{
  for (size_t i = 0; i < count; i++)
    {
      const FlmDynamics neuron = neurons[i];
      __builtin_prefetch (after + (i + FLM_SPAN) * FLM_LANES, 1);
      UNROLLED
      for (size_t p = 0; p < PARTS; p++)
        {
          const size_t at = i * FLM_LANES + p * WIDTH;
          store (after + at, fused (splat (neuron.alpha), hyperbolic_tangent (load (input + at)),
                                    load (before + at) * neuron.keep_fast));
        }
    }
}

static void
pool (const FlmPools *pools, const FlmDynamics *neurons, const float *fast, float *slow,
      float *fast_means, float *slow_means)
{
  for (size_t group = 0; group < pools->count; group++)
    {
      const size_t begin = pools->first[group], end = pools->first[group + 1];
      Lanes fast_sum = { 0 }, slow_sum = { 0 };
      for (size_t place = begin; place < end; place++)
        {
          const size_t i = pools->member[place];
          const float beta = neurons[i].beta, keep = neurons[i].keep_slow;
          UNROLLED
          for (size_t p = 0; p < PARTS; p++)
            {
              const size_t at = i * FLM_LANES + p * WIDTH;
              const Vector h = load (fast + at),
                           s = fused (splat (beta), h, load (slow + at) * keep);
              store (slow + at, s);
              fast_sum.part[p] += h;
              slow_sum.part[p] += s;
            }
        }
      const float size = end > begin ? (float)(end - begin) : 1;
      UNROLLED
      for (size_t p = 0; p < PARTS; p++)
        {
          store (fast_means + group * FLM_LANES + p * WIDTH, fast_sum.part[p] / size);
          store (slow_means + group * FLM_LANES + p * WIDTH, slow_sum.part[p] / size);
        }
    }
}

/** Backward, only the history of @math{h} is kept.  The tangent comes back from
    two successive states, which is well conditioned because @math{\alpha} is at
    least 0.05.  The slow state would be needed for
    @math{\sum_t \lambda_t (h_t - s_{t-1})}, the gradient by @math{\beta}, where
    @math{\lambda_t} is the gradient by @math{s_t}.  But @math{s} is a linear
    filter of @math{h}, and the filter can be run over @math{\lambda} instead:
    with the echo @math{\mu_t = \lambda_{t+1} + (1 - \beta) \mu_{t+1}}, the same
    sum is @math{\sum_t h_t (\lambda_t - \beta \mu_t)}.  */

static void
leak_back (const FlmLeakGradient *shared)
{
  const FlmLeakGradient step = *shared;
  for (size_t i = 0; i < step.count; i++)
    {
      const FlmDynamics neuron = step.neurons[i];
      FlmAdjoint *const adjoint = step.adjoints + i;
      Lanes by_alpha, by_beta;
      __builtin_prefetch (step.before + (i + FLM_SPAN) * FLM_LANES);
      UNROLLED
      for (size_t p = 0; p < PARTS; p++)
        {
          const size_t lane = p * WIDTH, at = i * FLM_LANES + lane;
          const size_t pooled = (size_t)neuron.pool * FLM_LANES + lane;
          const Vector before = load (step.before + at), after = load (step.after + at);
          const Vector keep_slow = splat (neuron.keep_slow), later = load (adjoint->slow + lane);
          const Vector echo = fused (keep_slow, load (adjoint->echo + lane), later);
          const Vector slow = fused (keep_slow, later, load (step.by_slow_pool + pooled));
          const Vector direct = load (step.heard + at) + load (step.by_fast_pool + pooled);
          const Vector fast = fused (splat (neuron.keep_fast), load (adjoint->fast + lane),
                                     fused (splat (neuron.beta), slow, direct));
          const Vector tangent
              = fused (splat (-neuron.keep_fast), before, after) * neuron.inverse_alpha;
          store (adjoint->echo + lane, echo);
          store (adjoint->slow + lane, slow);
          store (adjoint->fast + lane, fast);
          store (step.by_input + at, fast * neuron.alpha * fused (-tangent, tangent, splat (1)));
          by_alpha.part[p] = fast * fused (splat (-step.carry), before, tangent);
          by_beta.part[p] = after * fused (splat (-step.carry * neuron.beta), echo, slow);
        }
      step.by_alpha[i] += fold (by_alpha);
      step.by_beta[i] += fold (by_beta);
    }
}
