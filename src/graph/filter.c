/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Matching clauses

    The clauses on one column share a hash table of their values, so a row costs one lookup for each
    column, however long the list of alternatives.  */

#include "graph/filter.h"

enum
{
  MOST_COLUMNS = 32,
  WANTED = 1, /* a column's two bits of FlmMatches */
  EXCLUDED = 2
};

typedef struct
{
  const char *clause;
  FlmMatches bits;
  bool matched;
} Value;

typedef struct
{
  const char *clause; /* the first that names it */
  char *name;
  bool required, bound;
  uint32_t place;
  GHashTable *by_key;
  GPtrArray *values; /* in the order of their clauses */
  uint32_t unmatched;
  GPtrArray *seen; /* some cells, for a message */
} Column;

struct FlmFilter
{
  uint32_t count;
  Column columns[MOST_COLUMNS];
  GPtrArray *names_seen;
  GString *key;
};

void
flm_filter_free (FlmFilter *filter)
{
  for (Column *column = filter->columns; column < filter->columns + filter->count; column++)
    {
      g_free (column->name);
      g_hash_table_unref (column->by_key);
      g_ptr_array_unref (column->values);
      g_ptr_array_unref (column->seen);
    }
  g_ptr_array_unref (filter->names_seen);
  g_string_free (filter->key, TRUE);
  g_free (filter);
}

/* NULL if there is no room for another.  */
static Column *
column_called (FlmFilter *filter, const char *name, const char *clause)
{
  for (Column *column = filter->columns; column < filter->columns + filter->count; column++)
    if (flm_cell_same_name (column->name, name))
      return column;
  if (filter->count == MOST_COLUMNS)
    return NULL;
  filter->columns[filter->count]
      = (Column){ .clause = clause,
                  .name = g_strdup (name),
                  .place = FLM_NO_COLUMN,
                  .by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                  .values = g_ptr_array_new_with_free_func (g_free),
                  .seen = g_ptr_array_new_with_free_func (g_free) };
  return &filter->columns[filter->count++];
}

static bool
add_clause (FlmFilter *filter, const char *clause, GError **error)
{
  const char *equals = strchr (clause, '=');
  if (!equals || equals == clause)
    return flm_fail (error, FLM_ERROR_USAGE, "%s: a filter is COLUMN=VALUE or COLUMN!=VALUE",
                     clause);
  const bool negated = equals[-1] == '!';
  g_autofree char *name = g_strndup (clause, (size_t)(equals - clause) - negated);
  g_autofree char *text = g_strstrip (g_strdup (equals + 1));
  Column *column = column_called (filter, name, clause);
  if (!column)
    return flm_fail (error, FLM_ERROR_USAGE, "%s: a filter can name at most %d columns", clause,
                     MOST_COLUMNS);
  Value *value = g_hash_table_lookup (column->by_key, flm_cell_key (filter->key, text));
  if (!value)
    {
      value = g_new (Value, 1);
      *value = (Value){ .clause = clause };
      g_ptr_array_add (column->values, value);
      g_hash_table_insert (column->by_key, g_strdup (filter->key->str), value);
      column->unmatched++;
    }
  value->bits |= negated ? EXCLUDED : WANTED;
  column->required |= !negated;
  return true;
}

FlmFilter *
flm_filter_new (const char *const *clauses, GError **error)
{
  g_autoptr (FlmFilter) filter = g_new0 (FlmFilter, 1);
  filter->names_seen = g_ptr_array_new_with_free_func (g_free);
  filter->key = g_string_new (NULL);
  for (; clauses && *clauses; clauses++)
    if (!add_clause (filter, *clauses, error))
      return NULL;
  return g_steal_pointer (&filter);
}

static void
remember (GPtrArray *seen, const char *text)
{
  if (seen->len <= FLM_CELLS_SHOWN
      && !g_ptr_array_find_with_equal_func (seen, text, g_str_equal, NULL))
    g_ptr_array_add (seen, g_strdup (text));
}

void
flm_filter_bind (FlmFilter *filter, FlmTableRow header)
{
  header.count = flm_row_width (header);
  for (uint32_t i = 0; i < header.count; i++)
    remember (filter->names_seen, header.cells[i]);
  for (Column *column = filter->columns; column < filter->columns + filter->count; column++)
    {
      column->place = flm_row_find (header, column->name);
      column->bound |= column->place != FLM_NO_COLUMN;
    }
}

bool
flm_filter_reads (const FlmFilter *filter, uint32_t place)
{
  for (uint32_t i = 0; i < filter->count; i++)
    if (filter->columns[i].place == place)
      return true;
  return false;
}

FlmMatches
flm_filter_match (FlmFilter *filter, FlmTableRow row)
{
  FlmMatches matches = 0;
  for (uint32_t i = 0; i < filter->count; i++)
    {
      Column *column = &filter->columns[i];
      if (column->place == FLM_NO_COLUMN)
        continue;
      const char *cell = row.cells[column->place];
      Value *value = g_hash_table_lookup (column->by_key, flm_cell_key (filter->key, cell));
      if (column->unmatched > 0)
        remember (column->seen, cell);
      if (!value)
        continue;
      matches |= value->bits << 2 * i;
      column->unmatched -= !value->matched;
      value->matched = true;
    }
  return matches;
}

bool
flm_filter_passes (const FlmFilter *filter, FlmMatches matches)
{
  for (uint32_t i = 0; i < filter->count; i++, matches >>= 2)
    if (matches & EXCLUDED || (filter->columns[i].required && !(matches & WANTED)))
      return false;
  return true;
}

static bool
fail_clause (const char *clause, const char *cause, const GPtrArray *seen, GError **error)
{
  g_autofree char *shown
      = flm_row_show ((FlmTableRow){ seen->len, (const char *const *)seen->pdata });
  return flm_fail (error, FLM_ERROR_INPUT, "%s: %s %s", clause, cause, shown);
}

bool
flm_filter_check_columns (const FlmFilter *filter, GError **error)
{
  for (const Column *column = filter->columns; column < filter->columns + filter->count; column++)
    if (!column->bound)
      return fail_clause (column->clause, "no such column; there are", filter->names_seen, error);
  return true;
}

bool
flm_filter_check_values (const FlmFilter *filter, GError **error)
{
  for (const Column *column = filter->columns; column < filter->columns + filter->count; column++)
    for (uint32_t i = 0; i < column->values->len; i++)
      {
        const Value *value = column->values->pdata[i];
        if (!value->matched)
          return fail_clause (value->clause, "nothing has that value; the column holds",
                              column->seen, error);
      }
  return true;
}
