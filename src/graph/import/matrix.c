/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Matrices as connectomes

    Rows and columns may name different neurons, in any order.  Without labels a neuron's id is its
    place.  Nothing in a matrix tells its orientation, so the user states it.  */

#include "graph/import/connectome.h"
#include "graph/import/grid.h"

#define NOT_A_NEURON (FLM_NO_NEURON - 1)

/** R's @code{read.csv} puts an X before a column's label that is a number.  */

static void
remove_prefixes (const FlmGrid *grid)
{
  char **labels = (char **)grid->column_labels->pdata;
  for (uint32_t i = 0; i < grid->columns; i++)
    if (*labels[i] != 'X' || !flm_cell_is_number (labels[i] + 1))
      return;
  for (uint32_t i = 0; i < grid->columns && grid->rows > 0; i++)
    labels[i] += flm_cell_is_number (grid->row_labels->pdata[0]);
}

/* LINES is NULL for the labels of the columns.  */
static bool
read_labels (FlmConnectome *connectome, FlmTable *table, const GPtrArray *labels,
             const GArray *lines, uint32_t *neurons, GError **error)
{
  g_autoptr (GHashTable) met = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) key = g_string_new (NULL);
  for (uint32_t i = 0; i < labels->len; i++)
    {
      const char *label = labels->pdata[i];
      if (lines)
        flm_table_set_line (table, g_array_index (lines, uint64_t, i));
      neurons[i] = NOT_A_NEURON;
      if (flm_neuron_index_is_none (&connectome->index, label))
        continue;
      if (!flm_neuron_index_read (&connectome->index, label, &neurons[i], error))
        return false;
      if (!g_hash_table_add (
              met, g_strdup (connectome->index.named ? label : flm_cell_key (key, label))))
        return flm_fail (error, FLM_ERROR_INPUT, "two %s are labelled '%.60s'%s",
                         lines ? "rows" : "columns", label,
                         connectome->index.named
                                 || connectome->import->header != FLM_HEADER_INFERRED
                             ? ""
                             : "; if the matrix has no labels, give --no-header");
      neurons[i] = flm_connectome_admit (connectome, neurons[i]);
    }
  return true;
}

static bool
number_neurons (FlmConnectome *connectome, uint32_t size, uint32_t *rows, uint32_t *columns,
                GError **error)
{
  const int64_t first = flm_connectome_first_id (connectome, size, 0);
  for (uint32_t i = 0; i < size; i++)
    if (!flm_connectome_admit_number (connectome, first + i, &rows[i], error))
      return false;
  memcpy (columns, rows, size * sizeof *rows);
  return true;
}

static bool
add_entries (FlmConnectome *connectome, FlmTable *table, const FlmGrid *grid, GError **error)
{
  g_autofree uint32_t *rows = g_new0 (uint32_t, grid->rows + 1);
  g_autofree uint32_t *columns = g_new0 (uint32_t, grid->columns + 1);
  if (grid->row_labels
          ? !read_labels (connectome, table, grid->column_labels, NULL, columns, error)
                || !read_labels (connectome, table, grid->row_labels, grid->lines, rows, error)
          : !number_neurons (connectome, grid->rows, rows, columns, error))
    return false;
  for (uint32_t i = 0; i < grid->entries->len; i++)
    {
      const FlmGridEntry entry = g_array_index (grid->entries, FlmGridEntry, i);
      if (rows[entry.row] == NOT_A_NEURON || columns[entry.column] == NOT_A_NEURON)
        flm_connectome_drop_row (connectome, FLM_DROP_NO_NEURON, entry.value);
      else if (!flm_connectome_add_entry (connectome, rows[entry.row], columns[entry.column],
                                          entry.value, false, error))
        return false;
    }
  return true;
}

bool
flm_connectome_read_matrix (FlmConnectome *connectome, FlmTable *table, GError **error)
{
  const FlmImport *import = connectome->import;
  g_auto (FlmGrid) grid = { 0 };
  if (!flm_grid_read (table, import->header, import->names, &grid, error))
    return false;
  bool named = false;
  if (grid.row_labels)
    remove_prefixes (&grid);
  for (uint32_t i = 0; grid.row_labels && i < grid.columns; i++)
    {
      const char *label = grid.column_labels->pdata[i];
      flm_neuron_index_sample (&connectome->index, "", label);
      named |= !flm_cell_is_number (label) && !flm_cell_is_missing (label);
    }
  if (!flm_connectome_read_neurons (connectome, named, error))
    return false;
  json_object_update_new (flm_connectome_add_source (connectome, "edges", flm_table_record (table)),
                          json_pack ("{s{sI sI sb sb}}", "matrix", "rows", (json_int_t)grid.rows,
                                     "columns", (json_int_t)grid.columns, "labels",
                                     grid.row_labels != NULL, "sums", grid.had_sums));
  return add_entries (connectome, table, &grid, error) || flm_table_blame (table, error);
}
