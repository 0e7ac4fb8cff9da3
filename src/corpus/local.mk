# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/corpus/unicode.h src/corpus/unicode.c \
  src/corpus/words.h src/corpus/words.c \
  src/corpus/documents.h src/corpus/documents.c \
  src/corpus/source.h src/corpus/source.c \
  src/corpus/formats.h src/corpus/formats.c \
  src/corpus/cutter.h src/corpus/cutter.c \
  src/corpus/json-text.c \
  src/corpus/misread.c \
  src/corpus/synthetic.h src/corpus/synthetic.c \
  src/corpus/visible.h \
  src/corpus/overlap.h src/corpus/overlap.c src/corpus/shared-lines.c \
  src/corpus/copies.h src/corpus/copies.c \
  src/corpus/division.h src/corpus/division.c \
  src/corpus/sequence.h src/corpus/tokenizer.h \
  src/corpus/lexicon.h src/corpus/lexicon.c \
  src/corpus/heap.h \
  src/corpus/pieces.h src/corpus/pieces.c \
  src/corpus/census.h src/corpus/census.c \
  src/corpus/fit.c \
  src/corpus/encoder.c \
  src/corpus/tokenizer-json.c \
  src/corpus/tokens.h src/corpus/tokens-layout.h src/corpus/tokens-file.c src/corpus/tokens.c \
  src/corpus/passages.h src/corpus/passages.c \
  src/corpus/sampler.h src/corpus/sampler.c \
  src/corpus/corpus.h src/corpus/splits.c src/corpus/corpus.c
