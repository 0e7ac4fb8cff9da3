# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/graph/import/import.h src/graph/import/import.c \
  src/graph/import/table.h \
  src/graph/import/rows.h src/graph/import/rows.c \
  src/graph/import/table.c \
  src/graph/import/columns.h src/graph/import/columns.c \
  src/graph/import/header.h src/graph/import/header.c \
  src/graph/import/layout.h \
  src/graph/import/edge-columns.c \
  src/graph/import/neuron-columns.c \
  src/graph/import/transmitters.h src/graph/import/transmitters.c \
  src/graph/import/neuron-index.h src/graph/import/neuron-index.c \
  src/graph/import/connectome.h src/graph/import/connectome.c \
  src/graph/import/neuron-table.c \
  src/graph/import/edge-list.c \
  src/graph/import/networkx.h src/graph/import/networkx.c \
  src/graph/import/grid.h src/graph/import/grid.c \
  src/graph/import/matrix.c \
  src/graph/import/numbered.h src/graph/import/numbered.c \
  src/graph/import/matrix-market.c \
  src/graph/import/numpy.c \
  src/graph/import/links.c \
  src/graph/import/signs.c \
  src/graph/import/select.c \
  src/graph/import/annotations.c \
  src/graph/import/account.c \
  src/graph/import/summary.h src/graph/import/summary.c
