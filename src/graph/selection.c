/* SPDX-License-Identifier: GPL-3.0-or-later */

/** A graph as a table

    Both questions are answered from a table with a row for each neuron, whose cells are made when
    they are read.  The annotations come first, so that one called @code{id}, which holds the names
    of a graph whose ids are names, stands in place of the numbers.  */

#include "graph/selection.h"

#include "graph/filter.h"

static const char *const built_in[] = { "id", "sign", "pool" };

enum
{
  BUILT_IN = G_N_ELEMENTS (built_in)
};

typedef struct
{
  const FlmGraph *graph;
  FlmTableRow header;
  const char *names[FLM_MAX_ANNOTATIONS + BUILT_IN];
  char numbers[BUILT_IN][sizeof "-9223372036854775808"];
} Table;

static void
start_table (Table *table, const FlmGraph *graph)
{
  const uint32_t annotations = graph->annotations->len;
  *table = (Table){ .graph = graph, .header = { annotations + BUILT_IN, table->names } };
  for (uint32_t i = 0; i < table->header.count; i++)
    table->names[i]
        = i < annotations ? flm_graph_annotation (graph, i)->name : built_in[i - annotations];
}

/* It lasts until the column is next read.  */
static const char *
read_cell (Table *table, uint32_t neuron, uint32_t column)
{
  const FlmGraph *graph = table->graph;
  if (column < graph->annotations->len)
    {
      const FlmAnnotation *annotation = flm_graph_annotation (graph, column);
      return annotation->labels->pdata[annotation->label_of[neuron]];
    }
  const int64_t values[BUILT_IN]
      = { graph->body_ids[neuron], graph->source_sign[neuron], graph->pool[neuron] };
  const uint32_t index = column - graph->annotations->len;
  g_snprintf (table->numbers[index], sizeof *table->numbers, "%jd", (intmax_t)values[index]);
  return table->numbers[index];
}

bool
flm_graph_select (const FlmGraph *graph, const char *const *filters, FlmArena *arena,
                  uint32_tList *neurons, GError **error)
{
  g_autoptr (FlmFilter) filter = flm_filter_new (filters, error);
  if (!filter)
    return false;
  Table table;
  start_table (&table, graph);
  flm_filter_bind (filter, table.header);
  if (!flm_filter_check_columns (filter, error))
    return false;
  *neurons = (uint32_tList){ 0 };
  const char *cells[G_N_ELEMENTS (table.names)] = { 0 };
  for (uint32_t neuron = 0; neuron < graph->neurons; neuron++)
    {
      for (uint32_t i = 0; i < table.header.count; i++)
        if (flm_filter_reads (filter, i))
          cells[i] = read_cell (&table, neuron, i);
      if (flm_filter_passes (filter,
                             flm_filter_match (filter, (FlmTableRow){ table.header.count, cells })))
        *FLM_APPEND (arena, *neurons) = neuron;
    }
  if (!flm_filter_check_values (filter, error))
    return false;
  if (neurons->count > 0)
    return true;
  g_autofree char *all = g_strjoinv (", ", (char **)filters);
  return flm_fail (error, FLM_ERROR_INPUT,
                   "%s: no neuron passes; filters on different columns must all hold", all);
}

typedef struct
{
  const char *label, *key;
  uint32_t place; /* among the classes in order */
} Class;

static int
compare_classes (const void *first, const void *second)
{
  const char *a = (*(Class *const *)first)->key, *b = (*(Class *const *)second)->key;
  int64_t x = 0, y = 0;
  const bool a_is_word = flm_cell_whole (a, &x) != FLM_WHOLE_EXACT;
  const bool b_is_word = flm_cell_whole (b, &y) != FLM_WHOLE_EXACT;
  if (a_is_word != b_is_word)
    return a_is_word - b_is_word;
  return a_is_word || x == y ? strcmp (a, b) : (x > y) - (x < y);
}

bool
flm_graph_classes (const FlmGraph *graph, const char *column, FlmArena *arena,
                   FlmStringList *labels, uint32_t **class_of, GError **error)
{
  Table table;
  start_table (&table, graph);
  const uint32_t place = flm_row_find (table.header, column);
  if (place == FLM_NO_COLUMN)
    {
      g_autofree char *shown = flm_row_show (table.header);
      return flm_fail (error, FLM_ERROR_INPUT, "%s: no such column; there are %s", column, shown);
    }
  g_autoptr (GHashTable) by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GPtrArray) classes = g_ptr_array_new ();
  g_autoptr (GString) key = g_string_new (NULL);
  g_autofree const Class **own = g_new (const Class *, graph->neurons);
  for (uint32_t neuron = 0; neuron < graph->neurons; neuron++)
    {
      const char *cell = read_cell (&table, neuron, place);
      Class *class = g_hash_table_lookup (by_key, flm_cell_key (key, cell));
      if (!class)
        {
          char *kept_key = g_strdup (key->str);
          class = g_new (Class, 1);
          *class = (Class){ .label = flm_arena_take (arena, g_strdup (cell)), .key = kept_key };
          g_hash_table_insert (by_key, kept_key, class);
          g_ptr_array_add (classes, class);
        }
      own[neuron] = class;
    }
  g_ptr_array_sort (classes, compare_classes);
  *labels = (FlmStringList){ 0 };
  for (uint32_t i = 0; i < classes->len; i++)
    {
      Class *class = classes->pdata[i];
      class->place = i;
      *FLM_APPEND (arena, *labels) = class->label;
    }
  *class_of = flm_arena_allocate (arena, graph->neurons, sizeof **class_of);
  for (uint32_t neuron = 0; neuron < graph->neurons; neuron++)
    (*class_of)[neuron] = own[neuron]->place;
  return true;
}
