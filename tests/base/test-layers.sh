#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# The order of the layers, as Makefile.am lists them; the independence of the oracle and of the
# audit; and that no circle of includes or of calls runs among the files.
# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"

# includes FOLDER: a line "FILE HEADER" for each of our headers that a file under FOLDER includes.
includes () {
  (cd "$top_srcdir/src" && grep -r --include='*.[ch]' '^#include "[a-z]*/' "$1") | sed 's/:#include "/ /; s/".*//'
}

# includes_only FOLDER ALLOWED: it has sources, and they include no header whose name begins otherwise.
includes_only () {
  includes "$1" >found && test -s found && ! grep -vE " ($2)" found
}

allowed=
sed -n 's|^include src/\(.*\)/local.mk$|\1|p' "$top_srcdir/Makefile.am" >layers
while read -r layer; do
  allowed=${allowed:+$allowed|}$layer/
  check "$layer includes only downward" includes_only "$layer" "$allowed"
done <layers
check "every folder is a layer" test "$(sort layers)" = "$(ls "$top_srcdir/src")"
check "the oracle shares nothing with the tuned models" \
  includes_only oracle 'base/|corpus/sequence.h|graph/|spec/|oracle/'
includes audit >found
check "the checks share nothing with the steps that they check, or with the report" \
  exits 1 grep -E ' (prepare|run|use|report)/' found

# has_no_circle: its input has pairs, and they can be put in order.
has_no_circle () {
  cat >pairs && test -s pairs && tsort pairs >/dev/null
}
includes . | sed 's|^\./||' >found
check "no circle of includes" has_no_circle <found

# A line "CALLER CALLEE" for each symbol that one object file takes from another.
calls () {
  (cd "$top_srcdir" && find src -name '*.c') | sed 's/c$/o/' | (cd "${top_builddir:?}" && xargs nm -AP) |
    awk '$2 !~ /^flm_/ { next }  $3 == "U" { uses[$1 " " $2] }  $3 ~ /^[BDRT]$/ { home[$2] = $1 }
      END { for (use in uses) { split(use, part); if (part[2] in home) print part[1], home[part[2]] } }'
}
calls | sort -u >found
check "no circle of calls" has_no_circle <found
finish
