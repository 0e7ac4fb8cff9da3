/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Plain loops on wide vectors

    An audit spends most of its time in a few loops of the oracle.  Where
    the compiler and the C library allow, those are compiled for each width of
    vector and call the library's own vector exponential.  Their last bits then
    depend on the CPU, as those of BLAS do; the oracle is only ever compared
    within a bound.  */

#pragma once

#include <math.h>

#if defined HAVE_VECTOR_EXP && __has_attribute(simd)
__attribute__ ((simd ("notinbranch"))) double exp (double);
#define FLM_ORACLE_WIDE __attribute__ ((target_clones ("avx512f", "avx2", "default")))
#else
#define FLM_ORACLE_WIDE
#endif

/** FLM's state has a row for each neuron and a column for each lane.  Scoring mostly has one number
    of lanes, and the loops along a row are much faster where the compiler knows it.  So they stand in
    inline functions, whose last argument is that number.  */

enum
{
  FLM_ORACLE_SCORING_LANES = 8
};

#define FLM_ORACLE_INLINE static inline __attribute__ ((always_inline))
#define FLM_ORACLE_FOR_LANES(lanes, function, ...)                                                 \
  ((lanes) == FLM_ORACLE_SCORING_LANES ? function (__VA_ARGS__, FLM_ORACLE_SCORING_LANES)          \
                                       : function (__VA_ARGS__, lanes))

/* A loop that Clang leaves scalar is only slower.  */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#endif

FLM_ORACLE_INLINE double
flm_oracle_sigmoid (double x)
{
  return 1 / (1 + exp (-x));
}

/** Through the exponential, @math{\tanh x = 2 \sigma (2x) - 1} is many times faster than the C
    library's.  Near zero that loses relative accuracy, but only absolute error matters here, and it
    stays under @math{10^{-15}}.  */

FLM_ORACLE_INLINE double
flm_oracle_tangent (double x)
{
  return 2 * flm_oracle_sigmoid (2 * x) - 1;
}
