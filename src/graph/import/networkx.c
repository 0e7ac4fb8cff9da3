/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Dictionaries as columns

    A value is a quoted string or a number, which NumPy 2 wraps in the name of its type.  Anything
    nested is of no use to an import, and is only stepped over.  */

#include "graph/import/networkx.h"

enum
{
  ENDS = 2,
  MOST_KEYS = 100
};

struct FlmAttributes
{
  GRegex *item;
  char separator;
  GPtrArray *names, *cells;
};

char
flm_networkx_separator (const char *head)
{
  g_autoptr (GRegex) first_row = g_regex_new (
      "\\A(?:\\s|#[^\r\n]*+)*+[^{\r\n]+([" FLM_ANY_SEPARATOR "])\\{['}]", G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  int at = 0;
  return g_regex_match (first_row, head, 0, &match) && g_match_info_fetch_pos (match, 1, &at, NULL)
             ? head[at]
             : '\0';
}

/* Fills the cells from ROW.  With LEARN, a new key becomes a column.  */
static bool
parse (FlmAttributes *attributes, FlmTableRow row, bool learn)
{
  row.count = flm_row_width (row);
  if (row.count <= ENDS || *row.cells[ENDS] != '{'
      || !g_str_has_suffix (row.cells[row.count - 1], "}"))
    return false;
  g_autofree char *text
      = flm_row_join ((FlmTableRow){ row.count - ENDS, row.cells + ENDS }, attributes->separator);
  g_ptr_array_set_size (attributes->cells, 0);
  for (uint32_t i = 0; i < attributes->names->len; i++)
    g_ptr_array_add (attributes->cells, g_strdup (i < ENDS ? row.cells[i] : ""));
  g_autoptr (GMatchInfo) match = NULL;
  for (g_regex_match (attributes->item, text, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *key = g_match_info_fetch (match, 1);
      guint column = 0;
      if (g_ptr_array_find_with_equal_func (attributes->names, key, g_str_equal, &column))
        {
          if (column < ENDS || column >= attributes->cells->len)
            continue;
          g_free (attributes->cells->pdata[column]);
          attributes->cells->pdata[column] = g_match_info_fetch (match, 2);
        }
      else if (learn && attributes->names->len < MOST_KEYS)
        g_ptr_array_add (attributes->names, g_steal_pointer (&key));
    }
  return true;
}

FlmAttributes *
flm_attributes_new (FlmTable *table, const FlmPreview *preview, FlmHeader *header)
{
  FlmAttributes *attributes = g_new (FlmAttributes, 1);
  *attributes = (FlmAttributes){
    .item = g_regex_new ("'([^']*+)': *+(?:np\\.\\w++\\()?+"
                         "(?|'([^']*+)'|(\\{[^}]*+\\}|\\[[^]]*+\\]|[^,})]*+))",
                         G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL),
    .separator = preview->separator,
    .names = g_ptr_array_new_with_free_func (g_free),
    .cells = g_ptr_array_new_with_free_func (g_free),
  };
  g_ptr_array_add (attributes->names, g_strdup ("pre"));
  g_ptr_array_add (attributes->names, g_strdup ("post"));
  FLM_EACH (row, preview->rows)
    parse (attributes, row->row, true);
  *header = (FlmHeader){ { attributes->names->len, (const char *const *)attributes->names->pdata },
                         true,
                         preview->rows.count };
  flm_table_begin (table, 0, 0, NULL);
  return attributes;
}

void
flm_attributes_free (FlmAttributes *attributes)
{
  g_regex_unref (attributes->item);
  g_ptr_array_unref (attributes->names);
  g_ptr_array_unref (attributes->cells);
  g_free (attributes);
}

bool
flm_attributes_expand (FlmAttributes *attributes, FlmTableRow *row, GError **error)
{
  if (!parse (attributes, *row, false))
    return flm_fail (error, FLM_ERROR_INPUT,
                     "expected a source, a target and a dictionary, as NetworkX writes them");
  *row = (FlmTableRow){ attributes->cells->len, (const char *const *)attributes->cells->pdata };
  return true;
}
