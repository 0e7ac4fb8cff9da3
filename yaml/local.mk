# SPDX-License-Identifier: GPL-3.0-or-later

declarationsdir = $(pkgdatadir)/yaml
dist_declarations_DATA = \
  yaml/template.yaml yaml/demo.yaml yaml/positive-control.yaml yaml/wiring-control.yaml \
  yaml/language-core.yaml yaml/language-core-flywire.yaml yaml/baselines.yaml \
  yaml/topology.yaml yaml/wiring-by-training.yaml yaml/babylm.yaml
