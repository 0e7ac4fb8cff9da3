/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Elementary functions with the same bits everywhere

    IEEE 754 fixes the results of @math{+}, @math{-}, @math{\times}, @math{/}
    and the square root, but not those of @code{exp}, @code{log} or
    @code{cos}: C libraries differ in the last bit, and one library differs
    between CPUs.  Whatever reaches a checkpoint or a score uses these instead.
    Each is within a few units in the last place.  */

#pragma once

#ifdef __FAST_MATH__
#error "-ffast-math lets the compiler reorder arithmetic, and results would not repeat"
#endif

#include <float.h>

#if FLT_EVAL_METHOD == 1 || FLT_EVAL_METHOD == 2
#error "excess precision changes results; on 32-bit x86 use -msse2 -mfpmath=sse"
#endif

double flm_exp (double x);

/* X must be positive and finite.  */
double flm_log (double x);

/* The cosine and sine of TURNS whole circles, that is of 2 pi TURNS.  */
double flm_cos_turns (double turns);
double flm_sin_turns (double turns);
