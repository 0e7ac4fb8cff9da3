/* SPDX-License-Identifier: GPL-3.0-or-later */

/** JSON and CSV

    These are for programs, so they give the facts themselves: every row and
    every digit, where the printed tables abridge and round.  */

#include "report/render/render.h"

#include "base/quote.h"

static json_t *
without_layout (json_t *value)
{
  if (!json_is_object (value) && !json_is_array (value))
    return json_incref (value);
  json_t *copy = json_is_object (value) ? json_object () : json_array ();
  for (size_t i = 0; i < json_array_size (value); i++)
    json_array_append_new (copy, without_layout (json_array_get (value, i)));
  const char *key = NULL;
  json_t *member = NULL;
  json_object_foreach (value, key, member)
    if (*key != '_')
      json_object_set_new (copy, key, without_layout (member));
  return copy;
}

char *
flm_render_json (const FlmReport *report)
{
  g_autoptr (json_t) record = without_layout (report->facts);
  json_t *text = json_array ();
  for (guint i = 0; i < report->blocks->len; i++)
    {
      const FlmBlock *block = &g_array_index (report->blocks, FlmBlock, i);
      g_autofree char *words = flm_prose_text (block->prose);
      if (block->kind != FLM_BLOCK_CONTENTS)
        json_array_append_new (text,
                               json_pack ("{ss ss* ss}", "kind", flm_block_kind_name (block->kind),
                                          "id", block->id, "text", words));
    }
  json_object_set_new (record, "text", text);
  return flm_json_format (record);
}

static void
add_field (GString *out, json_t *value)
{
  if (json_is_array (value))
    {
      g_autoptr (GString) words = g_string_new (NULL);
      for (size_t i = 0; i < json_array_size (value); i++)
        add_field (g_string_append (words, i > 0 ? " " : ""), json_array_get (value, i));
      flm_quote_csv (out, words->str);
    }
  else if (json_is_string (value))
    flm_quote_csv (out, json_string_value (value));
  else if (json_is_real (value))
    g_string_append_printf (out, "%.17g", json_real_value (value));
  else if (json_is_integer (value))
    g_string_append_printf (out, "%" JSON_INTEGER_FORMAT, json_integer_value (value));
  else if (json_is_boolean (value))
    g_string_append (out, json_is_true (value) ? "true" : "false");
}

/** The columns are the keys of the first row, since all rows of a list have
    the same.  */

char *
flm_render_csv (const FlmReport *report, const char *list)
{
  json_t *rows = json_object_get (report->facts, list);
  g_autoptr (json_t) first = without_layout (json_array_get (rows, 0));
  if (*list == '_' || json_object_size (first) == 0)
    return NULL;
  GString *out = g_string_new (NULL);
  for (size_t line = 0; line <= json_array_size (rows); line++)
    {
      for (void *column = json_object_iter (first); column;
           column = json_object_iter_next (first, column))
        {
          const char *key = json_object_iter_key (column);
          if (line == 0)
            g_string_append (out, key);
          else
            add_field (out, json_object_get (json_array_get (rows, line - 1), key));
          g_string_append_c (out, ',');
        }
      out->str[out->len - 1] = '\n';
    }
  return g_string_free (out, FALSE);
}
