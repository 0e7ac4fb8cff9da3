/* SPDX-License-Identifier: GPL-3.0-or-later */

/** PCG64, as NumPy draws it

    The sampler, the bootstrap and the rewiring draw exactly what NumPy's
    @code{default_rng (seed)} would, so their streams can be compared with the
    published ones and replayed from Python.  The generator is a value: a copy
    is a saved state.  */

#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct
{
  uint64_t high, low;
} FlmWord128;

typedef struct
{
  FlmWord128 state;
  FlmWord128 increment;
  bool has_spare; /* the high half of a 64-bit draw waits for the next 32-bit draw */
  uint32_t spare;
} FlmPcg64;

typedef struct
{
  char digits[40];
} FlmDecimal128;

FlmPcg64 flm_pcg64_seed (uint64_t seed);
uint64_t flm_pcg64_next (FlmPcg64 *generator);

/* Uniform in [0, 1).  */
double flm_pcg64_real (FlmPcg64 *generator);

/* Uniform in 0 .. BOUND - 1; BOUND is at least 1.  */
uint32_t flm_pcg64_below (FlmPcg64 *generator, uint32_t bound);

/* In decimal, as NumPy shows a state.  */
FlmDecimal128 flm_word128_format (FlmWord128 word);
