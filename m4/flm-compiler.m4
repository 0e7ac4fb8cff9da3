# SPDX-License-Identifier: GPL-3.0-or-later
# Compiler flags.

# FLM_VECTORS: the newest thing that the kernels ask of a compiler.
AC_DEFUN([FLM_VECTORS], [
AC_CACHE_CHECK([for __builtin_shufflevector], [flm_cv_shufflevector],
  [AC_LINK_IFELSE(
     [AC_LANG_PROGRAM([[typedef int Quad __attribute__ ((vector_size (16)));]],
        [[Quad a = { 0 }; a = __builtin_shufflevector (a, a, 0, 4, 1, 5); return a[0];]])],
     [flm_cv_shufflevector=yes], [flm_cv_shufflevector=no])])
AS_IF([test "$flm_cv_shufflevector" = no],
  [AC_MSG_ERROR([$CC lacks __builtin_shufflevector, which the kernels need.
Use GCC 12 or later, or Clang, as in: ./configure CC=gcc-12])])
])

# FLM_INSTRUCTION_SETS: x86-64 gets two more builds of the kernels, chosen at run time.
AC_DEFUN([FLM_INSTRUCTION_SETS], [
AS_IF([test "$host_cpu" = x86_64],
  [AC_DEFINE([FLM_X86_KERNELS], [1], [Define if the AVX2 and AVX-512 kernels are built.])])
AM_CONDITIONAL([X86_KERNELS], [test "$host_cpu" = x86_64])
])

# FLM_VECTOR_EXP: the GNU C library has exp for vectors, and picks among clones of a function.
AC_DEFUN([FLM_VECTOR_EXP], [
flm_saved_cflags=$CFLAGS
CFLAGS="$CFLAGS $OPENMP_CFLAGS -O2 -fno-math-errno"
AC_CACHE_CHECK([for exp on the widest vectors], [flm_cv_vector_exp],
  [AC_LINK_IFELSE(
     [AC_LANG_PROGRAM([[#if !__has_attribute (simd)
          #error
          #endif
          __attribute__ ((simd ("notinbranch"))) double exp (double);
          double x[64];
          __attribute__ ((target_clones ("avx512f", "avx2", "default"))) void all (void)
          { _Pragma ("omp simd") for (int i = 0; i < 64; i++) x[i] = exp (x[i]); }]], [[all ();]])],
     [flm_cv_vector_exp=yes], [flm_cv_vector_exp=no])])
CFLAGS=$flm_saved_cflags
AS_IF([test "$flm_cv_vector_exp" = yes],
  [AC_DEFINE([HAVE_VECTOR_EXP], [1], [Define if clones of a function can call exp on vectors.])])
])

# FLM_WARNINGS: strict warnings always; errors on request, since a new compiler
# must not break a user's build.
AC_DEFUN([FLM_WARNINGS], [
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
WARN_CFLAGS="-Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes"
WARN_CFLAGS="$WARN_CFLAGS -Wformat=2 -Wundef -Wwrite-strings -Wvla -Wpointer-arith"
AS_IF([test "$enable_werror" = yes], [WARN_CFLAGS="$WARN_CFLAGS -Werror"])
AC_SUBST([WARN_CFLAGS])
])
