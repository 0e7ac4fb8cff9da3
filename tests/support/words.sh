# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh

# paragraphs SEED COUNT: that many made-up paragraphs, the same with every awk.
paragraphs () {
  awk -v state="$1" -v count="$2" 'BEGIN {
    size = split("the a harbour boat keeper café rows sells =1+1 herring, at dawn. 日本 \"old\"", words)
    for (word = 1; word <= 60 * count; word++) {
      state = (state * 16807 + 1) % 2147483647
      printf "%s%s", words[1 + state % size], word % 60 == 0 ? "\n\n" : word % 12 == 0 ? "\n" : " "
    }
  }'
}
