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
    '.identity | .sha256 == $identity and .declaration.sha256 == $declaration' "$1/report.json"
}

# links_lead PAGE: true if PAGE has links to files, and each of those is there.
links_lead () {
  grep -oE '[]][(][^):#]+[)]' "$1" | tr -d ']()' >links
  test -s links && (cd "$(dirname "$1")" && xargs ls -d) <links
}

for study in recurrence baselines wiring-by-training; do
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
finish
