#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# flm-study eval and generate, with every architecture.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
needs jq
# shellcheck source=tests/support/study.sh
. "$top_srcdir/tests/support/study.sh"
# shellcheck source=tests/support/words.sh
. "$top_srcdir/tests/support/words.sh"

runs='full-s1 gru-s1 transformer-s1 ngram'
tiny_study s 'seeds: [1]' contrasts: bootstrap: \
  'corpus: {name: w, format: text, documents: blank_line, train: train.txt, validation: valid.txt, test: test.txt}' \
  'conditions: {full: {}, gru: {architecture: gru}, transformer: {architecture: transformer}, ngram: {architecture: ngram}}'
paragraphs 1 20 >s/train.txt
paragraphs 2 3 >s/valid.txt
paragraphs 3 4 >s/test.txt
paragraphs 4 2 >other.txt
cp s/test.txt sealed.txt

check "prepare" exits 0 flm-study prepare s
check "an untrained run is refused" refuses 1 full-s1 flm-study eval s full-s1 other.txt
check "train" exits 0 flm-study train s
check "an unknown run is answered with the known" \
  refuses 2 'has full-s1, gru-s1' flm-study eval s full other.txt
check "other, training and validation text is scored" \
  exits 0 flm-study eval s full-s1 other.txt s/train.txt s/valid.txt
check "with a row for each document" test "$(wc -l <out)" = 26

sealed () { refuses 1 'test document w-test-000' flm-study eval s ngram other.txt "$@" && ! test -s out; }
rm s/test.txt
gzip <sealed.txt >sealed.gz
{ cat other.txt; sed -n 7,11p sealed.txt | tr 'a-y\n' 'A-Y ' | tr -d ',.' | sed 's/ /\r\n/g'; cat other.txt; } >mixed.txt
jq -Rac '{text: .}' sealed.txt >lines.jsonl
check "test text is sealed, with its source gone" sealed sealed.txt
check "compressed" sealed sealed.gz
check "saved otherwise inside other text" sealed mixed.txt
check "cut into records" sealed lines.jsonl
check "and as a prompt" refuses 1 'the prompt: holds text' \
  flm-study generate s full-s1 --prompt "$(head -n 5 sealed.txt)"
check "freeze and score" exits 0 flm-study run s

agrees () {
  exits 0 flm-study eval s "$1" sealed.txt \
    && sed 1d out | cut -d, -f2-4 | sed 's/.*/[&]/' \
    | jq -es --slurpfile kept "s/scores/$1.json" \
      '. == [$kept[0].score.documents[] | [.tokens, .bytes, .nll]]'
}
adds_up () {
  printf 'the boat sells herring at dawn' >short.txt
  total=$(flm-study eval s "$1" short.txt --by total | sed 1d) || return
  flm-study eval s "$1" short.txt --by token | awk -F, -v total="$total" '
    NR > 1 { if ($2 != NR - 2 || $3 != bytes) wrong = 1; bytes += $4; nll += $7; text = text $6 }
    END {
      split(total, sums); gsub(/"/, "", text)
      exit wrong || sums[1] != NR - 1 || sums[2] != 30 || (sums[3] - nll) ^ 2 > 1e-8 ||
        text != "the boat sells herring at dawn"
    }'
}
repeats () {
  exits 0 flm-study generate s "$1" --prompt 'the café' --seed 5 && mv out first \
    && exits 0 env FLM_ISA=generic flm-study generate s "$1" --prompt 'the café' --seed 5 \
    && cmp out first && grep -q '^the café' out \
    && exits 0 flm-study generate s "$1" --prompt 'the café' --seed 6 && ! cmp -s out first
}
# So hot a model draws any byte.
stays_text () {
  for seed in 1 2 3; do
    flm-study generate s "$1" --temperature 100 --tokens 2000 --seed $seed || return
  done >wild
  iconv -f UTF-8 -t UTF-16 wild >/dev/null && grep -qF '\u00' wild \
    && jq -Rse 'explode | all(. == 9 or . == 10 or (. >= 32 and . < 127) or . >= 160)' wild
}
for run in $runs; do
  check "$run: the test text gets the study's own scores" agrees "$run"
  check "$run: the tokens add up" adds_up "$run"
  check "$run: a seed fixes the text, on any CPU" repeats "$run"
done
check "what FLM writes is printable UTF-8" stays_text full-s1
check "what the n-gram writes is too" stays_text ngram

whole_characters () {
  exits 0 flm-study generate s ngram --prompt 'caf' --temperature 0 --tokens 3 \
    && test "$(cat out)" = 'café '
}
check "a character drawn in two parts is written whole" whole_characters

greedy () {
  flm-study generate s full-s1 --prompt the --temperature 0 --tokens 9 >cold \
    && flm-study generate s full-s1 --prompt the --top-k 1 --seed 8 --tokens 9 | cmp - cold
}
check "temperature 0 is top-k 1" greedy

same_total () {
  flm-study eval s full-s1 other.txt --by total >expected \
    && flm-study eval s full-s1 --by total "$@" | cmp - expected
}
{ printf '\357\273\277'; sed 's/$/\r/' other.txt; } >windows.txt
jq -Rsc 'split("\n\n")[] | {body: .}' other.txt >other.jsonl
check "a byte-order mark and CRLF change nothing" same_total windows.txt
check "nor does JSON Lines" same_total other.jsonl --field body
check "nor the standard input" same_total - --threads 3 <other.txt
piped () { tar -cf - other.txt | refuses 1 'through a pipe' flm-study eval s full-s1 -; }
check "an archive in a pipe is not called damaged" piped

formulas () {
  printf '=\033[2J' >'=1+1' && exits 0 flm-study eval s full-s1 '=1+1' --by token \
    && grep "^'=1+1:1,0,0,1,[0-9]*,'=," out && grep -F ',\u001b,' out
}
check "formulas and escapes stay text" formulas
printf 'caf\351\n' >latin.txt
check "other encodings are refused" refuses 1 'latin.txt:1: not valid UTF-8' \
  flm-study eval s full-s1 latin.txt
check "in a prompt too" refuses 2 'not valid UTF-8' \
  flm-study generate s full-s1 --prompt "$(cat latin.txt)"
check "a wrong --by" refuses 2 'document, token, total' flm-study eval s full-s1 other.txt --by word
for temperature in -1 nan 0,8 ''; do
  check "temperature '$temperature'" refuses 2 'takes a number' \
    flm-study generate s full-s1 --temperature="$temperature"
done
finish
