/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Neuron tables and lists of ids

    Tables are joined by id.  The first to give a neuron a cell type or a transmitter stands, and
    later ones that differ are counted.  One table that gives a neuron two is an error.  A row may
    be about a pair of neurons, with a @code{left_id} and a @code{right_id}, which also gives their
    side.  */

#include "graph/import/connectome.h"
#include "graph/import/layout.h"

static const char *const sides[] = { "left", "right" };

typedef struct
{
  FlmConnectome *connectome;
  FlmTable *table;
  uint16_t number; /* from 1 */
  FlmLayout layout;
  FlmHeldTable *held, *held_sides;
  json_int_t rows, unnamed;
} Reader;

static const char *
cell_for (const Reader *reader, FlmTableRow row, FlmColumnRole role)
{
  return reader->layout.columns.at[role] == FLM_NO_COLUMN
             ? ""
             : row.cells[reader->layout.columns.at[role]];
}

static bool
disagree (const Reader *reader, FlmTableRow row, const char *id, FlmColumnRole role,
          uint16_t earlier_table, GError **error)
{
  reader->connectome->disagreements++;
  return earlier_table != reader->number
         || flm_fail (error, FLM_ERROR_INPUT,
                      "an earlier row gives the neuron %.60s another %s than '%.60s'", id,
                      flm_column_role_name (role), cell_for (reader, row, role));
}

static bool
read_neuron (const Reader *reader, FlmTableRow row, const char *id, uint32_t *number,
             GError **error)
{
  FlmConnectome *connectome = reader->connectome;
  const char *type = cell_for (reader, row, FLM_COLUMN_TYPE);
  const bool typed = !flm_cell_is_missing (type);
  uint16_t transmitter = FLM_TRANSMITTER_UNNAMED;
  if (!flm_neuron_index_read (&connectome->index, id, number, error)
      || (connectome->import->signs == FLM_SIGNS_TRANSMITTERS
          && !flm_transmitters_read (&connectome->transmitters,
                                     cell_for (reader, row, FLM_COLUMN_TRANSMITTER), &transmitter,
                                     error)))
    return false;
  FlmNeuron *neuron = flm_neuron_index_neuron (&connectome->index, *number);
  neuron->in_table = true;
  flm_annotations_add_row (reader->held, *number, row);
  if (typed && !neuron->type)
    {
      neuron->type = g_string_chunk_insert_const (connectome->types, type);
      neuron->type_table = reader->number;
    }
  if (transmitter != FLM_TRANSMITTER_UNNAMED && !neuron->transmitter_table)
    {
      neuron->transmitter = transmitter;
      neuron->transmitter_table = reader->number;
    }
  return (!typed || !strcmp (type, neuron->type)
          || disagree (reader, row, id, FLM_COLUMN_TYPE, neuron->type_table, error))
         && (transmitter == FLM_TRANSMITTER_UNNAMED || transmitter == neuron->transmitter
             || disagree (reader, row, id, FLM_COLUMN_TRANSMITTER, neuron->transmitter_table,
                          error));
}

/* CELLS has room for a row and a side.  */
static bool
read_row (Reader *reader, FlmTableRow row, const char **cells, GError **error)
{
  FlmConnectome *connectome = reader->connectome;
  const uint32_t ids[] = { reader->layout.columns.at[FLM_COLUMN_ID], reader->layout.partner };
  const uint32_t width = reader->layout.header.names.count;
  bool named = false;
  memcpy (cells, row.cells, width * sizeof *cells);
  for (size_t side = 0; side < G_N_ELEMENTS (ids) && ids[side] != FLM_NO_COLUMN; side++)
    {
      uint32_t number = 0;
      if (flm_neuron_index_is_none (&connectome->index, row.cells[ids[side]]))
        continue;
      if (!read_neuron (reader, row, row.cells[ids[side]], &number, error))
        return flm_table_blame (reader->table, error);
      cells[width] = sides[side];
      flm_neuron_index_neuron (&connectome->index, number)->matches
          |= flm_filter_match (connectome->neuron_filter, (FlmTableRow){ width + 1, cells });
      if (reader->held_sides)
        flm_annotations_add_row (reader->held_sides, number, (FlmTableRow){ 1, &sides[side] });
      named = true;
    }
  reader->rows++;
  reader->unnamed += !named;
  return true;
}

