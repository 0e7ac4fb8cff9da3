#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# flm-study graph import, on files as people save them.

# shellcheck source=tests/graph/import.sh
. "${top_srcdir:?}/tests/graph/import.sh"

direction () {
  exits 0 import 'pre,post,count\nB,A,3\n' --signs excitatory && holds '.names == ["A", "B"]' &&
    described g.npz ".col_sha256 == \"$(printf '\1\0\0\0' | sha256sum | cut -c1-64)\""
}
check 'col is the source of an edge' direction

import 'pre,post,count\n1,2,9\n2,3,4\n3,3,1\n' --signs excitatory >/dev/null
clean=$(wiring)
check 'Codex, with repeated pairs' same \
  'pre_root_id\tpost_root_id\tneuropil\tsyn_count\n1\t2\tAL\t5\n2\t3\t\t4\n3\t3\tAL\t1\n1\t2\tLH\t4'
check 'neuPrint, with an index and 9.0' same \
  ',bodyId_pre,bodyId_post,weight\n0,1,2,9.0\n1,2.0,3,4.0\n2,3,3,1.0\n'
check 'MaleCNS, with a BOM and CRLF' same \
  '\357\273\277body_pre,body_post,weight\r\n1,2,9\r\n\r\n2,3,4\r\n3,3,1\r\n,,\r\n'
check 'semicolons, CR, a title and quotes' same \
  'My worm;;\r;;\rWeight;Target;Source;\r9,0;2;" 1 ";\r4;3;2;\r1;3;3;\r'
check 'no header, aligned with spaces' same '# made by hand\n 1  2  9\n 2  3  4e0\n 3  3  1 \n'
check 'a header in a comment' same '# post pre count\n2 1 9\n3 2 4\n3 3 1\n'
check 'no-break spaces' same '\302\2401,2\302\240,9\n\302\240\n2,3,4\n3,3,1\n'
check 'other column names' same 'a,b,n\n1,2,9\n2,3,4\n3,3,1\n' \
  --pre-column a --post-column B --count-column n
check 'a matrix, rows presynaptic' same ',3,1,2\n1,0,,9.0\n2,4,0,0\n3,1,0,\n' --matrix rows-presynaptic
check 'a matrix from R, rows postsynaptic' same '"1" "2" "3"\n"1" 0 0 0\n"2" 9 0 0\n"3" 0 4 1\n' \
  --matrix rows-postsynaptic
compressed () {
  printf '1,2,9\n2,3,4\n3,3,1\n' | gzip >e.gz &&
    exits 0 flm-study graph import e.gz --signs excitatory -o z.npz && cmp g.npz z.npz &&
    holds ".sources[0].sha256 == \"$(sha256sum e.gz | cut -c1-64)\"" z.card.json
}
check 'a compressed list gives the same bytes' compressed
check 'a row for each synapse' gives '.kept == {edges: 2, contacts: 3}' 'pre,post\n1,2\n2,1\n1,2\n' \
  --unweighted --signs excitatory

check 'an id with an exponent' bad 'e.csv:3: the id '\''7.20576E+17'\'' was rounded by a spreadsheet' \
  'pre,post,count\r\n1,2,3\r\n7.20576E+17,2,3\r\n'
check 'ids rounded to zeros' bad 'rounded by a spreadsheet' \
  '720575940629970000,720575940631267000,7\n720575940605876000,720575940606514000,1\n720575940627737000,720575940628914000,2\n'
check 'ids that passed through a double' bad 'floating point' \
  '720575940629970432,720575940631267712,7\n720575940605876864,720575940606514816,1\n720575940627737344,720575940628914432,2\n'
check 'an id beyond 64 bits' bad 'no signed 64-bit' '1,9223372036854775808,1\n'
check 'a name in two cases' bad 'another spelling' 'AVAL,RIM,3\naval,RIM,3\n'
check 'names, if so told' gives '.names == ["007", "7", "A", "a"]' '7,007,1\na,A,1\n' --names \
  --signs excitatory
