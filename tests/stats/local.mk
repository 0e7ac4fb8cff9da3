# SPDX-License-Identifier: GPL-3.0-or-later

check_PROGRAMS += \
  tests/stats/test-scores \
  tests/stats/test-inference \
  tests/stats/test-ranks \
  tests/stats/test-power

dist_check_SCRIPTS += tests/stats/test-compare.sh tests/stats/test-ranks-and-power.sh
