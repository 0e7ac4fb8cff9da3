# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh disable=SC2016
# Corrected and two-sided ranks, the refusal of a test that cannot succeed, and flm-audit power.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
needs jq
# shellcheck source=tests/support/study.sh
. "$top_srcdir/tests/support/study.sh"

# declare_ranks DIR NULLS RANKS [KIND]: two families of NULLS, the second of KIND, under 'ranks: RANKS'.
declare_ranks () {
  seeds="{first: 1, count: $2}"
  tiny_study "$1" "contrasts: [[full, fast], [full, a]]" \
    "conditions: {full: {}, fast: {slow: false}, a: {rewire: $seeds}, b: {slow: false, ${4:-rewire}: $seeds}}" \
    "inference: {wiring: [[full, a], [fast, b]], ${4:+ranks: $3\} #} interactions: [[a, b]], ranks: $3}"
}

refused () {
  refused_text=$1
  shift
  declare_ranks bad "$@" && refuses 1 "$refused_text" flm-study prepare bad
}

check "18 nulls are too few" refused "under 0.0526, and so could never reach its level of 0.05; declare at least 19 nulls" 18 "{}"
check "two sides need 39" refused "at least 39 nulls" 19 "{two_sided: true}"
check "so do two kinds of null, corrected together" refused "at least 39 nulls in each family" 19 "{correct: true}" random
declare_ranks ordered 19 "{in_order: true}" random
check "  unless they are tested in order" exits 0 flm-study prepare ordered
check "in order, the family that is too small is named" refused "18 nulls of 'a'" 18 "{in_order: true}" random
check "in order, but not corrected" refused "cannot be false" 19 "{correct: false, in_order: true}"
check "an unknown test" refused "stands under 'wiring'" 19 "{correct: [a, full]}"
check "an interaction the wrong way round" refused "stands under 'interactions'" 19 "{correct: [a, [b, a]]}"
check "a test in two families" refused "corrected twice" 19 "{correct: {x: [a, b], y: [a, [a, b]]}}"
declare_ranks enough 19 "{correct: true}"
check "three tests on the same 19 nulls need no more" exits 0 flm-study prepare enough
check "a pilot must be scored" refuses 1 "not scored yet" flm-audit power enough --effect 0.01

declare_ranks pilot 3 "{correct: {main: [a, [a, b]]}, two_sided: true, level: 0.5}"
check "a pilot with a level of its own" exits 0 flm-study run pilot
check "verifies" exits 0 flm-audit verify pilot
check "the named tests are corrected, and no other" jq -e \
  '[.wiring[], .interactions[] | .over_graphs | [.corrected.family, .corrected.tests, .level, .smallest_p]]
     == [["main", 2, 0.5, 0.5], [null, null, 0.5, 0.5], ["main", 2, 0.5, 0.5]]' pilot/results.json

declare_ranks ladder 3 "{correct: [b, a], in_order: true, level: 0.25}" random
check "a ladder in order runs and verifies" sh -c 'flm-study run ladder && flm-audit verify ladder'
check "  and each p is the largest so far" jq -e '[.wiring[].over_graphs] | map(.corrected.place) == [2, 1]
  and .[1].corrected.p == .[1].p and .[0].corrected.p == (map(.p) | max)' ladder/results.json
check "  which its report says" sh -c 'flm-audit report ladder && grep "number 2 in the order of" ladder/report/report.md'

check "power" exits 0 flm-audit power pilot --effect 0.01 --json
mv out plan.json
check "plans each comparison at its own level" jq -e '[.comparisons[] | [.kind, .names, .level]]
  == [["contrast", ["full", "fast"], 0.025], ["wiring", ["a"], 0.125], ["wiring", ["b"], 0.25],
      ["interaction", ["a", "b"], 0.125]]' plan.json
check "from the pilot's paired differences" jq -e --slurpfile plan plan.json \
  '(.contrasts[0].seeds | .[0].difference - .[1].difference | fabs / (2 | sqrt))
     - $plan[0].comparisons[0].variation.estimate.over_seeds | fabs < 1e-12' pilot/results.json
check "beginning with the fewest nulls that can succeed" jq -e '[.comparisons[1].designs[].nulls] == [7, 15, 23, 39, 79]' plan.json
check "a vast effect needs the fewest seeds" exits 0 flm-audit power pilot --effect 8
check "three for a t test, and one for a rank" test "$(grep -cE '^ +3 +3$|^ +7 +1 +1$' out)" = 4
check "a minute one" exits 0 flm-audit power pilot --effect 1e-9
check "is out of reach" test "$(grep -c 'out of reach  out of reach' out)" = 16
check "the effect is required" refuses 2 "--effect is required" flm-audit power pilot
check "and is a number" refuses 2 "not '0,01'" flm-audit power pilot --effect 0,01
finish
