# SPDX-License-Identifier: GPL-3.0-or-later

flm_study_SOURCES += \
  src/cli/study/commands.h \
  src/cli/study/main.c \
  src/cli/study/work.h src/cli/study/work.c \
  src/cli/study/answer.h src/cli/study/answer.c \
  src/cli/study/tables.h src/cli/study/tables.c \
  src/cli/study/init.c \
  src/cli/study/fetch.c \
  src/cli/study/prepare.c \
  src/cli/study/text-summary.h src/cli/study/text-summary.c \
  src/cli/study/train.c \
  src/cli/study/freeze.c \
  src/cli/study/score.c \
  src/cli/study/run.c \
  src/cli/study/status.c \
  src/cli/study/eval.c \
  src/cli/study/generate.c \
  src/cli/study/devices.c \
  src/cli/study/slurm.c \
  src/cli/study/graph-import.c \
  src/cli/study/graph-rewire.c \
  src/cli/study/graph-describe.c
