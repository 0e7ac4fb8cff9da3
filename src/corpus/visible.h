/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Hashing text without its white space

    Copies are found by comparing the @dfn{visible} bytes of texts, which are all but ASCII white
    space, so that wrapping a text anew hides nothing.  The hash of the bytes @math{b_1 @dots{} b_n}
    is @math{\sum_i (b_i + 1) F^{n+1-i}} modulo @math{2^{64}}.  It can roll: a window moves on by
    one byte for one multiplication.  Its high bits are the well-mixed ones.  */

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FLM_HASH_FACTOR UINT64_C (0x9e3779b97f4a7c15)

static inline bool
flm_is_visible (uint8_t byte)
{
  return (byte != ' ') & ((uint8_t)(byte - '\t') > '\r' - '\t');
}

static inline uint64_t
flm_hash_extend (uint64_t hash, uint8_t byte)
{
  return (hash + byte + 1) * FLM_HASH_FACTOR;
}

/* What each byte adds to the hash of a window when it is the oldest there.  */
typedef struct
{
  uint64_t oldest[256];
} FlmRollingHash;

static inline void
flm_rolling_hash_start (FlmRollingHash *rolling, size_t width)
{
  uint64_t power = 1;
  for (size_t i = 0; i < width; i++)
    power *= FLM_HASH_FACTOR;
  for (uint64_t byte = 0; byte < 256; byte++)
    rolling->oldest[byte] = (byte + 1) * power;
}

static inline uint64_t
flm_hash_roll (const FlmRollingHash *rolling, uint64_t hash, uint8_t leaving, uint8_t entering)
{
  return (hash + (entering + 1u - rolling->oldest[leaving])) * FLM_HASH_FACTOR;
}
