/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The permuted congruential generator

    A linear congruence modulo @math{2^{128}}, whose output is the exclusive or
    of the state's halves, rotated by its top six bits (O'Neill's XSL-RR).  The
    arithmetic is in 64-bit halves, since 32-bit targets have no wider type.  */

#include "random/pcg64.h"

#include <string.h>

static FlmWord128
add (FlmWord128 a, FlmWord128 b)
{
  const uint64_t low = a.low + b.low;
  return (FlmWord128){ a.high + b.high + (low < a.low), low };
}

static uint64_t
high_half_of_product (uint64_t a, uint64_t b)
{
  const uint64_t a0 = a & UINT32_MAX, a1 = a >> 32, b0 = b & UINT32_MAX, b1 = b >> 32;
  const uint64_t middle = a1 * b0 + (a0 * b0 >> 32);
  return a1 * b1 + (middle >> 32) + ((a0 * b1 + (middle & UINT32_MAX)) >> 32);
}

static void
step (FlmPcg64 *generator)
{
  const FlmWord128 factor = { 0x2360ed051fc65da4, 0x4385df649fccf645 }, state = generator->state;
  const FlmWord128 product = { high_half_of_product (state.low, factor.low)
                                   + state.low * factor.high + state.high * factor.low,
                               state.low * factor.low };
  generator->state = add (product, generator->increment);
}

/** NumPy expands a seed to 256 bits with its @code{SeedSequence}: a pool of
    four words, each mixed into every other, is hashed out to eight.  */

typedef struct
{
  uint32_t constant, factor;
} SeedHash;

static uint32_t
hash (SeedHash *hasher, uint32_t value)
{
  value ^= hasher->constant;
  hasher->constant *= hasher->factor;
  value *= hasher->constant;
  return value ^ (value >> 16);
}

static void
expand_seed (uint64_t seed, uint64_t words[4])
{
  SeedHash in = { 0x43b0d7e5, 0x931e8875 }, out = { 0x8b51f9dd, 0x58f38ded };
  uint32_t pool[4] = { (uint32_t)seed, (uint32_t)(seed >> 32), 0, 0 };
  for (int i = 0; i < 4; i++)
    pool[i] = hash (&in, pool[i]);
  for (int source = 0; source < 4; source++)
    for (int target = 0; target < 4; target++)
      if (target != source)
        {
          const uint32_t mixed = 0xca01f9dd * pool[target] - 0x4973f715 * hash (&in, pool[source]);
          pool[target] = mixed ^ (mixed >> 16);
        }
  for (int i = 0; i < 4; i++)
    {
      words[i] = hash (&out, pool[2 * i % 4]);
      words[i] |= (uint64_t)hash (&out, pool[(2 * i + 1) % 4]) << 32;
    }
}

FlmPcg64
flm_pcg64_seed (uint64_t seed)
{
  uint64_t words[4];
  expand_seed (seed, words);
  FlmPcg64 generator = { .increment = { words[2] << 1 | words[3] >> 63, words[3] << 1 | 1 } };
  step (&generator);
  generator.state = add (generator.state, (FlmWord128){ words[0], words[1] });
  step (&generator);
  return generator;
}

uint64_t
flm_pcg64_next (FlmPcg64 *generator)
{
  step (generator);
  const uint64_t folded = generator->state.high ^ generator->state.low;
  const uint64_t rotation = generator->state.high >> 58;
  return folded >> rotation | folded << (-rotation & 63);
}

double
flm_pcg64_real (FlmPcg64 *generator)
{
  return (double)(flm_pcg64_next (generator) >> 11) * 0x1p-53;
}

static uint32_t
next_half (FlmPcg64 *generator)
{
  generator->has_spare = !generator->has_spare;
  if (!generator->has_spare)
    return generator->spare;
  const uint64_t draw = flm_pcg64_next (generator);
  generator->spare = (uint32_t)(draw >> 32);
  return (uint32_t)draw;
}

/** Lemire's method: scale a draw by the bound, and reject the few low parts
    that would favour some results.  */

uint32_t
flm_pcg64_below (FlmPcg64 *generator, uint32_t bound)
{
  if (bound == 1)
    return 0;
  uint64_t scaled;
  do
    scaled = (uint64_t)bound * next_half (generator);
  while ((uint32_t)scaled < bound && (uint32_t)scaled < -bound % bound);
  return (uint32_t)(scaled >> 32);
}

FlmDecimal128
flm_word128_format (FlmWord128 word)
{
  uint64_t limbs[4]
      = { word.high >> 32, word.high & UINT32_MAX, word.low >> 32, word.low & UINT32_MAX };
  FlmDecimal128 text = { { 0 } };
  do
    {
      uint64_t remainder = 0;
      for (int i = 0; i < 4; i++)
        {
          const uint64_t part = remainder << 32 | limbs[i];
          limbs[i] = part / 10;
          remainder = part % 10;
        }
      memmove (text.digits + 1, text.digits, sizeof text.digits - 1);
      text.digits[0] = (char)('0' + remainder);
    }
  while (limbs[0] | limbs[1] | limbs[2] | limbs[3]);
  return text;
}
