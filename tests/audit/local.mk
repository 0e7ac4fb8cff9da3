# SPDX-License-Identifier: GPL-3.0-or-later

check_PROGRAMS += tests/audit/test-wording tests/audit/test-render tests/audit/test-dossier
dist_check_SCRIPTS += tests/audit/test-report.sh
