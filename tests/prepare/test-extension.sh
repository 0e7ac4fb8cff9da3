# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh disable=SC2016
# Extending a study with more seeds, nulls and candidates.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
needs jq
# shellcheck source=tests/support/study.sh
. "$top_srcdir/tests/support/study.sh"

outcome () { jq -c '[.runs[] | del(.score_sha256)], .contrasts, .wiring' "$1/results.json"; }
design () {
  tiny_study "$1" "graph: 'my: graph.npz'" "seeds: [$2]" "inference: {wiring: [[full, null]], ranks: {level: 0.5}}" \
    "conditions: {full: {}, null: {rewire: [$3]}, gru: {architecture: gru, tune: {learning_rate: [$4]}}, wild: {training: {weight_decay: 1000}}}" \
    "contrasts: [[full, gru]]"
  printf 'pre,post,weight\n' >edges.csv
  for i in 1 2 3 4 5 6 7 8 9; do
    printf 'n%d,n%d,%d\nn%d,n%d,1\n' "$i" $((i % 9 + 1)) "$i" "$i" $(((i + 3) % 9 + 1))
  done >>edges.csv
  flm-study graph import edges.csv --signs excitatory --pools 3 -o "$1/my: graph.npz" >/dev/null 2>&1
}

design old 1 5 "0.01, 0.02"
flm-study run old >/dev/null 2>&1
mkdir later
check "an extension is declared" exits 0 flm-study init later/new --extend old
sed -i 's/^seeds: .*/seeds: [1, 2]/; s/rewire: \[5\]/rewire: [5, 6]/; s/\[0.01, 0.02\]/[0.005, 0.01, 0.02]/' \
  later/new/study.yaml
check "and runs after one edit" exits 0 flm-study run later/new
check "it trains only what is new" test "$(cd later/new/runs && echo *-s1)" = "gru@0.005-s1 null-6-s1"
check "it is marked as declared after seeing results" \
  jq -e '.extends.study == "tiny" and .extends.scored' later/new/identity.json
design whole "1, 2" "5, 6" "0.005, 0.01, 0.02"
flm-study run whole >/dev/null 2>&1
check "its results are those of declaring all at once" \
  test "$(outcome later/new)" = "$(outcome whole)" -a -s whole/results.json

flm-study init third --extend later/new >/dev/null
sed -i 's/^seeds: .*/seeds: [1, 2, 3]/' third/study.yaml
flm-study init unscored --extend old >/dev/null && flm-study prepare unscored >/dev/null 2>&1
flm-study init blind --extend unscored >/dev/null
sed -i 's/^prior_test_access: .*/prior_test_access: none/' blind/study.yaml
check "scores are known through an unscored study too" refuses 1 "cannot be 'none'" flm-study prepare blind
check "an extension is extended" exits 0 flm-study run third
flm-study init fewer --extend later/new >/dev/null
sed -i 's/^seeds: .*/seeds: [2, 3]/' fewer/study.yaml
check "but no run may be left out" refuses 1 "does not declare full-s1" flm-study prepare fewer
rm -r old later
check "it verifies without the others" exits 0 flm-audit verify third --replay-all

tar -xzf "$top_srcdir/tests/study/stored-1.tar.gz"
flm-study init heir --extend stored >/dev/null
sed -i 's/^seeds: \[/&77, /; s/^inference:$/&\n  ranks: {level: 0.5}/' heir/study.yaml
check "a study in format 1 is extended under its own defaults" exits 0 flm-study run heir
check "and verifies" exits 0 flm-audit verify heir --replay-all

tiny_study crowded "seeds: {first: 1, count: 1000}" "training: {updates: 1000, checkpoint_every: 1}"
check "an identity too large to read back is refused at once" \
  refuses 1 "raise training.checkpoint_every" flm-study prepare crowded

finish
