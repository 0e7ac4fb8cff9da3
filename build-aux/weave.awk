# SPDX-License-Identifier: GPL-3.0-or-later
# Weave C sources into Texinfo: awk -f weave.awk TEST... SOURCE...
#
# A comment that opens with /** at column zero is prose; all else is code.  Each file is a
# section, whose title is the first line of its first such comment.  A numbered list is of
# invariants, and after it stand the tests that cite them, as in "Holds base/lock.h 2, 3."

function end_code() {
  if (in_code) print "@end smallexample"
  in_code = blank_lines = 0
}

function open_section(title) {
  source = FILENAME
  sub(/^.*src\//, "", source)
  print "@need 2000\n@node " source "\n@section " title "\n@file{src/" source "}\n"
}

function note_citations(line,    count, words) {
  while (match(line, /([a-z]+\/)+[a-z0-9-]+\.[ch] [0-9]+(, [0-9]+)*/)) {
    count = split(substr(line, RSTART, RLENGTH), words, /,? /)
    line = substr(line, RSTART + RLENGTH)
    for (; count > 1; count--) holds[FILENAME, words[1], words[count]] = 1
  }
}

function name_tests(    i, item, numbers, text) {
  for (i = 1; i < ARGC; i++) {
    numbers = ""
    for (item = 1; item <= items; item++)
      if ((ARGV[i], source, item) in holds) numbers = numbers (numbers ? ", " : "") item
    if (numbers) text = text (text ? ",@*\nand by " : "") "@file{" ARGV[i] "} (" numbers ")"
  }
  if (text) print "\nHeld by " text "."
}

# The public name that LINE declares or defines, if any.  The layout that clang-format
# enforces tells these from uses: they start at column zero, or are an enumeration's constants.
function declared(line) {
  sub(/ *\/\*.*/, "", line)
  if (sub(/^FLM_(RECORD|SETTINGS) [(]/, "", line)) return substr(line, 1, index(line, ",") - 1)
  if (line ~ /^(typedef|struct|[}]) /) {
    sub(/FLM_LIST [(][^)]*[)]/, "", line)
    sub(/[(]\*/, "", line)
    sub(/ *[();].*/, "", line)
    sub(/.*[ *]/, "", line)
    return line ~ /^Flm/ ? line : ""
  }
  if (!in_enumeration && line !~ /^([a-z]|Flm|G[A-Z][a-z]|#define )/) return ""
  sub(/[(=].*/, "", line)
  return match(line, /(flm|FLM)_[A-Za-z0-9_]+/) ? substr(line, RSTART, RLENGTH) : ""
}

FILENAME ~ /^tests\// { if (/Holds /) note_citations($0); next }

FNR == 1 { end_code(); titled = 0 }
/SPDX-License-Identifier|clang-format o(n|ff)/ { next }

/^\/\*\* / { end_code(); in_prose = 1; sub(/^\/\*\* /, "") }

in_prose {
  in_prose = !sub(/ *\*\/$/, "")
  sub(/^    /, "")
  if (titled++) print; else open_section($0)
  if (/^@enumerate/) items = 0
  if (/^@item/) items++
  if (/^@end enumerate/) name_tests()
  next
}

/^$/ { blank_lines += in_code; next }

!titled { print FILENAME ": the file does not open with prose" > "/dev/stderr"; failed = 1; exit }

/^(typedef )?enum$/ { in_enumeration = 1 }
/^[}]/ { in_enumeration = 0 }

{
  if (!in_code) print "\n@smallexample"
  # No page ends within the head of a definition.  In print, @need leaves a blank line itself.
  if (blank_lines && /^[^ ]/) { print "@ifnottex\n\n@end ifnottex\n@need 500"; blank_lines-- }
  for (in_code = 1; blank_lines; blank_lines--) print ""
  if ((name = declared($0)) != "") print "@findex " name
  gsub(/[@{}]/, "@&")
  print
}

END { end_code(); exit failed }
