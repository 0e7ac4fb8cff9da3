# SPDX-License-Identifier: GPL-3.0-or-later

bench_programs = tests/bench/peak tests/bench/time-tokenizer
EXTRA_PROGRAMS += $(bench_programs)
CLEANFILES += $(bench_programs)
EXTRA_DIST += tests/bench/bench.sh tests/bench/measure.sh tests/bench/same-bits.sh

# The peak is the machine's, so this one program is built for the machine that it runs on.
tests_bench_peak_CFLAGS = $(AM_CFLAGS) -march=native

.PHONY: bench
bench: all $(bench_programs)
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/bench/bench.sh $(PARTS)
