/* SPDX-License-Identifier: GPL-3.0-or-later */

/** A step of the neurons

    Everything in a step of FLM but the edges: the drive, the leak, the pools,
    and their gradients.  */

#pragma once

#include "kernel/cpu/shuffles.h"
#include "kernel/formulas.h"

/** Drives are computed once for each distinct token, a row each.  Gathering transposes the rows of
    sixteen tokens into lanes, and the scatter adds lanes of gradient back to them, lane by lane.
    @var{count} is a multiple of 16.  */

static void
gather (const float *table, size_t stride, const uint32_t *rows, size_t count, float *lanes)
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
scatter_add (const float *lanes, size_t count, const uint32_t *rows, float *table, size_t stride)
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

/* Also fetches as many states from AHEAD on.  */
static void
leak (const FlmDynamics *neurons, size_t count, float carry, const float *input,
      const float *before, float *after, const float *ahead)
{
  for (size_t i = 0; i < count; i++)
    {
      const FlmDynamics neuron = neurons[i];
      __builtin_prefetch (ahead + i * FLM_LANES, 1);
      UNROLLED
      for (size_t p = 0; p < PARTS; p++)
        {
          const size_t at = i * FLM_LANES + p * WIDTH;
          store (after + at, next_fast (neuron, carry, hyperbolic_tangent (load (input + at)),
                                        load (before + at)));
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
          const FlmDynamics neuron = neurons[i];
          UNROLLED
          for (size_t p = 0; p < PARTS; p++)
            {
              const size_t at = i * FLM_LANES + p * WIDTH;
              const Vector h = load (fast + at), s = next_slow (neuron, h, load (slow + at));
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

static void
leak_back (const FlmLeakGradient *shared)
{
  const FlmLeakGradient step = *shared;
  for (size_t i = 0; i < step.count; i++)
    {
      const FlmDynamics neuron = step.neurons[i];
      FlmAdjoint *const adjoint = step.adjoints + i;
      Lanes d_alpha, d_beta;
      __builtin_prefetch (step.ahead + i * FLM_LANES);
      UNROLLED
      for (size_t p = 0; p < PARTS; p++)
        {
          const size_t lane = p * WIDTH, at = i * FLM_LANES + lane;
          const size_t pooled = (size_t)neuron.pool * FLM_LANES + lane;
          const LeakGradient g
              = leak_gradient (neuron, step.substep,
                               (LeakGradient){ .before = load (step.before + at),
                                               .after = load (step.after + at),
                                               .d_lateral = load (step.d_lateral + at),
                                               .d_fast_pool = load (step.d_fast_pool + pooled),
                                               .d_slow_pool = load (step.d_slow_pool + pooled),
                                               .d_fast = load (adjoint->d_fast + lane),
                                               .d_slow = load (adjoint->d_slow + lane),
                                               .filtered = load (adjoint->filtered + lane) });
          store (adjoint->filtered + lane, g.filtered);
          store (adjoint->d_slow + lane, g.d_slow);
          store (adjoint->d_fast + lane, g.d_fast);
          store (step.d_input + at, g.d_input);
          d_alpha.part[p] = g.d_alpha;
          d_beta.part[p] = g.d_beta;
        }
      step.d_alpha[i] += fold (d_alpha);
      step.d_beta[i] += fold (d_beta);
    }
}
