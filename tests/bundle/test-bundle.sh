#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# flm-audit bundle.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
# shellcheck source=tests/support/study.sh
. "$top_srcdir/tests/support/study.sh"
# shellcheck source=tests/support/words.sh
. "$top_srcdir/tests/support/words.sh"
unset SOURCE_DATE_EPOCH

# The sources are a folder inside the study, a file outside it, and a member.
tiny_study home/s 'seeds: [1]' 'question: "Why?\nPayload-Oxum: 1.1"' \
  'corpus: {name: w, format: text, documents: blank_line, train: ./texts, validation: ../valid.txt, test: {path: held.tar, member: test.txt}}'
mkdir home/s/texts
paragraphs 1 10 >home/s/texts/one.txt
paragraphs 2 10 | gzip >'home/s/texts/deux é.txt.gz'
paragraphs 3 3 >home/valid.txt
paragraphs 4 12 >test.txt
echo SECRET | tee diary home/s/notes.txt home/s/texts/.hidden >/dev/null
tar -cf home/s/held.tar test.txt diary

# unpacked ARCHIVE: into ./away, where the bag's own digests must hold.
unpacked () {
  rm -rf away && mkdir away && tar -C away -xf "$1" \
    && (cd away/* && sha256sum --quiet --strict -c manifest-sha256.txt tagmanifest-sha256.txt)
}
bundles () { exits 0 flm-audit bundle "$@" -o b.tar && unpacked b.tar; }

check "an unprepared study is refused" refuses 1 'not prepared' flm-audit bundle home/s -o b.tar
flm-study prepare home/s >/dev/null 2>&1
unfinished () { bundles home/s && grep -x 'FLM-Stage: unfinished' away/tiny/bag-info.txt; }
check "a prepared one is packed, as unfinished" unfinished
flm-study run home/s >/dev/null 2>&1
cp diary home/s/runs/full-s1/stray
ln -s "$PWD/diary" home/s/scores/link.json

check "a finished one is packed" bundles home/s
check "the archive's digest is printed" sha256sum -c out
private () { ! grep -r SECRET away && test -z "$(find away -type l -o -name '.*')"; }
# Holds bundle/bundle.h 1.
check "nothing private is in it" private
complete () (
  cd away/tiny || exit
  find data -type f | LC_ALL=C sort >../found
  cut -c67- manifest-sha256.txt | cmp - ../found \
    && test "$(grep ^Payload-Oxum bag-info.txt)" \
      = "Payload-Oxum: $(find data -type f -exec cat {} + | wc -c).$(wc -l <../found)" \
    && printf 'BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n' | cmp - bagit.txt
)
check "the bag is complete" complete
every_check () {
  exits 0 flm-audit verify away/tiny --level replay --replay-all --tap \
    --identity "$(sha256sum <gone/s/identity.json | cut -c1-64)" \
    && grep -x 'ok [0-9]* - sources.text (P1)' out
}
mv home gone
check "it passes a replay elsewhere, sources and all" every_check
mv gone home
again () { exits 0 flm-audit bundle away/tiny -o again.tar && cmp again.tar b.tar; }
check "and packs to the same bytes again" again

cp -R home copy
chmod -R go= copy
find copy -type f -exec touch -t 200102030405 {} +
reproducible () {
  exits 0 flm-audit bundle home/s -o "first.$1" \
    && exits 0 env TZ=XYZ-9 flm-audit bundle copy/s -o "second.$1" && cmp "first.$1" "second.$1"
}
# Holds bundle/bundle.h 3.
for ending in tar.gz tar.zst zip; do
  check "a $ending does not depend on paths, modes or times" reproducible $ending
done
check "gzip holds no time" test "$(od -An -j4 -N4 -tx1 first.tar.gz | tr -d ' ')" = 00000000
dated () {
  SOURCE_DATE_EPOCH=1700000000 flm-audit bundle home/s -o b.tar && unpacked b.tar \
    && grep -x 'Bagging-Date: 2023-11-14' away/tiny/bag-info.txt \
    && test "$(date -r away/tiny/data/study.yaml +%s)" = 1700000000
}
check "SOURCE_DATE_EPOCH dates it" dated
sourceless () {
  bundles home/s --without-sources && test ! -e away/tiny/data/texts \
    && test ! -e away/tiny/data/bundled && exits 0 flm-audit verify away/tiny/data
}
check "the sources can be left out" sourceless

# A download lies in the cache, which the reviewer does not have.  Nothing here fetches.
pinned=$(sha256sum <test.txt | cut -c1-64)
mkdir -p cache/flm && cp test.txt "cache/flm/$pinned"
tiny_study cached contrasts: bootstrap: 'conditions: {100% é: {architecture: ngram}}' \
  "corpus: {name: w, format: text, documents: blank_line, source: {path: in/all.txt, url: 'https://example.invalid/', sha256: $pinned}, split: {validation: 0.2, test: 0.2, seed: 1}}"
from_cache () {
  exits 0 flm-study prepare cached && exits 0 flm-study train cached \
    && exits 0 flm-audit bundle cached -o c.tar && rm -r away cache && mkdir away \
    && tar -C away -xf c.tar && cmp test.txt away/tiny/data/in/all.txt
}
check "a cached source is packed at its declared path" from_cache
percent () (
  cd away/tiny && grep -q 'data/runs/100%25 é/' manifest-sha256.txt \
    && sed 's/%25/%/g' manifest-sha256.txt | sha256sum --quiet -c
)
check "a percent sign is encoded" percent
odd_names () { exits 0 flm-audit bundle away/tiny -o c.zip && exits 0 flm-audit verify c.zip; }
check "and such names come back out of a zip file" odd_names

# A Mac spells an accent apart from its letter.
accent=$(printf 'e\314\201')
tiny_study mac contrasts: bootstrap: "conditions: {n$accent: {architecture: ngram}}" \
  'corpus: {name: w, format: text, documents: blank_line, source: in, split: {validation: 0.2, test: 0.2, seed: 1}}'
mkdir -p "mac/in/$accent" && cp test.txt "mac/in/$accent/100% $accent.txt"
flm-study run mac >/dev/null 2>&1
decomposed () {
  exits 0 flm-audit bundle mac -o "$1" && exits 0 flm-audit verify "$1" --level rescore --tap \
    && grep -x 'ok [0-9]* - sources.text (P1)' out && grep -x 'ok [0-9]* - files.listed (P8)' out
}
for ending in tar zip; do
  check "decomposed accents come back out of a $ending" decomposed mac.$ending
done
as_spelt () { tar -xf mac.tar && cmp test.txt "tiny/data/in/$accent/100% $accent.txt"; }
check "and tar finds them as they were spelt" as_spelt

mv copy/s/texts/one.txt one.txt && ln -s "$PWD/one.txt" copy/s/texts
linked () { bundles copy/s && grep 'corpus.train: left out' err && test ! -e away/tiny/data/texts; }
# Holds bundle/bundle.h 2.
check "a source behind a link is left out" linked
mv copy/s/results.json . && ln -s "$PWD/results.json" copy/s
# Holds bundle/bundle.h 2.
check "a record behind a link is refused" exits 1 flm-audit bundle copy/s -o c.tar

cp b.tar kept.tar
full_disk () { (ulimit -f 20 && refuses 1 'b.tar: cannot write' flm-audit bundle home/s -o b.tar); }
check "a full disk is reported" full_disk
intact () { cmp b.tar kept.tar && test "$(echo b.tar*)" = b.tar; }
check "and spoils nothing" intact
check "an input is never overwritten" \
  refuses 1 'the input corpus.test' flm-audit bundle home/s -o home/s/held.tar
check "  even by force" refuses 1 'the input' flm-audit bundle home/s --force -o home/s/held.tar
tar -cf mine.tar diary
guarded () { refuses 1 'add --force' flm-audit bundle home/s -o "$1"; }
check "another archive is not replaced" guarded mine.tar
check "nothing is put among the records" guarded home/s/prepared/b.tar
forced () { exits 0 flm-audit bundle home/s --force -o mine.tar && cmp mine.tar again.tar; }
check "but with --force" forced
check "an unknown ending is refused" refuses 2 '.tar.gz' flm-audit bundle home/s -o b.rar
cp diary home/valid.txt
# Holds bundle/bundle.h 1.
check "a changed source is refused" refuses 1 'not the corpus.validation' flm-audit bundle home/s -o c.tar
echo >>home/s/runs/full-s1/checkpoint-000004.safetensors
check "a study that fails a check is refused" refuses 1 'fails the check' flm-audit bundle home/s -o c.tar
finish
