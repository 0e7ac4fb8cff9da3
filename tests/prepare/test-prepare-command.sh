# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh disable=SC2016
# The commands init and prepare.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
needs jq
# shellcheck source=tests/support/study.sh
. "$top_srcdir/tests/support/study.sh"

# identity DIR FILTER: true if jq finds FILTER true of the identity.
identity () {
  jq -e "$2" "$1/identity.json" >/dev/null
}

prepared () {
  exits 0 flm-study prepare "$1" && identity "$@"
}

# refused TEXT LINE...: true if the tiny study with those lines is refused, and leaves nothing.
refused () {
  refused_text=$1
  shift
  tiny_study bad "$@" && refuses 1 "$refused_text" flm-study prepare bad &&
    test "$(find bad -type f ! -name .lock)" = bad/study.yaml
}

# text FIRST: twelve documents that no other FIRST gives.
text () {
  awk -v first="$1" 'BEGIN { for (d = 0; d < 12; d++) {
    for (w = 0; w < 60; w++) printf "w%d ", first + 100 * d + w; print "\n" } }'
}

## init

check "init makes a folder" exits 0 flm-study init new/study
check "with the template" cmp new/study/study.yaml "$top_srcdir/yaml/template.yaml"
check "and never overwrites" refuses 1 "exists already" flm-study init new/study --from demo
check "so the file stays" cmp new/study/study.yaml "$top_srcdir/yaml/template.yaml"
mkdir linked && ln -s ../elsewhere linked/study.yaml
check "nor follows a link" refuses 1 "exists already" flm-study init linked
check "a wrong name lists the right ones" refuses 2 "wiring-by-training" \
  flm-study init none --from ../yaml/demo
check "and makes nothing" test ! -e none
mkdir new/study/text
text 0 >new/study/text/a
check "a missing graph says how to make it" refuses 1 "graph import" flm-study prepare new/study
check "the declaration is not the study" refuses 1 "name the folder" \
  flm-study train new/study/study.yaml

## The identity.

tiny_study first
check "prepare" exits 0 flm-study prepare first
digest=$(sha256sum <first/identity.json | cut -c1-64)
check "prints the identity's digest" grep -q "^identity: *$digest\$" out
check "and an estimate" grep -q '^estimate: *4 runs to train: .* memory .* disk$' out
jq -r '.files | to_entries[] | "\(.value)  first/\(.key)"' first/identity.json >sums
check "the identity has the digest of each prepared file" sha256sum --quiet -c sums
check "and leaves none out" test "$(find first/prepared -type f | wc -l)" = "$(wc -l <sums)"
# 90 + 2 * 21 + 1 for the dynamics; 300 + 300 * 9 + 21 * 9 + 21 + 2 * 10 + 9 * 10 + 9 for the rest.
check "inventories" identity first \
  '[.inventories[] | [.allocated, .trainable, .frozen]] == [[3462, 3462, 0], [3462, 3329, 133]]'
check "each seed has one start" identity first \
  '[.starts[].conditions] == [["full", "fixed"], ["full", "fixed"]]
   and .starts[0].parameters_sha256 != .starts[1].parameters_sha256'
check "the sampler is audited at each checkpoint" identity first \
  '[.sampler[1].checkpoints[] | [.update, .presented_tokens]] == [[4, 144], [8, 288], [10, 360]]'
check "validation denominators" identity first '[.validation.documents[].tokens] == [30, 30, 30]'
check "preflight keeps every difference" identity first \
  '.preflight[0].differences | length == 12 and all(.difference == (.each | max))'
check "nothing to point out" identity first '.notices == []'
check "a second prepare changes nothing" exits 0 flm-study prepare first
# Holds prepare/prepare.h 2.
check "and prints the same digest" grep -q "$digest" out

tiny_study nulls contrasts: \
  "conditions: {n: {rewire: [1, 2]}, m: {rewire: 2, slow: no}, w: {shuffle_weights: 2}}"
check "each null is made once" prepared nulls \
  '[.nulls[] | "\(.kind) \(.seed)"] == ["rewire 1", "rewire 2", "shuffle_weights 2"]'
flm-study graph rewire nulls/prepared/graph.npz --seed 2 -o rewired.npz >/dev/null 2>&1
check "as graph rewire makes it" cmp rewired.npz nulls/prepared/nulls/rewire-2.npz

tiny_study counted "conditions: {n: {architecture: ngram}}" contrasts: seeds: graph:
check "an n-gram needs no seed and no graph" prepared counted '.graph == null and .sampler == []'

## Refusals.

check "another inventory" refused "study.yaml:1: condition 'a': the model has 3462 allocated" \
  "conditions: {a: {}}" "inventory: {a: {allocated: 3463}}" contrasts:
check "an unknown tensor" refused "condition 'a'" "conditions: {a: {freeze: gain}}" contrasts:
check "windows longer than the text" refused "holds no window" "training: {sequence: 50000, batch: 1}"
check "more memory than there is" refused "TiB of memory" \
  "training: {batch: 65536, sequence: 65536}" "model: {embedding: 4096}"
if dd if=/dev/null of=vast bs=1048576 seek=8000000 2>/dev/null; then
  check "more text than memory" refused "the text needs" \
    "corpus: {format: text, train: ../vast, validation: b, test: c}"
else
  skip "more text than memory" "the file system has no sparse file of that size"
