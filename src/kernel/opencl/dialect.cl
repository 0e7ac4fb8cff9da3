/* SPDX-License-Identifier: GPL-3.0-or-later */

/** OpenCL C as our C

    The program begins with this file, so that the shared headers read the same as on the CPU.  A
    @code{Vector} is here a single float.  No built-in function is used whose result OpenCL leaves
    open: only @code{fma}, and division and the square root, which the build asks to be correctly
    rounded.  */

#pragma OPENCL FP_CONTRACT OFF
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define FLM_GLOBAL global
#define INLINE static inline __attribute__ ((always_inline))
#define UNROLLED _Pragma ("unroll")
#define uint32_t uint
#define fabsf fabs
#define sqrtf sqrt

#define Vector float
#define splat(value) ((float)(value))
#define fused fma
#define square_root sqrt
#define low_bits_as_exponent(a) as_float (as_uint (a) << 23)

INLINE float
larger (float a, float b)
{
  return a > b ? a : b;
}

INLINE float
smaller (float a, float b)
{
  return a < b ? a : b;
}
