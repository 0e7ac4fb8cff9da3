# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh disable=SC2016
# Text as users bring it, from the declaration to the audit.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
needs jq
# shellcheck source=tests/support/study.sh
. "$top_srcdir/tests/support/study.sh"

# lines SEED COUNT WORDS: made-up lines, the same with every awk.
lines () {
  awk -v x="$1" -v count="$2" -v words="$3" '
    function below(n) { x = x * 16807 % 2147483647; return x % n }
    BEGIN { for (line = 0; line < count; line++) for (w = words; w > 0; w--) {
      for (k = 2 + below(5); k > 0; k--) printf "%c", 97 + below(26)
      printf (w > 1 ? " " : ".\n") } }'
}

# study DIR CORPUS [LINE...]: a study of one run, whose corpus has the keys CORPUS.
study () {
  study_folder=$1 study_corpus=$2
  shift 2
  tiny_study "$study_folder" "$@" "corpus: {$study_corpus}" 'tokenizer: bytes' 'seeds: [1]' \
    'conditions: {full: {}}' contrasts:
}

# holds DIR FILTER: true if DIR is prepared, and FILTER is true of its identity.
holds () {
  exits 0 flm-study prepare "$1" && jq -e "$2" "$1/identity.json" >/dev/null
}

split='split: {validation: 0.2, test: 0.2, seed: 1}'
documents='[.corpus.splits[].documents] | add'
lines 1 200 4 >short.txt

## Dividing a file.

study blocks "format: text, documents: {bytes: 300}, source: ../short.txt, $split"
check "blocks add up to their file" holds blocks \
  "([.corpus.splits[].bytes] | add) == $(wc -c <short.txt) and ($documents) > 10"
lines 2 30 9 | awk '{ print; print NR % 3 ? "" : "<|endoftext|>" }' >stories.txt
study joined "format: text, documents: blank_line, source: ../stories.txt, $split"
check "a marker that was not declared is named" refuses 1 \
  "stories.txt:6: the marker <|endoftext|>" flm-study prepare joined
study stories "format: text, $(sed -n "s/.*declare '\(.*\)'/\1/p" err), source: ../stories.txt, $split"
check "and that advice works" holds stories "($documents) == 10"
study bare "format: text, documents: bytes, source: ../short.txt, $split"
check "a rule without its value" refuses 1 "as in {separator: MARKER}" flm-study prepare bare
: >sheet.xlsx
study sheet "format: jsonl, source: ../sheet.xlsx, $split"
check "a workbook gets its converting line" refuses 1 "pandas.read_excel" flm-study prepare sheet

## Short documents, and many of them.

study short "format: text, documents: line, source: ../short.txt, $split" \
  'training: {updates: 2, batch: 2, sequence: 40, burn_in: 2, warmup_updates: 0, validation_tokens: 170}' \
  'conditions: {full: {}, count: {architecture: ngram}, brief: {training: {sequence: 17}}}'
check "each line is a document" holds short "($documents) == 200"
check "all take part in training, though none fills a window" holds short \
  '.sampled.tokens == .corpus.splits.train.tokens and .notices == []'
check "validation takes as many as can each give a sequence" holds short \
  '[.validation.documents[].document[-2:]] == ["00", "10", "20", "30"]'
check "a condition with another sequence has its own denominators" holds short \
  '.other_validation | length == 1 and .[0].conditions == ["brief"] and (.[0].documents | length) == 10'
check "the study runs" exits 0 flm-study run short
check "the n-gram is validated on the same documents" \
  jq -e '.score.documents | length == 4' short/runs/count/validation-000001.json
check "and it verifies" exits 0 flm-audit verify short --level replay

lines 9 7 5 >new.txt
rows () {
  test "$(flm-study eval short full-s1 "$2" ${3:+--documents "$3"} 2>/dev/null | wc -l)" -eq $(($1 + 1))
}
check "eval divides a file as the study does" rows 7 new.txt
check "or by a marker" rows 10 stories.txt 'separator=<|endoftext|>'
check "or into blocks" rows 1 new.txt bytes=1000

