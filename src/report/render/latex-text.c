/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Text for LaTeX

    pdfLaTeX stops at a character that it has no glyph for.  So only those that
    its T1 and TS1 encodings hold are passed on, Greek letters and common signs
    are taken from its mathematics, and any other is printed as its code, as in
    @samp{[U+4E2D]}.  */

#include "report/render/render.h"

static const struct
{
  gunichar character;
  const char *latex;
} spellings[] = {
  { '\\', "\\textbackslash{}" },
  { '{', "\\{" },
  { '}', "\\}" },
  { '$', "\\$" },
  { '&', "\\&" },
  { '#', "\\#" },
  { '%', "\\%" },
  { '_', "\\_" },
  { '^', "\\textasciicircum{}" },
  { '~', "\\textasciitilde{}" },
  { '<', "\\textless{}" },
  { '>', "\\textgreater{}" },
  { '|', "\\textbar{}" },
  { '"', "\\textquotedbl{}" },
  { '`', "\\textasciigrave{}" },
  { '[', "{[}" }, /* after \\ or \item, these three would be read as an argument */
  { ']', "{]}" },
  { '*', "{*}" },
  { 0xa0, "~" },
  { 0xd7, "\\ensuremath{\\times}" },
  { 0x2013, "--" },
  { 0x2014, "---" },
  { 0x2018, "`{}" },
  { 0x2019, "'{}" },
  { 0x201c, "{``}" },
  { 0x201d, "{''}" },
  { 0x2026, "\\dots{}" },
  { 0x2192, "\\ensuremath{\\rightarrow}" },
  { 0x2212, "\\ensuremath{-}" },
  { 0x2248, "\\ensuremath{\\approx}" },
  { 0x2260, "\\ensuremath{\\neq}" },
  { 0x2264, "\\ensuremath{\\leq}" },
  { 0x2265, "\\ensuremath{\\geq}" },
};

/* From U+0391 and from U+03B1.  */
static const char *const greek[2][25] = {
  { "A",       "B",        "\\Gamma",   "\\Delta", "E",    "Z",     "H",      "\\Theta", "I",
    "K",       "\\Lambda", "M",         "N",       "\\Xi", "O",     "\\Pi",   "P",       NULL,
    "\\Sigma", "T",        "\\Upsilon", "\\Phi",   "X",    "\\Psi", "\\Omega" },
  { "\\alpha",  "\\beta", "\\gamma", "\\delta",    "\\varepsilon", "\\zeta", "\\eta",
    "\\theta",  "\\iota", "\\kappa", "\\lambda",   "\\mu",         "\\nu",   "\\xi",
    "o",        "\\pi",   "\\rho",   "\\varsigma", "\\sigma",      "\\tau",  "\\upsilon",
    "\\varphi", "\\chi",  "\\psi",   "\\omega" },
};

static bool
has_glyph (gunichar character)
{
  if (character < 0x17f)
    return !g_utf8_strchr ("\u0126\u0127\u0138\u013f\u0140\u0149\u0166\u0167", -1, character);
  return g_utf8_strchr (
             "\u0218\u0219\u021a\u021b\u201a\u201e\u2020\u2021\u2022\u2030\u2039\u203a\u20ac\u2122",
             -1, character)
         != NULL;
}

static const char *
spelling (gunichar character)
{
  for (size_t i = 0; i < G_N_ELEMENTS (spellings); i++)
    if (spellings[i].character == character)
      return spellings[i].latex;
  return NULL;
}

static const char *
greek_letter (gunichar character)
{
  const gunichar place = character - 0x391;
  return place < 64 && place % 32 < 25 ? greek[place / 32][place % 32] : NULL;
}

bool
flm_latex_can_print (gunichar character)
{
  return has_glyph (character) || spelling (character) || greek_letter (character);
}

static void
add_character (GString *out, gunichar character)
{
  if (spelling (character))
    g_string_append (out, spelling (character));
  else if (greek_letter (character))
    g_string_append_printf (out, "\\ensuremath{%s}", greek_letter (character));
  else if (has_glyph (character))
    g_string_append_unichar (out, character);
  else
    g_string_append_printf (out, "{[}U+%04X{]}", character);
}

static bool
is_ligature (char first, char second)
{
  return second == '`' ? first == '!' || first == '?' : first == second && strchr ("-,'", first);
}

/** A long word, such as a path or a digest, may break after punctuation and
    otherwise every sixteen characters.  Neighbouring dashes, quotes and
    commas are kept from becoming one glyph.  TeX reads a line into a
    buffer of fixed size, so very long ones are folded.  */

void
flm_latex_escape (GString *out, const char *text, bool breakable)
{
  g_autofree char *composed = g_utf8_normalize (text, -1, G_NORMALIZE_DEFAULT_COMPOSE);
  const char *word = composed;
  size_t unbroken = 0, line = out->len;
  for (const char *next = composed; *next;)
    {
      const gunichar character = g_utf8_get_char (next);
      const bool punctuation = strchr ("/_-.,=", *next) != NULL;
      add_character (out, character);
      next = g_utf8_next_char (next);
      if (is_ligature (out->str[out->len - 1], *(spelling (g_utf8_get_char (next)) ?: next)))
        g_string_append (out, "{}");
      unbroken += flm_latex_can_print (character) ? 1 : 8;
      if (character == ' ')
        {
          word = next;
          unbroken = 0;
        }
      else if (breakable && *next && *next != ' ' && strcspn (word, " ") > 17
               && (unbroken >= 16 || punctuation))
        {
          g_string_append (out, "\\allowbreak{}");
          unbroken = 0;
        }
      if (out->len - line > 2000 && *next != ' ')
        line = g_string_append (out, "%\n")->len;
    }
}

void
flm_latex_set (GString *out, const FlmReport *report, const FlmProse *prose, bool breakable)
{
  static const char *const commands[] = { [FLM_SPAN_NAME] = "\\texttt{",
                                          [FLM_SPAN_STRONG] = "\\textbf{",
                                          [FLM_SPAN_ITALIC] = "\\textit{",
                                          [FLM_SPAN_RAISED] = "\\textsuperscript{" };
  for (guint i = 0; i < prose->len; i++)
    {
      const FlmProseSpan *span = &g_array_index (prose, FlmProseSpan, i);
      const FlmBlock *cited = flm_report_cited (report, span);
      if (cited)
        g_string_append_printf (out, " (%s~\\ref{%s:%s})", flm_block_noun (cited),
                                report->label_prefix, cited->id);
      if (span->kind == FLM_SPAN_LINK)
        continue;
      g_string_append (out, commands[span->kind] ? commands[span->kind] : "");
      flm_latex_escape (out, span->text, breakable);
      g_string_append (out, commands[span->kind] ? "}" : "");
    }
}
