#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# One graph in the shapes that labs export it, and what is no part of a graph.

# shellcheck source=tests/graph/import.sh
. "${top_srcdir:?}/tests/graph/import.sh"

# like FORMAT OPTION...: what follows must give the wiring of this file.
like () { import "$@" --signs excitatory >/dev/null && clean=$(wiring); }
by_row () { same "$@" --matrix rows-presynaptic; }
table () { printf '%b' "$1" >n.csv; }

like 'pre,post,count\n1,2,9\n2,3,4\n3,3,1\n'
check "the counts of pandas' groupby" same 'post,pre,0\n2,1,9\n3,2,4\n3,3,1\n'
check "dplyr's" same 'pre,post,n\n1,2,9\n2,3,4\n3,3,1\n'
check 'a last resort is no rival' same 'n,pre,post,weight\n5,1,2,9\n6,2,3,4\n7,3,3,1\n'
check 'columns by number' same 'x\t9\t2\t1\nx\t4\t3\t2\ny\t1\t3\t3\n' \
  --pre-column 4 --post-column 3 --count-column 2
check 'the rest in order' same '2 1 9\n3 2 4\n3 3 1\n' --pre-column 2
check 'numbers under unknown names' same 'a,b,c\n2,1,9\n3,2,4\n3,3,1\n' \
  --pre-column 2 --post-column 1 --count-column 3
check "pandas' names as names" same '0,1,2\n2,1,9\n3,2,4\n3,3,1\n' \
  --pre-column 1 --post-column 0 --count-column 2
check "R's row names" same '"pre" "post" "weight"\n"7" 1 2 9\n"8" 2 3 4\n"11" 3 3 1\n'
check 'the same, unquoted' same 'pre\tpost\tweight\n1\t1\t2\t9\n2\t2\t3\t4\n3\t3\t3\t1\n'
check 'a column that the header forgot' bad 'expected 3 cells' 'pre,post,count\n5,2,9,1\n2,3,4,1\n'
check 'a header repeated by cat' same 'pre,post,count\n1,2,9\n\357\273\277pre,post,count\n2,3,4\n3,3,1\n'
check 'a labelled comment' same '# columns: post pre count\n2,1,9\n3,2,4\n3,3,1\n'
check 'prose in comments' same '# from "A to B\n1 2 9\n# 7 7 7\n2 3 4\n3 3 1\n'
check 'a row that is commented out' same '1,2,9\n# 7,7,7\n2,3,4\n3,3,1\n'
check 'a column called #' same '#,pre,post,count\n#,1,2,9\n#,2,3,4\n#,3,3,1\n'
check 'NetworkX' same "1 2 {'weight': 9}\n2 3 {'weight': 4.0}\n3 3 {'weight': 1}\n"
check 'NetworkX with NumPy, commas and a filter' same \
  "1,2,{'a': 'x, y', 'weight': np.int64(9)}\n2,3,{'weight': 4}\n3,3,{'weight': 1}\n3,1,{'a': 'z', 'weight': 1}\n" \
  --where-edge 'a!=z'
check 'Matrix Market' same '%%%%MatrixMarket matrix coordinate real general\n%% a "b\n3 3 3\n1\t2  9\n2 3 4\n3 3 1\n'
check 'Matrix Market, cut short' bad 'not what its first row promises' \
  '%%%%MatrixMarket matrix coordinate real general\n3 3 3\n1 2 9\n'
