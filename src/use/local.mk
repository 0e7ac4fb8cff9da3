# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/use/seal.h src/use/seal.c \
  src/use/states.h src/use/states.c \
  src/use/evaluate.h src/use/evaluate.c \
  src/use/choice.h src/use/choice.c \
  src/use/generate.h src/use/generate.c
