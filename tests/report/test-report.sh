#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# flm-audit report, as a user runs it.
# shellcheck disable=SC2016 # Backquotes and dollars here are Markdown's and jq's.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
needs jq
# shellcheck source=tests/support/study.sh
. "$top_srcdir/tests/support/study.sh"
unset SOURCE_DATE_EPOCH

report () { flm-audit report --no-pdf --level records "$@"; }

# says FILE TEXT...: true if FILE holds every TEXT.
says () {
  file=$1
  shift
  for text; do
    grep -qF -e "$text" "$file" || { echo "$file lacks: $text"; return 1; }
  done
}

lacks () { ! grep -F -e "$2" "$1"; }
holds () { jq -e "$@" >/dev/null; }

awkward='<script>\input{x} 5% a_b|c =1+1 é 中'
tiny_study s "name: '$awkward'" "question: '=1+1 $awkward?'" "limits: ['Own limit: $awkward']" \
  "conditions: {full: {}, '=1+1 <b>é%_|': {freeze: [edge_log_gain]}, gram: {architecture: ngram}}" \
  "contrasts: {'<script>': [[full, '=1+1 <b>é%_|'], [full, gram]]}"

check "a study that is only declared has a report" exits 0 report s
check "which calls it unfinished" says s/report/report.md "**Opinion on the records: qualified.**" "not prepared"
flm-study prepare s >/dev/null 2>&1
check "the report of a prepared study" exits 0 report s
check "is its registration, with the digest and every contrast" says s/report/report.md "# Registration: " \
  "$(sha256sum <s/identity.json | cut -c -64)\` fixes" '| `full` − `gram` | bootstrap | `architecture` |'
