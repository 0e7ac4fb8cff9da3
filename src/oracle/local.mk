# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/oracle/oracle.h src/oracle/core.h src/oracle/wide.h \
  src/oracle/table.c src/oracle/oracle.c src/oracle/layers.c src/oracle/head.c \
  src/oracle/wiring.h src/oracle/wiring.c src/oracle/ports.h src/oracle/ports.c \
  src/oracle/flm.c \
  src/oracle/gru.c \
  src/oracle/attention.h src/oracle/attention.c src/oracle/transformer.c \
  src/oracle/training.c src/oracle/scoring.c \
  src/oracle/ngram.h src/oracle/ngram.c
