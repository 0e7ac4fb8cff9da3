# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh
# The tiny study, for shell tests.

# tiny_study DIR [LINE...]: declare it in DIR.  A LINE, such as "seeds: [7]", takes the
# place of the one with its key; a key alone, such as "contrasts:", only removes that.
tiny_study () {
  mkdir -p "$1" || return
  tiny_file=$1/study.yaml
  shift
  printf '%s\n' "$@" | cat - "${top_srcdir:?}/tests/support/tiny.yaml" |
    awk -F: '!seen[$1]++ && $2 != ""' >"$tiny_file"
}
