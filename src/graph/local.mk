# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/graph/graph.h src/graph/graph.c \
  src/graph/groups.h src/graph/groups.c \
  src/graph/pairs.h \
  src/graph/invariants.c \
  src/graph/cell.h src/graph/cell.c \
  src/graph/filter.h src/graph/filter.c \
  src/graph/selection.h src/graph/selection.c \
  src/graph/npz.h \
  src/graph/zip.h src/graph/zip.c \
  src/graph/npy.h src/graph/npy.c \
  src/graph/npz.c \
  src/graph/synthetic.h src/graph/synthetic.c \
  src/graph/describe.h src/graph/describe.c \
  src/graph/components.h src/graph/components.c \
  src/graph/radius.h src/graph/radius.c \
  src/graph/block.h src/graph/block.c \
  src/graph/arnoldi.h src/graph/arnoldi.c \
  src/graph/paths.h src/graph/paths.c \
  src/graph/card.h src/graph/card.c \
  src/graph/null.h src/graph/null.c

include src/graph/nulls/local.mk
include src/graph/import/local.mk
