# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh disable=SC2016
# The commands train, freeze, score, run and status.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
needs jq
# shellcheck source=tests/support/study.sh
. "$top_srcdir/tests/support/study.sh"

# holds FILTER FILE...: true if jq finds FILTER true of the files, taken as one list.
holds () {
  filter=$1
  shift
  jq -e -s "$filter" "$@" >/dev/null
}

stands () {
  exits 0 flm-study status "$1" --json && holds ".[0] | $2" out
}

# All that may not depend on threads, jobs or interruptions.
numbers () (
  cd "$1" && sha256sum runs/*/checkpoint-* runs/*/validation-* && jq -c .score scores/*.json &&
    jq -c .contrasts results.json
)

agrees () {
  numbers "$1" >first && numbers "$2" >second && cmp first second
}

listing () {
  find "$1" -type f -exec sha256sum {} + | sort
}

## Step by step.

tiny_study steps
tiny_study many 'seeds: {first: 1, count: 21}'
check "status counts the idle runs of a large study" exits 0 flm-study status many
check "  in one line" test "$(grep -c waiting out)" = 1 -a "$(grep -c 'complete: 0; waiting: 42' out)" = 1
check "status of a declared study" stands steps '.stage == "declared" and (.runs | length) == 4'
check "train needs a preparation" refuses 1 "prepare" flm-study train steps
flm-study prepare steps >/dev/null 2>&1
cp -R steps prepared
check "status of a prepared study" stands steps '.stage == "prepared" and .next == "train"'
check "an unknown run is wrong usage" refuses 2 "full-s1" flm-study train steps --run full
check "so is no thread" refuses 2 "--threads" flm-study train steps --threads 0
check "train takes one run" exits 0 flm-study train steps --run fixed-s2
check "a log gets a plain line for each checkpoint" \
  test "$(grep -c '^fixed-s2  update [0-9]*/10  loss .*tokens/s.*bits/byte$' err)" = 3
check "status in training" stands steps \
  '.stage == "training" and [.runs[].state] == ["waiting", "waiting", "waiting", "complete"]'
check "freeze refuses an unfinished study" refuses 1 "unfinished" flm-study freeze steps
check "score refuses an unfinished study" refuses 1 "unfinished" flm-study score steps
check "train takes the rest" exits 0 flm-study train steps
check "and says nothing of each checkpoint" test "$(cat err)" = "Every run is complete and verified."
check "status of a trained study" stands steps '.stage == "trained" and .next == "freeze"'
check "score refuses an unfrozen study" refuses 1 "not frozen" flm-study score steps
check "freeze" exits 0 flm-study freeze steps
check "status of a frozen study" stands steps '.stage == "frozen"'
check "score" exits 0 flm-study score steps -v
cp out table
check "the table has a contrast with its interval" grep -Eq \
  '^primary +full - fixed +1 +[-+][0-9.]+ +\[[-+][0-9.]+, [-+][0-9.]+\]$' table
check "status of a scored study" stands steps \
  '.stage == "scored" and .next == null and all(.runs[]; .test_bits_per_byte > 0)'

digest () { sha256sum "steps/$1" | cut -c 1-64; }
# Holds store/ledger.h 2.
check "records are chained by their digests" holds "
  .[0].identity_sha256 == \"$(digest identity.json)\"
  and .[0].previous_sha256 == \"$(digest runs/full-s1/manifest-000008.json)\"
  and .[0].checkpoint_sha256 == \"$(digest runs/full-s1/checkpoint-000010.safetensors)\"
  and .[1].runs[0].last_manifest_sha256 == \"$(digest runs/full-s1/manifest-000010.json)\"
  and .[2].selection_sha256 == \"$(digest selection.json)\"
  and .[3].runs[0].score_sha256 == \"$(digest scores/full-s1.json)\"" \
  steps/runs/full-s1/manifest-000010.json steps/selection.json steps/scores/full-s1.json \
  steps/results.json
check "the history has the losses of preflight" holds \
  '.[0].preflight[0].loss == [.[1:][].loss[]]' steps/identity.json steps/runs/full-s1/history-*
flm-audit compare steps/scores/full-s2.json steps/scores/fixed-s2.json --seed 3 --draws 100 \
  --json >compared
check "a contrast is the bootstrap of its two score files" holds \
  '[.[0], .[1].contrasts[0].seeds[1]] | map([.difference, .lower, .upper]) | .[0] == .[1]' \
  compared steps/results.json
check "no inference is drawn unless it is declared" holds \
  '.[0] | (.contrasts[0] | keys) == ["family", "first", "mean", "second", "seeds"]
   and (has("wiring") or has("interactions") | not)' steps/results.json

rm steps/.lock
listing steps >before
chmod -R a-w steps
check "run repeats the results of a finished study" exits 0 flm-study run steps -v
check "in the same words" cmp out table
for step in train freeze score status; do
  check "$step takes a finished, read-only study" exits 0 flm-study $step steps
done
listing steps >after
check "and none of them writes" cmp before after
chmod -R u+w steps

rm steps/runs/full-s2/manifest-000004.json
check "status reports damage" refuses 1 "a gap" flm-study status steps --json
check "and still shows the other runs" holds \
  '.[0] | .stage == "damaged" and [.runs[:2][].state] == ["complete", "damaged"]' out

## The selection.

tiny_study still 'seeds: [1]' 'conditions: {full: {}}' contrasts: bootstrap: \
  'training: {updates: 6, checkpoint_every: 2, batch: 1, sequence: 4, burn_in: 0, learning_rate: 1e-30, final_learning_rate: 1e-30}'
check "a study without contrasts runs" exits 0 flm-study run still
# Holds run/gate.h 1.
check "of equal scores the earliest is selected, but never the start" holds \
  '.[0].runs[0].update == 2 and .[0].runs[0].failure == "untrained" and ([.[1:][].score] | unique | length) == 1' \
  still/selection.json still/runs/*/validation-*

## Changed settings and inputs.

cp -R prepared edited
flm-study train edited --run full-s1 2>/dev/null
sed 's/updates: 10/updates: 12/' prepared/study.yaml >edited/study.yaml
check "a changed setting is refused" refuses 1 "study.yaml" flm-study train edited
cp prepared/study.yaml edited/study.yaml
# Holds store/study.h 2.
for input in train.tokens test.tokens graph.npz; do
  printf x >>edited/prepared/$input
  check "a changed $input is refused" refuses 1 "$input" flm-study train edited
  cp prepared/prepared/$input edited/prepared/
done

## A full disk.

cp -R prepared cramped
flm-study train cramped --run full-s1 2>/dev/null
rm cramped/runs/full-s1/*-000008.* cramped/runs/full-s1/*-000010.*
cramped () (ulimit -f 8 && exec flm-study train cramped --jobs 1 --run full-s1)
check "a full disk names the update" refuses 1 "run full-s1: update 8 could not be saved" cramped
check "and loses no checkpoint" stands cramped '.runs[0] | .update == 4 and .state == "stopped"'

## Threads, at sizes that they share.  Other tests may need the cores, so none spins.

export OMP_WAIT_POLICY=passive
tiny_study wide 'seeds: [1]' contrasts: bootstrap: \
  'conditions: {full: {}, gru: {architecture: gru}, transformer: {architecture: transformer}}' \
  'corpus: {name: wide, synthetic: {kind: stories, documents: 20, seed: 1}, split: {validation: 0.1, test: 0.1, seed: 1}}' \
  'model: {embedding: 230, gru: {hidden: 7}, transformer: {width: 8, heads: 2, layers: 1, feed_forward: 11}}' \
  'training: {updates: 3, batch: 6, sequence: 14, burn_in: 2, validation_tokens: 150}'
flm-study prepare wide >/dev/null 2>&1
for threads in 1 2 3 4; do
  cp -R wide wide-$threads
  flm-study run wide-$threads --threads $threads >/dev/null 2>&1
  test $threads = 1 || check "$threads threads give the bytes of one" agrees wide-1 wide-$threads
done

## Jobs and kills, with every architecture and switch.

tiny_study all 'seeds: [1]' \
  'conditions: {full: {}, fixed: {freeze: [edge_log_gain, alpha_logit]}, no_lateral: {lateral: false}, no_state: {temporal: false}, no_slow: {slow: false}, rewired: {rewire: 5}, gru: {architecture: gru}, transformer: {architecture: transformer}, ngram: {architecture: ngram}}' \
  'training: {updates: 60, checkpoint_every: 20, batch: 18, sequence: 9, burn_in: 2, validation_tokens: 90}'
flm-study prepare all >/dev/null 2>&1
for copy in 2 9 killed; do cp -R all all-$copy; done
check "every architecture runs" exits 0 flm-study run all --jobs 1
for jobs in 2 9; do
  flm-study run all-$jobs --jobs $jobs >/dev/null 2>&1
  check "$jobs jobs give the bytes of one" agrees all all-$jobs
done

# begin COMMAND...: start it, and return when it has reported a checkpoint, or has ended.
begin () {
  : >log
  "$@" -v 2>log &
  trainer=$!
  until grep -q 'validation\|flm-study\|verified' log; do sleep 0.01; done
}

for pause in 0.004 0 0.011 0.002 0.007 0.016; do
  begin flm-study train all-killed --jobs 4
  sleep $pause
  kill -KILL $trainer
  wait $trainer
done 2>/dev/null
flm-study run all-killed >/dev/null 2>&1
check "kills at odd moments change no byte" agrees all all-killed

## Signals and locks, on a run that would go on for long.

tiny_study long 'seeds: [1]' 'conditions: {full: {}}' contrasts: bootstrap: \
  'training: {updates: 200000, checkpoint_every: 200, batch: 1, sequence: 4, burn_in: 0, validation_tokens: 9}'
flm-study prepare long >/dev/null 2>&1
mv long "a study"

stops_on () {
  kill -s "$1" $trainer
  wait $trainer
  test $? = 1 && grep -q "To go on: flm-study $2 -v\$" log && grep -q "stopped at update" log
}

begin flm-study train "a study" --threads 1
# Holds store/ledger.h 4.
check "status sees a run in progress" stands "a study" '.runs[0].state == "running"'
check "a second train leaves it alone" refuses 1 "full-s1 is locked" flm-study train "a study"
check "SIGTERM stops it and says how to go on" stops_on TERM "train 'a study' --threads 1"
begin flm-study train "a study" --threads 1
kill -KILL $trainer
wait $trainer 2>/dev/null
check "a killed train leaves no lock" stands "a study" '.runs[0].state == "stopped"'
if env --default-signal=INT true 2>/dev/null; then
  begin env --default-signal=INT flm-study run "a study" --threads 1
  check "Ctrl-C stops run as well" stops_on INT "run 'a study' --threads 1"
else
  skip "Ctrl-C stops run as well" "env cannot restore SIGINT"
fi
check "a resume is recorded with its boundary" holds \
  'map(select(.resumed_from)) | length > 0 and all(.resumed_from == .update - 200)' \
  "a study"/runs/full-s1/manifest-??????.json

## On a terminal.

tiny_study seen 'conditions: {no_temporal_state: {temporal: false}}' contrasts:
flm-study prepare seen >/dev/null 2>&1
if script -qec true /dev/null </dev/null >/dev/null 2>&1; then
  TERM=xterm script -qec 'flm-study train -v seen' /dev/null </dev/null >screen
  check "each checkpoint has a line that fits 80 columns" test \
    "$(sed 's/.*\[J//' screen | grep -c '^.\{1,50\}validation [0-9.]* bits/byte')" = 6
else
  skip "a terminal" "script is not installed"
fi

## Figures that another release may derive a little otherwise.

tiny_study few 'seeds: [1]' "$(sed -n '/^corpus:/s/test: 0.4/test: 0.1/p' "$top_srcdir/tests/support/tiny.yaml")"
flm-study run few >/dev/null 2>&1
edit () { jq "$2" "$1" >edited.json && mv edited.json "$1"; }
edit few/scores/full-s1.json '.score.token_perplexity *= 1 + 1e-14'
rm few/results.json
check "a perplexity may differ in its last digits" exits 0 flm-study score few
edit few/results.json '.contrasts[0].seeds[0].no_interval |= ascii_upcase'
check "and a reason in its wording" exits 0 flm-study score few
edit few/scores/full-s1.json '.score.token_perplexity *= 1 + 1e-8'
check "but by no more" refuses 1 "score.token_perplexity is" flm-study score few

## A large family of nulls.

tiny_study family 'conditions: {full: {}, few: {rewire: [1]}, many: {rewire: {first: 1, count: 5}}}' \
  'contrasts: {primary: [[full, few], [full, many]]}'
flm-study run family -v >printed 2>err
range=$(jq -r '[.conditions[2:][].mean_bits_per_byte] | min, max' family/results.json |
  xargs env LC_ALL=C printf ' *%.6f')
check "a large family is printed as its range" grep -x "many *5$range" printed
check "and only a small one by member" test "$(grep -oE '(few|many)-[0-9]' printed | sort -u)" = few-1

## Adopted runs.

tiny_study earlier 'conditions: {flm: {}}' contrasts: bootstrap:
flm-study run earlier >/dev/null 2>&1
old=$(sha256sum earlier/scores/flm-s2.json | cut -c 1-64)
sed -i 's/"parameters": /&1/' earlier/scores/flm-s2.json
sed -i "s/$old/$(sha256sum earlier/scores/flm-s2.json | cut -c 1-64)/" earlier/results.json
tiny_study later prior_test_access: 'references: {full: {study: ../earlier, condition: flm}}'
flm-study prepare later >/dev/null 2>&1
score=$(sha256sum earlier/scores/flm-s1.json | cut -c 1-64)
rm -r earlier
check "a study runs without the one it adopts from" exits 0 flm-study run later -v
check "with the results of training every run" \
  test "$(sed -n "/^condition/,\$p" out)" = "$(sed -n "/^condition/,\$p" table)"
check "adopted runs are not trained" test "$(echo later/runs/*)" = "later/runs/fixed-s1 later/runs/fixed-s2"
check "a score is reused, unless its parameter count differs" holds \
  "map(.reused_sha256) == [null, null, \"$score\", null]" later/scores/*

finish
