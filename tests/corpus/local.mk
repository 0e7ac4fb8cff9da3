# SPDX-License-Identifier: GPL-3.0-or-later

check_PROGRAMS += \
  tests/corpus/test-words \
  tests/corpus/test-source \
  tests/corpus/test-copies \
  tests/corpus/test-splits \
  tests/corpus/test-tokenizer \
  tests/corpus/test-tokenizer-json \
  tests/corpus/test-tokens \
  tests/corpus/test-published

dist_check_SCRIPTS += tests/corpus/test-text.sh
EXTRA_DIST += tests/corpus/awkward.h tests/corpus/stored-1-text.tar.gz
