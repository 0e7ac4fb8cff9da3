# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/bundle/bag.h src/bundle/bag.c \
  src/bundle/sources.h src/bundle/sources.c \
  src/bundle/extract.h src/bundle/extract.c \
  src/bundle/unpack.h src/bundle/unpack.c \
  src/bundle/bundle.h src/bundle/bundle.c