static void
sample_ids (const Reader *reader)
{
  const uint32_t column = reader->layout.columns.at[FLM_COLUMN_ID];
  for (size_t r = reader->layout.header.first; r < reader->layout.preview->rows.count; r++)
    if (column < reader->layout.preview->rows.items[r].row.count)
      flm_neuron_index_sample (&reader->connectome->index,
                               reader->layout.header.names.cells[column],
                               reader->layout.preview->rows.items[r].row.cells[column]);
}

/* Names the columns to the filter, and to the annotations, which keep no ids.  */
static void
announce_columns (Reader *reader, const char **cells)
{
  FlmConnectome *connectome = reader->connectome;
  const uint32_t width = reader->layout.header.names.count;
  const bool paired = reader->layout.partner != FLM_NO_COLUMN;
  memcpy (cells, reader->layout.header.names.cells, width * sizeof *cells);
  cells[width] = "side";
  flm_filter_bind (connectome->neuron_filter, (FlmTableRow){ width + paired, cells });
  cells[reader->layout.columns.at[FLM_COLUMN_ID]] = "";
  if (paired)
    cells[reader->layout.partner] = "";
  reader->held = flm_annotations_add_table (connectome->annotations, (FlmTableRow){ width, cells });
  if (paired)
    reader->held_sides
        = flm_annotations_add_table (connectome->annotations, (FlmTableRow){ 1, cells + width });
}

static bool
end_table (const Reader *reader, const char *role, GError **error)
{
  FlmTable *table = reader->table;
  json_t *columns = flm_columns_record (&reader->layout.columns, reader->layout.header.names);
  if (reader->layout.partner != FLM_NO_COLUMN)
    json_object_set_new (columns, "partner",
                         flm_cell_json (reader->layout.header.names.cells[reader->layout.partner]));
  json_object_update_new (
      flm_connectome_add_source (reader->connectome, role, flm_table_record (table)),
      json_pack ("{so sI sI}", "columns", columns, "rows", reader->rows, "rows_without_id",
                 reader->unnamed));
  return flm_table_finish (table, error)
         && (reader->rows > reader->unnamed
             || flm_table_fail (table, error, "the file names no neuron"))
         && (flm_neuron_index_end_table (&reader->connectome->index, error)
             || flm_table_blame (table, error));
}

static bool
read_table (FlmConnectome *connectome, uint32_t index, bool named, GError **error)
{
  const FlmHeaderRule rule
      = { flm_neuron_roles, 1, FLM_HEADER_INFERRED,
          "if it is a header, give the name of its ids with --id-column; if not, add one" };
  g_autoptr (FlmTable) table = flm_table_open (connectome->import->neuron_tables[index], error);
  Reader reader = { .connectome = connectome,
                    .table = table,
                    .number = (uint16_t)(index + 1),
                    .layout = { .import = connectome->import, .partner = FLM_NO_COLUMN } };
  if (!table || !(reader.layout.preview = flm_table_preview (table, FLM_ANY_SEPARATOR, '#', error))
      || !flm_header_read (table, reader.layout.preview, connectome->import, rule,
                           &reader.layout.header, error))
    return false;
  if (!flm_layout_neurons (&reader.layout, named, error))
    return flm_table_blame (table, error);
  g_autofree const char **cells = g_new (const char *, reader.layout.header.names.count + 1);
  sample_ids (&reader);
  announce_columns (&reader, cells);
  for (FlmTableRow row; flm_table_next (table, &row);)
    if (!read_row (&reader, row, cells, error))
      return false;
  return end_table (&reader, "neurons", error);
}

/** A list of ids is the column under a header.  Without a header it is one column, or one row, as
    Codex copies it.  A word above names is taken for one more name, which no other file will
    know.  */

