# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/graph/graph.h src/graph/graph.c \
  src/graph/npz.h \
  src/graph/synthetic.h \
  src/graph/null.h \
  src/graph/describe.h
