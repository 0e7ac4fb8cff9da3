/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Rows of facts

    Most facts are lists of flat rows, copied member by member from the records that the audit
    checked.  Under an adverse opinion a record may lack anything, so each of these gives a harmless
    value where nothing is.  */

#include "report/facts/parts.h"

#include "store/names.h"

#include <math.h>

json_t *
flm_facts_append (json_t *owner, const char *list, json_t *row)
{
  if (!json_object_get (owner, list))
    json_object_set_new (owner, list, json_array ());
  json_array_append_new (json_object_get (owner, list), row);
  return row;
}

json_t *
flm_facts_add (const FlmFacts *facts, const char *list, json_t *row)
{
  return flm_facts_append (facts->root, list, row);
}

double
flm_facts_number (json_t *record, const char *path)
{
  json_t *value = flm_member (record, path);
  return json_is_number (value) ? json_number_value (value) : NAN;
}

const char *
flm_facts_string (json_t *record, const char *path)
{
  return flm_member_text (record, path) ?: "";
}

bool
flm_facts_is (json_t *record, const char *path, const char *text)
{
  return g_str_equal (flm_facts_string (record, path), text);
}

void
flm_facts_set (json_t *row, const char *key, double value)
{
  json_object_set_new (row, key, flm_json_finite (value));
}

json_t *
flm_facts_copy (json_t *row, json_t *record, const char *fields)
{
  g_auto (GStrv) list = g_strsplit (fields, " ", 0);
  for (char **field = list; *field; field++)
    {
      const size_t length = strcspn (*field, "=");
      json_t *value = flm_member (record, (*field)[length] ? *field + length + 1 : *field);
      json_object_setn (row, *field, length, value ? value : json_null ());
    }
  return row;
}

json_t *
flm_facts_index (json_t *list, const char *key)
{
  json_t *index = json_object ();
  FLM_EACH_ROW (element, list)
    json_object_set (index, flm_facts_string (element, key), element);
  return index;
}

static int
compare_rows (const void *first, const void *second, void *key)
{
  const double a = fmin (flm_facts_number (*(json_t *const *)first, key), INFINITY);
  const double b = fmin (flm_facts_number (*(json_t *const *)second, key), INFINITY);
  return (a > b) - (a < b);
}

json_t *
flm_facts_sorted (json_t *list, const char *key)
{
  g_autoptr (GPtrArray) rows = g_ptr_array_new ();
  FLM_EACH_ROW (row, list)
    g_ptr_array_add (rows, row);
  g_ptr_array_sort_with_data (rows, compare_rows, (char *)key);
  json_t *sorted = json_array ();
  for (guint i = 0; i < rows->len; i++)
    json_array_append (sorted, rows->pdata[i]);
  return sorted;
}

json_t *
flm_facts_strings (const char *const *strings, size_t count)
{
  json_t *list = json_array ();
  for (size_t i = 0; strings && i < count && strings[i]; i++)
    json_array_append_new (list, json_string (strings[i]));
  return list;
}

bool
flm_facts_contains (json_t *list, json_t *value)
{
  FLM_EACH_ROW (element, list)
    if (json_equal (element, value))
      return true;
  return false;
}

void
flm_facts_widen (json_t *row, const char *key, double value)
{
  json_t *range = json_object_get (row, key);
  const double first = flm_facts_number (range, "0");
  const double least = fmin (first, value);
  const double most = fmax (fmax (first, flm_facts_number (range, "1")), value);
  json_object_set_new (
      row, key,
      json_pack ("[oo]", flm_json_finite (least), flm_json_finite (most > least ? most : NAN)));
}

void
flm_facts_set_decimals (json_t *row, double uncertainty)
{
  if (uncertainty > 0)
    json_object_set_new (row, "_decimals",
                         json_integer ((json_int_t)CLAMP (1 - floor (log10 (uncertainty)), 0, 9)));
}

const FlmCondition *
flm_facts_declared (const FlmFacts *facts, json_t *row, const char *key)
{
  json_t *index = json_object_get (flm_facts_condition (facts, row, key), "_index");
  return index ? &facts->declaration->conditions[json_integer_value (index)] : NULL;
}

json_t *
flm_facts_condition (const FlmFacts *facts, json_t *row, const char *key)
{
  return json_object_get (facts->conditions, flm_facts_string (row, key));
}

const FlmWiringTest *
flm_facts_wiring_test (const FlmFacts *facts, json_t *row)
{
  const FlmInference *inference = &facts->declaration->inference;
  for (size_t i = 0; i < inference->wiring_count; i++)
    if (flm_facts_is (row, "measured", inference->wiring[i].measured->name)
        && flm_facts_is (row, "family", inference->wiring[i].family))
      return &inference->wiring[i];
  return NULL;
}

json_t *
flm_facts_run (const FlmFacts *facts, const FlmCondition *condition, size_t seed)
{
  return json_array_get (json_object_get (facts->root, "runs"),
                         flm_declaration_run_of (facts->declaration, condition, seed)->index);
}

json_t *
flm_facts_graph (const FlmFacts *facts, const FlmRunSpec *spec)
{
  g_autofree char *file = flm_prepared_graph_name (spec->graph, spec->null);
  return flm_traits (spec).reads_graph ? json_object_get (facts->graphs, file) : NULL;
}

const char *
flm_facts_group_name (const FlmCondition *condition)
{
  return condition->large_family ? condition->family : condition->declared;
}