static bool
read_listed (Reader *reader, const char *cell, GError **error)
{
  FlmNeuronIndex *index = &reader->connectome->index;
  uint32_t number = 0;
  reader->rows++;
  if (flm_neuron_index_is_none (index, cell))
    reader->unnamed++;
  else if (flm_neuron_index_read (index, cell, &number, error))
    flm_neuron_index_neuron (index, number)->in_list = true;
  else
    return flm_table_blame (reader->table, error);
  return true;
}

static bool
has_header (const FlmPreview *preview, const FlmImport *import, bool named)
{
  const FlmTableRow first = preview->rows.items[0].row;
  bool found
      = !named && !flm_cell_is_number (first.cells[0]) && !flm_cell_is_missing (first.cells[0]);
  FLM_EACH (row, preview->rows)
    found |= flm_column_is_named (row->row, FLM_COLUMN_ID, import);
  return found;
}

static bool
read_id_list (FlmConnectome *connectome, bool named, GError **error)
{
  const FlmImport *import = connectome->import;
  g_autoptr (FlmTable) table = flm_table_open ((FlmTableSource){ import->id_list, NULL }, error);
  Reader reader = { .connectome = connectome,
                    .table = table,
                    .layout = { .import = connectome->import, .partner = FLM_NO_COLUMN } };
  if (!table
      || !(reader.layout.preview
           = flm_table_preview (table, named ? "\t;," : FLM_ANY_SEPARATOR, '#', error)))
    return false;
  const bool headed = has_header (reader.layout.preview, import, named);
  const FlmHeaderRule rule
      = { flm_neuron_roles, 1, headed ? FLM_HEADER_PRESENT : FLM_HEADER_ABSENT, NULL };
  if (!flm_header_read (table, reader.layout.preview, import, rule, &reader.layout.header, error))
    return false;
  const uint32_t width = reader.layout.header.names.count;
  memset (&reader.layout.columns, 0xff, sizeof reader.layout.columns);
  if (headed && width > 1 && !flm_layout_neurons (&reader.layout, named, error))
    return flm_table_blame (table, error);
  if (!headed && width > 1 && reader.layout.preview->rows.count > 1)
    return flm_table_fail (table, error,
                           "without a header, a list of ids is one column or one row");
  reader.layout.columns.at[FLM_COLUMN_TYPE] = reader.layout.columns.at[FLM_COLUMN_TRANSMITTER]
      = FLM_NO_COLUMN;
  const uint32_t id = reader.layout.columns.at[FLM_COLUMN_ID];
  if (headed && width == 1)
    reader.layout.columns.at[FLM_COLUMN_ID] = 0;
  for (FlmTableRow row; flm_table_next (table, &row);)
    for (uint32_t i = 0; i < width; i++)
      if ((id == FLM_NO_COLUMN || i == id || i == reader.layout.partner)
          && !read_listed (&reader, row.cells[i], error))
        return false;
  return end_table (&reader, "ids", error);
}

bool
flm_connectome_read_neurons (FlmConnectome *connectome, bool named, GError **error)
{
  const FlmImport *import = connectome->import;
  for (uint32_t i = 0; i < import->neuron_table_count; i++)
    if (!read_table (connectome, i, named, error))
      return false;
  if (!flm_filter_check_columns (connectome->neuron_filter, error)
      || !flm_filter_check_values (connectome->neuron_filter, error))
    {
      g_prefix_error (error, "--where, which filters the tables of --neurons: ");
      return false;
    }
  if (import->id_list && !read_id_list (connectome, named, error))
    return false;
  for (uint32_t i = 0; i < connectome->index.neurons->len; i++)
    {
      FlmNeuron *neuron = flm_neuron_index_neuron (&connectome->index, i);
      neuron->eligible = flm_filter_passes (connectome->neuron_filter, neuron->matches)
                         && (neuron->in_list || !import->id_list);
    }
  connectome->index.closed = import->id_list || !flm_filter_passes (connectome->neuron_filter, 0);
  return true;
}
