# SPDX-License-Identifier: GPL-3.0-or-later

check_PROGRAMS += tests/model/test-ngram
check_PROGRAMS += \
  tests/model/test-bits \
  tests/model/test-device \
  tests/model/test-gradients \
  tests/model/test-offload \
  tests/model/test-scoring \
  tests/model/test-ten-updates
dist_check_SCRIPTS += tests/model/test-devices.sh
tests_libsupport_a_SOURCES += tests/support/models.h tests/support/models.c

# PoCL runs a work-group's items in turn, so it hides races.  Oclgrind reports them only in its log.
.PHONY: check-oclgrind
check-oclgrind: tests/model/test-device$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) oclgrind --data-races --check-api --max-errors 10 \
	  --log tests/oclgrind.log tests/model/test-device -m thorough -p /device/simulated; \
	  status=$$?; ! grep . tests/oclgrind.log && exit $$status
CLEANFILES += tests/oclgrind.log

# PoCL compiles each kernel when it is first launched, so the tests share a cache of their own.
AM_TESTS_ENVIRONMENT += export POCL_CACHE_DIR='$(abs_top_builddir)/tests/pocl-cache';
clean-local: clean-pocl-cache
clean-pocl-cache:
	rm -rf tests/pocl-cache
.PHONY: clean-pocl-cache
