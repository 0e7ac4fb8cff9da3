# SPDX-License-Identifier: GPL-3.0-or-later

check_PROGRAMS += \
  tests/study/test-choice \
  tests/study/test-fetch \
  tests/study/test-seal

dist_check_SCRIPTS += \
  tests/study/test-slurm.sh \
  tests/study/test-use.sh
EXTRA_DIST += tests/support/words.sh tests/study/slurm-cluster.sh

# Needs root and an installed Slurm.
.PHONY: check-slurm
check-slurm: $(bin_PROGRAMS)
	$(AM_TESTS_ENVIRONMENT) prove --verbose --exec $(SHELL) $(abs_top_srcdir)/tests/study/slurm-cluster.sh

check_PROGRAMS += \
  tests/study/test-commit \
  tests/study/test-protocol \
  tests/study/test-results \
  tests/study/test-schedule
dist_check_SCRIPTS += tests/study/test-run.sh tests/study/test-stored.sh
EXTRA_DIST += tests/study/stored-1.tar.gz

# Declaring and preparing.
check_PROGRAMS += tests/study/test-declaration tests/study/test-prepare
tests_study_test_prepare_LDFLAGS = $(AM_LDFLAGS) \
  -Wl,--wrap=flm_oracle_update,--wrap=flm_oracle_score,--wrap=flm_trainer_new \
  -Wl,--wrap=flm_file_write,--wrap=flm_graph_write
dist_check_SCRIPTS += \
  tests/study/test-prepare-command.sh tests/study/test-references.sh \
  tests/study/test-build-info.sh tests/study/test-shipped.sh
dist_check_SCRIPTS += tests/study/test-pinned.sh
EXTRA_DIST += tests/study/pinned.yaml