check 'a word for a count' bad 'e.csv:4: '\''few'\'' is no count' 'pre,post,count,x\n1,2,1,"a\nb"\n1,2,few,\n'
check 'a thousands mark' bad 'thousands' '1;2;1.000\n'
check 'a short row' bad 'expected 3 cells, but found 2' '1,2,3\n4,5\n'
check 'an open quotation' bad 'e.csv:2: a quotation mark is not closed' '1,2,3\n"4,5,6\n7,8,9\n'
check 'one that would swallow a row' bad 'e.csv:2: a quotation mark is not closed' \
  'pre,post,count,note\n1,2,3,"a\n4,5,6,"b"\n'
check 'data above the header' bad 'a full row stands above' '1,2,3\npre,post,count\n4,5,6\n'
check 'a column that is nowhere' bad 'no file has a column' '1,2,3\n' --type-column kind
check 'an empty file' bad 'the file is empty' ''
check 'a header alone' bad 'holds no edge' 'pre,post,count\n'
check 'Feather' bad 'pandas.read_feather' 'ARROW1\0\0\377\377'
check 'Parquet' bad 'pandas.read_parquet' 'PAR1\25\4\0'
check 'UTF-16' bad 'iconv -f UTF-16' '\377\376p\0r\0e\0'
check 'a NUL' bad 'e.csv:2: a NUL' '1,2,3\n1,2,3\0004\n'
check 'a row past the limit' bad 'limit of 4 MiB' '1,2,3\n%5000000d\n'
check 'control characters are not sent to the terminal' bad '\u001b' '1,2,3\n1,2,\033[2J\n'

check 'no transmitters, no graph' refuses 1 '--signs excitatory' import '1,2,3\n'
check 'random signs need a seed' refuses 2 '--seed' import '1,2,3\n' --signs random
random_signs () {
  exits 0 import '1,2,1\n3,4,1\n5,1,1\n' --signs random --inhibitory 40 --seed 1 &&
    described g.npz '.neuron_signs == {excitatory: 3, inhibitory: 2, none: 0}'
}
check 'random signs have their share' random_signs
voting='pre,post,count,nt_type\n1,2,5,GABA\n1,3,5,GLUT\n2,1,5,GABA\n2,3,6,ACH\n3,1,2,HIS\n'
check 'most contacts name the transmitter, and a tie is unclear' gives \
  '[.transmitters[].name] == ["unclear", "acetylcholine", "histamine"] and .kept.edges == 2' "$voting" --sign unknown=0
check 'a sign can be given' gives '.kept.edges == 3' "$voting" --sign histamine=-1 --sign unknown=0
check 'a sign for no transmitter' refuses 1 "'glutmate'" import "$voting" --sign glutmate=+1

printf 'Neuron table,,\nroot_id,super_class,side\n1,central,Left\n2,central,right\n3,optic,left\n' >a.csv
printf '4,central,left\n9,central,left\n' >>a.csv
printf 'bodyId;type;NT\n4;KC;ach\n2;KC;Glut\n1;PN;\n3;T4;DA\n' >b.csv
ring='pre,post,count,type\n1,2,3,chemical\n1,2,2,electrical\n2,4,4,chemical\n4,1,8,chemical\n3,4,1,chemical\n'
joined () { joined_test=$1; shift; gives "$joined_test" "$ring" --neurons a.csv --neurons b.csv --sign unknown=0 --directed "$@"; }
check 'tables are joined, and kinds said to be summed' joined \
  '.graph.neurons == 4 and .dropped.no_sign.contacts == 6 and .sources[2].kinds_summed'
check 'filters on several tables' joined '.graph.neurons == 2 and .kept.contacts == 4' \
  --where superclass=central --where type=KC
check 'alternatives and exclusions' joined '.graph.neurons == 3 and .dropped.not_eligible.rows == 1' \
  --where side=left --where side=right --where 'type!=T4'
check 'an edge filter' joined '.dropped.edge_filter.contacts == 2 and (.sources[2].kinds_summed | not)' \
  --where-edge type=chemical
check 'pairs are summed before the threshold' joined '.dropped.few_contacts | .pairs == 2 and .contacts == 5' \
  --min-contacts 5
