/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Square matrices

    The first row labels the columns and the first column labels the rows, with the same neurons in
    any order.  The corner cell may be absent, as R writes it.  An empty cell is zero.  Nothing in a
    matrix tells its orientation, so the user states it.  */

#include "graph/cell.h"
#include "graph/import/connectome.h"

static uint32_t
score_header (FlmTableRow row, G_GNUC_UNUSED bool first, G_GNUC_UNUSED const void *context)
{
  return flm_row_width (row) > 1;
}

typedef struct
{
  FlmConnectome *connectome;
  FlmTable *table;
  GArray *columns;    /* the neuron of each */
  GHashTable *unseen; /* the labels that no row has had yet */
} Reader;

/* So that 7 and 7.0 are one label.  */
static char *
label_key (const Reader *reader, const char *label)
{
  int64_t id = 0;
  return reader->connectome->roster.numbered && flm_cell_whole (label, &id) == FLM_WHOLE_EXACT
             ? g_strdup_printf ("%jd", (intmax_t)id)
             : g_strdup (label);
}

static bool
read_labels (const Reader *reader, char *const *labels, GError **error)
{
  for (; *labels; labels++)
    {
      uint32_t neuron = 0;
      if (!flm_neuron_index_read (&reader->connectome->roster, reader->table, *labels, &neuron,
                                  error))
        return false;
      if (!g_hash_table_add (reader->unseen, label_key (reader, *labels)))
        return flm_table_fail (reader->table, error,
                               "two columns are labelled '%.60s'; the first row of a matrix names "
                               "its neurons",
                               *labels);
      neuron = flm_connectome_admit (reader->connectome, neuron);
      g_array_append_val (reader->columns, neuron);
    }
  return true;
}

static bool
is_plain_zero (const char *cell)
{
  return !*cell || !strcmp (cell, "0") || !strcmp (cell, "0.0");
}

static bool
read_row (const Reader *reader, FlmTableRow row, GError **error)
{
  const bool presynaptic = reader->connectome->import->layout == FLM_EDGES_ROWS_PRESYNAPTIC;
  uint32_t own = 0;
  if (!flm_neuron_index_read (&reader->connectome->roster, reader->table, row.cells[0], &own,
                              error))
    return false;
  own = flm_connectome_admit (reader->connectome, own);
  g_autofree char *key = label_key (reader, row.cells[0]);
  if (!g_hash_table_remove (reader->unseen, key))
    return flm_table_fail (reader->table, error,
                           "the row '%.60s' is repeated or has no column; a matrix has the same "
                           "labels on its rows and columns",
                           row.cells[0]);
  for (uint32_t i = 0; i < reader->columns->len; i++)
    {
      const uint32_t other = g_array_index (reader->columns, uint32_t, i);
      FlmLink link = { presynaptic ? own : other, presynaptic ? other : own, 0 };
      if (!is_plain_zero (row.cells[i + 1])
          && !flm_table_contacts (reader->table, row.cells[i + 1], &link.contacts, error))
        return false;
      if (link.contacts > 0
          && !flm_connectome_add_link (reader->connectome, reader->table, link,
                                       FLM_TRANSMITTER_UNNAMED, error))
        return false;
    }
  return true;
}

bool
flm_connectome_read_matrix (FlmConnectome *connectome, FlmTable *table, GError **error)
{
  FlmTableRow row;
  if (!flm_table_find_header (table, score_header, NULL, &row))
    return flm_table_fail_header (table, row, "the labels of a matrix", error);
  flm_connectome_add_source (connectome, "edges", table);
  const uint32_t header_cells = row.count;
  g_autoptr (GPtrArray) labels = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  for (uint32_t i = 0, width = flm_row_width (row); i < width; i++)
    g_ptr_array_add (labels, g_strdup (row.cells[i]));
  if (!flm_table_next (table, &row))
    return flm_table_finish (table, error);
  const bool corner = row.count != header_cells + 1;
  g_autoptr (GArray) columns = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  g_autoptr (GHashTable) unseen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  const Reader reader = { connectome, table, columns, unseen };
  if (!read_labels (&reader, (char **)labels->pdata + corner, error))
    return false;
  flm_table_set_width (table, columns->len + 1);
  for (bool more = flm_table_check_width (table, row); more; more = flm_table_next (table, &row))
    if (!read_row (&reader, row, error))
      return false;
  return flm_table_finish (table, error)
         && (g_hash_table_size (unseen) == 0
             || flm_table_fail (table, error,
                                "the matrix is not square: it has %u columns and %u rows",
                                columns->len, columns->len - g_hash_table_size (unseen)));
}
