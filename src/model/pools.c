/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Means over pools, and the way back  */

#include "model/pools.h"

enum
{
  MEMBER_WORK = 32 * FLM_LANES /* of a neuron in one step, in multiply-adds */
};

FlmPooling
flm_pooling (FlmPass *pass)
{
  const FlmGraph *graph = pass->model->graph;
  const FlmGroups members = flm_pass_groups (pass, graph->pool, graph->neurons, graph->pools);
  float *const means = flm_pass_floats (pass, 2 * (size_t)graph->pools, FLM_LANES);
  return (FlmPooling){ .engine = &pass->engine,
                       .pools = { members.start, members.item, graph->pools },
                       .fast = means,
                       .slow = means ? means + (size_t)graph->pools * FLM_LANES : NULL };
}

void
flm_pooling_forward (const FlmPooling *pooling, const FlmDynamics *neurons, const float *fast,
                     float *slow, size_t lanes, float *features)
{
  const FlmKernels *kernels = pooling->engine->kernels;
  const FlmPools all = pooling->pools;
  FLM_PARALLEL (pooling->engine, (size_t)all.first[all.count] * MEMBER_WORK)
  for (size_t pool = 0; pool < all.count; pool += FLM_LANES)
    kernels->pool (&(FlmPools){ all.first + pool, all.member, MIN (FLM_LANES, all.count - pool) },
                   neurons, fast, slow, pooling->fast + pool * FLM_LANES,
                   pooling->slow + pool * FLM_LANES);
  if (features)
    kernels->transpose (pooling->fast, FLM_LANES, 2 * all.count, lanes, features, 2 * all.count);
}

void
flm_pooling_backward (const FlmPooling *pooling, size_t lanes, const float *by_features)
{
  const size_t pools = pooling->pools.count;
  float *const shares = pooling->fast;
  memset (shares, 0, 2 * pools * FLM_LANES * sizeof (float));
  if (!by_features)
    return;
  pooling->engine->kernels->transpose (by_features, 2 * pools, lanes, 2 * pools, shares, FLM_LANES);
  for (size_t feature = 0; feature < 2 * pools; feature++)
    {
      const uint32_t *first = pooling->pools.first + (feature < pools ? feature : feature - pools);
      const float size = (float)MAX (first[1] - first[0], 1);
      for (size_t lane = 0; lane < FLM_LANES; lane++)
        shares[feature * FLM_LANES + lane] /= size;
    }
}
