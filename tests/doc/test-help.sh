#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# The manual against the programs, and what is made from it and from --help: man pages and completion.
# shellcheck disable=SC2016 # Dollars are for bash.
# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"

# page NAME: the path of a man page, built or distributed.
page () {
  find "${top_builddir:?}/doc/$1" "$top_srcdir/doc/$1" 2>/dev/null | head -n 1
}

# holds_options PROGRAM: its page has an entry for each option in its commands' sources.
holds_options () {
  sed -n 's/.*{ "\([a-z0-9-]*\)", [^,]*, [^,]*, G_OPTION_ARG.*/--\1/p' \
    "$top_srcdir/src/cli/${1#flm-}"/*.c | sort -u >options
  grep -A1 '^\.[THI]P' "$(page "$1.1")" | sed 's/\\f.//g; s/\\//g' | grep -o -e '--[a-z0-9-]*' |
    sort -u | comm -23 options - >absent
  test -s options && diff /dev/null absent
}

for program in flm-study flm-audit; do
  if test -n "$(page $program.1)"; then
    check "the page of $program has every option" holds_options $program
  else
    skip "the page of $program" "help2man is not installed"
  fi
done

# mentioned WORDS FILE...: each line of WORDS stands in a FILE.  Prints those that do not.
mentioned () {
  words=$1
  shift
  test -s "$words" && cat "$@" | tr -cs 'a-z0-9_-' '\n' >vocabulary && ! grep -vxF -f vocabulary "$words"
}

for program in flm-study flm-audit; do
  FLM_PROGRAM=$program sh "$top_srcdir/build-aux/whole-help" --help
done >help
grep -o -e '--[a-z][a-z-]*' help | grep -vx -e --version >offered
check "the manual has every option" mentioned offered "$top_srcdir"/doc/manual/*.texi
# The others are configure's and sbatch's.
sed -n 's/^@item\(x\)\{0,1\} \(--.*\)/\2/p; /@option{--/p' "$top_srcdir"/doc/manual/*.texi |
  grep -o -e '--[a-z][a-z-]*' | grep -vxE -e '--(with-cblas|without-libcurl|without-opencl|cpus-per-task)' >described
check "  and no other" mentioned described help
sed -n 's/^\(flm-[a-z ]*[a-z]\) \([A-Z].*\)\{0,1\}:$/@item @code{\1} /p' help >commands
check "its table of commands is complete" \
  test "$(grep -cF -f commands "$top_srcdir/doc/manual/overview.texi")" = "$(grep -c '^flm-.*:$' help)"
cat "$top_srcdir"/src/declaration/*.c | tr -d '\n' | grep -o 'FLM_WORDS ([^)]*)' |
  grep -o '"[a-z0-9_]*"' | tr -d '"' | grep -vE '^(http|rules)' >keys
grep -o '"[a-z_.]*",' "$top_srcdir/src/spec/settings.h" | grep -v '^"rules' | tr -d '",' | tr . '\n' >>keys
check "it has every key of a declaration" mentioned keys "$top_srcdir/doc/manual/declaration.texi"

check "no Texinfo is left in the declaration's page" exits 1 grep @ "$(page flm-declaration.5)"
check "half a command is told the other half" refuses 2 'import rewire describe' flm-study graph

# offers WANTED WORD...: completing the last WORD gives WANTED.
offers () {
  wanted=$1
  shift
  test "$wanted" = "$(bash -c '. "$top_srcdir/doc/completion.bash"
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _flm_complete "$1" "${!#}" "${COMP_WORDS[COMP_CWORD - 1]}"
    echo "${COMPREPLY[*]}"' bash "$@")"
}

if command -v bash >/dev/null; then
  check "commands are completed" offers 'fetch freeze' flm-study f
  check "in both programs" offers verify flm-audit v
  check "a first word is offered once" offers graph flm-study gr
  check "and then its second words" offers 'describe import rewire' flm-study graph ''
  check "options are the command's own" offers '--where --where-edge' flm-study graph import x --wh
  check "with those that have a letter too" offers --output flm-audit bundle --outp
  check "fixed values are completed" offers 'records replay rescore' flm-audit verify x --level ''
  check "also after an equals sign" offers 'token total' flm-study eval --by = to
  check "and after a phrase" offers 'rows-postsynaptic rows-presynaptic' flm-study graph import --matrix r
  check "and so are the shipped declarations" offers 'template topology' flm-study init x --from t
  check "other values are left to the shell" offers '' flm-study graph import --neurons ''
  check "operands are left to the shell" offers '' flm-study run f
else
  skip "completion" "bash is not installed"
fi
finish
