# SPDX-License-Identifier: GPL-3.0-or-later

TEST_EXTENSIONS = .sh
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
SH_LOG_DRIVER = $(LOG_DRIVER)
SH_LOG_COMPILER = $(SHELL)
AM_TESTS_ENVIRONMENT = \
  export PATH='$(abs_top_builddir)':"$$PATH" FLM_DATADIR='$(abs_top_srcdir)' \
    top_srcdir='$(abs_top_srcdir)' top_builddir='$(abs_top_builddir)';

check_PROGRAMS =
dist_check_SCRIPTS =
TESTS = $(check_PROGRAMS) $(dist_check_SCRIPTS)
LDADD = tests/libsupport.a $(FLM_LIBS)

check_LIBRARIES = tests/libsupport.a
tests_libsupport_a_SOURCES = tests/support/support.h tests/support/support.c
tests_libsupport_a_SOURCES += tests/support/server.h tests/support/server.c
tests_libsupport_a_SOURCES += tests/support/packing.h tests/support/packing.c
tests_libsupport_a_SOURCES += tests/support/study.h tests/support/study.c
EXTRA_DIST += tests/support/study.sh tests/support/tiny.yaml
tests_libsupport_a_SOURCES += tests/support/declarations.h tests/support/declarations.c
EXTRA_DIST += tests/support/tap.sh

include tests/base/local.mk
include tests/random/local.mk
include tests/kernel/local.mk
include tests/corpus/local.mk
include tests/graph/local.mk
include tests/model/local.mk
include tests/oracle/local.mk
include tests/stats/local.mk
include tests/declaration/local.mk
include tests/probe/local.mk
include tests/prepare/local.mk
include tests/run/local.mk
include tests/use/local.mk
include tests/study/local.mk
include tests/audit/local.mk
include tests/report/local.mk
include tests/bundle/local.mk
include tests/doc/local.mk
include tests/fuzz/local.mk
include tests/bench/local.mk
