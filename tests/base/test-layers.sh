#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# The order of the layers, as Makefile.am lists them, and the oracle's independence.
# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"

# includes_only LAYER ALLOWED: LAYER has sources, and they include from no folder but those.
includes_only () {
  grep -H '^#include "[a-z]*/' "$top_srcdir/src/$1"/*.[ch] >includes &&
    ! grep -vE "#include \"($2)/" includes
}

allowed=
sed -n 's|^include src/\(.*\)/local.mk$|\1|p' "$top_srcdir/Makefile.am" >layers
while read -r layer; do
  allowed=${allowed:+$allowed|}$layer
  check "$layer includes only downward" includes_only "$layer" "$allowed"
done <layers
check "every folder is a layer" test "$(sort layers)" = "$(ls "$top_srcdir/src")"
check "the oracle shares nothing with the tuned models" includes_only oracle 'base|graph|oracle'
finish
