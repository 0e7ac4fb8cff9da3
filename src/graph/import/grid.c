/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Finding the labels and the sums

    While the file is read, rows and columns are numbered as they stand in it.  Then the first row
    and column either leave as labels or join the entries.  */

#include "graph/import/grid.h"

#include "graph/import/header.h"
#include "graph/import/neuron-index.h"

#include <math.h>

void
flm_grid_clear (FlmGrid *grid)
{
  g_clear_pointer (&grid->entries, g_array_unref);
  g_clear_pointer (&grid->lines, g_array_unref);
  g_clear_pointer (&grid->row_labels, g_ptr_array_unref);
  g_clear_pointer (&grid->column_labels, g_ptr_array_unref);
}

/** pandas and R leave a pair without contacts empty or missing.  */

static bool
add_cell (FlmTable *table, FlmGrid *grid, uint32_t row, uint32_t column, const char *cell,
          GError **error)
{
  FlmGridEntry entry = { row, column, 0 };
  if (!strcmp (cell, "0") || !strcmp (cell, "0.0") || flm_cell_is_missing (cell))
    return true;
  if (!flm_table_value (table, cell, &entry.value, error))
    return false;
  if (grid->entries->len == FLM_MAX_EDGES)
    return flm_table_fail (table, error, "more entries than the limit of %d", FLM_MAX_EDGES);
  if (entry.value != 0)
    g_array_append_val (grid->entries, entry);
  return true;
}

/** R writes nothing above the labels of the rows, so its first row is a cell short.  So is one above
    rows that end in a separator, but then no row fills the further cell, and the first cell is no
    row's label.  */

static bool
lacks_corner (const FlmPreview *preview, size_t first)
{
  const FlmPreviewRow *rows = preview->rows.items;
  const FlmTableRow top = rows[first].row;
  if (first + 1 == preview->rows.count || rows[first + 1].row.count != top.count + 1)
    return false;
  for (size_t i = first + 1; i < preview->rows.count; i++)
    if (flm_row_width (rows[i].row) > flm_row_width (top)
        || (*top.cells[0] && !strcmp (rows[i].row.cells[0], top.cells[0])))
      return true;
  return false;
}

static bool
read_cells (FlmTable *table, const FlmPreview *preview, FlmGrid *grid, GError **error)
{
  const size_t first = flm_preview_skip_titles (preview);
  const FlmPreviewRow *top = &preview->rows.items[first];
  if (lacks_corner (preview, first))
    g_ptr_array_add (grid->column_labels, (char *)"");
  for (uint32_t i = 0; i < flm_row_width (top->row); i++)
    g_ptr_array_add (grid->column_labels, (char *)top->row.cells[i]);
  grid->columns = grid->column_labels->len;
  g_ptr_array_add (grid->row_labels, grid->column_labels->pdata[0]);
  g_array_append_val (grid->lines, top->line);
  grid->header_line = top->line;
  flm_table_begin (table, first + 1, grid->columns, &(FlmPreviewRow){ .line = top->line });
  grid->rows = 1;
  for (FlmTableRow row; flm_table_next (table, &row); grid->rows++)
    {
      const uint64_t line = flm_table_line (table);
      if (grid->rows > FLM_MAX_NEURONS)
        return flm_table_fail (table, error, "more rows than the limit of %d", FLM_MAX_NEURONS);
      g_array_append_val (grid->lines, line);
      g_ptr_array_add (grid->row_labels,
                       flm_arena_take (flm_table_arena (table), g_strdup (row.cells[0])));
      for (uint32_t i = 1; i < grid->columns; i++)
        if (!add_cell (table, grid, grid->rows, i, row.cells[i], error))
          return false;
    }
  return flm_table_finish (table, error);
}

static FlmTableRow
as_row (const GPtrArray *labels, uint32_t from)
{
  return (FlmTableRow){ labels->len - from, (const char *const *)labels->pdata + from };
}

static bool
has_word (FlmTableRow row)
{
  for (uint32_t i = 0; i < row.count; i++)
    if (!flm_cell_is_number (row.cells[i]) && !flm_cell_is_missing (row.cells[i]))
      return true;
  return false;
}

