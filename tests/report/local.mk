# SPDX-License-Identifier: GPL-3.0-or-later

check_PROGRAMS += tests/report/test-wording tests/report/test-render tests/report/test-facts \
  tests/report/test-outline
tests_report_test_outline_SOURCES = tests/report/test-outline.c $(forge_sources)
dist_check_SCRIPTS += tests/report/test-report.sh tests/report/test-designs.sh
