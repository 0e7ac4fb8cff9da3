/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Vectors

    This header and the next are all that differs between instruction sets.  A
    @code{Vector} has the machine's own width, because wider ones would spill;
    @code{Lanes} is as many of them as make sixteen floats.  Ordinary arithmetic
    comes from the compiler's vector extension.  */

#pragma once

#include "base/elementary.h"
#include "kernel/cpu/table.h"

#include <math.h>
#include <string.h>

#if defined FLM_BUILD_AVX512
#include <immintrin.h>
#define WIDTH 16
#define REGISTERS 32
#define X86(operation) _mm512_##operation##_ps
#elif defined FLM_BUILD_AVX2
#include <immintrin.h>
#define WIDTH 8
#define REGISTERS 16
#define X86(operation) _mm256_##operation##_ps
#else
#define WIDTH 4
#ifdef __aarch64__
#include <arm_neon.h>
#define REGISTERS 32
#else
#define REGISTERS 16
#endif
#endif

#define PARTS (FLM_LANES / WIDTH)
#define INLINE static inline __attribute__ ((always_inline))

/* A loop of a few rounds that must be unrolled for its values to stay in registers.  */
#define UNROLLED _Pragma ("GCC unroll 16")

typedef float Vector __attribute__ ((vector_size (4 * WIDTH)));
typedef float Quad __attribute__ ((vector_size (16)));
typedef uint32_t Bits __attribute__ ((vector_size (4 * WIDTH)));

typedef struct
{
  Vector part[PARTS];
} Lanes;

INLINE Vector
splat (float value)
{
  return value - (Vector){ 0 };
}

INLINE Vector
load (const float *from)
{
  Vector vector;
  memcpy (&vector, from, sizeof vector);
  return vector;
}

INLINE void
store (float *to, Vector vector)
{
  memcpy (to, &vector, sizeof vector);
}

/** A ragged end touches no memory past its @var{count} floats, and reads as
    zero there.  */

INLINE Vector
load_some (const float *from, size_t count)
{
  if (__builtin_expect (count >= WIDTH, true))
    return load (from);
#if WIDTH == 16
  return _mm512_maskz_loadu_ps ((__mmask16)((1U << count) - 1), from);
#elif WIDTH == 8
  return _mm256_maskload_ps (from, (__m256i)((Bits){ 0, 1, 2, 3, 4, 5, 6, 7 } < (uint32_t)count));
#else
  return (Vector){ count > 0 ? from[0] : 0, count > 1 ? from[1] : 0, count > 2 ? from[2] : 0, 0 };
#endif
}

INLINE void
store_some (float *to, size_t count, Vector vector)
{
  if (__builtin_expect (count >= WIDTH, true))
    store (to, vector);
  else
#if WIDTH == 16
    _mm512_mask_storeu_ps (to, (__mmask16)((1U << count) - 1), vector);
#else
    for (size_t i = 0; i < count; i++)
      to[i] = vector[i];
#endif
}

/* A B + C, rounded once.  */
INLINE Vector
fused (Vector a, Vector b, Vector c)
{
#if defined X86
  return X86 (fmadd) (a, b, c);
#elif defined __aarch64__
  return vfmaq_f32 (c, a, b);
#else
  return (Vector){ fmaf (a[0], b[0], c[0]), fmaf (a[1], b[1], c[1]), fmaf (a[2], b[2], c[2]),
                   fmaf (a[3], b[3], c[3]) };
#endif
}

INLINE Quad
fused_quad (Quad a, Quad b, Quad c)
{
#ifdef X86
  return _mm_fmadd_ps (a, b, c);
#else
  return fused (a, b, c);
#endif
}

INLINE Vector
square_root (Vector a)
{
#ifdef X86
  return X86 (sqrt) (a);
#else
  return (Vector){ sqrtf (a[0]), sqrtf (a[1]), sqrtf (a[2]), sqrtf (a[3]) };
#endif
}

/* The float whose exponent field is the low bits of A.  */
INLINE Vector
low_bits_as_exponent (Vector a)
{
  return (Vector)((Bits)a << 23);
}

INLINE Vector
choose (Bits condition, Vector yes, Vector no)
{
  return (Vector)((condition & (Bits)yes) | (~condition & (Bits)no));
}

/** On a tie or a NaN these two give @var{b}, on every machine.  A limit
    therefore goes first, so that a NaN passes through and stops the run.  */

INLINE Vector
larger (Vector a, Vector b)
{
#ifdef X86
  return X86 (max) (a, b);
#else
  return choose ((Bits)(a > b), a, b);
#endif
}

INLINE Vector
smaller (Vector a, Vector b)
{
#ifdef X86
  return X86 (min) (a, b);
#else
  return choose ((Bits)(a < b), a, b);
#endif
}

INLINE size_t
least (size_t a, size_t b)
{
  return a < b ? a : b;
}

INLINE Lanes
load_lanes (const float *from)
{
  Lanes lanes;
  UNROLLED
  for (size_t p = 0; p < PARTS; p++)
    lanes.part[p] = load (from + p * WIDTH);
  return lanes;
}

INLINE void
store_lanes (float *to, Lanes lanes)
{
  UNROLLED
  for (size_t p = 0; p < PARTS; p++)
    store (to + p * WIDTH, lanes.part[p]);
}
