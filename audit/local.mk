# SPDX-License-Identifier: GPL-3.0-or-later

reportdir = $(pkgdatadir)/audit
dist_report_DATA = audit/outline.yaml audit/frame.html audit/frame.tex

# Our own studies and their reports.
EXTRA_DIST += audit/README.md audit/recurrence audit/baselines audit/wiring-by-training
