#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# Each piece of advice that flm-study graph import gives is followed here, and gives the right graph.

# shellcheck source=tests/graph/import.sh
. "${top_srcdir:?}/tests/graph/import.sh"

# follows ADVICE MORE 'NEURONS, EDGES, CONTACTS' FORMAT OPTION...: the import is refused with ADVICE, and
# gives that size once ADVICE and MORE are typed after it.
follows () {
  follows_advice=$1 follows_more=$2 follows_size=$3
  shift 3
  refuses 1 "$follows_advice" import "$@" &&
    eval "exits 0 import \"\$@\" $follows_advice $follows_more" && sized "$follows_size"
}
sized () { holds "[.graph.neurons, .kept.edges, .kept.contacts] == [$1]"; }
unsigned () { follows "$@" --signs excitatory; }

# mends TEXT FORMAT MENDED: the first file is refused with TEXT, which makes it the second, of two edges.
mends () {
  mends_text=$1 mends_before=$2 mends_after=$3
  shift 3
  bad "$mends_text" "$mends_before" "$@" && gives '.kept.edges == 2' "$mends_after" "$@" --signs excitatory
}
table () { printf '%b' "$1" >n.csv; }

check '0,1,2 as a header' unsigned --header '' '2, 1, 5' '0,1,2\n7,8,5\n'
check '0,1,2 as data' unsigned --no-header '' '4, 2, 7' '0,1,2\n7,8,5\n'
check 'with an index' unsigned --header '' '2, 1, 5' ',0,1,2\n0,7,8,5\n'
check 'words as a header' unsigned --header '' '2, 1, 1' 'a,b\nC,D\n' --unweighted
check 'words as data' unsigned --no-header '' '4, 2, 2' 'a,b\nC,D\n' --unweighted
check 'unknown names in order' unsigned --header '' '2, 1, 3' 'a,b,c\n1,2,3\n'
check 'unknown names' unsigned --pre-column 'b --post-column a --count-column 3' '2, 1, 3' 'a,b,c\n1,2,3\n'
check 'two columns' unsigned --unweighted '' '3, 2, 2' '1 2\n2 3\n'
check 'no counts' unsigned --count-column size '2, 1, 4' 'pre,post,size\n1,2,4\n'
check 'NetworkX without weights' unsigned --unweighted '' '3, 2, 2' '1 2 {}\n2 3 {}\n'
check 'two counts' unsigned '--count-column 4' '' '2, 1, 4' 'pre,post,count,weight\n1,2,3,4\n'
check 'many columns' unsigned --pre-column '1 --post-column 2 --count-column 4' '3, 2, 5' 'A,B,x,2\nB,C,x,3\n'
check 'cells given as names' unsigned --header '' '2, 1, 3' 'A,B,2\nB,C,3\n' --pre-column A --post-column B
check 'a matrix' unsigned '--matrix rows-postsynaptic' '' '3, 2, 3' ',A,B,C\nA,0,1,0\nB,0,0,0\nC,2,0,0\n'
symmetric='0 1 2\n1 0 5\n2 5 0\n'
check 'numbers as labels' unsigned --header '' '2, 2, 10' "$symmetric" --matrix rows-presynaptic
check 'numbers as values' unsigned --no-header '' '3, 6, 16' "$symmetric" --matrix rows-presynaptic
check 'ids above' unsigned --header '' '2, 2, 7' '71,93\n0,3\n4,0\n' --matrix rows-presynaptic
check 'ids at the left' unsigned --no-header '' '2, 2, 7' '71,0,3\n93,4,0\n' --matrix rows-presynaptic
check 'empty zeros' unsigned --no-header '' '3, 4, 13' ',5,5\n1,,\n2,,\n' --matrix rows-presynaptic
check 'a neuron like a sum' unsigned --names '' '4, 5, 10' ',A,B,M\nA,0,2,2\nC,1,2,3\nB,0,0,0\n' \
  --matrix rows-presynaptic
check 'a sum like a neuron' mends 'call it Total' ',A,B,Alle\nC,1,2,3\nA,0,0,0\n' ',A,B,Total\nC,1,2,3\nA,0,0,0\n' \
  --matrix rows-presynaptic

