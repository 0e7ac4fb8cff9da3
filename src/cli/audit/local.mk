# SPDX-License-Identifier: GPL-3.0-or-later

flm_audit_SOURCES += \
  src/cli/audit/commands.h \
  src/cli/audit/main.c \
  src/cli/audit/options.h src/cli/audit/options.c \
  src/cli/audit/verify.c \
  src/cli/audit/report.c \
  src/cli/audit/power.c \
  src/cli/audit/compare.c \
  src/cli/audit/bundle.c

# The tests print verdicts too.
libflm_a_SOURCES += src/cli/audit/verdicts.h src/cli/audit/verdicts.c
