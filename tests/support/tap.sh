# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh
# TAP for shell tests.  A test sources this file, runs in a scratch folder with
# the built programs on its PATH, and ends with "finish".

set -u
tap_count=0
tap_scratch=$(mktemp -d) || exit 99
trap 'cd / && chmod -R u+w "$tap_scratch" && rm -rf "$tap_scratch"' EXIT
cd "$tap_scratch" || exit 99
export XDG_CACHE_HOME="$tap_scratch/cache"

# needs PROGRAM: skips the whole file unless PROGRAM is installed.
needs () {
  command -v "$1" >/dev/null && return
  echo "1..0 # SKIP $1 is not installed"
  exit 0
}

# exits STATUS COMMAND...: true if COMMAND exits so.  Its output is left in out and err.
exits () {
  tap_wanted=$1
  shift
  "$@" >"$tap_scratch/out" 2>"$tap_scratch/err"
  test $? = "$tap_wanted"
}

# refuses STATUS TEXT COMMAND...: true if COMMAND exits so, with TEXT in its message.
refuses () {
  tap_status=$1 tap_text=$2
  shift 2
  exits "$tap_status" "$@" && grep -qF -e "$tap_text" "$tap_scratch/err"
}

# check DESCRIPTION COMMAND...: one test, which passes if COMMAND succeeds.
check () {
  tap_count=$((tap_count + 1)) tap_description=$1
  shift
  if "$@" >&2; then
    echo "ok $tap_count - $tap_description"
  else
    echo "not ok $tap_count - $tap_description"
    test ! -f "$tap_scratch/err" || sed 's/^/# /' "$tap_scratch/err"
  fi
}

# skip DESCRIPTION REASON
skip () {
  tap_count=$((tap_count + 1))
  echo "ok $tap_count - $1 # SKIP $2"
}

finish () {
  echo "1..$tap_count"
}
