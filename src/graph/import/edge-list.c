/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Edge lists

    A list has a row for each connection or each synapse.  A row is filtered, its value and ids are
    read, and it goes to the connectome.  The kinds of synapse are counted, so that the user learns
    if several were summed.  */

#include "graph/import/connectome.h"
#include "graph/import/layout.h"
#include "graph/import/networkx.h"

enum
{
  BATCH = 32,
  MOST_KINDS = 32 /* that the card lists */
};

static const char undirected_kinds[]
    = "undirected electrical electric electricalsynapse gapjunction "
      "gapjunctions gap gj ej";

/** In a large index each id is a miss in the cache.  Rows wait in a short batch while their slots
    are fetched, which keeps the time for a row the same at any size.  */

typedef struct
{
  int64_t source, target; /* keys */
  double value;
  uint16_t transmitter;
  bool undirected;
} Waiting;

typedef struct
{
  FlmConnectome *connectome;
  FlmTable *table;
  FlmLayout layout;
  json_t *record, *kinds; /* rows, by kind of synapse */
  GString *word;
  Waiting batch[BATCH];
  uint32_t waiting;
} Reader;

static bool
flush (Reader *reader, GError **error)
{
  FlmConnectome *connectome = reader->connectome;
  for (const Waiting *row = reader->batch; reader->waiting > 0; reader->waiting--, row++)
    {
      uint32_t source = 0, target = 0;
      if (!flm_neuron_index_find (&connectome->index, row->source, &source, error)
          || !flm_neuron_index_find (&connectome->index, row->target, &target, error))
        return false;
      const FlmLink link = { flm_connectome_admit (connectome, source),
                             flm_connectome_admit (connectome, target), row->value };
      if (!flm_connectome_add_row (connectome, link, row->transmitter, row->undirected, error))
        return false;
    }
  return true;
}

static bool
is_undirected (const Reader *reader, const char *kind)
{
  return flm_cell_find_word (undirected_kinds, flm_cell_keyword (reader->word, kind)) >= 0;
}

static void
count_kind (const Reader *reader, const char *cell)
{
  const char *kind = flm_cell_fold (reader->word, cell);
  json_t *rows = json_object_get (reader->kinds, kind);
  if (!rows
      && (json_object_size (reader->kinds) >= MOST_KINDS || !g_utf8_validate (kind, -1, NULL)))
    rows = json_object_get (reader->kinds, kind = "(others)");
  if (rows)
    json_integer_set (rows, json_integer_value (rows) + 1);
  else
    json_object_set_new (reader->kinds, kind, json_integer (1));
}

/* A row that has passed the filter.  Messages do not say where it stood.  */
static bool
take_edge (Reader *reader, FlmTableRow row, double value, GError **error)
{
  FlmConnectome *connectome = reader->connectome;
  const uint32_t *at = reader->layout.columns.at;
  const char *source = row.cells[at[FLM_COLUMN_PRE]], *target = row.cells[at[FLM_COLUMN_POST]];
  Waiting edge = { .value = value };
  if (flm_neuron_index_is_none (&connectome->index, source)
      || flm_neuron_index_is_none (&connectome->index, target))
    {
      flm_connectome_drop_row (connectome, FLM_DROP_NO_NEURON, value);
      return true;
    }
  if (at[FLM_COLUMN_KIND] != FLM_NO_COLUMN)
    {
      count_kind (reader, row.cells[at[FLM_COLUMN_KIND]]);
      edge.undirected = is_undirected (reader, row.cells[at[FLM_COLUMN_KIND]]);
    }
  if (at[FLM_COLUMN_REGION] != FLM_NO_COLUMN && connectome->links->len == 0
      && !json_object_get (reader->record, "first_region"))
    json_object_set_new (reader->record, "first_region",
                         flm_cell_json (row.cells[at[FLM_COLUMN_REGION]]));
  if ((at[FLM_COLUMN_TRANSMITTER] != FLM_NO_COLUMN
       && connectome->import->signs == FLM_SIGNS_TRANSMITTERS
       && !flm_transmitters_read (&connectome->transmitters, row.cells[at[FLM_COLUMN_TRANSMITTER]],
                                  &edge.transmitter, error))
      || !flm_neuron_index_parse (&connectome->index, source, &edge.source, error)
      || !flm_neuron_index_parse (&connectome->index, target, &edge.target, error))
    return false;
  reader->batch[reader->waiting++] = edge;
  return reader->waiting < BATCH || flush (reader, error);
}

