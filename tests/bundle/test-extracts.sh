#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# What a bundle keeps private, and auditing a bundle as it is.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
# shellcheck source=tests/support/study.sh
. "$top_srcdir/tests/support/study.sh"
# shellcheck source=tests/support/words.sh
. "$top_srcdir/tests/support/words.sh"
mkdir tmp
export TMPDIR="$PWD/tmp"

# records SEED COUNT MORE: JSON Lines, each with the members MORE.
records () {
  paragraphs "$1" "$2" | tr -d '"' | awk -v RS= '{ $1 = $1; print }' | sed "s/.*/{$3\"body\": \"&\"}/"
}

tiny_study s 'seeds: [1]' \
  'corpus: {name: w, format: jsonl, field: body, train: posts, validation: ../valid.json, test: test.jsonl}'
mkdir s/posts
records 1 10 '"mail": "SECRET", ' | gzip >s/posts/one.jsonl.gz
cat >s/posts/two.jsonl <<'END'
{"body": null, "mail": "SECRET"}
{"body": "\ufeff\ufeffTwo marks, a NUL \u0000, \"quotes\",\r\na line's end and a return\r"}
END
records 2 4 '"by": {"body": "SECRET", "age": NaN}, ' | sed '1s/^/[/; $!s/$/,/; $s/$/]/' >valid.json
records 3 12 '' >s/test.jsonl
flm-study run s >&2

# unpacked ARCHIVE: into ./tiny.
unpacked () { rm -rf tiny && tar -xf "$1"; }
leaks () { find tiny -type f -exec gzip -cdf {} + | grep -aq SECRET; }
private () { exits 0 flm-audit bundle s -o b.tar && unpacked b.tar && ! leaks; }
check "fields that were not read stay at home" private
says () { grep -F "$1" err && grep -F "FLM-Input: $1" tiny/bag-info.txt; }
check "which is said, to both sides" says 'corpus.train: packed as an extract'
whole () { says 'corpus.test: packed whole' && cmp s/test.jsonl tiny/data/test.jsonl; }
check "a source with nothing else is packed whole" whole

# from_sources STUDY VERDICT: that of the check of the text.
from_sources () {
  flm-audit verify "$1" --level rescore --tap >out 2>err
  grep -x "$2 [0-9]* - sources.text (P1)" out
}
# Holds bundle/extract.h 1.
check "the bundle verifies from its extracts" from_sources tiny ok
check "and the opinion says that they are extracts" grep "only as a bundle's extracts" out
again () { exits 0 flm-audit bundle tiny -o again.tar && cmp b.tar again.tar; }
check "it packs to the same bytes again" again
for extract in tiny/data/bundled/*.extract; do sed -i '1s/":"/":"Other /' "$extract"; done
check "an extract of other text fails" from_sources tiny 'not ok'
on_request () {
  exits 0 flm-audit bundle s --whole-sources -o whole.tar && unpacked whole.tar && leaks &&
    from_sources tiny ok && ! grep extracts out
}
check "the whole sources are packed on request" on_request

# The name of an array stands twice in a zip file, and under no checksum.
printf 'pre,post\n' >edges.csv
seq 0 119 | awk '{ print "n" $1 % 24 ",n" ($1 % 24 + 1 + int($1 / 24)) % 24 }' >>edges.csv
seq 0 23 | sed 's/.*/n&,SECRET/; 1i id,type' >neurons.csv
tiny_study g 'seeds: [1]' 'graph: graph.npz' contrasts: 'conditions: {full: {}, mine: {nulls: nulls}}'
flm-study graph import edges.csv --neurons neurons.csv --unweighted --signs excitatory --pools 4 -o own.npz >&2
flm-study graph rewire own.npz --seed 1 -o null.npz >&2
estrange () { LC_ALL=C sed 's/annotation\./unheard_of./g; s/labels\./secret./g' "$1" >"$2"; }
mkdir g/nulls && estrange own.npz g/graph.npz && estrange null.npz g/nulls/one.npz
flm-study prepare g >&2
arrays () {
  exits 0 flm-audit bundle g -o g.tar && unpacked g.tar && grep -q unheard_of g/nulls/one.npz &&
    ! grep -r unheard_of tiny && exits 0 flm-audit verify g.tar --level rescore --tap &&
    grep -x 'ok [0-9]* - sources.graph (P1)' out
}
check "so do a graph's arrays that were not read" arrays

unpacked b.tar
flm-audit verify tiny --level rescore --tap >expected
as_it_is () {
  flm-audit bundle s -o "b.$1" && exits 0 flm-audit verify "b.$1" --level rescore --tap && cmp expected out
}
for ending in tar.gz zip; do
  check "a $ending is verified as it is" as_it_is $ending
done
reported () { exits 0 flm-audit report b.tar.gz --no-pdf --level records && test -s b-report/report.html; }
check "and its report is put beside it" reported

# spoilt TEXT TAR-ARGUMENT...: an archive of these is refused with TEXT.
spoilt () {
  text=$1
  shift
  tar -Pcf spoilt.tar "$@" && refuses 1 "$text" flm-audit verify spoilt.tar && ! grep Opinion out
}
echo 'a note' >note
# Holds bundle/unpack.h 1, 2.
check "a name that leads out is refused" spoilt 'has the name' tiny --transform 's,^note,tiny/../note,' note
check "so is a second folder" spoilt 'does not hold note' tiny note
check "a file that stands twice" spoilt 'repeats' tiny --transform 's,^note,tiny/data/study.yaml,' note
check "one that the manifest lacks" spoilt 'does not list data/note' tiny --transform 's,^note,tiny/data/note,' note
check "an archive that is no bag" spoilt 'lacks manifest' s
echo >>tiny/data/results.json
check "and damage, which is no opinion on the study" spoilt 'another digest for, or it lacks, data/results.json' tiny
ln -sf "$PWD/s/results.json" tiny/data/results.json
check "a link is not made" spoilt 'data/results.json' tiny
head -c 9000 b.tar.gz >cut.tar.gz
check "a cut bundle is called that" refuses 1 'truncated' flm-audit verify cut.tar.gz
check "another file is told apart" refuses 1 'nor a bundle' flm-audit verify note
check "nothing is left in the temporary folder" rmdir tmp

# A clone with git's conversion of line ends.
cloned () {
  flm-study init c --from demo && git -C c init -q && git -C c add . &&
    git -C c -c user.name=n -c user.email=n@example.invalid commit -qm study &&
    git clone -q -c core.autocrlf=true c clone && cmp c/study.yaml clone/study.yaml
}
if command -v git >/dev/null; then
  check "init keeps git from changing line ends" cloned
else
  skip "line ends" "git is not installed"
fi
kept () { mkdir k && cp note k/.gitattributes && flm-study init k && cmp note k/.gitattributes; }
check "  but leaves the user's own attributes" kept
finish
