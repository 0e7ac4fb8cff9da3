/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The columns of a neuron table

    The ids are in the column that the user gives, or in one with a usual name, or in the two
    columns @code{left_id} and @code{right_id}, or in the unnamed index.  */

#include "graph/import/layout.h"

const FlmColumnRole flm_neuron_roles[]
    = { FLM_COLUMN_ID, FLM_COLUMN_TYPE, FLM_COLUMN_TRANSMITTER, FLM_COLUMN_ROLES };

/* Whether the preview has a name in COLUMN, or a whole number.  */
static bool
holds (const FlmLayout *layout, uint32_t column, bool names)
{
  for (size_t r = layout->header.first; r < layout->preview->rows.count; r++)
    {
      const FlmTableRow row = layout->preview->rows.items[r].row;
      int64_t number = 0;
      if (column < row.count && !flm_cell_is_missing (row.cells[column])
          && (names ? !flm_cell_is_number (row.cells[column])
                    : flm_cell_whole (row.cells[column], &number) <= FLM_WHOLE_FLOATING))
        return true;
    }
  return false;
}

/** R and pandas write their index first, without a name.  It may hold the ids, or only number the
    rows; where it does that and another column holds numbers too, the user must choose.  */

static bool
take_index (FlmLayout *layout, GError **error)
{
  const FlmTableRow names = layout->header.names;
  for (uint32_t i = 1; i < names.count; i++)
    if (holds (layout, i, false) && i != layout->columns.at[FLM_COLUMN_TYPE]
        && i != layout->columns.at[FLM_COLUMN_TRANSMITTER]
        && flm_preview_is_numbered (layout->preview, layout->header.first))
      return flm_fail (error, FLM_ERROR_INPUT,
                       "the first column has no name, and may only number the rows; choose the ids "
                       "with --id-column 1, or another such as --id-column %u",
                       i + 1);
  layout->columns.at[FLM_COLUMN_ID] = 0;
  return true;
}

/** Of the columns with a usual name for ids, those are preferred that hold what the edge file
    holds, numbers or names.  */

bool
flm_layout_neurons (FlmLayout *layout, bool named, GError **error)
{
  const FlmTableRow names = layout->header.names;
  uint32_t *id = &layout->columns.at[FLM_COLUMN_ID];
  if (!flm_columns_choose (names, flm_neuron_roles + 1, layout->import, &layout->columns, error))
    return false;
  if (flm_column_given (names, FLM_COLUMN_ID, layout->import) != FLM_NO_COLUMN)
    return flm_column_choose (names, FLM_COLUMN_ID, layout->import, id, error);
  g_autofree const char **suitable = g_new (const char *, names.count);
  for (uint32_t i = 0; i < names.count; i++)
    suitable[i] = holds (layout, i, named) ? names.cells[i] : "?";
  if (!flm_column_choose ((FlmTableRow){ names.count, suitable }, FLM_COLUMN_ID, layout->import, id,
                          error))
    return false;
  if (*id != FLM_NO_COLUMN)
    return true;
  const uint32_t left = flm_row_find (names, "left_id"), right = flm_row_find (names, "right_id");
  if (left != FLM_NO_COLUMN && right != FLM_NO_COLUMN)
    {
      *id = left;
      layout->partner = right;
      return true;
    }
  if (!*suitable[0] || !strcmp (suitable[0], "Unnamed: 0"))
    return take_index (layout, error);
  g_autofree char *shown = flm_row_show (
      layout->header.present ? names : layout->preview->rows.items[layout->header.first].row);
  return flm_column_choose (names, FLM_COLUMN_ID, layout->import, id, error)
         && (*id != FLM_NO_COLUMN
             || flm_fail (error, FLM_ERROR_INPUT,
                          "no column of ids among %s; give its %s with --id-column", shown,
                          layout->header.present ? "name or number" : "number"));
}
