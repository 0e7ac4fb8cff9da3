/* SPDX-License-Identifier: GPL-3.0-or-later */

/** What the graph keeps of the neuron tables

    Which neurons are kept is known only at the end, so the tables' rows are held until then.  A
    column becomes an annotation unless it is empty, holds measurements, or holds free text.
    Columns of one name in several tables are one annotation, in which a neuron has its first value.

    The columns that gave the cell type and the transmitter have many names, so the graph also has
    them as @code{type} and @code{transmitter}, unless a table means something else by those.  */

#include "graph/import/connectome.h"

enum
{
  LONGEST_LABEL = 200 /* bytes */
};

typedef struct
{
  uint32_t neuron;
  const char *cells; /* one after another, each with its NUL */
} Row;

struct FlmHeldTable
{
  GStrv names;
  uint32_t width;
  GArray *rows;
  GStringChunk *text;
};

static void
free_table (void *pointer)
{
  FlmHeldTable *table = pointer;
  g_strfreev (table->names);
  g_array_unref (table->rows);
  g_string_chunk_free (table->text);
  g_free (table);
}

GPtrArray *
flm_annotations_new (void)
{
  return g_ptr_array_new_with_free_func (free_table);
}

FlmHeldTable *
flm_annotations_add_table (GPtrArray *tables, FlmTableRow names)
{
  FlmHeldTable *table = g_new (FlmHeldTable, 1);
  *table = (FlmHeldTable){ g_new0 (char *, names.count + 1), names.count,
                           g_array_new (FALSE, FALSE, sizeof (Row)), g_string_chunk_new (1 << 16) };
  for (uint32_t i = 0; i < table->width; i++)
    table->names[i] = g_utf8_make_valid (names.cells[i], -1);
  g_ptr_array_add (tables, table);
  return table;
}

void
flm_annotations_add_row (FlmHeldTable *table, uint32_t neuron, FlmTableRow row)
{
  const char *last = row.cells[row.count - 1];
  const Row added = { neuron, g_string_chunk_insert_len (table->text, row.cells[0],
                                                         last + strlen (last) - row.cells[0]) };
  g_array_append_val (table->rows, added);
}

typedef struct
{
  GPtrArray *names;
  GPtrArray *values; /* for each name, a text or NULL by neuron of the graph */
  uint32_t neurons;
} Columns;

static bool
has_column (const Columns *columns, const char *name, uint32_t *place)
{
  *place = flm_row_find (
      (FlmTableRow){ columns->names->len, (const char *const *)columns->names->pdata }, name);
  return *place != FLM_NO_COLUMN;
}

static const char **
add_column (Columns *columns, const char *name)
{
  const char **values = g_new0 (const char *, columns->neurons);
  g_ptr_array_add (columns->names, (char *)name);
  g_ptr_array_add (columns->values, values);
  return values;
}

/* NULL for a column that is not kept.  Room is left for the three that are added.  */
static const char **
values_for (Columns *columns, const char *name)
{
  const FlmTableRow own = { 3, (const char *const[]){ "id", "sign", "pool" } };
  uint32_t place = 0;
  if (has_column (columns, name, &place))
    return columns->values->pdata[place];
  return *name && strlen (name) <= LONGEST_LABEL && flm_row_find (own, name) == FLM_NO_COLUMN
                 && columns->names->len < FLM_MAX_ANNOTATIONS - 3
             ? add_column (columns, name)
             : NULL;
}

/* PLACE gives each neuron's number in the graph, plus one.  */
static void
gather (Columns *columns, const FlmHeldTable *table, const uint32_t *place)
{
  g_autofree const char ***values = g_new (const char **, table->width);
  for (uint32_t i = 0; i < table->width; i++)
    values[i] = values_for (columns, table->names[i]);
  for (uint32_t r = 0; r < table->rows->len; r++)
    {
      const Row *row = &g_array_index (table->rows, Row, r);
      const uint32_t kept = place[row->neuron];
      const char *cell = row->cells;
      for (uint32_t i = 0; kept && i < table->width; i++, cell += strlen (cell) + 1)
        if (values[i] && !values[i][kept - 1] && !flm_cell_is_missing (cell))
          values[i][kept - 1] = cell;
    }
}

static bool
is_useful (const char *const *values, uint32_t neurons)
{
  bool words = false, fractions = false, any = false;
  for (uint32_t i = 0; i < neurons; i++)
    if (values[i])
      {
        int64_t number = 0;
        const FlmWhole found = words ? FLM_WHOLE_NOT_A_NUMBER : flm_cell_whole (values[i], &number);
        if (strlen (values[i]) > LONGEST_LABEL)
          return false;
        any = true;
        words = found == FLM_WHOLE_NOT_A_NUMBER;
        fractions |= found == FLM_WHOLE_FRACTION;
      }
  return any && (words || !fractions);
}

static void
add_roles (Columns *columns, const FlmConnectome *connectome, const GArray *kept)
{
  uint32_t place = 0;
  const FlmNeuronIndex *index = &connectome->index;
  const char **types = has_column (columns, "type", &place) ? NULL : add_column (columns, "type");
  const char **transmitters
      = has_column (columns, "transmitter", &place) ? NULL : add_column (columns, "transmitter");
  const char **names = index->named ? add_column (columns, "id") : NULL;
  for (uint32_t i = 0; i < kept->len; i++)
    {
      const uint32_t number = g_array_index (kept, uint32_t, i);
      const FlmNeuron *neuron = flm_neuron_index_neuron (index, number);
      if (types)
        types[i] = neuron->type;
      if (transmitters && neuron->transmitter != FLM_TRANSMITTER_UNNAMED)
        transmitters[i] = flm_transmitter (&connectome->transmitters, neuron->transmitter)->name;
      if (names)
        names[i] = index->names->pdata[number];
    }
}

void
flm_connectome_annotate (const FlmConnectome *connectome, const GArray *kept, FlmGraph *graph)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autoptr (GPtrArray) values = g_ptr_array_new_with_free_func (g_free);
  Columns columns = { names, values, graph->neurons };
  g_autofree uint32_t *place = g_new0 (uint32_t, connectome->index.neurons->len);
  for (uint32_t i = 0; i < kept->len; i++)
    place[g_array_index (kept, uint32_t, i)] = i + 1;
  for (uint32_t i = 0; i < connectome->annotations->len; i++)
    gather (&columns, connectome->annotations->pdata[i], place);
  add_roles (&columns, connectome, kept);
  for (uint32_t i = 0; i < names->len; i++)
    if (is_useful (values->pdata[i], graph->neurons))
      flm_graph_annotate (graph, names->pdata[i], values->pdata[i]);
}
