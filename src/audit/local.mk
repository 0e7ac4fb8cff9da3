# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/audit/audit.h \
  src/audit/result.c \
  src/audit/catalogue.h src/audit/catalogue.c \
  src/audit/findings.h src/audit/findings.c src/audit/comparisons.c \
  src/audit/listing.h src/audit/listing.c \
  src/audit/examination.h \
  src/audit/reading.c \
  src/audit/tasks.c \
  src/audit/initial-model.c \
  src/audit/checks.h \
  src/audit/audit.c \
  src/audit/check-identity.c \
  src/audit/check-timestamp.c \
  src/audit/token.h src/audit/token.c \
  src/audit/check-preflight.c \
  src/audit/check-corpus.c \
  src/audit/check-graphs.c \
  src/audit/check-runs.c \
  src/audit/moments.c \
  src/audit/check-inventory.c \
  src/audit/check-checkpoint.c \
  src/audit/check-adoption.c \
  src/audit/check-sampler.c \
  src/audit/check-design.c \
  src/audit/check-divergence.c \
  src/audit/check-extension.c \
  src/audit/check-gate.c \
  src/audit/check-results.c \
  src/audit/check-subsets.h src/audit/check-subsets.c \
  src/audit/check-files.c \
  src/audit/check-sources.c \
  src/audit/check-probes.c \
  src/audit/rescore.c \
  src/audit/interval.h src/audit/interval.c \
  src/audit/replay.c \
  src/audit/opinion.c
