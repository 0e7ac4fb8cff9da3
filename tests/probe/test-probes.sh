#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# Probes from the declaration to the bundle, and the same through flm-study eval.
# shellcheck disable=SC2016 # Dollars are for jq.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
needs jq
# shellcheck source=tests/support/study.sh
. "$top_srcdir/tests/support/study.sh"
# shellcheck source=tests/support/words.sh
. "$top_srcdir/tests/support/words.sh"

awk 'BEGIN { print "pre,post,count"
  for (i = 1; i <= 24; i++) for (k = 1; k <= 3; k++) print i "," 1 + (i + k * k) % 24 "," 1 + i % 5 }' >edges.csv
awk 'BEGIN { print "id,role,animal"
  for (i = 1; i <= 24; i++) print i "," (i <= 4 ? "motor" : i <= 10 ? "sensory" : "inter") ",worm" }' >neurons.csv
flm-study graph import edges.csv --neurons neurons.csv --signs excitatory --pools 6 -o graph.npz >/dev/null

declare_study () {
  folder=$1
  shift
  tiny_study "$folder" "$@" 'seeds: [1]' contrasts: bootstrap: 'graph: graph.npz' \
    'corpus: {name: w, format: text, documents: blank_line, train: train.txt, validation: valid.txt, test: test.txt}' \
    'conditions: {full: {}, flat: {temporal: false}, gru: {architecture: gru}, ngram: {architecture: ngram}, rewired: {rewire: [1]}}'
  cp graph.npz "$folder"
  paragraphs 1 20 >"$folder/train.txt"
  paragraphs 2 3 >"$folder/valid.txt"
  paragraphs 3 3 >"$folder/test.txt"
}

refused () {
  declare_study bad "probes: $2" ${3+"$3"} && refuses 1 "$1" flm-study prepare bad
}
check "no probe" refused "expected 'lesions', 'context' or both" '{tokens: 5}'
check "lengths out of order" refused 'must rise, but 2 follows 4' '{context: [4, 2]}'
check "a length of 0" refused 'probes.context' '{context: [0]}'
check "controls of nothing" refused 'controls' '{context: 1, random_sets: 2}'
check "an unknown condition" refused "ful" '{context: 1, conditions: [ful]}'
check "a condition that no probe fits" refused "applies to 'gru'" '{lesions: role, conditions: [gru]}'
check "lesions without a graph" refused 'no probed condition has neurons' \
  '{lesions: role, context: 1, conditions: [gru]}'
check "only an n-gram" refused 'no network' '{context: 1}' 'conditions: {n: {architecture: ngram}}'
check "an unknown column is refused before training" refused 'probes.lesions: rol' '{lesions: rol}'
check "and so is a single class" refused 'of one class' '{lesions: animal}'

declare_study s 'probes: {lesions: role, random_sets: 2, context: [1, 4]}'
sealed () { flm-study prepare s && flm-study train s && flm-study freeze s && ! test -e s/scores; }
check "nothing is probed before scoring" exits 0 sealed
check "score" exits 0 flm-study score s
check "networks on the measured graph are probed" \
  test "$(cd s/scores/probes && echo *)" = 'flat-s1.json full-s1.json gru-s1.json'
holds () { jq -e "$2" "s/scores/probes/$1.json" >/dev/null; }
check "with each class and its controls" holds full-s1 \
  '[.classes[] | [.value, .neurons, (.random | unique | length)]] == [["inter", 14, 2], ["motor", 4, 2], ["sensory", 6, 2]]'
check "and time constants within their ranges" holds full-s1 \
  'all(.classes[]; .fast.lower_quartile > 0.33 and .fast.upper_quartile < 19.5 and .slow.median > 9.4 and .fast.median != .fast.initial_median)'
check "a model without a state needs no context and has no time constants" holds flat-s1 \
  '(.context[0].bits_per_byte - .bits_per_byte | fabs) < 1e-6 and all(.classes[]; has("fast") or has("slow") | not)'
check "a GRU has contexts alone" holds gru-s1 '.classes == [] and (.context | map(.tokens)) == [1, 4]'

# agrees RUN PLACE OPTION...: eval gives the loss at that place of the record, and not the intact one.
agrees () {
  run=$1 place=$2
  shift 2
  loss=$(flm-study eval s "$run" s/test.txt --by total "$@" | sed 1d | cut -d, -f4) \
    && holds "$run" "$place.bits_per_byte == $loss and .bits_per_byte != $loss"
}
check "eval --lesion gives a declared lesion" agrees full-s1 '.classes[1]' --lesion role=motor
check "  also when it is named by exclusion" \
  agrees full-s1 '.classes[1]' --lesion 'role!=inter' --lesion 'role!=sensory'
check "eval --context gives a declared context" agrees gru-s1 '.context[1]' --context 4
check "an unknown class" refuses 1 'sensory' flm-study eval s full-s1 s/test.txt --lesion role=moto
check "a lesion of a GRU" refuses 2 'has no neurons' flm-study eval s gru-s1 s/test.txt --lesion role=motor
check "a context for an n-gram" refuses 2 'needs a network' flm-study eval s ngram s/test.txt --context 2

states () { flm-study eval s full-s1 s/valid.txt --states "$@"; }
check "eval --states" exits 0 states states.npz
check "  replaces its own file" exits 0 states states.npz --lesion role=motor
keeps () { cp "$1" before && exits 1 states "$@" && cmp "$1" before; }
check "  but no graph" keeps graph.npz
check "  and never its input" keeps s/valid.txt --force
check "  and needs a state that is carried" refuses 2 'cannot go with' states other.npz --context 3

again () {
  mv s/scores/probes/full-s1.json kept.json && exits 0 flm-study score s --threads 3 \
    && cmp kept.json s/scores/probes/full-s1.json
}
check "a lost record is made again, byte for byte" again
passes () {
  exits 0 flm-audit verify "$1" --level rescore --tap && grep -q '^ok.*probes.records (P13)[^#]*$' out \
    && grep -q '^ok.*rescore.probes (P13)[^#]*$' out
}
check "the audit passes" passes s
bundled () { exits 0 flm-audit bundle s -o s.tar.gz && tar tf s.tar.gz | grep -q scores/probes/full-s1.json; }
check "a bundle holds the records" bundled
cp s/scores/probes/flat-s1.json s/scores/probes/full-s1.json
check "another run's record is refused" refuses 1 'probes/full-s1.json' flm-study score s

declare_study n 'probes: {lesions: pool, random_sets: 1, conditions: [rewired]}' 'tune: {learning_rate: [0.01, 0.02]}'
winner_alone () { exits 0 flm-study run n && test "$(find n/scores/probes -type f | wc -l)" = 1 && passes n; }
check "a null is probed on request, and of tuned runs only the winner" winner_alone
finish