## Copies.

{
  for day in 11 12 13; do
    lines 3 10 30 | sed "s/.*/{\"text\": \"Saved on May $day.\\\\n&\", \"score\": NaN}/"
  done
  lines 4 5 3 | sed 's/.*/{"text": "&"}/;p'
  echo '{"text": ""}'
} >versions.jsonl
study versions "format: jsonl, source: ../versions.jsonl, $split"
check "versions and short copies stay in one split" holds versions \
  '.corpus | .copies == {documents: 40, groups: 15, largest: 3}
     and .splits.test.overlap.bytes + .splits.validation.overlap.bytes == 0'
check "every document is accounted for" grep -q '41 read, 40 in the splits, 1 empty$' out

## Named sources.

seed=20
for file in talk.train talk.dev talk.test books.train books.dev books.test; do
  lines $((seed += 1)) 12 30 >$file
done
head -n 1 books.train >>talk.test
splits () { echo "{train: ../$1.train, validation: ../$1.dev, test: ../$1.test}"; }
study named "format: text, documents: line, sources: {talk: $(splits talk), books: $(splits books)}" \
  'conditions: {full: {}, count: {architecture: ngram}}' 'contrasts: [[full, count]]'
check "named sources are counted, in the order of their names" holds named \
  '[.corpus.named_sources[] | [.name, .test.documents, .overlapping]] == [["books", 12, 0], ["talk", 13, 1]]'
check "their study runs" exits 0 flm-study run named
check "each source has results, with and without overlap" jq -e \
  '[.subsets[] | [.source, .without_overlap, .documents, (.contrasts[0].seeds[0].upper | type)]]
     == [["books", false, 12, "number"], ["talk", false, 13, "number"], [null, true, 24, "number"],
         ["books", true, 12, "number"], ["talk", true, 12, "number"]]' named/results.json
check "which are those of their documents" jq -e --slurpfile results named/results.json \
  '.score.documents | map(select(.source == "talk" and (.overlaps | not)))
     | (map(.nll) | add) / (map(.bytes) | add) / (2 | log) - $results[0].subsets[4].runs[0].bits_per_byte
     | fabs < 1e-12' named/scores/full-s1.json
flm-audit compare named/scores/full-s1.json named/scores/count.json --seed 3 --draws 100 --json >compared
check "compare draws within sources too" jq -en --slurpfile compared compared \
  'input.contrasts[0].seeds[0].upper | numbers == $compared[0].upper' named/results.json
check "and it verifies" exits 0 flm-audit verify named --level rescore --outside-sources

study drawn "format: text, documents: line, sources: {a: ../talk.dev, b: ../short.txt}, $split"
check "each named source gives its share to each split" holds drawn \
  '[.corpus.named_sources[] | [.train, .validation, .test | .documents]] == [[8, 2, 2], [120, 40, 40]]'
study undivided "format: text, sources: {a: ../talk.dev}"
check "a named source needs its splits" refuses 1 "corpus.sources.a: give its 'train'" \
  flm-study prepare undivided
study doubly "format: text, sources: {a: $(splits talk)}, $split"
check "but not beside a split" refuses 1 "give either 'split'" flm-study prepare doubly

## Studies of release 1.0, which are never made again.  The text of "lax" has short documents, short
## copies, a marker, and bytes after its gzip member.  Both validate on more documents than is now allowed.

tar -xzf "$top_srcdir/tests/corpus/stored-1-text.tar.gz" || exit 99
check "a stored study keeps its rules, and verifies from its sources" \
  exits 0 flm-audit verify lax --level replay --replay-all --tap
check "with those read again" test "$(grep '^ok.* sources.text' out | grep -vc SKIP)" = 1
mkdir heir && cp many/text.txt heir
{ cat many/study.yaml && echo 'references: {count: ../many}'; } >heir/study.yaml
check "a run that was selected on other passages is not adopted" refuses 1 \
  "differ in the validation passages" flm-study prepare heir

finish
