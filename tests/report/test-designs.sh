#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# The report and the terminal on a study with titles, tuning, several graphs, probes and a failure.
# shellcheck disable=SC2016 # Backquotes and dollars here are Markdown's and jq's.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
needs jq
# shellcheck source=tests/support/study.sh
. "$top_srcdir/tests/support/study.sh"

report () { flm-audit report --no-pdf --level records "$@"; }
holds () { jq -e "$@" >/dev/null; }
says () { grep -qF -e "$2" "$1"; }
graph () { echo "{synthetic: {neurons: $1, edges: 60, pools: 5, seed: 1}}"; }

tiny_study s graph: "seeds: [1]" "graphs: {a: $(graph 15), b: $(graph 20)}" \
  "conditions: {small: {title: 'Fifteen <b>neurons</b> 5%'}, large: {graph: b}, gru: {architecture: gru, tune: {learning_rate: [0.01, 0.02]}}, wild: {training: {weight_decay: 1000, updates: 80}}}" \
  "contrasts: [[small, large], [small, wild]]" "probes: {lesions: sign, context: [1, 4]}"
flm-study prepare s >/dev/null 2>&1
report s -o registration >/dev/null
check "a registration has the grid" says registration/report.md '| `training.learning_rate` 0.02 |'
check "and what the sides of each contrast differ in" holds \
  '[.plan[].differ_in] == [["graph"], ["training.updates", "training.weight_decay"]]' registration/report.json

check "the study runs" exits 0 flm-study run s
check "the terminal has the title" grep -qF 'Fifteen <b>neurons</b> 5%' out
check "and names the failed run" grep -qF 'wild-s1 (diverged)' out
check "and no checkpoint" exits 1 grep 'validation [0-9]' err
check "it is reported" exits 0 report s
text=s/report/report.md data=s/report/report.json
check "a title is text" says s/report/report.html '<i>Fifteen &lt;b&gt;neurons&lt;/b&gt; 5%</i>'
check "a contrast with a failed run decides nothing" says $text '**cannot be compared,**'
check "a winner at the edge of its grid is a threat" says $text 'the winner is at its edge for `gru`'
check "the methods state a setting that all share" says $text "on batches of 3"
check "and no other" exits 1 grep -E 'AdamW[^.]*, for [0-9]|Weight decay is|cosine from' $text
check "the value that prevails is said once" says $text 'Unless stated, they have'
check "scores are drawn against the size of the graph" says $text 'against the size of the graph'
check "the winner is that of the selection" holds --slurpfile s s/selection.json '
  [.tuning[] | .validation_bits_per_byte] == [$s[0].tuning[0].candidates[].validation_bits_per_byte]
  and .tuning[$s[0].tuning[0].winner].winner and ([.tuning[] | select(.winner)] | length) == 1' $data
check "every list joins on the declared conditions" holds '
  [(.runs, .tensors, .preflight, .tuning, .lesions, .contexts)[].condition] - [.conditions[].condition] == []
  and [.conditions[].graph_file | strings] - [.graphs[].graph_file] == []' $data
check "a cost is a probe's loss less the intact one" holds --slurpfile p s/scores/probes/large-s1.json '$p[0] as $probe
  | [(.lesions, .contexts)[] | select(.run == "large-s1").cost]
    == [($probe.classes, $probe.context)[].bits_per_byte - $probe.bits_per_byte]' $data

tiny_study far "seeds: [1]" "inference: {wiring: [[full, null]], ranks: {level: 0.5}}" "contrasts: [[null, slow]]" \
  "conditions: {full: {}, null: {rewire: {first: 1, count: 5}}, slow: {training: {learning_rate: 3e-4}}}"
check "a ranked family may have other contrasts" exits 0 flm-study run far
check "  which the answer tells" sh -c 'tr "\n" " " <out | grep "Of 5.contrasts\|Of 5..contrasts"'

rate () { echo "{training: {learning_rate: $1}}"; }
tiny_study many "contrasts: [[full, a], [full, b], [full, c], [null, d]]" \
  "conditions: {full: {}, null: {rewire: {first: 1, count: 5}}, a: $(rate 2e-4), b: $(rate 3e-4), c: $(rate 4e-4), d: $(rate 3e-3)}"
check "a family's differences count when the answer has no room for them" \
  sh -c 'flm-study run many | tr "\n" " " | grep "further.*comparison shows a difference"'

flm-study init ring --from wiring-control >/dev/null
sed -i 's/count: 19/count: 2/; s/updates: 80/updates: 10/; s/^seeds: .*/seeds: [1]/; s/^inference:/&\n  ranks: {level: 0.5}/' ring/study.yaml
check "nulls with another radius of their own" sh -c 'flm-study run ring && flm-audit report --no-pdf --level records ring'
strength=$(jq '.graphs[0].rho / ([.graphs[1:][].rho] | add / length)' ring/report/report.json)
check "  are a threat, with the ratio" says ring/report/report.md "start at $(LC_ALL=C printf %#.2g "$strength") times"

# Holds report/facts.h 2.
for columns in conditions:condition,family,architecture,freeze,null_kind,null_seed,adopted,lateral,temporal,slow,allocated \
  contrasts:family,first,second,mean,seeds,intervals_below_zero sampler:seed,update,stream_sha256 \
  preflight:architecture,seed,updates,against; do
  check "${columns%:*}.csv begins with the columns of release 1.0" \
    grep -q "^${columns#*:}," "s/report/csv/${columns%:*}.csv"
done
finish
