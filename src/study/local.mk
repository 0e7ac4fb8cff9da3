# SPDX-License-Identifier: GPL-3.0-or-later

# Declaring and preparing.
libflm_a_SOURCES += \
  src/study/declaration.h \
  src/study/yaml-reader.h src/study/yaml-tree.c src/study/yaml-values.c \
  src/study/declaration-parts.h src/study/declaration.c src/study/declaration-conditions.c \
  src/study/declaration-runs.c src/study/declaration-inputs.c src/study/declaration-contrasts.c \
  src/study/version-control.h src/study/version-control.c \
  src/study/build.h src/study/build.c \
  src/study/sources.h src/study/sources.c \
  src/study/identity.h src/study/identity.c \
  src/study/study.h src/study/study.c \
  src/study/prepare.h src/study/preparation.h src/study/prepare.c src/study/staging.c \
  src/study/prepare-text.c src/study/prepare-models.c src/study/references.c \
  src/study/preflight.h src/study/preflight-fit.h src/study/preflight.c \
  src/study/preflight-reference.c \
  src/study/estimate.h src/study/estimate.c

# The script runs every time, and touches the header only when it has changed.
src/study/build.$(OBJEXT): build-info.h
build-info.h: always
	@$(SHELL) $(srcdir)/build-aux/build-info header $(srcdir) $@

dist-hook: dist-source-stamp
dist-source-stamp:
	$(SHELL) $(srcdir)/build-aux/build-info stamp $(srcdir) $(distdir)/build-aux/source-stamp

.PHONY: always dist-source-stamp
EXTRA_DIST += build-aux/build-info
CLEANFILES += build-info.h

# Training, freezing and scoring.
libflm_a_SOURCES += \
  src/study/records.h src/study/records.c \
  src/study/ledger.h src/study/ledger.c \
  src/study/fitted.h src/study/fitted.c \
  src/study/checkpoint.h src/study/checkpoint.c \
  src/study/learner.h src/study/learner.c \
  src/study/schedule.h src/study/schedule.c \
  src/study/train.h src/study/train.c \
  src/study/gate.h src/study/gate.c \
  src/study/results.h src/study/results.c \
  src/study/score.h src/study/score.c \
  src/study/status.h src/study/status.c

# Inputs, and using what was trained.
libflm_a_SOURCES += \
  src/study/input.h src/study/input.c \
  src/study/fetch.h src/study/fetch.c \
  src/study/seal.h src/study/seal.c \
  src/study/evaluate.h src/study/evaluate.c \
  src/study/choice.h src/study/choice.c \
  src/study/generate.h src/study/generate.c \
  src/study/slurm.h src/study/slurm.c
