#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# What -o of graph import and graph rewire may replace.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"

awk 'BEGIN { for (i = 0; i < 200; i++) print 1 + i % 40, (i * i + int(i / 40)) % 41, 1 + i % 7 }' >e.txt
import () { flm-study graph import e.txt --signs excitatory -o "$@"; }
rewire () { flm-study graph rewire g.npz --seed 1 -o "$@"; }

# keeps FILE TEXT COMMAND...: COMMAND is refused with TEXT, and FILE is as it was.
keeps () {
  keeps_file=$1
  shift
  cp "$keeps_file" before && refuses 1 "$@" && cmp before "$keeps_file"
}
again () { exits 0 "$@" && exits 0 "$@"; }

check 'an import replaces an import' again import g.npz
check 'a null replaces a null' again rewire n.npz
check 'an import does not replace a null' keeps n.npz --force import n.npz
import h.npz --top 30 >/dev/null
check 'a null does not replace an import' keeps h.npz --force rewire h.npz
echo precious >notes.txt
check 'nor any other file' keeps notes.txt --force import notes.txt
check 'unless forced' exits 0 import notes.txt --force
cp h.npz bare.npz
check 'a graph without a card is kept' keeps bare.npz --force import bare.npz
cp g.card.json bare.card.json
check "so is one with another graph's card" keeps bare.npz --force import bare.npz
echo '{}' >new.card.json
check "a file in the card's place is kept" keeps new.card.json --force import new.npz
check "force spares the input's card" keeps g.card.json 'replace an input' rewire g.card.json --force
check 'also from the new card' keeps g.card.json 'replace an input' rewire g --force
check "and a namesake's card" keeps h.card.json 'replace an input' import h
mkdir -p study/prepared && : >study/identity.json && cp g.npz g.card.json study/prepared
check "a study's records are kept" keeps study/prepared/g.npz "study's records" import study/prepared/g.npz
finish