check 'a matrix with sums' by_row 'pre,2,3,All\n1,9,0,9\n2,0,4,4\n3,,1,1\nAll,9,5,14\n'
check 'with sums in one direction' by_row ',1,2,3,Total\n1,0,9,0,9\n2,0,0,4,4\n3,0,0,1,1\n'
check 'a rectangle with missing cells' by_row ',3,2\n1,NA,9\n2,4,NA\n3,1,nan\n'
check "R's labels" by_row '"","X1","X2","X3"\n"1",0,9,0\n"2",0,0,4\n"3",0,0,1\n'
check 'labels above only' by_row '1,2,3\n0,9,0\n0,0,4\n0,0,1\n'
table 'id,type\n1,\n2,\n3,\n'
check 'no labels, counted as the table counts' by_row '0 9 0\n0 0 4\n0 0 1\n' --neurons n.csv
for none in NA nan None NULL ''; do
  check "'$none' is no neuron" same "1,2,9\n2,$none,5\n2,3,4\n$none,1,5\n3,3,1\n"
done
check 'their rows are counted' holds '.dropped.no_neuron | .rows == 2 and .contacts == 10'
check 'nor in a matrix' by_row ',2,3,NA\n1,9,0,1\n2,0,4,2\n3,0,1,0\n'
check "nor is CAVE's 0" same 'pre_pt_root_id,post_pt_root_id,n\n0,1,7\n1,2,9\n2,3,4\n3,3,1\n3,0,2\n'
check 'under any name' gives '.graph.neurons == 2' \
  'pre,post,n\n0,864691135000000011,7\n864691135000000011,864691135000000023,1\n' --signs excitatory
check 'elsewhere 0 is an id' gives '.graph.neurons == 2' 'pre,post,n\n0,1,7\n' --signs excitatory

like 'pre,post,count\nA,B,9\nA,C,2\nB,C,4\nC,A,1\n'
check 'a first row of names is kept' same 'A B 9\nA C 2\nB C 4\nC A 1\n'
check 'sums in another language' by_row 'x,A,B,C,Summe\nA,0,9,2,11\nB,0,0,4,4\nC,1,0,0,1\nSumme,1,9,6,16\n'
check 'names above only' by_row 'A,B,C\n0,9,2\n0,0,4\n1,0,0\n'
for corner in '' 'x'; do
  check "a separator ends each row but the first, under '$corner'" by_row \
    "$corner,A,B,C\nA,0,9,2,\nB,0,0,4,\nC,1,0,0,\n"
done
check "R's short first row" by_row 'A,B,C\nA,0,9,2\nB,0,0,4\nC,1,0,0\n'
check 'the same, with an empty last column' gives '.kept.contacts == 13 and .graph.neurons == 3' \
  'A,B,C\nA,,9,\nB,4,,\nC,,,\n' --matrix rows-presynaptic --signs excitatory
check 'names at the left only' by_row 'A,0,9,2\nB,0,0,4\nC,1,0,0\n'
check 'names that begin with #' gives '.names == ["#1", "#2"] and .kept.edges == 2' '#1,#2,3\n#2,#1,4\n' \
  --signs excitatory
check 'two columns' gives '.kept.edges == 3' 'A B\nB C\nC D\n' --unweighted --signs excitatory
check 'a rectangle without labels' bad 'must be square' '0 5 5\n0 0 7\n' --matrix rows-presynaptic

like 'pre,post,count\n100000,12000000,3\n'
check "R's exponents" same 'pre,post,count\n1e+05,1.2e+07,3\n'
check "but not C's" bad 'lost digits' 'pre,post,count\n1.23457e+06,1,3\n'
check "nor a spreadsheet's" bad 'lost digits' 'pre,post,count\n8.6E+11,1,3\n'

like 'pre,post,count\n1,2,5\n2,1,5\n2,3,7\n3,2,7\n3,3,2\n'
check 'undirected rows' same 'Source,Target,Type,Weight\n1,2,Undirected,5\n3,2,Undirected,7\n3,3,Undirected,2\n'
check 'their contacts add up' holds '.read.contacts == 26 and .read.mirrored_contacts == 12'
check 'a pair listed both ways' same 'pre,post,x,count\n1,2,Gap junction,5\n2,1,EJ,5\n2,3,electrical,7\n3,3,Send,2\n'
check 'a chemical row is no reverse' same \
  'pre,post,type,count\n1,2,electrical,3\n2,1,chemical,2\n1,2,chemical,2\n2,3,electrical,7\n3,3,chemical,2\n'
