/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Neuron tables and lists of ids

    Tables are joined by id.  The first to give a neuron a cell type or a transmitter stands, and
    later ones that differ are counted.  One table that gives a neuron two is an error.  */

#include "graph/import/connectome.h"

static const FlmColumnRole roles[]
    = { FLM_COLUMN_ID, FLM_COLUMN_TYPE, FLM_COLUMN_TRANSMITTER, FLM_COLUMN_ROLES };

/** A title such as @samp{Neuron table} holds the name of an id column.  The true header names more,
    or has more than two cells; a row of data that happens to say @samp{neuron} comes later.  */

static uint32_t
score_header (FlmTableRow row, G_GNUC_UNUSED bool first, const void *context)
{
  const FlmImport *import = context;
  uint32_t score = flm_row_width (row) > 2 ? 2 : 1;
  if (flm_column_find (row, FLM_COLUMN_ID, import->columns[FLM_COLUMN_ID]) == FLM_NO_COLUMN
      && flm_column_find (row, FLM_COLUMN_ID, NULL) == FLM_NO_COLUMN)
    return 0;
  for (const FlmColumnRole *role = roles; *role != FLM_COLUMN_ROLES; role++)
    score += flm_column_find (row, *role, import->columns[*role]) != FLM_NO_COLUMN ? 2 : 0;
  return score;
}

typedef struct
{
  FlmConnectome *connectome;
  FlmTable *table;
  uint16_t number; /* from 1 */
  FlmColumns columns;
} Reader;

static const char *
cell_for (const Reader *reader, FlmTableRow row, FlmColumnRole role)
{
  return reader->columns.at[role] == FLM_NO_COLUMN ? "" : row.cells[reader->columns.at[role]];
}

static bool
disagree (const Reader *reader, FlmTableRow row, FlmColumnRole role, uint16_t earlier_table,
          GError **error)
{
  reader->connectome->disagreements++;
  return earlier_table != reader->number
         || flm_table_fail (reader->table, error,
                            "an earlier row gives the neuron %.60s another %s than '%.60s'",
                            cell_for (reader, row, FLM_COLUMN_ID), flm_column_role_name (role),
                            cell_for (reader, row, role));
}

static bool
read_neuron (const Reader *reader, FlmTableRow row, GError **error)
{
  FlmConnectome *connectome = reader->connectome;
  const char *type = cell_for (reader, row, FLM_COLUMN_TYPE);
  uint32_t index = 0;
  uint16_t transmitter = FLM_TRANSMITTER_UNNAMED;
  if (!flm_neuron_index_read (&connectome->roster, reader->table,
                              cell_for (reader, row, FLM_COLUMN_ID), &index, error)
      || (connectome->import->signs == FLM_SIGNS_TRANSMITTERS
          && !flm_transmitters_read (&connectome->transmitters, reader->table,
                                     cell_for (reader, row, FLM_COLUMN_TRANSMITTER), &transmitter,
                                     error)))
    return false;
  FlmNeuron *neuron = flm_neuron_index_neuron (&connectome->roster, index);
  flm_annotations_add_row (connectome->annotations, index, row);
  neuron->in_table = true;
  neuron->matches |= flm_filter_match (connectome->neuron_filter, row);
  if (*type && !neuron->type)
    {
      neuron->type = g_string_chunk_insert_const (connectome->types, type);
      neuron->type_table = reader->number;
    }
  if (transmitter != FLM_TRANSMITTER_UNNAMED && !neuron->transmitter_table)
    {
      neuron->transmitter = transmitter;
      neuron->transmitter_table = reader->number;
    }
  return (!*type || !strcmp (type, neuron->type)
          || disagree (reader, row, FLM_COLUMN_TYPE, neuron->type_table, error))
         && (transmitter == FLM_TRANSMITTER_UNNAMED || transmitter == neuron->transmitter
             || disagree (reader, row, FLM_COLUMN_TRANSMITTER, neuron->transmitter_table, error));
}

