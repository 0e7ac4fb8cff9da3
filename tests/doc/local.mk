# SPDX-License-Identifier: GPL-3.0-or-later

check_DATA = $(woven)
dist_check_SCRIPTS += \
  tests/doc/test-book.sh \
  tests/doc/test-examples.sh \
  tests/doc/test-help.sh \
  tests/doc/test-published.sh
