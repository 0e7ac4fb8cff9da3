# SPDX-License-Identifier: GPL-3.0-or-later
# Weave C sources into Texinfo: awk -f weave.awk FILE...
#
# A comment that opens with /** at column zero is prose; all else is code.  The
# first line of a file's first such comment is its title, and each folder is a chapter.

function end_code() {
  if (in_code) print "@end verbatim\n@end smallexample"
  in_code = blank_lines = 0
}

function open_section(title,    name, layer) {
  name = FILENAME
  sub(/^.*src\//, "", name)
  layer = name
  sub(/\/.*/, "", layer)
  if (layer != chapter) print "@node " layer "\n@chapter @file{" layer "/}\n"
  chapter = layer
  print "@node " name "\n@section " title "\n@file{src/" name "}\n"
}

FNR == 1 { end_code(); titled = 0 }
/SPDX-License-Identifier/ { next }

/^\/\*\* / { end_code(); in_prose = 1; sub(/^\/\*\* /, "") }

in_prose {
  in_prose = !sub(/ *\*\/$/, "")
  sub(/^    /, "")
  if (titled++) print; else open_section($0)
  next
}

/^$/ { blank_lines += in_code; next }

!titled { print FILENAME ": the file does not open with prose" > "/dev/stderr"; failed = 1; exit }

{
  if (!in_code) print "\n@smallexample\n@verbatim"
  for (in_code = 1; blank_lines; blank_lines--) print ""
  print
}

END { end_code(); exit failed }
