# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh disable=SC2016
# With a null in the measured graph's place, its rank among four further nulls must be uniform,
# though the learning rate is tuned.  This runs 200 tiny studies: "make check-calibration".

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
needs jq
# shellcheck source=tests/support/study.sh
. "$top_srcdir/tests/support/study.sh"

tiny_study source "graph: {synthetic: {neurons: 128, edges: 256, pools: 16, ring: true, seed: 1}}"
flm-study prepare source >/dev/null 2>&1

# rank NUMBER GRAPH: prints the rank of GRAPH and the winner of tuning.
rank () {
  tiny_study "$1" "graph: ../$2" "seeds: [$1]" contrasts: "tune: {learning_rate: [0.04, 0.06, 0.09]}" \
    "model: {embedding: 8, input: pool=0, readout: pool=1, steps: 2}" "tokenizer: bytes" \
    "training: {updates: 30, batch: 4, sequence: 16, burn_in: 0, warmup_updates: 2, validation_tokens: 90}" \
    "conditions: {measured: &own {slow: false, freeze: input.bias}, null: {<<: *own, rewire: {first: ${1}0000, count: 4}}}" \
    "inference: {wiring: [[measured, null]], ranks: {level: 0.2}}"
  flm-study run "$1" >/dev/null 2>err || cat err >&2
  echo "$(jq '.wiring[0].over_graphs.rank' "$1/results.json") $(jq '.tuning[0].winner' "$1/selection.json")"
  rm -r "$1"
}

# uniform FILE: Pearson's test of five ranks at the 1% level, with 4 degrees of freedom.
uniform () {
  awk '{ n[$1]++ } END { for (r = 1; r <= 5; r++) { x += (n[r] - NR / 5) ^ 2 / (NR / 5); printf "%d ", n[r] }
         printf "of %d; chi-squared %.2f\n", NR, x; exit x > 13.277 }' "$1"
}
skewed () { ! uniform "$1"; }

for number in $(seq 200); do
  flm-study graph rewire source/prepared/graph.npz --seed "$number" -o null.npz >/dev/null
  rank "$number" null.npz
done >nulls
check "every study gives a rank" test "$(grep -c '^[1-5] [0-2]$' nulls)" = 200
check "tuning does not always choose alike" test "$(cut -d' ' -f2 nulls | sort -u | wc -l)" -gt 1
check "the ranks of a null are uniform" uniform nulls

for number in $(seq 20); do rank "$number" source/prepared/graph.npz; done >planted
check "those of the planted graph are not" skewed planted

finish