static bool
end_table (FlmConnectome *connectome, FlmTable *table, json_t *record, json_int_t rows,
           GError **error)
{
  json_object_set_new (record, "rows", json_integer (rows));
  return flm_table_finish (table, error)
         && (rows > 0 || flm_table_fail (table, error, "the file names no neuron"))
         && flm_neuron_index_end_table (&connectome->roster, table, error);
}

static bool
read_table (FlmConnectome *connectome, uint32_t index, GError **error)
{
  const FlmImport *import = connectome->import;
  g_autoptr (FlmTable) table = flm_table_open (import->neuron_tables[index], error);
  FlmTableRow row;
  if (!table)
    return false;
  if (!flm_table_find_header (table, score_header, import, &row))
    return flm_table_fail_header (table, row, "a column of ids; name it with --id-column", error);
  json_t *record = flm_connectome_add_source (connectome, "neurons", table);
  Reader reader = { .connectome = connectome, .table = table, .number = (uint16_t)(index + 1) };
  if (!flm_columns_assign (table, row, roles, import, &reader.columns, record, error))
    return false;
  flm_table_set_width (table, flm_row_width (row));
  flm_filter_bind (connectome->neuron_filter, row);
  flm_annotations_add_table (connectome->annotations, row, reader.columns.at[FLM_COLUMN_ID]);
  json_int_t rows = 0;
  for (; flm_table_next (table, &row); rows++)
    if (!read_neuron (&reader, row, error))
      return false;
  return end_table (connectome, table, record, rows, error);
}

/** A list of ids is the column under a header.  Without a header it is one column, or one row, as
    Codex copies it.  */

static bool
read_listed (FlmConnectome *connectome, const FlmTable *table, const char *cell, GError **error)
{
  uint32_t index = 0;
  if (!flm_neuron_index_read (&connectome->roster, table, cell, &index, error))
    return false;
  flm_neuron_index_neuron (&connectome->roster, index)->in_list = true;
  return true;
}

static bool
read_id_list (FlmConnectome *connectome, GError **error)
{
  g_autoptr (FlmTable) table
      = flm_table_open ((FlmTableSource){ connectome->import->id_list, NULL }, error);
  if (!table)
    return false;
  FlmTableRow row;
  const bool headed = flm_table_find_header (table, score_header, connectome->import, &row);
  json_t *record = flm_connectome_add_source (connectome, "ids", table);
  FlmColumns columns = { 0 };
  if (headed
      && !flm_columns_assign (table, row,
                              (const FlmColumnRole[]){ FLM_COLUMN_ID, FLM_COLUMN_ROLES },
                              connectome->import, &columns, record, error))
    return false;
  const uint32_t width = flm_row_width (row), column = headed ? columns.at[FLM_COLUMN_ID] : 0;
  json_int_t ids = 0;
  for (; !headed && ids < width; ids++)
    if (!read_listed (connectome, table, row.cells[ids], error))
      return false;
  flm_table_set_width (table, headed ? width : 0);
  for (; flm_table_next (table, &row); ids++)
    if (!headed && MAX (width, flm_row_width (row)) > 1)
      return flm_table_fail (table, error,
                             "without a header, a list of ids is one column or one row");
    else if (!read_listed (connectome, table, row.cells[column], error))
      return false;
  return end_table (connectome, table, record, ids, error);
}

bool
flm_connectome_read_neurons (FlmConnectome *connectome, GError **error)
{
  const FlmImport *import = connectome->import;
  for (uint32_t i = 0; i < import->neuron_table_count; i++)
    if (!read_table (connectome, i, error))
      return false;
  if (!flm_filter_check_columns (connectome->neuron_filter, error)
      || !flm_filter_check_values (connectome->neuron_filter, error)
      || (import->id_list && !read_id_list (connectome, error)))
    return false;
  for (uint32_t i = 0; i < connectome->roster.neurons->len; i++)
    {
      FlmNeuron *neuron = flm_neuron_index_neuron (&connectome->roster, i);
      neuron->eligible = flm_filter_passes (connectome->neuron_filter, neuron->matches)
                         && (neuron->in_list || !import->id_list);
    }
  connectome->roster.closed = import->id_list || !flm_filter_passes (connectome->neuron_filter, 0);
  return true;
}
