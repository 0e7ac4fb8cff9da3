# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/stats/scores.h src/stats/scores.c \
  src/stats/bootstrap.h src/stats/bootstrap.c \
  src/stats/ranks.h src/stats/ranks.c \
  src/stats/inference.h src/stats/inference.c \
  src/stats/power.h src/stats/power.c
