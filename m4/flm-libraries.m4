# SPDX-License-Identifier: GPL-3.0-or-later
# Libraries.  Everything that is missing is named in one message.

# FLM_MISSING(WHAT, DEBIAN-PACKAGE)
AC_DEFUN([FLM_MISSING], [flm_missing="$flm_missing
  $1 (Debian package $2)"])

# FLM_REQUIRE(PREFIX, MODULE, DEBIAN-PACKAGE)
AC_DEFUN([FLM_REQUIRE], [PKG_CHECK_MODULES([$1], [$2], [], [FLM_MISSING([$2], [$3])])])

AC_DEFUN([FLM_STOP_IF_MISSING],
  [AS_IF([test -n "$flm_missing"], [AC_MSG_ERROR([these libraries are missing:$flm_missing])])])

# FLM_CBLAS: put the chosen CBLAS in the place of GSL's own in GSL_LIBS.
AC_DEFUN([FLM_CBLAS], [
AC_ARG_WITH([cblas],
  [AS_HELP_STRING([--with-cblas=NAME],
     [link GSL with -lNAME @<:@openblas if it is there, else gslcblas@:>@])],
  [], [with_cblas="openblas gslcblas"])
flm_cblas=
for flm_name in $with_cblas; do
  AC_CHECK_LIB([$flm_name], [cblas_sgemm], [flm_cblas=$flm_name; break])
done
AS_IF([test -z "$flm_cblas"], [AC_MSG_ERROR([no cblas_sgemm in: $with_cblas])])
GSL_LIBS=`AS_ECHO(["$GSL_LIBS"]) | sed "s/-lgslcblas/-l$flm_cblas/"`
AC_DEFINE_UNQUOTED([FLM_CBLAS_NAME], ["$flm_cblas"], [The CBLAS that GSL is linked with.])
])