static bool
are_same_distinct (FlmTableRow first, FlmTableRow second)
{
  g_autoptr (GHashTable) keys = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) key = g_string_new (NULL);
  bool same = first.count == second.count && first.count > 0;
  for (uint32_t i = 0; same && i < first.count; i++)
    same = g_hash_table_add (keys, g_strdup (flm_cell_key (key, first.cells[i])));
  for (uint32_t i = 0; same && i < second.count; i++)
    same = g_hash_table_remove (keys, flm_cell_key (key, second.cells[i]));
  return same;
}

typedef struct
{
  bool above, left;
} Labels;

static bool
find_labels (const FlmGrid *grid, FlmHeaderChoice choice, Labels *labels, GError **error)
{
  const FlmTableRow top = as_row (grid->column_labels, 0);
  const FlmTableRow across = as_row (grid->column_labels, 1), down = as_row (grid->row_labels, 1);
  const bool square_below = grid->rows == grid->columns + 1;
  const bool corner_word = has_word ((FlmTableRow){ 1, top.cells });
  const bool only_left
      = corner_word && !has_word (across) && grid->rows + 1 == grid->columns && has_word (down);
  const bool counts = flm_row_counts_from (top, 0) || flm_row_counts_from (top, 1);
  labels->above = choice == FLM_HEADER_INFERRED
                      ? !*top.cells[0] || (has_word (top) && !only_left) || (square_below && counts)
                      : choice == FLM_HEADER_PRESENT;
  labels->left = labels->above ? !*top.cells[0] || !square_below || has_word (down)
                                     || (corner_word && !has_word (across))
                               : corner_word || grid->rows + 1 == grid->columns;
  if (choice == FLM_HEADER_INFERRED && !labels->above && are_same_distinct (across, down))
    return flm_fail (
        error, FLM_ERROR_INPUT,
        "the first row and column may be labels or values; give --header or --no-header");
  if (labels->above
      || (labels->left && (corner_word || choice == FLM_HEADER_ABSENT)
              ? grid->rows + 1 == grid->columns
              : grid->rows == grid->columns))
    return true;
  return flm_fail (error, FLM_ERROR_INPUT,
                   "a matrix without labels must be square, but this has %u rows and %u columns%s",
                   grid->rows, grid->columns,
                   labels->left ? "; if the first column holds labels, give --no-header"
                                : "; if the first row holds labels, give --header");
}

/* Adds the first row or column to the entries unless it is labels, and renumbers the rest.  */
static bool
settle (FlmTable *table, FlmGrid *grid, Labels labels, GError **error)
{
  for (uint32_t i = labels.left; !labels.above && i < grid->columns; i++)
    if (!add_cell (table, grid, 0, i, grid->column_labels->pdata[i], error))
      return false;
  for (uint32_t i = 1; !labels.left && i < grid->rows; i++)
    {
      flm_table_set_line (table, g_array_index (grid->lines, uint64_t, i));
      if (!add_cell (table, grid, i, 0, grid->row_labels->pdata[i], error))
        return false;
    }
  for (uint32_t i = 0; i < grid->entries->len; i++)
    {
      g_array_index (grid->entries, FlmGridEntry, i).row -= labels.above;
      g_array_index (grid->entries, FlmGridEntry, i).column -= labels.left;
    }
  grid->rows -= labels.above;
  grid->columns -= labels.left;
  g_array_remove_range (grid->lines, 0, labels.above);
  g_ptr_array_remove_range (grid->row_labels, 0, labels.above);
  g_ptr_array_remove_range (grid->column_labels, 0, labels.left);
  if (!labels.above)
    g_clear_pointer (&grid->column_labels, g_ptr_array_unref);
  if (!labels.left)
    g_clear_pointer (&grid->row_labels, g_ptr_array_unref);
  if (labels.above && !labels.left)
    grid->row_labels = g_ptr_array_copy (grid->column_labels, NULL, NULL);
  if (labels.left && !labels.above)
    grid->column_labels = g_ptr_array_copy (grid->row_labels, NULL, NULL);
  return true;
}

typedef enum
{
  SUMS_NO,
  SUMS_TRIVIAL, /* none has more than one term */
  SUMS_YES
} Sums;

