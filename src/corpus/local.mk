# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/corpus/documents.h \
  src/corpus/source.h \
  src/corpus/synthetic.h \
  src/corpus/overlap.h \
  src/corpus/tokenizer.h \
  src/corpus/tokens.h \
  src/corpus/passages.h \
  src/corpus/sampler.h \
  src/corpus/corpus.h
