# SPDX-License-Identifier: GPL-3.0-or-later

reportdir = $(pkgdatadir)/audit
dist_report_DATA = audit/outline.yaml audit/frame.html audit/frame.tex
outlinedir = $(reportdir)/outline
dist_outline_DATA = \
  audit/outline/phrases.yaml audit/outline/first-page.yaml audit/outline/answer.yaml \
  audit/outline/threats.yaml audit/outline/method.yaml audit/outline/results.yaml \
  audit/outline/wiring.yaml audit/outline/inside.yaml audit/outline/limits.yaml \
  audit/outline/provenance.yaml audit/outline/training.yaml audit/outline/appendices.yaml

# Our own studies and their reports.
EXTRA_DIST += audit/README.md audit/publish audit/recurrence audit/baselines \
  audit/wiring-ladder audit/sensory-to-motor
