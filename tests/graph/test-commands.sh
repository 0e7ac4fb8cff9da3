#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# flm-study graph rewire and describe.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
needs jq

holds () { jq -e "$1" "${2:-g.card.json}" >/dev/null; }
wiring () { jq -r .graph.wiring_sha256 "${1:-g}.card.json"; }

described () { flm-study graph describe "$1" --json >facts.json && holds "$2" facts.json; }

awk 'BEGIN { for (i = 0; i < 200; i++) print i % 40, (i * i + int(i / 40)) % 41, 1 + i % 7 }' >w.txt
flm-study graph import w.txt --signs excitatory --top 38 -o w.npz >/dev/null
null () {
  exits 0 flm-study graph rewire w.npz --seed 5 --null "$1" -o n.npz &&
    exits 0 env TZ=Asia/Tokyo flm-study graph rewire w.npz --seed 5 --null "$1" -o m.npz &&
    cmp n.npz m.npz && test "$(wiring n)" != "$(wiring w)" &&
    holds ".null.kind == \"$1\" and .measured.graph.wiring_sha256 == \"$(wiring w)\"" n.card.json &&
    described n.npz '.selection.cut_contacts > 0'
}
for kind in rewire rewire_proposals shuffle_weights; do
  check "the null $kind repeats" null $kind
done
check 'a null needs a seed' refuses 2 '--seed' flm-study graph rewire w.npz -o n.npz
check 'a null does not replace its graph' refuses 1 'would replace' \
  flm-study graph rewire w.npz --seed 1 -o w.npz
full_disk () {
  cp n.npz m.npz && (ulimit -f 2 && refuses 1 'm.npz: cannot write' flm-study graph rewire w.npz --seed 6 -o m.npz) &&
    cmp n.npz m.npz && test "$(echo m.npz*)" = m.npz
}
check 'a failed write keeps the old graph' full_disk
cp n.npz w.npz
check "another graph's card is not used" described w.npz '.selection == null'
as_text () { exits 0 flm-study graph describe n.npz && grep -q '^neurons  *38: 38 excitatory' out; }
check 'the description as text' as_text
echo '{"format": 2}' >n.card.json
check 'a newer card' refuses 1 'format 2 needs a later release' flm-study graph describe n.npz
check 'a table is no graph' refuses 1 'no NumPy .npz' flm-study graph describe w.txt

finish
