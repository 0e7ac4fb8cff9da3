/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Matching clauses  */

#include "graph/import/filter.h"

#include "graph/import/cell.h"
#include "graph/import/columns.h"

enum
{
  MOST_CLAUSES = 64,
  NAMES_SHOWN = 30
};

typedef struct
{
  const char *text;
  char *name;
  GString *keyword, *value;
  bool negated, numeric, bound, matched;
  int64_t number;
  FlmMatches alternatives;
  uint32_t column;
  GPtrArray *seen; /* some other values of the column, for a message */
} Clause;

struct FlmFilter
{
  const char *option;
  uint32_t count;
  Clause clauses[MOST_CLAUSES];
  GPtrArray *columns_seen;
  GString *folded;
};

void
flm_filter_free (FlmFilter *filter)
{
  for (Clause *clause = filter->clauses; clause < filter->clauses + filter->count; clause++)
    {
      g_free (clause->name);
      g_string_free (clause->keyword, TRUE);
      g_string_free (clause->value, TRUE);
      g_ptr_array_unref (clause->seen);
    }
  g_ptr_array_unref (filter->columns_seen);
  g_string_free (filter->folded, TRUE);
  g_free (filter);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmFilter, flm_filter_free)

static bool
add_clause (FlmFilter *filter, const char *text, GError **error)
{
  const char *equals = strchr (text, '=');
  if (!equals || equals == text)
    return flm_fail (error, FLM_ERROR_USAGE, "%s takes COLUMN=VALUE or COLUMN!=VALUE, not '%s'",
                     filter->option, text);
  if (filter->count == MOST_CLAUSES)
    return flm_fail (error, FLM_ERROR_USAGE, "%s can be given at most %d times", filter->option,
                     MOST_CLAUSES);
  const bool negated = equals[-1] == '!';
  g_autofree char *value = g_strstrip (g_strdup (equals + 1));
  Clause *clause = &filter->clauses[filter->count++];
  *clause = (Clause){ .text = text,
                      .name = g_strndup (text, (size_t)(equals - text) - negated),
                      .keyword = g_string_new (NULL),
                      .value = g_string_new (NULL),
                      .negated = negated,
                      .seen = g_ptr_array_new_with_free_func (g_free) };
  flm_cell_keyword (clause->keyword, clause->name);
  flm_cell_fold (clause->value, value);
  clause->numeric = flm_cell_whole (value, &clause->number) == FLM_WHOLE_EXACT;
  return true;
}

FlmFilter *
flm_filter_new (const char *option, char *const *clauses, GError **error)
{
  g_autoptr (FlmFilter) filter = g_new0 (FlmFilter, 1);
  filter->option = option;
  filter->columns_seen = g_ptr_array_new_with_free_func (g_free);
  filter->folded = g_string_new (NULL);
  for (; clauses && *clauses; clauses++)
    if (!add_clause (filter, *clauses, error))
      return NULL;
  for (uint32_t i = 0; i < filter->count; i++)
    for (uint32_t k = 0; k < filter->count; k++)
      if (!filter->clauses[k].negated
          && g_string_equal (filter->clauses[i].keyword, filter->clauses[k].keyword))
        filter->clauses[i].alternatives |= UINT64_C (1) << k;
  return g_steal_pointer (&filter);
}

static void
remember (GPtrArray *seen, const char *text)
{
  if (seen->len <= NAMES_SHOWN && !g_ptr_array_find_with_equal_func (seen, text, g_str_equal, NULL))
    g_ptr_array_add (seen, g_strdup (text));
}

void
flm_filter_bind (FlmFilter *filter, FlmTableRow header)
{
  header.count = flm_row_width (header);
  for (uint32_t i = 0; i < header.count; i++)
    remember (filter->columns_seen, header.cells[i]);
  for (Clause *clause = filter->clauses; clause < filter->clauses + filter->count; clause++)
    {
      clause->column = flm_column_find (header, FLM_COLUMN_ROLES, clause->name);
      clause->bound |= clause->column != FLM_NO_COLUMN;
    }
}

FlmMatches
flm_filter_match (FlmFilter *filter, FlmTableRow row)
{
  FlmMatches matches = 0;
  for (uint32_t i = 0; i < filter->count; i++)
    {
      Clause *clause = &filter->clauses[i];
      if (clause->column == FLM_NO_COLUMN)
        continue;
      const char *cell = row.cells[clause->column];
      int64_t number = 0;
      const bool equal
          = clause->numeric
                ? flm_cell_whole (cell, &number) == FLM_WHOLE_EXACT && number == clause->number
                : !strcmp (flm_cell_fold (filter->folded, cell), clause->value->str);
      matches |= (FlmMatches)equal << i;
      clause->matched |= equal;
      if (!clause->matched)
        remember (clause->seen, cell);
    }
  return matches;
}

bool
flm_filter_passes (const FlmFilter *filter, FlmMatches matches)
{
  for (uint32_t i = 0; i < filter->count; i++)
    if (filter->clauses[i].negated ? matches >> i & 1
                                   : !(matches & filter->clauses[i].alternatives))
      return false;
  return true;
}

static bool
fail_clause (const FlmFilter *filter, const Clause *clause, const char *cause,
             const GPtrArray *seen, GError **error)
{
  g_autoptr (GString) text = g_string_new (seen->len ? NULL : " none");
  for (uint32_t i = 0; i < MIN (seen->len, (uint32_t)NAMES_SHOWN); i++)
    g_string_append_printf (text, "%s '%.60s'", i ? "," : "", (const char *)seen->pdata[i]);
  return flm_fail (error, FLM_ERROR_INPUT, "%s %s: %s%s%s", filter->option, clause->text, cause,
                   text->str, seen->len > NAMES_SHOWN ? ", ..." : "");
}

bool
flm_filter_check_columns (const FlmFilter *filter, GError **error)
{
  for (const Clause *clause = filter->clauses; clause < filter->clauses + filter->count; clause++)
    if (!clause->bound)
      return fail_clause (filter, clause,
                          "no such column (--where filters neuron tables, and --where-edge the "
                          "edge list); there are",
                          filter->columns_seen, error);
  return true;
}

bool
flm_filter_check_values (const FlmFilter *filter, GError **error)
{
  for (const Clause *clause = filter->clauses; clause < filter->clauses + filter->count; clause++)
    if (!clause->matched)
      return fail_clause (filter, clause, "no row has that value; the column holds", clause->seen,
                          error);
  return true;
}
