#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# A failure of the machine says nothing about a study.  Holds audit/audit.h 5.
# shellcheck disable=SC3045 # Every sh that we know has these limits.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
# shellcheck source=tests/support/study.sh
. "$top_srcdir/tests/support/study.sh"

tiny_study s && flm-study run s >made.log 2>&1 && flm-audit verify s --replay-all >right || exit 99

limited () { (ulimit "$1" "$2" && shift 2 && exec timeout 20 flm-audit "$@") >out 2>err; }

# sweep OPTION LEAST STEP: raises a limit until the audit ends.  Below that it must fail at least
# once, and give no opinion; where it ends, it must print what it does without a limit.
sweep () {
  limit=$2 failures=0
  until limited "$1" "$limit" verify s --replay-all; do
    test ! -s out && test -s err && test "$failures" -lt 100 || return
    limit=$((limit + $3)) failures=$((failures + 1))
  done
  test "$failures" -gt 0 && cmp out right
}

# The least address space, to 1 MiB, in which the program starts.
low=0 high=4194304
if limited -v $high --version; then
  while test $((high - low)) -gt 1024; do
    middle=$(((low + high) / 2))
    if limited -v $middle --version; then high=$middle; else low=$middle; fi
  done
  check "too little memory gives no opinion" sweep -v "$high" 8192

  cp -R s large && truncate -s 250M large/results.json
  unmapped () {
    ! limited -v $((high + 200 * 1024)) report large --level records --no-pdf --threads 1 &&
      grep -q 'no opinion: results.json' err && test ! -s out && test ! -e large/report
  }
  check "nor does a record that cannot be mapped, and no report is written" unmapped
else
  skip "too little memory gives no opinion" "this build reserves too much address space"
fi

check "an instruction set that this CPU lacks gives no opinion" \
  refuses 1 'no opinion: FLM_ISA' env FLM_ISA=none flm-audit verify s

if test "$(id -u)" != 0; then
  for name in scores/full-s1.json runs/full-s1/checkpoint-000004.safetensors runs/full-s1 prepared; do
    closed () {
      chmod 0 "s/$name" && exits 1 flm-audit verify s --tap
      chmod u+rwX "s/$name"
      grep -q "no opinion: .*$name: .*ermission denied" err && grep -q '^Bail out!' out
    }
    check "a closed $name gives no opinion" closed
  done
  mkdir -m 0 s/runs/lost+found
  check "closed litter is only litter" exits 0 flm-audit verify s
  rmdir s/runs/lost+found
else
  skip "a closed file gives no opinion" "root opens everything"
fi
finish
