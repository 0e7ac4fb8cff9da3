# SPDX-License-Identifier: GPL-3.0-or-later

check_PROGRAMS += \
  tests/base/test-download \
  tests/base/test-elementary \
  tests/base/test-output \
  tests/base/test-quote \
  tests/base/test-stream \
  tests/base/test-file

check_PROGRAMS += tests/base/test-safetensors tests/base/test-process tests/base/test-pool
dist_check_SCRIPTS += tests/base/test-layers.sh
dist_check_SCRIPTS += tests/base/test-start.sh tests/base/test-authorities.sh

check_PROGRAMS += tests/base/test-machine tests/base/test-records
tests_base_test_machine_LDFLAGS = $(AM_LDFLAGS) \
  -Wl,--wrap=g_file_get_contents,--wrap=omp_get_num_procs
tests_base_test_download_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=flock
