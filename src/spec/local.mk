# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/spec/settings.h \
  src/spec/spec.h src/spec/spec.c
