#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# The manual's examples, taken from its sources in the reader's order.  Each is of one kind:
#
#   exempt       follows a line "@c Not run: REASON".
#   synopsis     holds @var.  Its command must have the options that it shows.
#   declaration  begins with "key:".  Each part between blank lines must be accepted.
#   record       begins with "{".  A real record must have its keys, and it a whole record's.
#   latex        begins with "\".  The report must have the files and labels that it names.
#   transcript   begins with "$ ".  Such lines are run, and must print the others.
#   commands     any other.  It is run as printed.
#
# shellcheck disable=SC2016 # Dollars are for awk, jq and sed.
# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
# shellcheck source=tests/support/words.sh
. "$top_srcdir/tests/support/words.sh"
# shellcheck source=tests/support/study.sh
. "$top_srcdir/tests/support/study.sh"
needs jq

# Writes each example to examples/CHAPTER:LINE, and lists them with their kinds.
mkdir examples
awk -v doc="$top_srcdir/doc" '
  function kind_of(text, before) {
    if (before ~ /^@c Not run: ./) return "exempt"
    if (text ~ /@var[{]/) return "synopsis"
    if (text ~ /^[a-z_]+:/) return "declaration"
    if (text ~ /^@[{]/) return "record"
    if (text ~ /^\\/) return "latex"
    return text ~ /^[$] / ? "transcript" : "commands"
  }
  function plain(text) {
    gsub(/@dots[{][}]/, "...", text); gsub(/@value[{]VERSION[}]/, "1", text)
    gsub(/@[{]/, "{", text); gsub(/@[}]/, "}", text); gsub(/@@/, "@", text)
    return text
  }
  function scan(file,    line, number, name, before, text) {
    while ((getline line < (doc "/" file)) > 0) {
      number++
      if (line ~ /^@include manual/) scan(substr(line, 10))
      else if (line ~ /^@(small)?example/) { name = substr(file, 8) ":" number; text = "" }
      else if (line ~ /^@end (small)?example/) {
        printf "%s", plain(text) > ("examples/" name)
        close("examples/" name)
        print kind_of(text, before), name
        name = before = ""
      }
      else if (name) text = text line "\n"
      else before = line
    }
  }
  BEGIN { scan("flm.texi") }' >list

# What the reader brings: connectomes, some text, and an editor.
# wiring NEURONS FORMAT: three edges from each neuron, as source, target and count.
wiring () {
  awk -v n="$1" -v format="$2\n" 'BEGIN {
    for (from = 1; from <= n; from++)
      for (step = 1; step <= 3; step++) printf format, from, 1 + (from + step * step) % n, 1 + from % 7
  }'
}
mkdir reader reader/codex reader/wikitext-2-raw reader/my-documents
cd reader || exit 99
{ echo pre,post,count,Type && wiring 30 %d,%d,%d,chemical; } >edges.csv
{ echo pre_root_id,post_root_id,syn_count && wiring 1100 %d,%d,%d; } | gzip >connections.csv.gz
{ echo Root ID,Predicted NT type,Primary Cell Type && seq 1100 | sed 's/$/,ACH,KC/; s/0,ACH/0,GABA/'; } | gzip >neurons.csv.gz
{ echo pre_root_id,post_root_id,neuropil,syn_count,nt_type && wiring 1100 %d,%d,AL_R,%d,ACH; } >codex/connections.csv
{ echo root_id,group,nt_type,nt_type_score && seq 1100 | sed 's/$/,AL,ACH,0.57/'; } >codex/neurons.csv
{ echo root_id,super_class,class,side && seq 1100 | sed 's/$/,central,ALPN,right/; s/99,central/99,optic/'; } >codex/classification.csv
gzip codex/*.csv
{ echo bodyId_pre,bodyId_post,weight && wiring 1100 %d,%d,%d; } >connections.csv
{ echo bodyId,type && seq 1100 | sed 's/$/,KC/'; } >traced-neurons.csv
mkdir Supplementary-Data-S1
printf '%s\n' ,1,2,3 1,0,2,1 2,4,0,1 3,1,1,0 >Supplementary-Data-S1/all-all_connectivity_matrix.csv
printf '%s\n' left_id,right_id,celltype 1,2,KC 'no pair,3,PN' >Supplementary-Data-S1/annotations.csv
tar cf Supplementary-Data-S1.zip Supplementary-Data-S1 # an archive's name does not matter
for seed in $(seq 20); do
  paragraphs "$seed" 1 >"my-documents/$seed.txt"
done
for seed in $(seq 21 32); do
  case $seed in 21) part=valid ;; 22) part='test' ;; *) part=train ;; esac
  { printf ' \n = Article %s = \n \n' "$seed" && paragraphs "$seed" 1; } >>wikitext-2-raw/wiki."$part".raw
done
cd .. || exit 99

# The editor types the tutorial's declaration, with fewer nulls and updates.
cat >edit <<'END'
sed -E 's/count: 19/count: 2/; s/^( *)wiring:/\1ranks: {level: 0.5}\n&/; s/updates: [0-9]+/updates: 8, batch: 2, warmup_updates: 20/' \
  "$(grep -l '^question:' ../examples/overview.texi:*)" >"$1"
END

# PoCL needs ld.  No pdflatex is among these, since the report's own tests run it.
mkdir bin
for program in flm-study flm-audit cp cut date grep gzip ld mkdir mv sed sh sha256sum tar tr; do
  ln -s "$(command -v $program)" bin
done

# A key that is gone would pass as a null or an empty field, so this jq refuses those.
cat >bin/jq <<END
#!/bin/sh
said=\$('$(command -v jq)' "\$@") && ! printf '%s\\n' "\$said" | grep -E 'null|(^|$(printf '\t'))($(printf '\t')|\$)'
END
chmod +x bin/jq

# A study whose records have every key: it has three sources and a null, and adopts runs.
sources='corpus: {format: text, documents: blank_line, train: ../1.txt, validation: ../2.txt, test: ../3.txt}'
for split in 1 2 3; do
  paragraphs $split 10 >$split.txt
done
flm-study graph import reader/edges.csv --signs excitatory -o graph.npz >/dev/null
tiny_study baselines "$sources" 'graph: ../graph.npz' 'seeds: [42]'
tiny_study reader/later "$(echo "$sources" | sed 's|\.\./|../../|g')" 'graph: ../../graph.npz' \
  'seeds: [42]' 'prior_test_access: some' 'references: {full: {study: ../../baselines}}' \
  'conditions: {full: {}, fixed: {rewire: 101}}'

sample_records () {
  exits 0 flm-study run baselines && exits 0 flm-study run reader/later && (
    cd reader/later || exit
    cat ./*.json scores/*.json runs/fixed-s42/*.json
    flm-study status . --json
    set -- runs/fixed-s42/*.safetensors
    tail -c +9 "$1" | head -c "$(od -An -N4 -tu4 "$1" | tr -d ' ')" | jq '.__metadata__.state | fromjson'
  ) >records
}
check "a study gives records of every kind" sample_records

commands () {
  (cd reader && exits 0 env PATH="$tap_scratch/bin" EDITOR="sh ../edit" sh -e "../$1")
}

transcript () {
  sed -n 's/^\$ //p' "$1" >typed
  commands typed && ! grep -v '^\$ ' "$1" | grep -vxF -f out
}

synopsis () {
  command=$(sed -n '1s/^\(flm-[a-z ]*[a-z]\) .*/\1/p' "$1")
  # shellcheck disable=SC2086 # a program and its command
  test -n "$command" && exits 0 $command --help && grep -qF "$command [OPTION" out || return
  grep -oE '[[ ]--?[a-z][a-z-]*' "$1" | cut -c 2- | while read -r option; do
    grep -qE -e " $option([=, ]|\$)" out || return
  done
}