check 'padded names' unsigned --names '' '2, 1, 1' 'pre,post,n\nVB01,VB1,1\n'
check 'names in two cases' unsigned --names '' '2, 1, 1' 'pre,post,n\nAVA,ava,1\n'
check 'names among numbers' unsigned --names '' '2, 1, 1' 'pre,post,n\n1,AVA,1\n'
check 'an id with a point' unsigned --names '' '2, 1, 1' 'pre,post,n\n1.5,2,1\n'
check 'a neuron called Sum' unsigned --names '' '2, 1, 1' 'pre,post,n\nSuM,CA2,1\n'
check 'a row of sums' mends 'delete what it labels' 'A,B,1\nB,A,2\nTotal,All,3\n' 'A,B,1\nB,A,2\n'
check 'a name like a comment' mends 'in quotation marks' 'A,B,1\n# 2,A,2\n' 'A,B,1\n"# 2",A,2\n'
check 'a row above the header' mends "begin it with '# '" 'a,b,3\npre,post,n\nA,B,1\nB,A,1\n' \
  '# a,b,3\npre,post,n\nA,B,1\nB,A,1\n'
check 'a comment with other columns' mends 'mend it' '# post pre\n1 2 3\n2 1 3\n' '# post pre n\n1 2 3\n2 1 3\n'
check 'thousands' mends 'remove it' '1;2;1.000\n2;1;1\n' '1;2;1000\n2;1;1\n'
check 'three decimals' mends 'a fourth decimal' '1;2;1,125\n2;1;1\n' '1;2;1,1250\n2;1;1\n'
converts () {
  printf '1,2,3\n' | iconv -t UTF-16 >"it's.txt" && refuses 1 iconv flm-study graph import "it's.txt" -o g.npz &&
    eval "$(sed 's/.*convert it with: //' err)" &&
    exits 0 flm-study graph import "it's.txt.csv" --signs excitatory -o g.npz && sized '2, 1, 3'
}
check 'UTF-16' converts

pair='1,2,3\n2,1,4\n'
check 'no transmitters' follows '--signs excitatory' '' '2, 2, 7' "$pair"
check 'random signs' follows '--signs random --inhibitory 30 --seed 1' '' '2, 2, 7' "$pair"
table 'id,chemistry\n1,ACH\n2,GABA\n'
check 'their column' follows --transmitter-column chemistry '2, 2, 7' "$pair" --neurons n.csv
sed 's/chemistry/nt/' n.csv >all.csv
table 'id,nt\n1,ACH\n'
check 'unknown ones: another table' follows --neurons all.csv '2, 2, 7' "$pair" --neurons n.csv
check 'a sign' follows '--sign unknown=+1' '' '2, 2, 7' "$pair" --neurons n.csv
check 'none' follows '--sign unknown=0' '' '2, 1, 3' "$pair" --neurons n.csv
check 'or no transmitters' follows '--signs excitatory' '' '2, 2, 7' "$pair" --neurons n.csv
check 'a doubtful one' follows "--sign 'ACh'\\''s kin=+1'" '' '2, 1, 3' "pre,post,n,nt\n1,2,3,ACh's kin\n"
check 'both signs' follows '--signs excitatory' '' '3, 2, 7' '1,2,3\n1,3,-4\n'
check 'a sign against a transmitter' follows "--sign 'acetylcholine=-1'" '' '2, 1, 3' '1,2,-3\n' --neurons n.csv

table 'segment,type\n1,a\n2,b\n'
check 'no ids' unsigned --id-column segment '2, 2, 7' "$pair" --neurons n.csv
table ',segment\n0,1\n1,2\n'
check 'an index or ids' unsigned '--id-column 2' '' '2, 2, 7' "$pair" --neurons n.csv
table 'root_626,root_888\n8,1\n9,2\n'
check 'two releases' unsigned '--id-column 2' '' '2, 2, 7' "$pair" --neurons n.csv
table 'id,other\n8,1\n9,2\n'
check 'other ids' unsigned --id-column other '2, 2, 7' "$pair" --neurons n.csv
table 'who,what\nA,x\nB,y\n'
check 'a table of words' unsigned --id-column who '2, 1, 3' 'A,B,3\n' --neurons n.csv

regions () {
  set -- "pre,post,roi,weight\n1,2,a'L(R),10\n1,2,MB(R),10\n" --signs excitatory
  exits 0 import "$@" && grep -q "summed over 'roi'" out &&
    eval "exits 0 import \"\$@\" $(sed -n 's/.*as with \(.*\)\.$/\1/p' out)" && sized '2, 1, 10' &&
    ! grep -q summed out
}
check 'regions' regions
finish
