# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/random/pcg64.h src/random/pcg64.c \
  src/random/twister.h src/random/twister.c