static bool
read_edge (Reader *reader, FlmTableRow row, GError **error)
{
  FlmFilter *filter = reader->connectome->edge_filter;
  const uint32_t count = reader->layout.columns.at[FLM_COLUMN_COUNT];
  double value = 1;
  if (count != FLM_NO_COLUMN && !flm_table_value (reader->table, row.cells[count], &value, error))
    return false;
  if (flm_filter_passes (filter, flm_filter_match (filter, row)))
    return take_edge (reader, row, value, error) || flm_table_blame (reader->table, error);
  flm_connectome_drop_row (reader->connectome, FLM_DROP_EDGE_FILTER, value);
  return true;
}

/** Without a header, a filter knows the three main columns by their roles and the others by
    number.  */

static bool
bind_filter (const Reader *reader, GError **error)
{
  const FlmTableRow names = reader->layout.header.names;
  g_autofree const char **cells = g_memdup2 (names.cells, names.count * sizeof *cells);
  for (FlmColumnRole role = FLM_COLUMN_PRE; role <= FLM_COLUMN_COUNT; role++)
    if (!reader->layout.header.present && reader->layout.columns.at[role] != FLM_NO_COLUMN)
      cells[reader->layout.columns.at[role]] = flm_column_role_name (role);
  flm_filter_bind (reader->connectome->edge_filter, (FlmTableRow){ names.count, cells });
  if (flm_filter_check_columns (reader->connectome->edge_filter, error))
    return true;
  g_prefix_error (error, "--where-edge ");
  return false;
}

/* Shows the first ids to the index, and tells whether the first is a name.  NetworkX has the ends
   in the same columns before its rows are expanded.  */
static bool
sample_ids (const Reader *reader, size_t first)
{
  FlmNeuronIndex *index = &reader->connectome->index;
  const char *sample = NULL;
  for (size_t r = first; r < reader->layout.preview->rows.count; r++)
    for (FlmColumnRole role = FLM_COLUMN_PRE; role <= FLM_COLUMN_POST; role++)
      {
        const FlmTableRow row = reader->layout.preview->rows.items[r].row;
        const uint32_t column = reader->layout.columns.at[role];
        const char *cell = column < row.count ? row.cells[column] : "";
        flm_neuron_index_sample (index, reader->layout.header.names.cells[column], cell);
        if (!sample && !flm_cell_is_missing (cell))
          sample = cell;
      }
  return sample && !flm_cell_is_number (sample);
}

static bool
read_rows (Reader *reader, FlmAttributes *attributes, GError **error)
{
  FlmTable *table = reader->table;
  for (FlmTableRow row; flm_table_next (table, &row);)
    if (attributes && !flm_attributes_expand (attributes, &row, error))
      return flm_table_blame (table, error);
    else if (!read_edge (reader, row, error))
      return false;
  if (json_object_size (reader->kinds) > 0)
    json_object_update_new (reader->record,
                            json_pack ("{sO sb}", "rows_by_kind", reader->kinds, "kinds_summed",
                                       json_object_size (reader->kinds) > 1));
  return flm_table_finish (table, error)
         && (flush (reader, error) || flm_table_blame (table, error));
}

bool
flm_connectome_read_edge_list (FlmConnectome *connectome, FlmTable *table, GError **error)
{
  const FlmImport *import = connectome->import;
  const FlmHeaderRule rule = { flm_edge_roles, 2, import->header, "give --header or --no-header" };
  const char networkx[] = { flm_networkx_separator (flm_table_head (table)), '\0' };
  g_autoptr (json_t) kinds = json_object ();
  g_autoptr (GString) word = g_string_new (NULL);
  g_autoptr (FlmAttributes) attributes = NULL;
  Reader reader = {
    .connectome = connectome, .table = table, .kinds = kinds, .word = word, .layout.import = import
  };
  reader.layout.preview
      = flm_table_preview (table, *networkx ? networkx : FLM_ANY_SEPARATOR, '#', error);
  if (!reader.layout.preview)
    return false;
  if (*networkx)
    attributes = flm_attributes_new (table, reader.layout.preview, &reader.layout.header);
  else if (!flm_header_read (table, reader.layout.preview, import, rule, &reader.layout.header,
                             error))
    return false;
  if (!flm_layout_edges (&reader.layout, error))
    return flm_table_blame (table, error);
  if (!bind_filter (&reader, error)
      || !flm_connectome_read_neurons (
          connectome, sample_ids (&reader, attributes ? 0 : reader.layout.header.first), error))
    return false;
  reader.record = flm_connectome_add_source (connectome, "edges", flm_table_record (table));
  json_object_update_new (
      reader.record,
      json_pack ("{sb so}", "header", reader.layout.header.present, "columns",
                 flm_columns_record (&reader.layout.columns, reader.layout.header.names)));
  return read_rows (&reader, attributes, error);
}
