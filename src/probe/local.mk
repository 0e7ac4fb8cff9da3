# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/probe/intervention.h src/probe/intervention.c \
  src/probe/plan.h src/probe/plan.c \
  src/probe/measure.h src/probe/measure.c \
  src/probe/rounding.h src/probe/rounding.c
