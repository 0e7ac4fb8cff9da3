/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Uniform and normal tensors from MT19937

    The words come from GSL.  What is ours is how many of them a tensor takes, and in which order, since
    every later tensor depends on that.  */

#include "random/twister.h"

#include "base/elementary.h"

#include <gsl/gsl_rng.h>
#include <math.h>

enum
{
  STATE_WORDS = 624
};

struct FlmTwister
{
  gsl_rng *generator;
};

/** GSL replaces the seed 0 by 4357, and PyTorch does not.  For that seed the
    words, which come first in GSL's state, are filled by the twister's own
    seeding rule.  */

FlmTwister *
flm_twister_new (uint32_t seed)
{
  FlmTwister *twister = g_new (FlmTwister, 1);
  twister->generator = gsl_rng_alloc (gsl_rng_mt19937);
  gsl_rng_set (twister->generator, seed);
  if (seed == 0)
    {
      unsigned long *state = gsl_rng_state (twister->generator);
      uint32_t word = 0;
      for (uint32_t i = 0; i < STATE_WORDS; i++, word = 1812433253 * (word ^ (word >> 30)) + i)
        state[i] = word;
    }
  return twister;
}

static float
unit (FlmTwister *twister)
{
  return (float)(gsl_rng_get (twister->generator) & 0xffffff) * 0x1p-24F;
}

static void
skip (FlmTwister *twister, size_t count)
{
  for (size_t i = 0; i < count; i++)
    gsl_rng_get (twister->generator);
}

void
flm_twister_uniform (FlmTwister *twister, float *values, size_t count, float bound)
{
  for (size_t i = 0; i < count; i++)
    values[i] = (float)((double)unit (twister) * (2 * bound) - bound);
}

/** Box and Muller's transform turns sixteen uniform draws into sixteen normal
    ones, pairing each of the first eight with the one eight places on.  */

static void
normal_block (FlmTwister *twister, float *block, float deviation)
{
  const size_t half = FLM_NORMAL_BLOCK / 2;
  for (size_t j = 0; j < FLM_NORMAL_BLOCK; j++)
    block[j] = unit (twister);
  for (size_t j = 0; j < half; j++)
    {
      const double radius = deviation * sqrt (-2 * flm_log (1 - (double)block[j]));
      const double turns = block[j + half];
      block[j] = (float)(radius * flm_cos_turns (turns));
      block[j + half] = (float)(radius * flm_sin_turns (turns));
    }
}

/** When blocks do not fill the tensor, the draws for its ragged end are spent
    and its last sixteen entries are made anew.  */

void
flm_twister_normal (FlmTwister *twister, float *values, size_t count, float deviation)
{
  g_assert (count >= FLM_NORMAL_BLOCK);
  const size_t ragged = count % FLM_NORMAL_BLOCK;
  for (size_t i = 0; i < count - ragged; i += FLM_NORMAL_BLOCK)
    normal_block (twister, values + i, deviation);
  if (ragged)
    {
      skip (twister, ragged);
      normal_block (twister, values + count - FLM_NORMAL_BLOCK, deviation);
    }
}

void
flm_twister_skip_normal (FlmTwister *twister, size_t count)
{
  skip (twister, count + (count % FLM_NORMAL_BLOCK ? FLM_NORMAL_BLOCK : 0));
}

FlmDigest
flm_twister_digest (const FlmTwister *twister)
{
  gsl_rng *copy = gsl_rng_clone (twister->generator);
  uint32_t words[STATE_WORDS];
  for (size_t i = 0; i < STATE_WORDS; i++)
    words[i] = (uint32_t)gsl_rng_get (copy);
  gsl_rng_free (copy);
  return flm_digest_bytes (words, sizeof words);
}

void
flm_twister_free (FlmTwister *twister)
{
  gsl_rng_free (twister->generator);
  g_free (twister);
}
