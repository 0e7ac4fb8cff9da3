#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# The book holds every source, tests cite its invariants, and it and the manual are sound Texinfo.
# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"

sed -n 's/^@include //p' "$top_srcdir/doc/book.texi" | (cd "${top_builddir:?}/doc" && xargs cat) >woven
sed -n 's/^@node //p' woven | sort >sections
(cd "$top_srcdir/src" && find -- * -name '*.[ch]' -o -name '*.cl') | sort >sources
check "every source is one section of the book" diff sources sections

sed -n 's/^@findex //p' woven | sort -u >indexed
find "$top_srcdir/src" -name '*.h' -exec cat {} + | grep -oE '\<(flm_[a-z0-9_]+ \(|Flm[A-Za-z0-9]+)' | tr -d ' (' |
  sed 's/\(Flm..*\)List$/\1/' | grep -vx FlmExample | sort -u | comm -23 - indexed >absent
check "every function and type that a header names is in the index" diff /dev/null absent

# Both lists have lines such as "base/lock.h 2".
awk '/^@node/ { source = $2 }  /^@enumerate$/ { listing = 1; item = 0 }  /^@end enumerate/ { listing = 0 }
  listing && /^@item/ { print source, ++item }' woven | sort >invariants
grep -h 'Holds ' "$top_srcdir"/tests/*/test-*.c "$top_srcdir"/tests/*/test-*.sh |
  grep -oE '[^ ]+ [0-9]+(, [0-9]+)*' | tr -d , |
  awk '{ for (i = 2; i <= NF; i++) print $1, $i }' | sort -u >cited
comm -13 invariants cited >unknown
check "every citation names an invariant" diff /dev/null unknown
comm -23 invariants cited >uncited
check "every invariant is cited by a test" diff /dev/null uncited
check "the book names the tests after each list of invariants" \
  test "$(grep -c '^Held by @' woven)" = "$(grep -c ' 1$' invariants)"

is_silent () {
  exits 0 makeinfo --no-split -I "$top_builddir/doc" -o info "$top_srcdir/doc/$1" && test ! -s err
}
if command -v makeinfo >/dev/null; then
  check "makeinfo is silent on the book" is_silent book.texi
  check "and on the manual" is_silent flm.texi
else
  skip "makeinfo is silent" "makeinfo is not installed"
fi
finish
