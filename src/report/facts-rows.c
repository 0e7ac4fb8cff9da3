/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Rows of facts

    Most facts are lists of flat rows, copied member by member from the records that the audit
    checked.  Under an adverse opinion a record may lack anything, so each of these gives a harmless
    value where nothing is.  */

#include "report/facts.h"

#include <math.h>

json_t *
flm_facts_add (const FlmFacts *facts, const char *list, json_t *row)
{
  if (!json_object_get (facts->root, list))
    json_object_set_new (facts->root, list, json_array ());
  json_array_append_new (json_object_get (facts->root, list), row);
  return row;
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
  const char *text = flm_member_text (record, path);
  return text ? text : "";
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
  for (size_t i = 0; i < json_array_size (list); i++)
    {
      json_t *element = json_array_get (list, i);
      json_object_set (index, flm_facts_string (element, key), element);
    }
  return index;
}

bool
flm_facts_in_crowd (const FlmFacts *facts, const char *name)
{
  json_t *condition = json_object_get (facts->conditions, name);
  return json_is_true (json_object_get (condition, "_crowd"));
}
