# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh disable=SC2016
# Several graphs, settings for one condition, ports, matching and tuning, from end to end.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
needs jq
# shellcheck source=tests/support/study.sh
. "$top_srcdir/tests/support/study.sh"

synthetic () { echo "{synthetic: {neurons: $1, edges: $2, pools: 5, seed: 1}}"; }
sound () { exits 0 flm-audit verify "$1" --replay-all; }
connected () { jq ".inventories[] | select(.condition == \"$2\") | .connected" "$1/identity.json"; }
near () { test $((50 * ($1 - $2))) -le "$2" && test $((50 * ($2 - $1))) -le "$2"; }

tiny_study many graph: "seeds: [1]" \
  "graphs: {small: $(synthetic 21 90), unused: nowhere.npz, large: $(synthetic 40 200)}" \
  "conditions: {small: {}, large: {graph: large}, null: {graph: large, rewire: [7]}, longer: {training: {updates: 12}, model: {radius: 1.1}}, ported: {model: {input: pool=0, readout: [pool=3, pool=4], steps: 2}}, gru: {architecture: gru, match: large}, transformer: {architecture: transformer, match: large}}" \
  "contrasts: [[small, large], [small, longer], [large, gru]]" "inference: {wiring: [[large, null]], ranks: {level: 0.5}}"
check "a study with several graphs" exits 0 flm-study run many
check "verifies" sound many
check "and is reported" exits 0 flm-audit report many --no-pdf -o report
check "each graph and null has its own radius" jq -e \
  '[.graph.rho, .graphs[].rho, .nulls[].rho] | length == 3 and (unique | length) == 3' many/identity.json
check "a null is made from its own graph" jq -e '.nulls[0].description.neurons == 40' many/identity.json
check "a condition trains for its own time" test -f many/runs/longer-s1/manifest-000012.json
check "fewer input neurons need fewer parameters" \
  test "$(connected many ported)" -lt "$(connected many small)"
check "a GRU is matched" near "$(connected many gru)" "$(connected many large)"
check "and a Transformer" near "$(connected many transformer)" "$(connected many large)"

tiny_study tuned "tune: {learning_rate: [1e-3, 2e-2, 3e-3], hidden: [3, 9]}" \
  "conditions: {full: {}, null: {rewire: [5, 6]}, gru: {architecture: gru}, own: {training: {learning_rate: 0.01}}, count: {architecture: ngram}}" \
  "contrasts: [[full, gru], [full, own], [full, null]]" "inference: {wiring: [[full, null]], ranks: {level: 0.5}}"
check "a tuned study" exits 0 flm-study run tuned
check "verifies" sound tuned
check "and is reported" exits 0 flm-audit report tuned --no-pdf -o report
check "a graph and its nulls share one choice" jq -e \
  '[.tuning[] | [.conditions, (.candidates | length)]] == [[["full", "null-5", "null-6"], 3], [["gru"], 6]]' \
  tuned/selection.json
# Holds store/choice.h 1.
check "a candidate's merit is its mean validation score" jq -e \
  '([.runs[] | select(.run | test("^(full|null).*@0.02-")) | .validation_bits_per_byte] | add / 6)
     - .tuning[0].candidates[1].validation_bits_per_byte | fabs < 1e-12' tuned/selection.json
check "the highest rate wins here, at the edge of the grid" jq -e \
  '.tuning[0] | .winner == 1 and .at_edge == ["training.learning_rate"]' tuned/selection.json
check "only winners reach the test set" test "$(cd tuned/scores && echo full*)" = \
  "full@0.02-s1.json full@0.02-s2.json"
check "results go by the declared names" jq -e \
  '[.conditions[].condition] == ["full", "null-5", "null-6", "gru", "own", "count"]
     and (.runs | length) == 11 and .wiring[0].measured == "full"' tuned/results.json
tiny_study plain "conditions: {full: {}, null: {rewire: [5, 6]}}" contrasts: "inference: {wiring: [[full, null]], ranks: {level: 0.5}}"
flm-study run plain >/dev/null 2>&1
check "and are those of a study that declares the winner" \
  test "$(jq -c .wiring tuned/results.json)" = "$(jq -c .wiring plain/results.json)"

# refused TEXT LINE...: true if preparing the tiny study with those lines is refused with TEXT.
refused () {
  refused_text=$1
  shift
  rm -rf bad && tiny_study bad contrasts: "$@" && refuses 1 "$refused_text" flm-study prepare bad
}
printf 'pre,post,weight\na,b,1\nb,c,1\nd,e,1\ne,d,1\n' >loop.csv
head -n 3 loop.csv >chain.csv
flm-study graph import loop.csv --signs excitatory --pools 1 -o loop.npz >/dev/null 2>&1
flm-study graph import chain.csv --signs excitatory --pools 1 -o chain.npz >/dev/null 2>&1
check "a graph without a cycle has no radius" refused "radius: unscaled" "graph: ../chain.npz"
check "ports that no path joins" refused "no path leads" "graph: ../loop.npz" \
  "conditions: {full: {model: {input: id=c, readout: id=a}}}"
check "a port of no neurons" refused "model.input" "conditions: {full: {model: {input: pool=99}}}"
check "candidates that would see different validation text" refused "validation_tokens to" \
  "tune: {sequence: [12, 60]}"
check "a size that cannot be matched" refused "no size comes within 2%" \
  "conditions: {full: {}, gru: {architecture: gru, match: full, model: {embedding: 99}}}"

finish
