/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Edge lists

    A list has a header that names a source and a target, or it has none and exactly three columns:
    source, target and count.  */

#include "graph/cell.h"
#include "graph/import/connectome.h"

enum
{
  BATCH = 32,
  MOST_KINDS = 32 /* that the card lists */
};

static const FlmColumnRole roles[] = { FLM_COLUMN_COUNT,       FLM_COLUMN_PRE,  FLM_COLUMN_POST,
                                       FLM_COLUMN_TRANSMITTER, FLM_COLUMN_KIND, FLM_COLUMN_ROLES };

static uint32_t
count_named (FlmTableRow row, const FlmImport *import)
{
  uint32_t named = 0;
  for (FlmColumnRole role = FLM_COLUMN_PRE; role <= FLM_COLUMN_COUNT; role++)
    named += flm_column_find (row, role, import->columns[role]) != FLM_NO_COLUMN;
  return named;
}

static bool
is_bare_row (FlmTableRow row, const FlmImport *import)
{
  int64_t count = 0;
  return import->layout == FLM_EDGES_LIST && flm_row_width (row) == 3
         && !import->columns[FLM_COLUMN_PRE] && !import->columns[FLM_COLUMN_POST]
         && !import->columns[FLM_COLUMN_COUNT]
         && flm_cell_whole (row.cells[2], &count) != FLM_WHOLE_NOT_A_NUMBER;
}

/** Two known names among three cells outrank a bare row, whose order they may contradict.  Two
    among more may be prose.  */

static uint32_t
score_header (FlmTableRow row, bool first, const void *context)
{
  const uint32_t named = count_named (row, context);
  if (is_bare_row (row, context))
    return first ? 2 : 0;
  return named < 2 ? 0 : named == 3 ? 4 : flm_row_width (row) == 3 ? 3 : 1;
}

/** In a large roster each id is a miss in the cache.  Rows wait in a short batch while their slots
    are fetched, which keeps the time for a row the same at any size.  */

typedef struct
{
  int64_t source, target; /* keys */
  uint32_t contacts;
  uint16_t transmitter;
} Waiting;

typedef struct
{
  FlmConnectome *connectome;
  FlmTable *table;
  FlmColumns columns;
  json_t *kinds; /* rows, by kind of synapse */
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
      if (!flm_neuron_index_find (&connectome->roster, reader->table, row->source, &source, error)
          || !flm_neuron_index_find (&connectome->roster, reader->table, row->target, &target,
                                     error))
        return false;
      const FlmLink link = { flm_connectome_admit (connectome, source),
                             flm_connectome_admit (connectome, target), row->contacts };
      if (!flm_connectome_add_link (connectome, reader->table, link, row->transmitter, error))
        return false;
    }
  return true;
}

static void
count_kind (const Reader *reader, const char *cell)
{
  g_autoptr (GString) folded = g_string_new (NULL);
  g_autofree char *kind = g_utf8_make_valid (flm_cell_fold (folded, cell), -1);
  const char *key
      = json_object_size (reader->kinds) < MOST_KINDS || json_object_get (reader->kinds, kind)
            ? kind
            : "(others)";
  json_t *rows = json_object_get (reader->kinds, key);
  if (rows)
    json_integer_set (rows, json_integer_value (rows) + 1);
  else
    json_object_set_new (reader->kinds, key, json_integer (1));
}

