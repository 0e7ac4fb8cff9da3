#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# An unscaled excitatory graph can linger near its unstable rest, where rounding grows with each
# token.  This study has such a window, and is honest.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
needs jq
if test -z "${FLM_TEST_DATA-}"; then
  echo "1..0 # SKIP FLM_TEST_DATA is not set"
  exit 0
fi

mkdir -p s/text
split -n l/150 -d -a 3 "$FLM_TEST_DATA/data/wikitext-2-raw/wiki.valid.raw" s/text/p
cat >s/study.yaml <<'END'
name: larva
corpus: {format: text, source: text, split: {validation: 0.1, test: 0.1, seed: 1}}
graph: graph.npz
model: {radius: unscaled, time_constants: ordered}
training: {updates: 200, validation_tokens: 1500}
seeds: [1]
conditions: {full: {}}
END
check "import" exits 0 flm-study graph import --signs excitatory --top 300 -o s/graph.npz \
  "$FLM_TEST_DATA/data/connectomes/larva_Winding2023_edges_derived.csv"
check "the study passes preflight" exits 0 flm-study prepare s
check "on shorter windows, within the usual bound" exits 0 jq -e '.preflight[0]
  | .reference_sequence < 96 and any(.differences[]; .quantity == "gradient" and .bound == 0.001)' s/identity.json
finish
