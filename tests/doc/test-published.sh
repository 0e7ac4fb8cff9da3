#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# The reports under audit/ belong to the declarations beside them, and are quoted truly.
# shellcheck disable=SC2016 # Dollars are for jq.
# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
needs jq

is_bound () {
  jq -e --arg declaration "$(sha256sum <"$1/study.yaml" | cut -c 1-64)" \
    --arg identity "$(cat "$1/identity.sha256")" \
    '.identity | .sha256 == $identity and .declaration.sha256 == $declaration' "$1/summary.json"
}

# links_lead PAGE: true if PAGE has links to files, and each of those is there.
links_lead () {
  grep -oE '[]][(][^):#]+[)]' "$1" | tr -d ']()' >links
  test -s links && (cd "$(dirname "$1")" && xargs ls -d) <links
}

for study in recurrence baselines wiring-ladder sensory-to-motor; do
  folder=$top_srcdir/audit/$study
  check "$study: the report is of this declaration and identity" is_bound "$folder"
  check "  its figures are there" links_lead "$folder/report.md"
  check "  and the declaration is still read" exits 0 flm-study status "$folder"
done
check "the README's links lead to files" links_lead "$top_srcdir/README.md"
check "and so do those of the studies' summary" links_lead "$top_srcdir/audit/README.md"

# six_places: the numbers that its input gives to six places.
six_places () {
  grep -oE '[0-9]\.[0-9]{6}' | sort -u
}
cat "$top_srcdir"/audit/*/report.md | six_places >reported
cat "$top_srcdir/README.md" "$top_srcdir/audit/README.md" | six_places >quoted
check "each score that they quote stands in a report" test -s quoted -a -z "$(comm -23 quoted reported)"

# section TITLE: that section of the README.
section () { awk -v title="## $1" '/^## / { inside = $0 == title } inside' "$top_srcdir/README.md"; }

# numbers: those of its input without their signs, one a line.  A name or an address holds none.
numbers () {
  sed -E 's/[]][(][^)]*[)]//g; s/@tie[{][}]/ /g; s/[[:alpha:]]+-?[0-9]+//g; s/9[05]%//g; s/([0-9]),([0-9]{3})/\1\2/g' | grep -oE '[0-9]+([.][0-9]+)?'
}

# all_from FILE: true if there are numbers on the input, and each is one of FILE, rounded.
all_from () {
  awk 'NR == FNR { known[NR] = $1 < 0 ? -$1 : $1; next }
    { count++; places = index($1, ".") ? length($1) - index($1, ".") : 0
      for (i in known) if (sprintf("%." places "f", known[i]) == $1) next
      print "not found: " $1; wrong = 1 }
    END { exit wrong || !count }' "$1" -
}

# Only what a report concludes, since among its thousands of scores any number could be found.
jq '.contrasts[]?.mean, (.wiring[]?, .interactions[]? | .mean, .seeds_lower, .seeds_upper, .rank, .rank_p, .nulls, .nulls + 1),
  .identity.graph.neurons' "$top_srcdir"/audit/*/summary.json >concluded

results_hold () { section Results | sed "${1-}" | numbers | all_from concluded; }
check "each number of the README's results is a report's" results_hold
check "  and a changed digit would show" exits 1 results_hold 's/ 0[.][0-9]/ 0.7/'
jq '.contrasts[]? | .seeds_lower, .seeds_upper | numbers' "$top_srcdir"/audit/*/summary.json >>concluded
differences_hold () { grep -oE '(\+|−)0[.][0-9]{3,4}[], ]' "$top_srcdir/audit/README.md" | numbers | all_from concluded; }
check "and so is each signed difference in the studies' summary" differences_hold

numbers <"$top_srcdir/doc/manual/speed.texi" >timed
jq '.progress.runs' "$top_srcdir"/audit/*/summary.json >>timed
speed_holds () { section Speed | sed "${1-}" | numbers | all_from timed; }
check "each number of the README's speed is the manual's" speed_holds
check "  and a changed digit would show" exits 1 speed_holds 's/[0-9] times/987 times/'
finish
