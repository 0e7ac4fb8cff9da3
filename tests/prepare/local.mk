# SPDX-License-Identifier: GPL-3.0-or-later

check_PROGRAMS += tests/prepare/test-fetch tests/prepare/test-prepare
tests_prepare_test_prepare_LDFLAGS = $(AM_LDFLAGS) \
  -Wl,--wrap=flm_oracle_update,--wrap=flm_oracle_score,--wrap=flm_trainer_new \
  -Wl,--wrap=flm_file_write,--wrap=flm_graph_write
dist_check_SCRIPTS += tests/prepare/test-prepare-command.sh tests/prepare/test-adoption.sh
