# SPDX-License-Identifier: GPL-3.0-or-later
# Weave C sources into Texinfo: awk -f weave.awk FILE...
#
# A comment that opens with /** at column zero is prose; all else is code.  Each file is a
# section, whose title is the first line of its first such comment.

function end_code() {
  if (in_code) print "@end smallexample"
  in_code = blank_lines = 0
}

function open_section(title,    name) {
  name = FILENAME
  sub(/^.*src\//, "", name)
  print "@need 2000\n@node " name "\n@section " title "\n@file{src/" name "}\n"
}

# The public name that LINE declares or defines, if any.  The layout that clang-format
# enforces tells these from uses: they start at column zero, or are an enumeration's constants.
function declared(line) {
  sub(/ *\/\*.*/, "", line)
  if (line ~ /^(typedef|struct|[}]) /) {
    sub(/[(]\*/, "", line)
    sub(/ *[();].*/, "", line)
    sub(/.*[ *]/, "", line)
    return line ~ /^Flm/ ? line : ""
  }
  if (!in_enumeration && line !~ /^([a-z]|Flm|G[A-Z][a-z]|#define )/) return ""
  sub(/[(=].*/, "", line)
  return match(line, /(flm|FLM)_[A-Za-z0-9_]+/) ? substr(line, RSTART, RLENGTH) : ""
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

/^(typedef )?enum$/ { in_enumeration = 1 }
/^[}]/ { in_enumeration = 0 }

{
  if (!in_code) print "\n@smallexample"
  for (in_code = 1; blank_lines; blank_lines--) print ""
  if ((name = declared($0)) != "") print "@findex " name
  gsub(/[@{}]/, "@&")
  print
}

END { end_code(); exit failed }
