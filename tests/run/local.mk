# SPDX-License-Identifier: GPL-3.0-or-later

check_PROGRAMS += tests/run/test-commit tests/run/test-protocol tests/run/test-results
dist_check_SCRIPTS += tests/run/test-run.sh tests/run/test-slurm.sh \
  tests/run/test-designs.sh tests/run/test-failures.sh
EXTRA_DIST += tests/run/slurm-cluster.sh

# Needs root and an installed Slurm.
.PHONY: check-slurm
check-slurm: $(bin_PROGRAMS)
	$(AM_TESTS_ENVIRONMENT) prove --verbose --exec $(SHELL) $(abs_top_srcdir)/tests/run/slurm-cluster.sh

EXTRA_DIST += tests/run/calibration.sh
.PHONY: check-calibration
check-calibration: $(bin_PROGRAMS)
	$(AM_TESTS_ENVIRONMENT) prove --verbose --exec $(SHELL) $(abs_top_srcdir)/tests/run/calibration.sh
