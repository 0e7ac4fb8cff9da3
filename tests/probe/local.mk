# SPDX-License-Identifier: GPL-3.0-or-later

check_PROGRAMS += tests/probe/test-intervention tests/probe/test-plan
dist_check_SCRIPTS += tests/probe/test-probes.sh
