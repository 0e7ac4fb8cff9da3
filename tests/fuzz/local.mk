# SPDX-License-Identifier: GPL-3.0-or-later

# libFuzzer harnesses, one for each parser of our own.  HACKING says how to run them.
fuzzers =
fuzzers += tests/fuzz/fuzz-text tests/fuzz/fuzz-tokenizer tests/fuzz/fuzz-tokens
fuzzers += tests/fuzz/fuzz-npz tests/fuzz/fuzz-connectome
fuzzers += tests/fuzz/fuzz-safetensors tests/fuzz/fuzz-stream
fuzzers += tests/fuzz/fuzz-declaration
fuzzers += tests/fuzz/fuzz-schema

EXTRA_PROGRAMS = $(fuzzers)
CLEANFILES += $(fuzzers)
$(fuzzers): AM_LDFLAGS += -fsanitize=fuzzer

.PHONY: fuzzers
fuzzers: $(fuzzers)
