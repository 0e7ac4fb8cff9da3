# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/cli/command.h src/cli/command.c \
  src/cli/values.h src/cli/values.c \
  src/cli/columns.h src/cli/columns.c

bin_PROGRAMS = flm-study flm-audit
flm_study_SOURCES =
flm_audit_SOURCES =
flm_study_LDADD = $(FLM_LIBS)
flm_audit_LDADD = $(FLM_LIBS)

include src/cli/study/local.mk
include src/cli/audit/local.mk
