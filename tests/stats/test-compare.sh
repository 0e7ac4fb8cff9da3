#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# flm-audit compare, as a user calls it.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
needs jq

# scores COUNT NLL: a score file whose documents all have 100 bytes and that loss.
scores () {
  jq -n "{score: {documents: [range($1) | {document: \"d\(.)\", nll: $2, tokens: 9, bytes: 100}]}}"
}

# prints TEXT ARGUMENT...: true if compare succeeds and prints TEXT.
prints () {
  text=$1
  shift
  exits 0 flm-audit compare "$@" && grep -qF -e "$text" out
}

# gives TEST ARGUMENT...: true if the JSON passes the jq TEST.
gives () {
  condition=$1
  shift
  exits 0 flm-audit compare --json "$@" && jq -e "$condition" out
}

scores 12 100 >a.json
scores 12 169.31471805599453 >b.json
scores 3 100 >few.json
jq '.score.documents[4].bytes = 101' a.json >longer.json
jq '.format = 3' a.json >newer.json
echo '[]' >list.json
head -c 100 a.json >cut.json

check "a bit a byte on every document" prints "[-1.000000, -1.000000]" a.json b.json --seed 1
check "the same as JSON" \
  gives '(.upper + 1 | fabs) < 1e-12 and .documents == 12 and .draws == 500 and .seed == 7' \
  a.json b.json --seed 7 --draws 500
check "few documents give a reason" prints "none: fewer than 10" few.json few.json --seed 1
check "and null bounds" gives '.lower == null and .difference == 0' few.json few.json --seed 1
check "no seed is assumed" refuses 2 "--seed is required" flm-audit compare a.json b.json
check "other documents are refused" \
  refuses 1 "'d10' is in the first score only" flm-audit compare a.json few.json --seed 1
check "other byte counts are refused" \
  refuses 1 "'d4' has 100 bytes" flm-audit compare a.json longer.json --seed 1
check "a newer format is refused" \
  refuses 1 "newer.json: format 3" flm-audit compare a.json newer.json --seed 1
check "other JSON is refused" \
  refuses 1 "list.json: not a score file" flm-audit compare list.json a.json --seed 1
check "a cut file is refused" refuses 1 "cut.json:" flm-audit compare a.json cut.json --seed 1

if test -n "${FLM_TEST_DATA-}"; then
  set -- "$FLM_TEST_DATA/oracle/published-full-s42.json" \
    "$FLM_TEST_DATA/oracle/published-no_lateral-s42.json" --seed 31415
  check "the published difference" prints "-0.006230" "$@"
  check "the published interval" prints "[-0.008773, -0.003057]" "$@"
else
  skip "the published contrast" "FLM_TEST_DATA is not set"
fi

finish
