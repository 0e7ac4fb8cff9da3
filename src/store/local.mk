# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/store/names.h src/store/names.c \
  src/store/folders.h src/store/folders.c \
  src/store/line-ends.h src/store/line-ends.c \
  src/store/build.h src/store/build.c \
  src/store/denominators.h src/store/denominators.c \
  src/store/identity.h src/store/identity.c \
  src/store/records.h src/store/probe-record.h \
  src/store/choice.h src/store/choice.c \
  src/store/record-file.h src/store/record-file.c \
  src/store/migration.h src/store/migration.c \
  src/store/input.h src/store/input.c \
  src/store/sources.h src/store/sources.c \
  src/store/timestamp.h src/store/timestamp.c \
  src/store/study.h src/store/study.c \
  src/store/locks.h src/store/locks.c \
  src/store/ledger.h src/store/ledger.c \
  src/store/fitted.h src/store/fitted.c \
  src/store/checkpoint.h src/store/checkpoint.c

# The script runs every time, and touches the header only when it has changed.
src/store/build.$(OBJEXT): build-info.h
build-info.h: always
	@$(SHELL) $(srcdir)/build-aux/build-info header $(srcdir) $@

dist-hook: dist-source-stamp
dist-source-stamp:
	$(SHELL) $(srcdir)/build-aux/build-info stamp $(srcdir) $(distdir)/build-aux/source-stamp

.PHONY: always dist-source-stamp
EXTRA_DIST += build-aux/build-info
CLEANFILES += build-info.h
