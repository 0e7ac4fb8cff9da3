# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh disable=SC2016
# The ladder of nulls in a study, and a folder of the user's own, from end to end.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
needs jq
# shellcheck source=tests/support/study.sh
. "$top_srcdir/tests/support/study.sh"

column='../a "b" é'
awk 'BEGIN { print "pre,post,count"; for (i = 1; i <= 24; i++) for (j = 1; j <= 24; j++)
  if (i != j && (i * j + i * i * 3 + j) % 7 < 2) print i "," j "," 1 + i * j % 13 }' >edges.csv
awk 'BEGIN { print "id,side,../a \"b\" é"; for (i = 1; i <= 24; i++) print i "," (i % 2 ? "left" : "right") "," i % 3 }' >cells.csv
mkdir -p study "own nulls"
flm-study graph import edges.csv --neurons cells.csv --signs excitatory --pools 4 -o study/graph.npz >/dev/null
rewire () { flm-study graph rewire study/graph.npz "$@"; }
wiring () { flm-study graph describe --json "$1" | jq -r .wiring_sha256; }

check "a null that keeps more" exits 0 rewire --seed 5 --keep "$column" --keep Reciprocity -o kept.npz
check "says what it kept" grep -qE "Edges within the 3 classes of .*: ([0-9.]+)%, from \1%" out
check "and so does its card" jq -e --arg column "$column" '.keep == [$column, "reciprocity"] and .comparison.mixed' kept.card.json
check "only a rewiring keeps more" refuses 2 "only a rewiring" rewire --seed 5 --null random --keep side -o no.npz
check "a column with one value" refuses 1 "every neuron has the same 'sign'" \
  sh -c 'printf "pre,post,count\n1,2,1\n2,3,1\n3,4,1\n" >one.csv && flm-study graph import one.csv --signs excitatory -o one.npz >/dev/null &&
    flm-study graph rewire one.npz --seed 5 --keep sign -o no.npz'
check "an unknown column" refuses 1 "colour: no such column" rewire --seed 5 --keep colour -o no.npz
for seed in 9 10; do rewire --seed $seed --null random -o "own nulls/n$seed.npz" >/dev/null; done
echo litter >"own nulls/._n9.npz"

tiny_study study "graph: graph.npz" "seeds: [1]" "contrasts: [[full, own], [own, fast]]" \
  "conditions: {full: {}, random: {random: 9}, degree: {rewire: 5}, kept: {rewire: 5, keep: [reciprocity, '$column']}, strong: {rewire: 5, keep: strength}, own: {nulls: ../own nulls}, fast: {slow: false, nulls: ../own nulls}}"
check "its audit, before it is prepared" exits 0 flm-audit verify study
check "a study with the whole ladder" exits 0 flm-study run study
check "verifies, with its sources" exits 0 flm-audit verify study --level rescore --outside-sources
check "and is reported" exits 0 flm-audit report study --no-pdf -o report
null () { jq -r ".nulls[$1].$2" study/identity.json; }
check "each null is stored once, under a plain name" test "$(cd study/prepared/nulls && printf '%s\n' * | grep -cE '^[a-z0-9-]+\.npz$')" = 6
check "the command and the study draw the same null" test "$(null 2 description.wiring_sha256)" = "$(wiring kept.npz)"
check "files are taken in their natural order" test "$(null 4 source) $(null 5 source)" = "../own nulls/n9.npz ../own nulls/n10.npz"
check "a supplied null trains as the same graph drawn" jq -e \
  '[.conditions[] | {(.condition): .mean_bits_per_byte}] | add | .random == .["own-1"] and .random != .["own-2"]' study/results.json
check "each rung keeps more" jq -e '.graph.description.reciprocity as $mutual | [.nulls[:4][] | [
    .comparison.out_degree_correlation == 1, .description.reciprocity == $mutual, .comparison.out_strength_correlation >= 0.98]]
  == [[false, false, false], [true, false, false], [true, true, false], [true, false, true]]' study/identity.json

check "a bundle takes the user's files" exits 0 flm-audit bundle study -o study.tar.gz
mkdir far && tar -xzf study.tar.gz -C far
cp kept.npz "own nulls/n1.npz"
check "a later file does not join the family" exits 0 flm-audit verify study
cp kept.npz "own nulls/n9.npz"
check "a changed file is noticed" refuses 1 "n9.npz: changed since" flm-study score study

# refused TEXT CONDITION: true if preparing a study with that condition is refused with TEXT.
refused () {
  tiny_study bad "graph: ../study/graph.npz" contrasts: "conditions: {x: $2}" && refuses 1 "$1" flm-study prepare bad
}
check "two files with one graph" refused "n1.npz and ../own nulls/n9.npz hold the same graph" "{nulls: ../own nulls}"
check "the measured graph itself" refused "has the measured edges and weights" "{nulls: ../study}"
flm-study graph import edges.csv --signs excitatory --top 20 --pools 4 -o "own nulls/0.npz" >/dev/null
check "other neurons" refused "0.npz: the null has 20 neurons" "{nulls: ../own nulls}"
check "a folder without graphs" refused "holds no .npz file" "{nulls: .}"
check "keep without a null" refused "this goes with a null" "{keep: side}"
check "an unknown column, in a study" refused "condition 'x': keep takes" "{rewire: 1, keep: colour}"

rm -r "own nulls"
check "no folder" refused "expected a folder of .npz files" "{nulls: ../own nulls}"
check "a study outlives its folder" exits 0 flm-study score study
check "the bundle verifies without it" exits 0 flm-audit verify far/*/data --level rescore -v
check "from the packed files" grep -qE '^pass +sources.graph' out
finish
