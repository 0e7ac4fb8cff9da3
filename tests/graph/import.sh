# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh disable=SC2059  # files are given as printf formats
# What the tests of flm-study graph import share.  A test sets "clean" to the wiring that it expects.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
needs jq

clean=
holds () { jq -e "$1" "${2:-g.card.json}" >/dev/null; }
wiring () { jq -r .graph.wiring_sha256 g.card.json; }

# import FORMAT OPTION...: imports the edge file that FORMAT prints.
import () {
  printf "$1" >e.csv
  shift
  flm-study graph import e.csv -o g.npz "$@"
}
gives () { gives_test=$1; shift; exits 0 import "$@" && holds "$gives_test"; }
same () { exits 0 import "$@" --signs excitatory && test "$(wiring)" = "$clean"; }
bad () { bad_text=$1; shift; refuses 1 "$bad_text" import "$@" --signs excitatory; }
described () { flm-study graph describe "$1" --json >facts.json && holds "$2" facts.json; }
