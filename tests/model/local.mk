# SPDX-License-Identifier: GPL-3.0-or-later

check_PROGRAMS += tests/model/test-ngram
check_PROGRAMS += \
  tests/model/test-bits \
  tests/model/test-gradients \
  tests/model/test-scoring \
  tests/model/test-ten-updates
tests_libsupport_a_SOURCES += tests/support/models.h tests/support/models.c
