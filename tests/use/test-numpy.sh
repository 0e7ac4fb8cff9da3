#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# The manual's forward pass in NumPy, against the losses and the states of flm-study eval.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
# shellcheck source=tests/support/study.sh
. "$top_srcdir/tests/support/study.sh"

for python in python3 /usr/bin/python3 ''; do
  "$python" -c 'import numpy' 2>/dev/null && break
done
if test -z "$python"; then
  echo "1..0 # SKIP no python3 has NumPy"
  exit 0
fi

sed -n '/^@smallexample/,/^@end/p' "$top_srcdir/doc/manual/using.texi" |
  sed '/^@[a-z]/d; s/@\([@{}]\)/\1/g' >manual.py
cat >compare.py <<'END'
import csv, sys
from manual import *

sign = np.load("s/prepared/graph.npz")["source_sign"]
model = load("s", sys.argv[1], **eval(f"dict({sys.argv[2]})"))
rows = list(csv.DictReader(open("tokens.csv", encoding="utf-8")))
states = np.load("states.npz")
assert list(states["document_names"]) == ["a.txt:1", "b.txt:1"]
assert list(states["id"]) == [int(row["id"]) for row in rows]
assert list(states["position"]) == [int(row["position"]) for row in rows]
assert list(states["body_ids"]) == list(np.load("s/prepared/graph.npz")["body_ids"])
for document in 0, 1:
    own = states["document"] == document
    ids = states["id"][own]
    h, s, log_p = map(np.array, zip(*model([0, *ids])))
    losses = np.array([float(row["nll"]) for row in rows])[own]
    assert abs(losses + log_p[np.arange(len(ids)), ids]).max() < 1e-4
    assert abs(states["fast"][own] - h[1:]).max() < 1e-5
    assert abs(states["slow"][own] - s[1:]).max() < 1e-5
END

tiny_study s 'seeds: [1]' contrasts: bootstrap: "conditions: {full: {}, \
published: {model: {radius: unscaled, time_constants: ordered}}, \
ports: {model: {radius: 1.2, steps: 3, input: sign=-1, readout: [pool=1, pool=3]}}, \
alone: {lateral: false, slow: false}, flat: {temporal: false, model: {steps: 2}}}"
echo 'Ada hums a tune by the harbour.' >a.txt
echo 'The boat sells herring at dawn.' >b.txt
check "a study with every design" exits 0 flm-study run s

agrees () {
  run=$1 settings=$2
  shift 2
  flm-study eval s "$run" a.txt b.txt --by token --states states.npz "$@" >tokens.csv \
    && "$python" compare.py "$run" "$settings"
}
differs () { ! agrees "$@"; }
check "the defaults" agrees full-s1 ''
check "  but not at another radius" differs full-s1 radius=0.8
check "the published design" agrees published-s1 radius=None
check "ports and steps" agrees ports-s1 'radius=1.2, steps=3, input=["sign=-1"], readout=["pool=1", "pool=3"]'
check "no edges and no slow state" agrees alone-s1 'lateral=False, slow=False'
check "no temporal state" agrees flat-s1 'temporal=False, steps=2'
check "a lesion" agrees full-s1 'lesion=np.flatnonzero(sign < 0)' --lesion sign=-1
finish
