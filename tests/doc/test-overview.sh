#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# The examples in the manual's overview, run as they are printed.
# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
# shellcheck source=tests/support/words.sh
. "$top_srcdir/tests/support/words.sh"

awk '/^@end example/ { file = "" } file { print > file } /^@example/ { file = "example-" ++count }' \
  "$top_srcdir/doc/manual/overview.texi"

# What the reader brings: a connectome, some text, and an edit, which here makes the study small.
awk 'BEGIN {
  print "pre_root_id,post_root_id,syn_count"
  for (from = 1; from <= 1100; from++)
    for (step = 1; step <= 3; step++) print from "," 1 + (from + step * step) % 1100 "," 1 + from % 7
}' | gzip >connections.csv.gz
awk 'BEGIN {
  print "root_id,nt_type"
  for (id = 1; id <= 1100; id++) print id "," (id % 4 ? "ACH" : "GABA")
}' | gzip >neurons.csv.gz
mkdir my-documents
for seed in $(seq 20); do
  paragraphs "$seed" 1 >"my-documents/$seed.txt"
done
cat >edit <<'END'
sed -E -e 's/^(  updates|  batch):.*/\1: 2/; s/warmup_updates:.*/warmup_updates: 1/' \
  -e 's/sequence:.*/sequence: 20/; s/embedding: 96/embedding: 8/' "$1" >edited && mv edited "$1"
END

# The report's own tests run TeX.
mkdir bin
for program in flm-study flm-audit cp mv sed sh; do
  ln -s "$(command -v $program)" bin
done

for example in example-*; do
  check "$example runs" exits 0 env PATH="$PWD/bin" EDITOR='sh edit' sh -e "$example"
done
check "the first leaves a report" test -s demo/report/report.html
check "and so does the second" test -s mine/report/report.html
finish
