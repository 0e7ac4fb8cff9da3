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

/* A loop that Clang leaves scalar is only slower.  */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#endif
