# SPDX-License-Identifier: GPL-3.0-or-later

check_PROGRAMS += tests/prepare/test-fetch tests/prepare/test-prepare
tests_prepare_test_prepare_LDFLAGS = $(AM_LDFLAGS) \
  -Wl,--wrap=flm_file_write,--wrap=flm_graph_write
dist_check_SCRIPTS += tests/prepare/test-prepare-command.sh tests/prepare/test-adoption.sh \
  tests/prepare/test-extension.sh

check_PROGRAMS += tests/prepare/test-preflight
tests_prepare_test_preflight_LDFLAGS = $(AM_LDFLAGS) \
  -Wl,--wrap=flm_oracle_differentiate,--wrap=flm_oracle_score \
  -Wl,--wrap=flm_trainer_new,--wrap=flm_trainer_gradients
dist_check_SCRIPTS += tests/prepare/test-preflight-larva.sh

# 200 varied studies in place of a few, each also with an error planted in a gradient.
.PHONY: check-preflight
check-preflight: tests/prepare/test-preflight$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) tests/prepare/test-preflight -m thorough -p /preflight/varied