flm-study train s --run full-s1 >/dev/null 2>&1
flm-study train s --run full-s2 >/dev/null 2>&1
rm s/runs/full-s2/*-000010.*
check "so has one that is half trained" exits 0 report s
check "with no test score" holds '.progress.complete == 1 and .progress.scored == 0' s/report/report.json
check "and the state of each run" says s/report/report.md "| 2 | unfinished | 2 |" "| not begun | 0 |"
flm-study run s >terminal 2>/dev/null

flm-audit verify s --tap >before
check "a finished study is replayed unless told" exits 0 flm-audit report s
check "the last line is the page" test "$(tail -n 1 out)" = s/report/report.html
check "the level is stated" holds '.level == "replay" and .tally.failed == 0' s/report/report.json
flm-audit verify s --tap >after
check "a report changes no later audit" cmp before after
if command -v pdflatex >/dev/null; then
  check "the PDF is made" test -s s/report/report.pdf
  {
    printf '%s\n' '\documentclass[twocolumn]{article}\usepackage[T1]{fontenc}' \
      '\usepackage{lmodern,array,booktabs,longtable,graphicx}\begin{document}'
    for table in s/report/tables/*-tabular.tex; do
      printf '\\input{%s}\\clearpage\\setbox0\\hbox{\\input{%s}}\n' "${table%-tabular.tex}" "$table"
    done
    printf '\\noindent\\includegraphics{%s}\n\n' s/report/figures/*-column.pdf
    printf '%s\n' '\end{document}'
  } >own.tex
  check "each table can be input into another paper" \
    exits 0 pdflatex -draftmode -halt-on-error -interaction=batchmode own.tex
  check "where tables and figures fit its two columns" lacks own.log 'Overfull \hbox'
else
  skip "the PDF is made" "pdflatex is not installed"
  skip "each table can be input into another paper" "pdflatex is not installed"
  skip "where tables and figures fit its two columns" "pdflatex is not installed"
fi
for figure in condition-scores difference-curves contrasts-forest document-differences validation inventory-bars; do
  check "the figure $figure is drawn" \
    test -s "s/report/figures/$figure.svg" -a -s "s/report/figures/$figure.pdf"
done

check "the scores and intervals are those of the results" holds --slurpfile r s/results.json '
  [.runs[].bits_per_byte] == [$r[0].runs[].bits_per_byte]
  and [.differences[] | .difference, .lower, .upper]
      == [$r[0].contrasts[].seeds[] | .difference, .lower, .upper]' s/report/report.json
check "the terminal gave the report's answer" test \
  "$(sed '1,/^$/d' terminal | sed '/^$/,$d' | tr -cd 'a-z0-9.')" = \
  "$(jq -r '[.text[].text] | .[index("Answer") + 1]' s/report/report.json | tr -cd 'a-z0-9.')"
check "the CSV files join on condition and run" holds '[.runs[] | [.condition, .run]] as $runs
  | ([(.checkpoints, .documents, .differences)[] | [.condition, .run]] - $runs == [])
    and ([(.runs, .contrasts, .tensors, .settings)[].condition] - [.conditions[].condition] == [])' \
  s/report/report.json
check "every document of every run is in the CSV" test "$(wc -l <s/report/csv/documents.csv)" = 61
check "a resume is stated" says s/report/report.md "was resumed from a checkpoint" "| Resumed from |"
check "with its boundary" holds '[.runs[].resumed_from] == [[], [8], [], [], []]' s/report/report.json
check "every limit of P14 is stated" says s/report/report.md \
  "for the fitted checkpoints only" "share reference runs and test documents" \
  "does not show equivalence" "differ in trainable parameters (from" "the input side still learns" \
  "and no benchmark" "no evidence about language" "no margins of equivalence" \
  "had not been seen before" "nor about brains or understanding" "Own limit"
check "synthetic inputs are labelled in a table's own file" \
  says s/report/tables/contrasts.tex "Text and graph are synthetic."

check "names are text in HTML" says s/report/report.html \
  '&lt;script&gt;\input{x} 5% a_b|c =1+1 é 中' '<code>=1+1 &lt;b&gt;é%_|</code>'
check "and open no script" lacks s/report/report.html '<script'
check "names are text in Markdown" says s/report/report.md \
  '\<script\>\\input\{x\} 5% a\_b\|c =1+1 é 中' '| =1+1 \<b\>é%\_\| |'
check "names are text in LaTeX" says s/report/report.tex '\textbackslash{}input\{x\}' '5\% a\_b\textbar{}c'
check "and input nothing" lacks s/report/report.tex '\input{x}'
check "names are text in CSV" says s/report/csv/conditions.csv "'=1+1 <b>é%_|"
check "names are themselves in JSON" holds --arg name "$awkward" '.study.name == $name' s/report/report.json

cp -R s moved
report s -o first >/dev/null
(cd moved && TZ=Asia/Tokyo LC_ALL=C report . --threads 1 -o ../second >/dev/null)
check "a moved copy gives the same bytes" diff -r first second
check "there is no date" holds '.date == null' first/report.json
TZ=Asia/Tokyo SOURCE_DATE_EPOCH=1000079999 report s -o first >/dev/null
check "but for SOURCE_DATE_EPOCH" says first/report.md "on 2001-09-09."

check "without pdflatex there is still a report" \
  refuses 0 "no report.pdf" env PATH=/nowhere "$(command -v flm-audit)" report s --level records -o first

echo mine >s/report/notes.txt
check "a report replaces an earlier one" exits 0 report s
check "removes what no longer applies" test ! -e s/report/report.pdf -a ! -e s/report/tables/recomputed.tex
# Holds report/publish.h 1.
check "and keeps a user's file" test -s s/report/notes.txt
echo "% edited" >>s/report/tables/means.tex
cp -R s/report kept
# Holds report/publish.h 1.
check "an edited file stops it" refuses 1 "tables/means.tex: not as" flm-audit report --no-pdf s
# Holds report/publish.h 2.
check "before anything is written" diff -r kept s/report
mkdir paper && echo mine >paper/report.tex
check "so does another file of the same name" refuses 1 "paper/report.tex" report s -o paper
check "a place among the runs is refused" refuses 1 "would change the study" report s -o s/runs/new/x
echo mine >outside.txt
jq --arg digest "$(sha256sum outside.txt | cut -c -64)" '.files["../outside.txt"] = [$digest]' \
  first/files.json >second/files.json
cp first/report.* second
check "a list that names a file elsewhere" exits 0 report s -o second
check "does not have it removed" test -s outside.txt
# Holds report/publish.h 3.
cut_short () { (ulimit -f 40 && refuses 1 "cannot write" report s -o short) && test -d short/csv; }
check "a full disk cuts a report short" cut_short
check "and it can be written again" exits 0 report s -o short
check "with one digest for each file" holds 'all(.files[]; length == 1)' short/files.json

for file in study.yaml identity.json selection.json results.json scores/full-s1.json \
  runs/full-s1/manifest-000004.json runs/full-s2/validation-000008.json; do
  rm -rf bad && cp -R moved bad && rm -r bad/report
  echo '{"format": 1, "sco' >"bad/$file"
  check "with a garbled $file the exit status is 1" exits 1 report bad
  check "and the report is adverse" says bad/report/report.md "**Opinion on the records: adverse.**" "## 1. Failed checks" "$file"
done

mkdir lost && echo 'name: [' >lost/study.yaml
check "without a declaration there is still a report" exits 1 report lost
check "of the findings alone" says lost/report/report.md "The declaration cannot be read"

tiny_study cblas "arithmetic: cblas" "prior_test_access: We looked." "seeds: [1]"
flm-study run cblas >/dev/null 2>&1
report cblas --level replay --replay-all --identity "$(sha256sum <cblas/identity.json | cut -c -64)" >/dev/null
check "replay under cblas is called bounded, and a seen test set exploratory" \
  says cblas/report/report.md "a replay is bounded, not exact" "the study is exploratory" "We looked."
label () { sed -n 's/.*\\label{\(.*\)}.*/\1/p' "$1/report/tables/means.tex"; }
check "the reach of the audit is stated" says cblas/report/report.md \
  "for every interval; this audit replayed 6" "has the identity digest that the auditor was given"
tiny_study heir "arithmetic: cblas" "prior_test_access:" "seeds: [1]" "references: {full: {study: ../cblas}}"
flm-study run heir >/dev/null 2>&1
report heir >/dev/null
check "two studies of one name share no label" test -n "$(label heir)" -a "$(label heir)" != "$(label cblas)"
check "adopted runs are listed, and undeclared access is called so" \
  says heir/report/report.md '| `full-s1` | `tiny` |' "seen before is undeclared"
check "a reused test score makes a study exploratory" says heir/report/report.md "on this test set, so the study is exploratory"

printf '%s\n' pre,post,count 1,2,9 2,3,8 3,1,7 3,2,6 2,1,5 1,3,1 4,1,2 >edges.csv
tiny_study own "seeds: [1]" "graph: {path: graph.npz}" "conditions: {full: {}, other: {shuffle_weights: 3}}" \
  "contrasts: [[full, other]]"
flm-study graph import edges.csv --signs excitatory --min-contacts 2 --top 3 -o own/graph.npz >/dev/null 2>&1
flm-study run own >/dev/null 2>&1
report own >/dev/null
check "the methods tell of the import" says own/report/report.md 'imported from `edges.csv`' \
  "Signs are not measured" "keeps 35 of 38" "cuts 5.41% of" "| had too few contacts | 1 | 1 |"
check "one null shows nothing about wiring" says own/report/report.md "Only a declared rank among nulls can show"

finish