fi

## Files of the user's.

own="corpus: {format: text, documents: blank_line, train: a, validation: b, test: c}"
tiny_study own "$own" "graph: g.npz" "tokenizer: {vocabulary: 9000}"
text 0 >own/a
text 10000 >own/b
text 20000 | head -n 6 >own/c
cp rewired.npz own/g.npz
cp rewired.card.json own/g.card.json
mkdir own/prepared
echo mine >own/prepared/notes
check "a folder called prepared is not replaced" refuses 1 "move it away" flm-study prepare own
mv own/prepared/notes own/prepared/study.yaml
check "even if it is a study" refuses 1 "move it away" flm-study prepare own
check "and keeps its files" rm own/prepared/study.yaml
check "few test documents and a short vocabulary are pointed out" prepared own \
  '.notices | any(test("fewer than 10 documents")) and any(test("not the declared 9000"))'
check "in the summary too" grep -q '^note: .*fewer than 10' out
check "the graph's card is kept" cmp rewired.card.json own/prepared/graph.card.json

tiny_study leaky "$own"
cp own/a own/c leaky
sed 's/ w[0-9]*59 / and more/' own/a | head -n 6 | cat - own/b >leaky/b
check "so is held-out text that the training text holds" prepared leaky \
  '[.notices[] | select(test("also stands"))] | length == 1 and (.[0] | test("validation"))'

cp own/study.yaml declared
echo "# an afterthought" >>own/study.yaml
# Holds store/study.h 1.
check "an edit is met with how to prepare again" refuses 1 "prepare --again" flm-study train own
check "by prepare too" refuses 1 "prepare --again" flm-study prepare own
tiny_study own "$own" "graph: prepared/graph.npz"
check "an input among the prepared files" refuses 1 "move it out" flm-study prepare --again own
tiny_study own "corpus: {format: text, source: ., split: {validation: .1, test: .1, seed: 1}}"
check "an input that holds the study" refuses 1 "of its own" flm-study prepare --again own
cp declared own/study.yaml
echo "# an afterthought" >>own/study.yaml
echo mine >own/prepared/notes
check "a file of the user's among the prepared ones" refuses 1 "prepared/notes: this was not made" \
  flm-study prepare --again own
mkdir -p own/runs/full-s1 own/runs/full-s2
mv own/prepared/notes own/runs/full-s1
touch own/runs/full-s1/checkpoint-000004.safetensors own/runs/full-s2/validation-000000.json
check "prepare again" exits 0 flm-study prepare --again own
check "removes what training left, and no more" \
  test "$(echo own/runs/* own/runs/*/*)" = "own/runs/full-s1 own/runs/full-s1/notes"
check "binds the edit" cmp own/study.yaml own/prepared/study.yaml
echo more >>own/c
# Holds store/study.h 3.
check "a changed source" refuses 1 "own/c: changed" flm-study train own
rm own/a own/b own/c own/g.npz
check "preparing again without the sources fails" exits 1 flm-study prepare --again own
mv own moved
# Holds store/study.h 3.
check "and loses nothing: the moved study trains" exits 0 flm-study train moved --run full-s1
# Holds prepare/prepare.h 2.
check "now it cannot be prepared again" refuses 1 "has begun" flm-study prepare --again moved
cp declared moved/study.yaml
check "and an edit is refused" refuses 1 "Put back moved/prepared/study.yaml" flm-study train moved
rm moved/identity.json
check "even without the identity" refuses 1 "training has begun" flm-study prepare moved

echo >>first/prepared/test.tokens
# Holds store/study.h 2.
check "a changed test cache" refuses 1 "test.tokens: changed" flm-study train first
jq '.format = 3' nulls/identity.json >newer && mv newer nulls/identity.json
check "a newer identity" refuses 1 "format 3" flm-study train nulls

## Version control.

in_git () {
  HOME=$PWD GIT_CONFIG_NOSYSTEM=1 \
    git -C repository -c user.name=test -c user.email=test@localhost "$@"
}

tiny_study repository/study "conditions: {n: {architecture: ngram}}" contrasts:
if in_git init -q 2>/dev/null; then
  check "an untracked declaration is recorded so" prepared repository/study \
    '.declaration | .version_control == "untracked" and .commit == null'
  rm repository/study/identity.json
  in_git add study/study.yaml
  check "one that is only added is refused" refuses 1 uncommitted flm-study prepare repository/study
  in_git commit -q -m declare
  commit=$(in_git rev-parse HEAD)
  in_git commit -q --allow-empty -m later
  sed 's/$/\r/' repository/study/study.yaml >returns && mv returns repository/study/study.yaml
  check "a committed one has its commit, whatever its line ends" prepared repository/study \
    ".declaration | .version_control == \"committed\" and .commit == \"$commit\""
  echo "# edited" >>repository/study/study.yaml
  check "an edited one is refused" refuses 1 uncommitted flm-study prepare --again repository/study
  mkdir outside && ln -s ../repository/study/study.yaml outside
  check "also through a link" refuses 1 uncommitted flm-study prepare outside
  check "without git its state is unknown" \
    exits 0 env PATH="${top_builddir:?}" flm-study prepare outside
  check "and is recorded so" identity outside '.declaration.version_control == "unknown"'
else
  skip "version control" "git is not installed"
fi

finish
