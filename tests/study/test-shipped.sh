# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh disable=SC2016
# The shipped declarations that need no download do what they promise.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
needs jq

runs () {
  flm-study init "$1" --from "$1" >/dev/null && exits 0 flm-study run "$1"
}

finds () {
  jq -e "$2" "$1/results.json" >/dev/null
}

check "the demo runs" runs demo
check "each of its contrasts favours the first model, with every seed" finds demo \
  '.contrasts | length == 4 and all(.seeds[].upper < 0)'
check "the positive control runs" runs positive-control
check "and finds its effects over seeds, after correction" finds positive-control \
  '.contrasts | length == 2 and all(.over_seeds.upper < 0 and .holm_p < 0.05)'
check "only the full model passes the bound for one that cannot obey the digit" finds positive-control \
  '.runs | all((.bits_per_byte < 0.984) == (.condition == "full") and .bits_per_byte > 0.875)'

check "the wiring control runs" runs wiring-control
check "and its planted graph ranks first of 20" finds wiring-control \
  '.wiring[0] | .over_graphs.rank == 1 and .over_graphs.nulls == 19 and .over_seeds.upper < 0'

finish
