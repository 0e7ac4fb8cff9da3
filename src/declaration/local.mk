# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/declaration/declaration.h \
  src/declaration/parts.h \
  src/declaration/declaration.c \
  src/declaration/values.c \
  src/declaration/settings.c \
  src/declaration/conditions.c \
  src/declaration/nulls.h src/declaration/nulls.c \
  src/declaration/tuning.c \
  src/declaration/matches.c \
  src/declaration/runs.c \
  src/declaration/inputs.c \
  src/declaration/graphs.c \
  src/declaration/probes.h src/declaration/probes.c \
  src/declaration/contrasts.c \
  src/declaration/ranks.h src/declaration/ranks.c \
  src/declaration/extend.h src/declaration/extend.c \
  src/declaration/lookup.c
