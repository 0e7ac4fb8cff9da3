/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The columns of an edge list

    The source, target and count are found by name or given by number; of up to three columns
    without names, they are those in order.  Other columns may name the source's transmitter, the
    kind of synapse and the region.  */

#include "graph/import/layout.h"

const FlmColumnRole flm_edge_roles[]
    = { FLM_COLUMN_PRE,  FLM_COLUMN_POST,   FLM_COLUMN_COUNT, FLM_COLUMN_TRANSMITTER,
        FLM_COLUMN_KIND, FLM_COLUMN_REGION, FLM_COLUMN_ROLES };

static bool
has_role (const FlmColumns *columns, uint32_t column)
{
  for (FlmColumnRole role = 0; role < FLM_COLUMN_ROLES; role++)
    if (columns->at[role] == column)
      return true;
  return false;
}

/** Unknown names may say that the target comes first, so their order counts only if the user, who
    has seen them, gives @option{--header}.  An index, which has no name, does not count.  */

static void
take_in_order (FlmLayout *layout, FlmColumnRole last)
{
  const FlmTableRow names = layout->header.names;
  uint32_t column = !*names.cells[0];
  if (names.count > column + 3
      || (layout->header.present && layout->import->header != FLM_HEADER_PRESENT))
    return;
  for (FlmColumnRole role = FLM_COLUMN_PRE; role <= last; role++)
    {
      while (has_role (&layout->columns, column))
        column++;
      if (layout->columns.at[role] == FLM_NO_COLUMN && !layout->import->columns[role]
          && column < names.count)
        layout->columns.at[role] = column;
    }
}

/** Under any name or none, a column that says @samp{chemical} or @samp{electrical} is the kind.  */

static void
find_kind (FlmLayout *layout)
{
  g_autoptr (GString) word = g_string_new (NULL);
  uint32_t *kind = &layout->columns.at[FLM_COLUMN_KIND];
  for (size_t r = layout->header.first; r < layout->preview->rows.count; r++)
    {
      const FlmTableRow row = layout->preview->rows.items[r].row;
      for (uint32_t i = 0;
           *kind == FLM_NO_COLUMN && i < MIN (row.count, layout->header.names.count); i++)
        if (!has_role (&layout->columns, i)
            && flm_cell_find_word ("chemical electrical gapjunction directed undirected",
                                   flm_cell_keyword (word, row.cells[i]))
                   >= 0)
          *kind = i;
    }
}

static bool
fail_missing (const FlmLayout *layout, FlmColumnRole role, GError **error)
{
  const FlmHeader *header = &layout->header;
  const char *given = layout->import->columns[role], *name = flm_column_role_name (role);
  g_autofree char *shown = flm_row_show (header->names);
  g_autofree char *has = header->present ? g_strdup_printf ("the header has %s", shown)
                                         : g_strdup_printf ("there is no header, and %u columns",
                                                            header->names.count);
  if (given)
    return flm_fail (error, FLM_ERROR_INPUT, "--%s-column '%.60s' is none of the columns: %s", name,
                     given, has);
  const char *by = header->present ? "by name or by number" : "by number from 1";
  if (role == FLM_COLUMN_COUNT && header->names.count <= 2)
    return flm_fail (error, FLM_ERROR_INPUT,
                     "no column of counts: %s; give --unweighted if each row is one contact", has);
  if (role == FLM_COLUMN_COUNT)
    return flm_fail (
        error, FLM_ERROR_INPUT,
        "no column of counts: %s; give --count-column, %s, or --unweighted if each row "
        "is one contact",
        has, by);
  const uint32_t width = header->names.count - !*header->names.cells[0];
  return flm_fail (
      error, FLM_ERROR_INPUT,
      "no column of %s: %s; give --pre-column, --post-column and %s, %s%s.  For a matrix, "
      "give --matrix rows-presynaptic or --matrix rows-postsynaptic",
      role == FLM_COLUMN_PRE ? "sources" : "targets", has,
      width > 2 ? "--count-column" : "--unweighted", by,
      width <= 3 && header->present ? ", or --header if they stand in that order" : "");
}

/** Transmitters whose column is given by number are meant for the neuron tables, if there are any.
    The name @samp{0} means counts only beside real names.  */

bool
flm_layout_edges (FlmLayout *layout, GError **error)
{
  const FlmColumnRole last
      = layout->import->layout == FLM_EDGES_UNWEIGHTED ? FLM_COLUMN_POST : FLM_COLUMN_COUNT;
  const FlmTableRow names = layout->header.names;
  uint32_t *at = layout->columns.at;
  memset (at, 0xff, sizeof layout->columns.at);
  for (const FlmColumnRole *role = flm_edge_roles; *role != FLM_COLUMN_ROLES; role++)
    {
      const char *given = layout->import->columns[*role];
      const bool unwanted
          = (*role == FLM_COLUMN_COUNT && last != FLM_COLUMN_COUNT)
            || (*role == FLM_COLUMN_TRANSMITTER && layout->import->neuron_table_count > 0 && given
                && flm_cell_is_number (given));
      if (!unwanted && !flm_column_choose (names, *role, layout->import, &at[*role], error))
        return false;
    }
  if (!layout->import->columns[FLM_COLUMN_COUNT] && flm_row_is_unnamed (names))
    at[FLM_COLUMN_COUNT] = FLM_NO_COLUMN;
  take_in_order (layout, last);
  for (FlmColumnRole role = FLM_COLUMN_PRE; role <= last; role++)
    if (at[role] == FLM_NO_COLUMN)
      return fail_missing (layout, role, error);
    else if (at[role] == at[(role + 1) % 3])
      return flm_fail (error, FLM_ERROR_INPUT, "column %u cannot serve twice", at[role] + 1);
  if (!layout->import->columns[FLM_COLUMN_KIND])
    find_kind (layout);
  return true;
}
