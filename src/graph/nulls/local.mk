# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/graph/nulls/making.h src/graph/nulls/making.c \
  src/graph/nulls/methods.h \
  src/graph/nulls/shuffle.c \
  src/graph/nulls/random.c \
  src/graph/nulls/rewire.c \
  src/graph/nulls/chain.h src/graph/nulls/chain.c \
  src/graph/nulls/proposals.c \
  src/graph/nulls/anneal.c \
  src/graph/nulls/measures.h src/graph/nulls/measures.c \
  src/graph/nulls/comparison.h src/graph/nulls/comparison.c \
  src/graph/nulls/promises.h src/graph/nulls/promises.c \
  src/graph/nulls/kept.h src/graph/nulls/kept.c
