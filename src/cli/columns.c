/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Aligning cells

    A cell's width is the columns that it takes on a terminal, which is neither its bytes nor its
    characters.  Cells hold users' names, so control characters are spelt out first.  */

#include "cli/columns.h"

#include "base/quote.h"

#include <stdio.h>

static int
width_of (const char *text)
{
  int width = 0;
  for (; *text; text = g_utf8_next_char (text))
    if (!g_unichar_iszerowidth (g_utf8_get_char (text)))
      width += g_unichar_iswide (g_utf8_get_char (text)) ? 2 : 1;
  return width;
}

static void
print_row (char *const *cells, const int *widths, const char *alignment)
{
  g_autoptr (GString) line = g_string_new (NULL);
  for (size_t i = 0; cells[i]; i++)
    {
      const int gap = widths[i] - width_of (cells[i]), before = alignment[i] == 'r' ? gap : 0;
      g_string_append_printf (line, "%*s%s%*s", before, "", cells[i], gap - before + 2, "");
    }
  puts (g_strchomp (line->str));
}

void
flm_columns_print (const char *rows, const char *alignment)
{
  const size_t columns = strlen (alignment);
  g_autofree char *text = flm_quote_terminal (rows, strlen (rows));
  g_auto (GStrv) lines = g_strsplit (text, "\n", 0);
  g_autoptr (GPtrArray) table = g_ptr_array_new_with_free_func ((GDestroyNotify)g_strfreev);
  g_autofree int *widths = g_new0 (int, columns);
  for (char **line = lines; line[0] && line[1]; line++)
    {
      char **cells = g_strsplit (*line, "\t", (int)columns);
      for (size_t i = 0; cells[i]; i++)
        widths[i] = MAX (widths[i], width_of (cells[i]));
      g_ptr_array_add (table, cells);
    }
  for (guint i = 0; i < table->len; i++)
    print_row (table->pdata[i], widths, alignment);
}
