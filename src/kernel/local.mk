# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/kernel/kernels.h src/kernel/vector.h src/kernel/shuffles.h src/kernel/dense.h \
  src/kernel/curves.h src/kernel/rows.h src/kernel/softmax.h src/kernel/sparse.h src/kernel/neurons.h \
  src/kernel/solo.h src/kernel/gates.h src/kernel/table.c \
  src/kernel/dispatch.h src/kernel/dispatch.c \
  src/kernel/engine.h src/kernel/engine.c

if X86_KERNELS
noinst_LIBRARIES += libavx2.a libavx512.a
FLM_ARCHIVES += libavx2.a libavx512.a
libavx2_a_SOURCES = src/kernel/table.c
libavx2_a_CFLAGS = $(AM_CFLAGS) -DFLM_BUILD_AVX2 -mavx2 -mfma
libavx512_a_SOURCES = src/kernel/table.c
libavx512_a_CFLAGS = $(AM_CFLAGS) -DFLM_BUILD_AVX512 -mavx512f -mfma
endif
