/* SPDX-License-Identifier: GPL-3.0-or-later */

/** A set of pairs of neurons

    Linear probing in one array, at most a third full.  Unlike GLib's table it can say where a pair
    would lie, so that the place can be fetched early, and a removal leaves no mark behind: later
    entries move up, and millions of removals do not slow it down.  */

#pragma once

#include "base/error.h"

typedef struct
{
  uint64_t *slots; /* 0 is empty */
  uint32_t shift;
  size_t mask;
} FlmPairs;

static inline uint64_t
flm_pair (uint32_t source, uint32_t target)
{
  return ((uint64_t)source << 32 | target) + 1;
}

/* Room for MOST pairs.  */
static inline FlmPairs
flm_pairs_make (uint32_t most)
{
  const uint32_t bits = g_bit_storage (3 * (gulong)most);
  return (FlmPairs){ g_new0 (uint64_t, (size_t)1 << bits), 64 - bits, ((size_t)1 << bits) - 1 };
}

static inline void
flm_pairs_clear (FlmPairs *pairs)
{
  g_free (pairs->slots);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlmPairs, flm_pairs_clear)

/* A hash whose high bits depend on every bit of KEY.  */
static inline uint64_t
flm_scramble (uint64_t key)
{
  const uint64_t golden = 0x9e3779b97f4a7c15, mixed = key * golden;
  return (mixed ^ mixed >> 32) * golden;
}

static inline size_t
flm_pairs_home (const FlmPairs *pairs, uint64_t pair)
{
  return (size_t)(flm_scramble (pair) >> pairs->shift);
}

/* The slot that holds PAIR, or the empty one in which it belongs.  */
static inline uint64_t *
flm_pairs_slot (const FlmPairs *pairs, uint64_t pair)
{
  size_t at = flm_pairs_home (pairs, pair);
  while (pairs->slots[at] && pairs->slots[at] != pair)
    at = (at + 1) & pairs->mask;
  return pairs->slots + at;
}

/* False if it was there already.  */
static inline bool
flm_pairs_add (FlmPairs *pairs, uint64_t pair)
{
  uint64_t *slot = flm_pairs_slot (pairs, pair);
  const bool absent = !*slot;
  *slot = pair;
  return absent;
}

/* PAIR is in the set.  */
static inline void
flm_pairs_remove (FlmPairs *pairs, uint64_t pair)
{
  size_t hole = (size_t)(flm_pairs_slot (pairs, pair) - pairs->slots);
  for (size_t at = hole; pairs->slots[at = (at + 1) & pairs->mask];)
    {
      const size_t home = flm_pairs_home (pairs, pairs->slots[at]);
      if (((at - home) & pairs->mask) >= ((at - hole) & pairs->mask))
        {
          pairs->slots[hole] = pairs->slots[at];
          hole = at;
        }
    }
  pairs->slots[hole] = 0;
}
