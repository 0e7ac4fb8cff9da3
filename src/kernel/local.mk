# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/kernel/kernels.h src/kernel/formulas.h src/kernel/connectome.h src/kernel/engine.h \
  src/kernel/memory.h src/kernel/memory.c src/kernel/slices.h src/kernel/slices.c \
  src/kernel/cpu/threads.h src/kernel/cpu/threads.c \
  src/kernel/cpu/stages.h src/kernel/cpu/stages.c \
  src/kernel/cpu/product.c src/kernel/cpu/head.c \
  src/kernel/cpu/recurrence.h src/kernel/cpu/forward.c src/kernel/cpu/backward.c \
  src/kernel/cpu/table.h \
  src/kernel/cpu/vector.h \
  src/kernel/cpu/shuffles.h \
  src/kernel/cpu/dense.h \
  src/kernel/cpu/curves.h \
  src/kernel/cpu/rows.h \
  src/kernel/cpu/softmax.h \
  src/kernel/cpu/sparse.h \
  src/kernel/cpu/neurons.h \
  src/kernel/cpu/solo.h \
  src/kernel/cpu/gates.h \
  src/kernel/cpu/table.c \
  src/kernel/cpu/dispatch.h src/kernel/cpu/dispatch.c \
  src/kernel/opencl/launches.h src/kernel/opencl/device.h src/kernel/opencl/device.c \
  src/kernel/opencl/script.h src/kernel/opencl/script.c \
  src/kernel/opencl/driver.h src/kernel/opencl/driver.c \
  src/kernel/opencl/stages.h src/kernel/opencl/stages.c \
  src/kernel/opencl/recurrence.c src/kernel/opencl/head.c \
  src/kernel/opencl/dialect.cl $(opencl_kernels)

opencl_kernels = src/kernel/opencl/entries.cl src/kernel/opencl/product.cl \
  src/kernel/opencl/rows.cl src/kernel/opencl/substep.cl src/kernel/opencl/history.cl \
  src/kernel/opencl/softmax.cl

# The OpenCL program is these files in this order, without their includes, as a string a line.
opencl_program = src/kernel/opencl/dialect.cl src/kernel/kernels.h src/kernel/formulas.h \
  src/kernel/connectome.h src/kernel/opencl/launches.h $(opencl_kernels)
src/kernel/opencl/driver.$(OBJEXT): opencl-program.h
opencl-program.h: $(opencl_program)
	$(AM_V_GEN){ echo 'static const char *program_lines[] = {' && \
	  (cd $(srcdir) && sed -e '/^#include/d' -e '/^#pragma once/d' -e 's/[\\"?]/\\&/g' \
	    -e 's/.*/"&\\n",/' $(opencl_program)) && echo '};'; } > $@.tmp && mv $@.tmp $@
CLEANFILES += opencl-program.h

if X86_KERNELS
noinst_LIBRARIES += libavx2.a libavx512.a
FLM_ARCHIVES += libavx2.a libavx512.a
libavx2_a_SOURCES = src/kernel/cpu/table.c
libavx2_a_CFLAGS = $(AM_CFLAGS) -DFLM_BUILD_AVX2 -mavx2 -mfma
libavx512_a_SOURCES = src/kernel/cpu/table.c
libavx512_a_CFLAGS = $(AM_CFLAGS) -DFLM_BUILD_AVX512 -mavx512f -mfma
endif