# Each part takes the place of its keys in a whole declaration.
cat >whole.yaml <<'END'
name: whole
corpus: {format: text, source: text, split: {validation: 0.1, test: 0.1, seed: 1}}
graph: graph.npz
seeds: [42, 43, 44]
conditions: {full: {}, no_lateral: {lateral: false}, gru: {architecture: gru}, fixed: {freeze: edge_log_gain}, rewired: {rewire: [1, 2]}, rewired_fixed: {rewire: [1, 2], freeze: edge_log_gain}}
END
declaration () {
  rm -rf parts && mkdir parts || return
  awk -v RS= '{ print > ("parts/" NR ".yaml") }' "$1"
  for part in parts/*.yaml; do
    awk -F: 'NR == FNR { given[$1]; given[$1 == "graphs" ? "graph" : ""]; print; next } !($1 in given)' "$part" whole.yaml >parts/study.yaml
    exits 0 flm-study status parts || return
  done
}

record () {
  tr -d '\n' <"$1" | sed 's/, *\.\.\.//g; s/\([[{]\)\.\.\./\1/g' >shown.json
  exits 0 jq -es --slurpfile shown shown.json '
    def places: [paths | map(strings)] | unique;
    $shown[0] as $it
    | any(($it | places) - places == [] and (keys == ($it | keys) or ($it | has("format") | not)))' records
}

latex () {
  sed -n 's/^\\input{\(.*\)}/\1.tex/p; s/^\\includegraphics.*{\(.*\)}/\1.pdf/p' "$1" >named
  test -s named && (cd reader/demo && xargs cat) <named >included &&
    grep -qaF "$(sed -n 's/.*\\ref\({[^}]*}\).*/\\label\1/p' "$1")" included
}

while read -r kind name <&3; do
  if test "$kind" = exempt; then
    echo "# $name is not run"
  else
    check "$name, $kind" "$kind" "examples/$name"
  fi
done 3<list

check "no example was overlooked" \
  test "$(cat "$top_srcdir"/doc/manual/*.texi | grep -c '^@end .*example')" = "$(grep -c . list)"
check "the tutorial leaves a report and its figure" test -s reader/mine/report/report.html -a -s reader/figure.pdf
check "  with a test of the wiring" exits 0 jq -e '.wiring | length == 1' reader/mine/results.json

# The template, with the nulls that it offers in comments, and made small.
flm-study init own >/dev/null && cp graph.npz own && cp -r reader/my-documents own/text
sed -E -e 's/# (rewired|wiring):/\1:/; s/^inference:/&\n  ranks: {level: 0.5}/; s/count: 19/count: 2/' \
  -e 's/^(  updates|  batch):.*/\1: 2/; s/sequence:.*/sequence: 20/; s/embedding: 96/embedding: 8/' \
  own/study.yaml >edited && mv edited own/study.yaml
check "the template runs on a folder of documents" exits 0 flm-study run own
check "  and is reported" exits 0 flm-audit report own --no-pdf
check "  with a test of the wiring" exits 0 jq -e '.wiring | length == 1' own/results.json
finish
