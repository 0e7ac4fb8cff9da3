# SPDX-License-Identifier: GPL-3.0-or-later

# Declaring and preparing.
libflm_a_SOURCES += \
  src/study/declaration.h \
  src/study/build.h \
  src/study/sources.h \
  src/study/identity.h \
  src/study/study.h \
  src/study/preflight.h \
  src/study/prepare.h

# Inputs, and using what was trained.
libflm_a_SOURCES += \
  src/study/input.h src/study/input.c \
  src/study/fetch.h src/study/fetch.c \
  src/study/seal.h src/study/seal.c \
  src/study/evaluate.h src/study/evaluate.c \
  src/study/choice.h src/study/choice.c \
  src/study/generate.h src/study/generate.c \
  src/study/slurm.h src/study/slurm.c
