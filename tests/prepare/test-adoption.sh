# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh disable=SC2016
# Adopting the runs of another study.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
needs jq
# shellcheck source=tests/support/study.sh
. "$top_srcdir/tests/support/study.sh"

controls='fixed: {freeze: [edge_log_gain, alpha_logit, beta_logit, recurrent_logit]},'
controls="$controls no_lateral: {lateral: false}, no_state: {temporal: false}"
contrasts='contrasts: [[full, fixed], [full, no_lateral], [full, no_state]]'
adoption='references: {full: {study: ../earlier, condition: flm}}'
known='prior_test_access: Its scores were known.'

listing () {
  find "$1" -type f -exec sha256sum {} + | sort
}

outcome () {
  jq -c '[.runs[] | del(.score_sha256)], .conditions, .contrasts' "$1/results.json"
}

# mismatch TEXT LINE...: true if adopting with those lines is refused, with TEXT in the message.
mismatch () {
  mismatch_text=$1
  shift
  tiny_study other "$@" "$adoption" "$known" && refuses 1 "$mismatch_text" flm-study prepare other
}

# changed KEY FROM TO: the tiny study's line for KEY, with a change.
changed () {
  sed -n "/^$1:/s/$2/$3/p" "$top_srcdir/tests/support/tiny.yaml"
}

tiny_study earlier contrasts: \
  "conditions: {flm: {}, count: {architecture: ngram}, n: {rewire: [4]}}"
check "an unprepared study" mismatch "not prepared"
flm-study prepare earlier >/dev/null 2>&1
check "an unfinished run" mismatch "cannot adopt full-s1 from ../earlier: its run 'flm-s1' is not"
flm-study train earlier 2>/dev/null
tiny_study blind "$adoption"
check "a run is adopted with the test set unseen" exits 0 flm-study prepare blind
flm-study run earlier >/dev/null 2>&1
check "but not once it is scored" mismatch "cannot be 'none'" "prior_test_access: none"
tiny_study between "$adoption" "$known"
flm-study prepare between >/dev/null 2>&1 && flm-study train between 2>/dev/null
tiny_study beyond "references: {fixed: {study: ../between}}" "prior_test_access: none"
check "nor from an unscored study that holds such scores" refuses 1 "cannot be 'none'" flm-study prepare beyond
listing earlier >before

while IFS='|' read -r key from to name; do
  check "a difference in $name" mismatch "differ in $name" "$(changed "$key" "$from" "$to")"
done <<'END'
corpus|name: tiny|name: small|corpus.name
corpus|documents: 30|documents: 31|the train text
tokenizer|300|299|the tokenizer
graph|seed: 1|seed: 2|the graph's wiring
graph|pools: 5|pools: 4|the graph's pools
model|embedding: 9|embedding: 8|model.embedding
training|updates: 10|updates: 12|training.updates: 12 here, 10 there
training|batch: 3|batch: 4|training.batch
training|sequence: 12|sequence: 13|training.sequence
training|burn_in: 2|burn_in: 3|training.burn_in
training|warmup_updates: 2|warmup_updates: 3|training.warmup_updates
training|0.02|0.03|training.learning_rate
training|}|, final_learning_rate: 0}|training.final_learning_rate
training|}|, weight_decay: 0}|training.weight_decay
training|}|, clip_norm: 2}|training.clip_norm
training|every: 4|every: 5|training.checkpoint_every
training|tokens: 90|tokens: 91|training.validation_tokens
END
check "another arithmetic" mismatch arithmetic "arithmetic: cblas"
check "another switch" mismatch "differ in slow" "conditions: {full: {slow: false}}" contrasts:
check "another null" mismatch "null graph" "conditions: {full: {rewire: 4}}" contrasts:
check "another architecture" mismatch "differ in architecture" \
  "references: {full: {study: ../earlier, condition: count}}"
check "another seed" mismatch "no seed 3" "seeds: [1, 3]"
check "no such condition" mismatch "no condition 'full'" "references: {full: ../earlier}"
pin="identity: $(sha256sum </dev/null | cut -c1-64)"
check "another identity" mismatch "its identity is" \
  "references: {full: {study: ../earlier, condition: flm, $pin}}"

damaged='references: {full: {study: ../damaged, condition: flm}}'
cp -R earlier damaged
echo >>damaged/scores/flm-s1.json
check "an edited score" mismatch flm-s1.json "$damaged"
echo >>damaged/runs/flm-s1/checkpoint-000004.safetensors
check "an edited checkpoint" mismatch checkpoint-000004 "$damaged"
jq '.sampler[0].checkpoints[1].scored_bytes += 1' earlier/identity.json >damaged/identity.json
check "another sampler audit" mismatch "the sampler audit" "$damaged"
jq '.starts[0].generator_sha256 = .starts[1].generator_sha256' \
  earlier/identity.json >damaged/identity.json
check "another start" mismatch "the initial tensors" "$damaged"

pin="identity: $(sha256sum <earlier/identity.json | cut -c1-64)"
tiny_study mixed "$known" contrasts: "seeds: [2, 3]" \
  "conditions: {count: {architecture: ngram}, null: {rewire: [4]}}" \
  "references: {count: ../earlier, null: {study: ../earlier, condition: n, seeds: 2, $pin}}"
check "an n-gram, a family and one seed of two" exits 0 flm-study run mixed
check "leave one run to train" test "$(ls mixed/runs)" = null-4-s3
check "and verify" exits 0 flm-audit verify mixed

tiny_study later "conditions: {full: {}, $controls}" "$contrasts" "$adoption" "$known"
tiny_study whole "conditions: {full: {}, $controls}" "$contrasts"
check "two runs are adopted" exits 0 flm-study prepare later
check "unchanged" diff -r earlier/runs/flm-s2 later/prepared/references/full-s2/run
check "the earlier study is left as it was" test "$(listing earlier)" = "$(cat before)"
rm -r earlier
check "six are trained, without it" exits 0 flm-study run later
flm-study run whole >/dev/null 2>&1
outcome whole >expected
outcome later >found
check "with the results of training all eight" sh -c 'test -s found && cmp expected found'
check "and the study verifies" exits 0 flm-audit verify later
flm-audit bundle later -o later.tar.gz >/dev/null && mkdir unpacked && tar -C unpacked -xzf later.tar.gz
check "also from its bundle" exits 0 flm-audit verify unpacked/tiny
check "a run is adopted only from its trainer" mismatch "name the study that trained it" \
  "references: {full: ../later}"

finish
