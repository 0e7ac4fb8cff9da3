# SPDX-License-Identifier: GPL-3.0-or-later
# Tools for the documents and the tests.  A tarball builds and installs without any of them.

AC_DEFUN([FLM_OPTIONAL_TOOLS], [
# help2man runs the programs.  Without it there are only the pages that a tarball brings.
AC_ARG_VAR([HELP2MAN], [the program that makes the man pages])
AS_IF([test "$cross_compiling" = no], [AC_CHECK_PROGS([HELP2MAN], [help2man])])
AM_CONDITIONAL([HAVE_HELP2MAN], [test -n "$HELP2MAN"])
AM_CONDITIONAL([PROGRAM_PAGES], [test -n "$HELP2MAN" || test -f "$srcdir/doc/flm-study.1"])

AC_CHECK_PROGS([PDFTEX], [pdftex])
AM_CONDITIONAL([HAVE_TEX], [test -n "$PDFTEX"])

AC_CHECK_PROGS([JQ], [jq])
AS_IF([test -z "$JQ"],
  [AC_MSG_WARN([without jq (Debian package jq), make check skips most tests of the commands])])
])