static bool
read_edge (Reader *reader, FlmTableRow row, GError **error)
{
  FlmConnectome *connectome = reader->connectome;
  const FlmTable *table = reader->table;
  const uint32_t *at = reader->columns.at;
  Waiting edge = { .contacts = 1 };
  if (at[FLM_COLUMN_COUNT] != FLM_NO_COLUMN
      && !flm_table_contacts (table, row.cells[at[FLM_COLUMN_COUNT]], &edge.contacts, error))
    return false;
  if (!flm_filter_passes (connectome->edge_filter, flm_filter_match (connectome->edge_filter, row)))
    {
      flm_tally_add (&connectome->read, edge.contacts);
      flm_tally_add (&connectome->dropped[FLM_DROP_EDGE_FILTER], edge.contacts);
      return true;
    }
  if (at[FLM_COLUMN_KIND] != FLM_NO_COLUMN)
    count_kind (reader, row.cells[at[FLM_COLUMN_KIND]]);
  if (at[FLM_COLUMN_TRANSMITTER] != FLM_NO_COLUMN
      && connectome->import->signs == FLM_SIGNS_TRANSMITTERS
      && !flm_transmitters_read (&connectome->transmitters, table,
                                 row.cells[at[FLM_COLUMN_TRANSMITTER]], &edge.transmitter, error))
    return false;
  if (!flm_neuron_index_parse (&connectome->roster, table, row.cells[at[FLM_COLUMN_PRE]],
                               &edge.source, error)
      || !flm_neuron_index_parse (&connectome->roster, table, row.cells[at[FLM_COLUMN_POST]],
                                  &edge.target, error))
    return false;
  reader->batch[reader->waiting++] = edge;
  return reader->waiting < BATCH || flush (reader, error);
}

static bool
assign_columns (Reader *reader, FlmTableRow header, json_t *record, GError **error)
{
  const FlmImport *import = reader->connectome->import;
  const bool unweighted = import->layout == FLM_EDGES_UNWEIGHTED;
  const uint32_t *at = reader->columns.at;
  if (!flm_columns_assign (reader->table, header, roles + unweighted, import, &reader->columns,
                           record, error))
    return false;
  const FlmColumnRole last = unweighted ? FLM_COLUMN_POST : FLM_COLUMN_COUNT;
  for (FlmColumnRole role = FLM_COLUMN_PRE; role <= last; role++)
    {
      const char *name = flm_column_role_name (role);
      g_autofree char *wanted = g_strdup_printf (
          "the %s column; name it with --%s-column%s", name, name,
          role == FLM_COLUMN_COUNT ? ", or give --unweighted if each row is one contact" : "");
      if (at[role] == FLM_NO_COLUMN)
        return flm_table_fail_header (reader->table, header, wanted, error);
      if (at[role] == at[(role + 1) % 3])
        return flm_table_fail (reader->table, error, "the column '%.60s' cannot serve twice",
                               header.cells[at[role]]);
    }
  flm_table_set_width (reader->table, flm_row_width (header));
  flm_filter_bind (reader->connectome->edge_filter, header);
  return flm_filter_check_columns (reader->connectome->edge_filter, error);
}

bool
flm_connectome_read_edge_list (FlmConnectome *connectome, FlmTable *table, GError **error)
{
  const FlmTableRow implied = { 3, (const char *const[]){ "pre", "post", "count" } };
  FlmTableRow row;
  if (!flm_table_find_header (table, score_header, connectome->import, &row))
    return flm_table_fail_header (table, row,
                                  "the columns of an edge list; name them with --pre-column, "
                                  "--post-column and --count-column, or give --matrix for a "
                                  "square matrix",
                                  error);
  json_t *record = flm_connectome_add_source (connectome, "edges", table);
  g_autoptr (json_t) kinds = json_object ();
  Reader reader = { .connectome = connectome, .table = table, .kinds = kinds };
  const bool bare = is_bare_row (row, connectome->import);
  json_object_set_new (record, "header", json_boolean (!bare));
  if (!assign_columns (&reader, bare ? implied : row, record, error)
      || (bare && !read_edge (&reader, row, error)))
    return false;
  while (flm_table_next (table, &row))
    if (!read_edge (&reader, row, error))
      return false;
  if (json_object_size (kinds) > 0)
    json_object_update_new (record, json_pack ("{sO sb}", "rows_by_kind", kinds, "kinds_summed",
                                               json_object_size (kinds) > 1));
  return flm_table_finish (table, error) && flush (&reader, error);
}
