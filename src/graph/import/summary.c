/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The card in words

    A line appears only if it has something to say.  */

#include "graph/import/summary.h"

static intmax_t
count (const json_t *object, const char *key)
{
  return json_integer_value (json_object_get (object, key));
}

static double
contacts (const json_t *object, const char *key)
{
  return json_number_value (json_object_get (object, key));
}

static const char *
text_of (const json_t *object, const char *key)
{
  return json_string_value (json_object_get (object, key));
}

static void
tell_matrix (GString *text, const json_t *card, const json_t *matrix)
{
  g_string_append_printf (
      text, ": a matrix of %jd by %jd, %s, %s%s", count (matrix, "rows"), count (matrix, "columns"),
      text_of (json_object_get (card, "rules"), "layout"),
      json_is_true (json_object_get (matrix, "labels")) ? "with labels" : "without labels",
      json_is_true (json_object_get (matrix, "sums")) ? "; its sums were left out" : "");
}

/** neuPrint's regions lie inside one another, so a synapse can be in several rows.  */

static void
tell_regions (GString *text, const json_t *card, const json_t *source)
{
  const char *column = text_of (json_object_get (source, "columns"), "region");
  if (!column || count (json_object_get (card, "read"), "summed_rows") == 0)
    return;
  g_autofree char *filter = g_strconcat (column, "=", text_of (source, "first_region"), NULL);
  g_autofree char *quoted = g_shell_quote (filter);
  g_string_append_printf (
      text,
      "Rows of one pair were summed over '%s'.  If regions overlap, that counts "
      "contacts twice; pick regions, as with --where-edge %s.\n",
      column, quoted);
}

static void
tell_source (GString *text, const json_t *card, const json_t *source)
{
  const char *key;
  const json_t *value;
  g_string_append_printf (text, "Read %s", text_of (source, "file"));
  const char *joint = ": ";
  json_object_foreach (json_object_get (source, "columns"), key, value)
    {
      const char *name = json_string_value (value);
      g_string_append_printf (text,
                              json_is_false (json_object_get (source, "header"))
                                  ? "%s%s from column %s"
                              : *name ? "%s%s from '%s'"
                                      : "%s%s from the unnamed column%s",
                              joint, key, name);
      joint = ", ";
    }
  if (json_object_get (source, "matrix"))
    tell_matrix (text, card, json_object_get (source, "matrix"));
  if (count (source, "rows_without_id") > 0)
    g_string_append_printf (text, "; %jd rows named no neuron", count (source, "rows_without_id"));
  g_string_append (text, ".\n");
  tell_regions (text, card, source);
  if (!json_is_true (json_object_get (source, "kinds_summed")))
    return;
  g_string_append (text, "Kinds of row were summed (--where-edge keeps one):");
  json_object_foreach (json_object_get (source, "rows_by_kind"), key, value)
    g_string_append_printf (text, " %jd '%s'", (intmax_t)json_integer_value (value), key);
  g_string_append (text, ".\n");
}

static void
tell_transmitters (GString *text, const json_t *card)
{
  size_t index;
  const json_t *transmitter;
  json_array_foreach (json_object_get (card, "transmitters"), index, transmitter)
    {
      const char *name = text_of (transmitter, "name");
      g_string_append_printf (text, "%s %jd %s (%jd)", index ? "," : "Transmitters (and signs):",
                              count (transmitter, "neurons"), *name ? name : "not given",
                              count (transmitter, "sign"));
    }
  if (index > 0)
    g_string_append (text, ".\n");
}

/** Each of these may be meant, or may show that a file is missing or from another release.  */

static void
tell_gaps (GString *text, const json_t *card)
{
  static const char *const gaps[][2] = {
    { "listed_but_unknown", "Listed ids that are in no other file" },
    { "table_disagreements", "Types and transmitters that an earlier table overruled" },
    { "kept_without_type", "Neurons without a cell type, which are pooled by id" },
    { "kept_without_edge", "Neurons without an edge" },
  };
  const json_t *neurons = json_object_get (card, "neurons");
  for (size_t i = 0; i < G_N_ELEMENTS (gaps); i++)
    if (count (neurons, gaps[i][0]) > 0)
      g_string_append_printf (text, "%s: %jd.\n", gaps[i][1], count (neurons, gaps[i][0]));
}

static void
tell_rows (GString *text, const json_t *card)
{
  const json_t *read = json_object_get (card, "read"), *value;
  const bool by_rule
      = strcmp (text_of (json_object_get (card, "rules"), "signs"), "transmitters") != 0;
  if (count (read, "negative_rows") > 0)
    g_string_append_printf (text, "Rows with a negative value: %jd.  %s.\n",
                            count (read, "negative_rows"),
                            by_rule ? "Only their sizes count, since --signs gives the signs"
                                    : "They make their sources inhibitory");
  if (count (read, "fractional_rows") > 0)
    g_string_append_printf (text, "Rows with a fraction: %jd.  Values stand for contacts below.\n",
                            count (read, "fractional_rows"));
  g_string_append_printf (text, "Of %jd rows with %.15g contacts", count (read, "rows"),
                          contacts (read, "contacts"));
  if (count (read, "mirrored_pairs") > 0)
    g_string_append_printf (text, ", counting %.15g for the reverse of %jd undirected pairs",
                            contacts (read, "mirrored_contacts"), count (read, "mirrored_pairs"));
  g_string_append (text, ":\n");
  const char *key;
  json_object_foreach (json_object_get (card, "dropped"), key, value)
    {
      const char *unit = json_object_get (value, "rows") ? "rows" : "pairs";
      if (count (value, unit) > 0)
        g_string_append_printf (text, "  dropped %jd %s with %.15g contacts that %s\n",
                                count (value, unit), unit, contacts (value, "contacts"),
                                text_of (value, "why"));
    }
  const json_t *kept = json_object_get (card, "kept");
  g_string_append_printf (text, "  kept %jd edges with %.15g contacts\n", count (kept, "edges"),
                          contacts (kept, "contacts"));
}

char *
flm_import_summary (const json_t *card)
{
  GString *text = g_string_new (NULL);
  size_t index;
  const json_t *value;
  json_array_foreach (json_object_get (card, "sources"), index, value)
    tell_source (text, card, value);
  tell_rows (text, card);
  tell_transmitters (text, card);
  tell_gaps (text, card);
  json_array_foreach (json_object_get (card, "annotations"), index, value)
    g_string_append_printf (text, "%s '%s'",
                            index ? "," : "Annotations kept:", json_string_value (value));
  return g_string_free (index > 0 ? g_string_append (text, ".\n") : text, FALSE);
}
