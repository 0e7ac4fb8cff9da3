# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += src/cli/command.h src/cli/command.c
libflm_a_SOURCES += src/cli/values.h src/cli/values.c
libflm_a_SOURCES += \
  src/cli/columns.h src/cli/columns.c \
  src/cli/tables.h src/cli/tables.c \
  src/cli/work.h src/cli/work.c

bin_PROGRAMS = flm-study flm-audit

flm_study_SOURCES = \
  src/cli/study-init.c src/cli/study-prepare.c \
  src/cli/study-fetch.c \
  src/cli/study-train.c src/cli/study-freeze.c src/cli/study-score.c \
  src/cli/study-run.c src/cli/study-status.c \
  src/cli/study-eval.c src/cli/study-generate.c src/cli/study-slurm.c \
  src/cli/study-commands.h src/cli/flm-study.c

flm_study_SOURCES += \
  src/cli/study-graph-import.c src/cli/study-graph-rewire.c src/cli/study-graph-describe.c

flm_audit_SOURCES = \
  src/cli/audit-commands.h src/cli/flm-audit.c
flm_audit_SOURCES += src/cli/audit-compare.c
flm_audit_SOURCES += src/cli/audit-bundle.c
flm_audit_SOURCES += src/cli/audit-report.c
flm_audit_SOURCES += src/cli/audit-options.h src/cli/audit-options.c src/cli/audit-verify.c

flm_study_LDADD = $(FLM_LIBS)
flm_audit_LDADD = $(FLM_LIBS)
