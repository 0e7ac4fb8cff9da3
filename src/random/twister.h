/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Initial values, as PyTorch draws them

    A model starts from the Mersenne Twister, consumed as PyTorch's CPU
    generator consumes it, so a seed means the same model here and there, to
    within the last bits of PyTorch's own logarithm and cosine.  */

#pragma once

#include "base/digest.h"

enum
{
  FLM_NORMAL_BLOCK = 16 /* the fewest entries that a normal tensor can have */
};

typedef struct FlmTwister FlmTwister;

FlmTwister *flm_twister_new (uint32_t seed);
void flm_twister_uniform (FlmTwister *twister, float *values, size_t count, float bound);
void flm_twister_normal (FlmTwister *twister, float *values, size_t count, float deviation);

/* Draws what a normal tensor of COUNT entries would, and keeps nothing.  */
void flm_twister_skip_normal (FlmTwister *twister, size_t count);

/* Stands for the state: the digest of the next 624 words, which fix all later ones.  */
FlmDigest flm_twister_digest (const FlmTwister *twister);
void flm_twister_free (FlmTwister *twister);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmTwister, flm_twister_free)
