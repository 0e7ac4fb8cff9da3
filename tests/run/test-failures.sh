# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh disable=SC2016
# A run that diverges, or learns nothing, is an outcome of its study.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
needs jq
# shellcheck source=tests/support/study.sh
. "$top_srcdir/tests/support/study.sh"

wild='training: {weight_decay: 1000, updates: 80, checkpoint_every'
tiny_study study "seeds: [1, 2, 3]" \
  "conditions: {full: {}, late: {$wild: 4}}, early: {$wild: 80}}, calm: {lateral: false},
    worse: {training: {weight_decay: 150, final_learning_rate: 0.02}}}" \
  "contrasts: [[full, late], [early, full], [full, worse], [full, calm]]" \
  "inference: {seed_interval: true, holm: [primary]}"
sed -i 's/^    worse/  worse/' study/study.yaml

tiny_study lowered contrasts: "seeds: [1]" "conditions: {early: {$wild: 80}}, own: {$wild: 80}, nulls: mine}}"
mkdir lowered/mine
tiny_study source && flm-study prepare source >/dev/null 2>&1
flm-study graph rewire source/prepared/graph.npz --seed 1 -o lowered/mine/1.npz >/dev/null
{ flm-study prepare lowered && flm-study train lowered; } >/dev/null 2>&1
check "runs diverge before any checkpoint" test -f lowered/runs/own-1-s1/divergence.json
sed -i 's/weight_decay: 1000/weight_decay: 0/g' lowered/study.yaml
check "so the study can be prepared again, and run" sh -c 'flm-study prepare --again lowered && flm-study run lowered'

check "the rest of the study finishes" exits 0 flm-study run study
check "and nothing is said to have predicted better than a failed run" \
  sh -c '! grep -E "better.*(late|early|worse)|(late|early|worse).*better than (full|it)" out'
failures () { jq -r '[.runs[] | select(.seed == 1) | .failure // "-"] | join(" ")' "$1"; }
check "the selection says how each failed" \
  test "$(failures study/selection.json)" = "- diverged diverged - untrained"
check "and so do the results" test "$(failures study/results.json)" = "- diverged diverged - untrained"
check "one had checkpoints, and one had none" jq -e \
  '[.runs[] | select(.seed == 1 and .failure == "diverged") | .update > 0] == [true, false]' \
  study/selection.json
check "only sound runs see the test set" test "$(cd study/scores && echo *-s1.json)" = \
  "calm-s1.json full-s1.json"
check "a contrast with a failed run names it, and has no mean and no test" jq -e \
  '.contrasts[0] | .failed_runs == ["late-s1", "late-s2", "late-s3"] and .mean == null
     and .seeds == [] and .over_seeds.p == null' study/results.json
check "it still counts in its family's correction" jq -e \
  '.contrasts[3] | .holm_p == ([4 * .over_seeds.p, 1] | min) and .failed_runs == null' \
  study/results.json
flm-study status study --json >status.json
check "the status is final" jq -e \
  '.stage == "scored" and ([.runs[].state] | unique) == ["complete", "diverged", "untrained"]' \
  status.json
cp -R study before
check "running again" exits 0 flm-study run study
check "changes nothing" diff -r before study
check "the audit finds nothing" exits 0 flm-audit verify study --replay-all --tap
check "and repeats each divergence" grep -q '^ok [^#]*replay.divergence[^#]*$' out
check "it is reported" exits 0 flm-audit report study --no-pdf -o report

tiny_study drift contrasts: "seeds: [3]" "conditions: {full: {}}" "tokenizer: bytes" \
  "corpus: {synthetic: {kind: stories, documents: 100, seed: 1}, split: {validation: 0.1, test: 0.1, seed: 2}}" \
  "graph: {synthetic: {neurons: 256, edges: 768, pools: 32, ring: true, seed: 3}}" \
  "model: {embedding: 8, input: pool=0, readout: pool=2, steps: 3}" \
  "training: {updates: 100, batch: 8, sequence: 32, burn_in: 0, learning_rate: 3e-2, final_learning_rate: 3e-3, warmup_updates: 10, validation_tokens: 1000}"
check "a state that drifts over whole documents" exits 0 flm-study run drift
check "fails its run, though that was scored" jq -e \
  '[.runs[] | select(.token_perplexity > 258)] | length > 0 and all(.failure == "untrained")' drift/results.json
check "and the audit agrees" exits 0 flm-audit verify drift

rm study/runs/late-s1/divergence.json
check "a divergence that is removed is missed" exits 1 flm-audit verify study

finish