/* Whether the last column holds the sum of each row; or with DOWN, the last row of each column.  */
static Sums
test_sums (const FlmGrid *grid, bool down)
{
  const uint32_t count = down ? grid->columns : grid->rows;
  const uint32_t last = (down ? grid->rows : grid->columns) - 1;
  g_autofree double *excess = g_new0 (double, count), *size = g_new0 (double, count);
  bool several = false;
  for (uint32_t i = 0; i < grid->entries->len; i++)
    {
      const FlmGridEntry entry = g_array_index (grid->entries, FlmGridEntry, i);
      const uint32_t own = down ? entry.column : entry.row;
      const bool is_sum = (down ? entry.row : entry.column) == last;
      const bool in_margin = own == count - 1;
      excess[own] += is_sum ? -entry.value : entry.value;
      several |= !is_sum && !in_margin && size[own] > 0;
      size[own] += is_sum ? 0 : fabs (entry.value);
    }
  for (uint32_t i = 0; i < count; i++)
    if (fabs (excess[i]) > 1e-6 * size[i] && (i < count - 1 || excess[i] != size[i]))
      return SUMS_NO;
  return several ? SUMS_YES : SUMS_TRIVIAL;
}

/** Sums are known by their arithmetic, together with their label or with the sums of the other
    direction.  The corner where they meet may be empty.  */

static bool
remove_sums (FlmGrid *grid, bool exact_names, GError **error)
{
  GPtrArray *const labels[] = { grid->column_labels, grid->row_labels };
  const Sums sums[] = { test_sums (grid, false), test_sums (grid, true) };
  bool remove[2];
  for (size_t down = 0; down < 2; down++)
    {
      const char *label = labels[down]->pdata[labels[down]->len - 1];
      const bool evident = sums[down] == SUMS_YES && !exact_names && !flm_cell_is_number (label);
      remove[down] = sums[down] != SUMS_NO
                     && (flm_label_is_total (label) || (evident && sums[!down] == SUMS_YES));
      if (evident && !remove[down]
          && !g_ptr_array_find_with_equal_func (labels[!down], label, g_str_equal, NULL))
        return flm_fail (
            error, FLM_ERROR_INPUT,
            "the %s '%.60s' is the sum of the others; call it Total, or give --names if "
            "it is a neuron",
            down ? "row" : "column", label);
    }
  grid->had_sums = remove[0] || remove[1];
  g_ptr_array_set_size (labels[0], (int)(grid->columns -= remove[0]));
  g_ptr_array_set_size (labels[1], (int)(grid->rows -= remove[1]));
  uint32_t kept = 0;
  FlmGridEntry *entries = (FlmGridEntry *)grid->entries->data;
  for (uint32_t i = 0; i < grid->entries->len; i++)
    if (entries[i].row < grid->rows && entries[i].column < grid->columns)
      entries[kept++] = entries[i];
  g_array_set_size (grid->entries, kept);
  return true;
}

bool
flm_grid_read (FlmTable *table, FlmHeaderChoice choice, bool exact_names, FlmGrid *grid,
               GError **error)
{
  *grid = (FlmGrid){ .entries = g_array_new (FALSE, FALSE, sizeof (FlmGridEntry)),
                     .lines = g_array_new (FALSE, FALSE, sizeof (uint64_t)),
                     .row_labels = g_ptr_array_new (),
                     .column_labels = g_ptr_array_new () };
  const FlmPreview *preview = flm_table_preview (table, FLM_ANY_SEPARATOR, '#', error);
  if (!preview || !read_cells (table, preview, grid, error))
    return false;
  Labels labels;
  flm_table_set_line (table, grid->header_line);
  if (!find_labels (grid, choice, &labels, error))
    return flm_table_blame (table, error);
  if (!settle (table, grid, labels, error))
    return false;
  flm_table_set_line (table, grid->header_line);
  if (grid->rows == 0 || grid->columns == 0)
    return flm_table_fail (table, error, "the matrix has labels, but no values");
  return !grid->row_labels || remove_sums (grid, exact_names, error)
         || flm_table_blame (table, error);
}