printf 'Root Id\n4\n1\n77\n' >ids.txt
printf 'note;root_id\nx;4\ny;1\n' >ids.csv
check 'a column of ids' joined '.graph.neurons == 2' --ids ids.csv
printf '4,5\n1,6\n' >ids.csv
check 'two columns of ids' bad 'one column or one row' "$ring" --ids ids.csv
check 'a list of ids' joined '.graph.neurons == 2 and .neurons.listed_but_unknown == 1' --ids ids.txt
printf 'A,B\n' >names.txt
named_list () {
  exits 0 flm-study graph import names.csv --ids names.txt --signs excitatory -o l.npz &&
    holds '.names == ["A", "B"] and .dropped.not_eligible.rows == 1' l.card.json
}
printf 'A,B,1\nB,C,1\n' >names.csv
check 'a list of names' named_list
check 'the share that a selection cut' described g.npz \
  '.selection | .cut_share == 10 / 18 and .boundary_contacts == 10'
check 'the top, and its boundary' joined '.selection | .cut_contacts == 10 and .boundary_share == 10 / 18' --top 2
gaps () {
  joined '.graph.neurons == 5' --top 5 &&
    grep -q '^Neurons without a cell type.*: 1\.$' out && grep -q '^Neurons without an edge: 2\.$' out
}
check 'neurons that only fill the top are pointed out' gaps
check 'a mistyped value' bad "the column holds 'central', 'optic'" "$ring" --neurons a.csv --where superclass=centrl
check 'a mistyped column' bad "there are 'root_id'" "$ring" --neurons a.csv --where hemisphere=left
check 'too few neurons' bad 'only 5 are eligible' "$ring" --neurons a.csv --top 6
check 'too many pools' bad '4 neurons cannot fill 5 pools' "$ring" --pools 5
check 'a table of other neurons' bad 'none of its ids' '11,12,1\n' --neurons a.csv
printf 'id,type\n1,KC\n1,PN\n' >twice.csv
check 'a table that contradicts itself' bad 'twice.csv:3: an earlier row' "$ring" --neurons twice.csv
check 'an input is never replaced' refuses 1 'would replace an input' \
  flm-study graph import e.csv --neurons a.csv -o ./a.csv

# real TEST FILE OPTION...
real () {
  real_test=$1 real_file=$data/$2
  shift 2
  exits 0 flm-study graph import "$real_file" -o g.npz "$@" && holds "$real_test"
}
if test -n "${FLM_TEST_DATA-}"; then
  data=$FLM_TEST_DATA/data/connectomes
  check 'the Codex downloads' real '.read.rows == 999 and .neurons.in_tables == 139255' \
    flywire_codex_connections_example.tsv --neurons "$data/flywire_codex_neurons.csv.gz" \
    --neurons "$data/flywire_codex_classification.csv.gz"
  check 'the hemibrain' real '.read.rows == 13347 and .graph.edges == 12767' \
    hemibrain_PN2KC_Connectivity.csv --neurons "$data/hemibrain_v1.2_traced-neurons.csv" --signs excitatory
  check 'the worm' real '.graph.neurons == 448 and .sources[0].rows_by_kind == {chemical: 4681, electrical: 2698}' \
    celegans_herm_full_edgelist.csv --signs excitatory
  cut -d, -f1,2 "$data/celegans_herm_full_edgelist.csv" | tr , '\n' | grep -v '[[:lower:]]' >neurons.txt
  check "the manual's worm has only neurons" real '.graph.neurons == 298' \
    celegans_herm_full_edgelist.csv --ids neurons.txt --where-edge Type=chemical --signs excitatory
  check "the larva's annotations" real '.neurons.in_tables == 2610 and (.annotations | index("side"))' \
    larva_Winding2023_edges_derived.csv --signs excitatory \
    --neurons "$data/larva_Winding2023_Supplementary-Data-S1.zip" \
    --neurons-member Supplementary-Data-S1/annotations.csv
  check "the larva's list" real '.graph.neurons == 2952 and .graph.edges == 110677' \
    larva_Winding2023_edges_derived.csv --signs excitatory
  check "the larva's matrix" real ".graph.wiring_sha256 == \"$(wiring)\"" \
    larva_Winding2023_Supplementary-Data-S1.zip --signs excitatory --matrix rows-presynaptic \
    --member Supplementary-Data-S1/all-all_connectivity_matrix.csv
else
  skip 'measured connectomes' 'FLM_TEST_DATA is not set'
fi
finish
