# SPDX-License-Identifier: GPL-3.0-or-later

check_PROGRAMS += tests/kernel/test-kernels tests/kernel/test-recurrence tests/kernel/test-script \
  tests/kernel/test-threads
