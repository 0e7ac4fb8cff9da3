# SPDX-License-Identifier: GPL-3.0-or-later
AC_PREREQ([2.69])
AC_INIT([FLM], [2.0], [], [flm])
AC_CONFIG_SRCDIR([src/cli/study/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar dist-xz -Wall -Wno-portability])
AM_SILENT_RULES([yes])
AC_CANONICAL_HOST

AM_CONDITIONAL([DEFAULT_CFLAGS], [test -z "${CFLAGS+set}"])
AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_AWK
m4_ifndef([PKG_PROG_PKG_CONFIG],
  [m4_fatal([pkg.m4 is missing; install pkg-config (Debian package pkgconf) and run ./bootstrap])])
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"],
  [AC_MSG_ERROR([pkg-config is needed to find the libraries (Debian package pkgconf)])])
FLM_VECTORS
AC_C_BIGENDIAN([AC_MSG_ERROR([FLM reads and writes tensors as they lie in little-endian memory])])

AC_OPENMP
AS_IF([test "$ac_cv_prog_c_openmp" = unsupported],
  [FLM_MISSING([OpenMP], [libomp-dev])])
AC_SEARCH_LIBS([sqrt], [m])

FLM_REQUIRE([GLIB], [glib-2.0 >= 2.74], [libglib2.0-dev])
FLM_REQUIRE([GSL], [gsl >= 2.5], [libgsl-dev])
FLM_REQUIRE([GCRYPT], [libgcrypt >= 1.9], [libgcrypt20-dev])
FLM_REQUIRE([YAML], [yaml-0.1], [libyaml-dev])
FLM_REQUIRE([JANSSON], [jansson >= 2.14], [libjansson-dev])
FLM_REQUIRE([ARCHIVE], [libarchive >= 3.4], [libarchive-dev])
FLM_REQUIRE([ZLIB], [zlib], [zlib1g-dev])
FLM_REQUIRE([LZMA], [liblzma], [liblzma-dev])
FLM_REQUIRE([ZSTD], [libzstd >= 1.4], [libzstd-dev])
AC_CHECK_LIB([bz2], [BZ2_bzDecompress], [AC_SUBST([BZIP2_LIBS], [-lbz2])],
  [FLM_MISSING([libbz2], [libbz2-dev])])
FLM_REQUIRE([CAIRO], [cairo >= 1.16], [libcairo2-dev])
AC_CHECK_LIB([csv], [csv_parse], [AC_SUBST([CSV_LIBS], [-lcsv])],
  [FLM_MISSING([libcsv], [libcsv-dev])])

AC_ARG_WITH([libcurl],
  [AS_HELP_STRING([--without-libcurl], [leave out downloads; users then place inputs by hand])])
AS_IF([test "$with_libcurl" != no],
  [FLM_REQUIRE([CURL], [libcurl >= 7.85], [libcurl4-openssl-dev])
   AC_DEFINE([HAVE_LIBCURL], [1], [Define if downloads are built in.])])

AC_ARG_WITH([opencl],
  [AS_HELP_STRING([--without-opencl], [leave out GPUs; everything then runs on the CPU])])
AS_IF([test "$with_opencl" != no],
  [FLM_REQUIRE([OPENCL], [OpenCL], [ocl-icd-opencl-dev])
   AC_DEFINE([HAVE_OPENCL], [1], [Define if OpenCL devices are built in.])])

FLM_STOP_IF_MISSING
FLM_CBLAS
FLM_INSTRUCTION_SETS
FLM_VECTOR_EXP
FLM_WARNINGS
FLM_OPTIONAL_TOOLS

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
