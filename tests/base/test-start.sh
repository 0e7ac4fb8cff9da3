#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# What the programs do before any work: --help and --version, and a start in a small address space
# or with another BLAS.  And what a signal leaves.
# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
# shellcheck source=tests/support/study.sh
. "$top_srcdir/tests/support/study.sh"

flm-study --version >version
check "the version has the GNU form" \
  test "$(sed 's/ [^ ]*$//; 1q' version) $(sed -n '2,$s/ .*//p' version | xargs)" = \
  'flm-study (FLM) Copyright License This There'

# answers FILE WORD...: flm-study WORD... succeeds, prints FILE alone, and makes no study.
answers () {
  wanted=$1
  shift
  exits 0 flm-study "$@" && cmp "$wanted" out && test ! -s err && test ! -e made
}
flm-study init --help >help
check "it is given after a command" answers version init made --version
check "  and after half of one" answers version graph --version
check "  whatever follows" answers version init --version --no-such-option --help
check "so is help" answers help init made -h --no-such-option --version
flm-audit --help >>help
check "which says where bugs go" test "$(grep -c '^Report bugs' help)" = 2
check "an option's value is not taken for it" refuses 2 "called '--help'" flm-study init x --from --help
check "  nor is an operand" exits 0 flm-study init -- --version
check "help that cannot be written is a failure" \
  refuses 1 'cannot write' sh -c 'flm-study init --help >/dev/full'

# within KIB COMMAND...: runs it in so much address space, for a minute of CPU time at most.
within () (
  # shellcheck disable=SC3045 # Every shell has them.
  ulimit -t 60 && ulimit -v "$1" && shift && "$@"
)

# never_hangs KIB...: the tiny study either runs in that space, or is refused for want of it.
never_hangs () {
  for size; do
    tiny_study "in-$size"
    exits 0 within "$size" flm-study run "in-$size" ||
      grep -E 'address space|[Mm]emory|cannot go on|Thread creation' err || return
  done
}

if nm "${top_builddir:?}/flm-study" | grep -q '__[amt]san_init'; then
  skip "a small address space" "a sanitizer needs a vast one"
else
  # A newer OpenBLAS takes a buffer as it is loaded, and itself ends the program if it cannot.
  version_given () { exits 0 within 200000 flm-study --version || grep '^OpenBLAS.*giving up' err; }
  check "the version is given in 200 MB of address space, if BLAS loads" version_given
  check "work is done or refused in a little more" never_hangs 200000 300000 400000
  tiny_study roomy
  check "and done in the space that the refusal advises" exits 0 within 1000000 flm-study run roomy
fi

# The text is so long that preparation is still at work when its first file is there.
tiny_study stopped
sed -i '/^corpus:/s/documents: [0-9]*/documents: 20000/' stopped/study.yaml
interrupted () {
  flm-study prepare stopped &
  until test -e stopped/.prepared-new/study.yaml || ! kill -0 $!; do sleep 0.01; done
  kill -HUP $!
  wait $!
  test $? = 129 && test "$(find stopped -mindepth 1 | LC_ALL=C sort | xargs)" = 'stopped/.lock stopped/study.yaml'
}
if sh -c 'kill -HUP $$' 2>/dev/null; then
  skip "a signal" "SIGHUP is ignored here"
else
  check "a signal leaves nothing of a preparation" interrupted
fi

# Debian's serial OpenBLAS takes the place of the threaded one, and lacks some of its functions.
nm -D "$top_builddir/flm-study" | grep -E ' U (open)?blas_' >needed
check "no function of one BLAS alone is needed" test ! -s needed
finish