check '--undirected' same '1,2,5\n2,3,7\n3,3,2\n' --undirected
check 'a triangle' by_row ',1,2,3\n1,0,5,0\n2,0,0,7\n3,0,0,2\n' --undirected
check 'a symmetric Matrix Market array' same '%%%%MatrixMarket matrix array integer symmetric\n3 3\n0\n5\n0\n0\n7\n2\n'
check '--directed' gives '.kept.edges == 1' 'pre,post,type,n\n1,2,electrical,3\n' --directed --signs excitatory

import 'pre,post,count,nt\n1,2,5,ACH\n2,1,3,GABA\n2,3,1,GABA\n' >/dev/null
check 'signed counts' gives ".graph.wiring_sha256 == \"$(wiring)\"" '1,2,5\n2,1,-3\n2,3,-1\n'
check 'fractions' gives '.kept == {edges: 2, contacts: 1.75}' '1;2;0,25\n2;1;1,5\n' --signs excitatory
check 'a threshold for them' gives '.kept.edges == 1' '1,2,0.25\n2,1,0.75\n' --signs excitatory --min-contacts 0.5

ring='pre,post,count\n11,12,5\n12,13,7\n13,11,6\n'
signed='.kept.edges == 3 and ([.transmitters[].neurons] == [1, 2]) and .neurons.kept_without_type == 0'
table 'Root ID,Top in/out region,Predicted NT type,Predicted NT confidence,Verified NT type,Super Class,Primary Cell Type
11,a b,ACH,0.9,,motor,T 1\n12,c d,GABA,0.8,"gaba,sNPF",motor,T2\n13,e f,GABA,0.7,,sensory,T1\n'
check "Codex's present header" gives "$signed" "$ring" --neurons n.csv
check 'measurements are no annotations' holds \
  '.annotations | index("Super Class") and index("type") and (index("Predicted NT confidence") | not)'
table 'root_888,cell_type,neurotransmitter_predicted\n11,a,acetylcholine\n12,b,gaba\n13,c,gaba\n'
check "BANC's" gives "$signed" "$ring" --neurons n.csv
table ',name,type,nt\n11,one,a,ACH\n12,two,b,GABA\n13,three,c,GABA\n'
check 'an index that holds the ids' gives "$signed" "$ring" --neurons n.csv
check 'names, if the edges have names' gives "$signed" 'one,two,1\ntwo,three,1\nthree,one,1\n' --neurons n.csv
table '11 a ACH\n12 b GABA\n13 c GABA\n'
check 'a table without a header' gives "$signed" "$ring" --neurons n.csv \
  --id-column 1 --type-column 2 --transmitter-column 3
table '11,neuron,ACH\n12,neuron,GABA\n13,cell,GABA\n'
check 'a value like a name' gives "$signed" "$ring" --neurons n.csv \
  --id-column 1 --type-column 2 --transmitter-column 3
table 'id,type,nt,class,other\n11,NA,ACH,NA,NA\n12,A,GABA,x,NA\n13,B,GABA,y,nan\n'
check "R's NA is no type or annotation" gives '.neurons.kept_without_type == 1 and (.annotations | index("other") | not)' \
  "$ring" --neurons n.csv
table 'left_id,right_id,celltype,nt\nno pair,11,a,ACH\n12,13,b,GABA\n'
check 'a row for a pair' gives "$signed" "$ring" --neurons n.csv
check 'which tells the side' gives '.graph.neurons == 2 and .kept.contacts == 6' "$ring" --neurons n.csv \
  --where side=right
check 'a fifth may be unknown' gives '.kept.contacts == 8' '11,12,8\n14,11,2\n' --neurons n.csv
check 'and more may be dopamine' gives '.kept.contacts == 1' 'pre,post,n,nt\n1,2,1,ACH\n2,1,9,DA\n'
finish
