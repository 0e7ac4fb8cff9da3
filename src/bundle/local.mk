# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/bundle/bag.h src/bundle/bag.c \
  src/bundle/bundle.h src/bundle/bundle.c
