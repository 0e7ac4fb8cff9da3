# SPDX-License-Identifier: GPL-3.0-or-later

check_PROGRAMS += \
  tests/stats/test-scores \
  tests/stats/test-inference

dist_check_SCRIPTS += tests/stats/test-compare.sh
