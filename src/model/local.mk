# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/model/ngram.h src/model/ngram-map.h src/model/ngram-map.c src/model/ngram.c
