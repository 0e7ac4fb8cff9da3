# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/run/schedule.h src/run/schedule.c \
  src/run/admission.h src/run/admission.c \
  src/run/train.h src/run/train.c \
  src/run/gate.h src/run/gate.c \
  src/run/probe.h src/run/probe.c \
  src/run/score.h src/run/score.c \
  src/run/results.h src/run/results.c \
  src/run/subsets.h src/run/subsets.c \
  src/run/status.h src/run/status.c \
  src/run/slurm.h src/run/slurm.c
