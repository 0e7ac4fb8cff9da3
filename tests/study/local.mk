# SPDX-License-Identifier: GPL-3.0-or-later

check_PROGRAMS += \
  tests/study/test-choice \
  tests/study/test-fetch \
  tests/study/test-seal
