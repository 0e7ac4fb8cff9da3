/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Quoting

    Text is changed only where it is shown or exported.  Records keep it as it was given.  */

#include "base/quote.h"

static bool
is_command (gunichar character)
{
  const bool reorders = (character >= 0x202a && character <= 0x202e)
                        || (character >= 0x2066 && character <= 0x2069);
  return reorders || (g_unichar_iscntrl (character) && character != '\n' && character != '\t');
}

char *
flm_quote_terminal (const char *text, size_t size)
{
  GString *shown = g_string_sized_new (size);
  for (size_t at = 0; at < size;)
    {
      const gunichar character
          = text[at] ? g_utf8_get_char_validated (text + at, (gssize)(size - at)) : 0;
      const bool valid = g_unichar_validate (character);
      if (valid && is_command (character))
        g_string_append_printf (shown, "\\u%04x", character);
      else
        g_string_append_unichar (shown, valid ? character : 0xfffd);
      at += valid ? (size_t)g_unichar_to_utf8 (character, NULL) : 1;
    }
  return g_string_free (shown, FALSE);
}

/** Spreadsheets may trim a cell before they look at it, and may be set to
    split at semicolons or tabs.  */

void
flm_quote_csv (GString *row, const char *text)
{
  const char first = text[strspn (text, " \t\r\n")];
  const bool guarded = text[0] == '\'' || (first && strchr ("=+-@", first));
  const bool quoted
      = strpbrk (text, "\",;\t\r\n") || text[0] == ' ' || g_str_has_suffix (text, " ");
  g_string_append (row, quoted ? "\"" : "");
  g_string_append (row, guarded ? "'" : "");
  for (; *text; text++)
    {
      if (*text == '"')
        g_string_append_c (row, '"');
      g_string_append_c (row, *text);
    }
  g_string_append (row, quoted ? "\"" : "");
}
