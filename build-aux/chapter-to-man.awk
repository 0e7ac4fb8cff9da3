# SPDX-License-Identifier: GPL-3.0-or-later
# The manual's chapter on the declaration as a man page, so that its keys are described once:
#   awk -v source='FLM 1.0' -f chapter-to-man.awk declaration.texi
#
# It knows only the Texinfo that the chapter uses.  Any other is left as it is, where a test sees it.

# What @NAME{TEXT} becomes.
function command(name, text) {
  if (name ~ /^(code|command|option|env)$/) return "\\fB" hyphens(text) "\\fR"
  if (name ~ /^(var|file|dfn|emph)$/) return "\\fI" hyphens(text) "\\fR"
  if (name == "samp") return "\\(oq" hyphens(text) "\\(cq"
  if (name == "dots") return "..."
  if (name == "tie") return "\\~"
  if (name ~ /ref$/)
    return (name == "xref" ? "See " : name == "pxref" ? "see " : "") \
      (text in sections ? "\\fB" toupper(text) "\\fR" : "\\(lq" text "\\(rq in the manual")
  return AT name OPEN text CLOSE
}

function hyphens(text) {
  gsub(/-/, MINUS, text)
  return text
}

# Inner commands come first.  Until the end, control characters stand for what must not be read again.
function roff(text,    whole, brace) {
  gsub(/\\/, "\\(rs", text)
  gsub(/@@/, AT, text); gsub(/@[.]/, ".", text)
  gsub(/@[{]/, OPEN, text); gsub(/@[}]/, CLOSE, text)
  while (match(text, /@[a-z]+[{][^{}]*[}]/)) {
    whole = substr(text, RSTART + 1, RLENGTH - 2)
    brace = index(whole, "{")
    text = substr(text, 1, RSTART - 1) command(substr(whole, 1, brace - 1), substr(whole, brace + 1)) \
      substr(text, RSTART + RLENGTH)
  }
  gsub(AT, "@", text); gsub(OPEN, "{", text); gsub(CLOSE, "}", text); gsub(MINUS, "\\-", text)
  return (text ~ /^[.']/ ? "\\&" : "") text
}

# A paragraph or a table's row is gathered first, since a command may span its lines.
function flush(    cells, count, i) {
  if (gathered == "") return
  if (block != "multitable") print roff(gathered)
  else {
    count = split(gathered, cells, / *@tab */)
    for (i = 1; i <= count; i++)
      printf "%s%s", i == columns ? "T{\n" roff(cells[i]) "\nT}" : roff(cells[i]), i < count ? "\t" : "\n"
  }
  gathered = ""
}

function start_paragraph() {
  if (parted) print block ? ".IP" : ".PP"
  parted = 0
}

function rest() { return substr($0, length($1) + 2) }

BEGIN {
  AT = "\001"; OPEN = "\002"; CLOSE = "\003"; MINUS = "\004"
  print "'\\\" t\n.TH FLM\\-DECLARATION 5 \"\" \"" source "\" \"File Formats\"\n.nh\n.ad l"
  print ".SH NAME\nflm\\-declaration \\- the file study.yaml, which declares a study\n.SH DESCRIPTION"
}

/^\* .*::$/ { sections[substr($0, 3, length($0) - 4)] }
/^@menu/, /^@end menu/ { next }
/^@(node|chapter|c|noindent|[a-z]+index)( |$)/ { next }
/^@end example/ { print ".EE\n.RE"; in_example = 0; next }
in_example { print roff(hyphens($0)); next }

/^(@(section|example|table|itemize|multitable|end|itemx?|headitem)( .*)?)?$/ { flush() }
/^$/ { parted = 1; next }
/^@section/ { print ".SH " toupper(rest()); parted = 0; next }
/^@example/ { start_paragraph(); print ".RS " (block ? 11 : 4) "\n.EX"; in_example = 1; next }
/^@(table|itemize)/ { block = substr($1, 2); style = $2; next }
/^@multitable/ { start_paragraph(); block = "multitable"; next }
/^@end/ { if (block == "multitable") print ".TE"; block = ""; next }

/^@headitem/ {
  columns = gsub(/@tab/, "&") + 1
  print ".TS\n" substr("lb lb lb lb lb lb ", 1, 3 * columns - 1) "x"
  print substr("l l l l l l ", 1, 2 * columns - 1) "x."
}

/^@(itemx?|headitem)/ {
  parted = 0
  if (block == "multitable") gathered = rest()
  else if (block == "itemize") print ".IP \\(bu 2"
  else print ($1 == "@item" ? ".TP\n" : ".TQ\n") roff(style == "@asis" ? rest() : style "{" rest() "}")
  next
}

{ start_paragraph(); gathered = gathered (gathered == "" ? "" : " ") $0 }

END {
  flush()
  print ".SH SEE ALSO\n.BR flm\\-study (1),\n.BR flm\\-audit (1)\n.PP\nThe manual is \\fBinfo flm\\fR."
}
