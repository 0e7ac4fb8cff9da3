/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Disturbing parameters

    Each value moves in a direction of its own, since a common factor would cancel wherever a model
    normalises.  */

#include "probe/rounding.h"

#include "random/pcg64.h"

#include <float.h>
#include <math.h>

/* Two series of rounding errors grow alike, but not equally.  */
#define MARGIN 30

FlmTensors *
flm_rounding_disturb (const FlmTensors *tensors, uint64_t seed)
{
  FlmTensors *copy = flm_tensors_copy (tensors);
  FlmPcg64 generator = flm_pcg64_seed (seed);
  for (size_t i = 0; i < copy->count; i++)
    for (size_t k = 0; copy->items[i]->type != FLM_INT64 && k < copy->items[i]->count; k++)
      {
        const float factor = flm_pcg64_below (&generator, 2) ? 1 + FLT_EPSILON : 1 - FLT_EPSILON;
        if (copy->items[i]->type == FLM_FLOAT32)
          copy->items[i]->f32[k] *= factor;
        else
          copy->items[i]->f64[k] *= (double)factor;
      }
  return copy;
}

bool
flm_rounding_explains (double found, double noise)
{
  return isfinite (found) && found <= MARGIN * noise;
}
