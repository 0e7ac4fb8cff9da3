/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Between structures and JSON

    Both directions walk a schema.  Reading checks every type before anything is looked into, so
    neither a check nor a report has to doubt them.  On the way back from a value that does not fit,
    each level puts its key before the message.  */

#include "base/record.h"

#include <math.h>

typedef FLM_LIST (char) Items;

static bool
is_zero (const char *bytes, size_t size)
{
  return bytes[0] == 0 && memcmp (bytes, bytes + 1, size - 1) == 0;
}

/* NULL if the value is empty.  */
static json_t *
write_value (const FlmSchema *type, const void *value)
{
  switch (type->kind)
    {
    case FLM_VALUE_FLAG:
      return json_boolean (*(const bool *)value);
    case FLM_VALUE_COUNT32:
      return json_integer (*(const uint32_t *)value);
    case FLM_VALUE_COUNT64:
      return *(const int64_t *)value < 0 ? NULL : json_integer (*(const int64_t *)value);
    case FLM_VALUE_NUMBER:
      return json_real (*(const double *)value);
    case FLM_VALUE_TEXT:
      return json_string (*(const FlmString *)value);
    case FLM_VALUE_DIGEST:
      return *(const char *)value ? json_string (value) : NULL;
    default:
      return flm_record_to_json (type, value);
    }
}

static json_t *
write_field (const FlmField *field, const void *place)
{
  const FlmSchema *type = field->type;
  if (field->form & (FLM_FORM_MAP | FLM_FORM_JSON))
    return json_incref (*(json_t *const *)place);
  if (field->form == FLM_FORM_OPTIONAL && type->kind == FLM_VALUE_FLAG && !*(const bool *)place)
    return NULL;
  if (!(field->form & FLM_FORM_LIST))
    return type->fields && field->form & (FLM_FORM_NULLABLE | FLM_FORM_OPTIONAL)
                   && is_zero (place, type->fields->size)
               ? NULL
               : write_value (type, place);
  Items list;
  memcpy (&list, place, sizeof list);
  json_t *values = list.count > 0 || field->form == FLM_FORM_LIST ? json_array () : NULL;
  for (size_t i = 0; i < list.count; i++)
    json_array_append_new (values, write_value (type, list.items + i * type->size) ?: json_null ());
  return values;
}

json_t *
flm_record_to_json (const FlmSchema *schema, const void *record)
{
  g_assert (schema->fields);
  json_t *object = json_object ();
  for (const FlmField *field = schema->fields; field->key; field++)
    {
      json_t *value = write_field (field, (const char *)record + field->offset);
      if (field->form == FLM_FORM_FLAT)
        json_object_update_new (object, value);
      else if (value || !(field->form & FLM_FORM_OPTIONAL))
        json_object_set_new (object, field->key, value ?: json_null ());
    }
  return object;
}

typedef struct
{
  FlmArena *arena;
  GString *fault;
} Reader;

static bool read_field (Reader reader, const FlmField *field, json_t *value, void *place);

static bool
refuse (Reader reader, const json_t *value, const char *type)
{
  g_string_printf (reader.fault, " is %s%s", value ? "no " : "missing", value ? type : "");
  return false;
}

static bool
blame (Reader reader, const char *key)
{
  g_string_prepend_c (g_string_prepend (reader.fault, key), '.');
  return false;
}

static bool
read_members (Reader reader, const FlmSchema *type, json_t *object, char *record)
{
  for (const FlmField *field = type->fields; field->key; field++)
    if (field->form == FLM_FORM_FLAT)
      {
        if (!read_members (reader, field->type, object, record + field->offset))
          return false;
      }
    else if (!read_field (reader, field, json_object_get (object, field->key),
                          record + field->offset))
      return blame (reader, field->key);
  return true;
}

static bool
read_value (Reader reader, const FlmSchema *type, json_t *value, void *place)
{
  const json_int_t count = json_is_integer (value) ? json_integer_value (value) : -1;
  switch (type->kind)
    {
    case FLM_VALUE_FLAG:
      *(bool *)place = json_is_true (value);
      return json_is_boolean (value) || refuse (reader, value, "flag");
    case FLM_VALUE_COUNT32:
      *(uint32_t *)place = (uint32_t)count;
      return (count >= 0 && count <= UINT32_MAX) || refuse (reader, value, "count");
    case FLM_VALUE_COUNT64:
      *(int64_t *)place = count;
      return count >= 0 || refuse (reader, value, "count");
    case FLM_VALUE_NUMBER:
      *(double *)place = json_is_number (value) ? json_number_value (value) : NAN;
      return json_is_number (value) || refuse (reader, value, "number");
    case FLM_VALUE_TEXT:
      *(FlmString *)place = json_string_value (value);
      return json_is_string (value) || refuse (reader, value, "text");
    case FLM_VALUE_DIGEST:
      return flm_digest_parse (json_string_value (value) ?: "", place)
             || refuse (reader, value, "digest");
    default:
      return json_is_object (value) ? read_members (reader, type, value, place)
                                    : refuse (reader, value, "object");
    }
}

static bool
read_list (Reader reader, const FlmSchema *type, json_t *values, void *place)
{
  Items list = { .count = json_array_size (values) };
  for (size_t i = 0; i < list.count; i++)
    {
      list.items = flm_arena_grow (reader.arena, list.items, i, type->size);
      if (!read_value (reader, type, json_array_get (values, i), list.items + i * type->size))
        {
          g_string_prepend (reader.fault, flm_arena_format (reader.arena, "[%zu]", i));
          return false;
        }
    }
  memcpy (place, &list, sizeof list);
  return json_is_array (values) || refuse (reader, values, "list");
}

static bool
read_field (Reader reader, const FlmField *field, json_t *value, void *place)
{
  const bool waived
      = field->form & (FLM_FORM_NULLABLE | FLM_FORM_OPTIONAL) && (!value || json_is_null (value));
  if (field->form & FLM_FORM_LIST)
    return waived || read_list (reader, field->type, value, place);
  if (!(field->form & (FLM_FORM_MAP | FLM_FORM_JSON)))
    return read_value (reader, field->type, value, place) || waived;
  *(json_t **)place = value;
  g_autofree void *scratch = g_malloc0 (field->type->size);
  if (field->form & FLM_FORM_JSON)
    return waived || read_value (reader, field->type, value, scratch);
  const char *key;
  json_t *member;
  json_object_foreach (value, key, member)
    if (!read_value (reader, field->type, member, scratch))
      return blame (reader, key);
  return json_is_object (value) || refuse (reader, value, "object");
}

bool
flm_record_from_json (const FlmSchema *schema, json_t *value, const char *name, FlmArena *arena,
                      void *record, GError **error)
{
  g_autoptr (GString) fault = g_string_new (NULL);
  return read_members ((Reader){ arena, fault }, schema, value, memset (record, 0, schema->size))
         || flm_fail (error, FLM_ERROR_INPUT, "%s: %s", name, fault->str + 1);
}

bool
flm_strings_contain (FlmStringList strings, const char *text)
{
  FLM_EACH (string, strings)
    if (strcmp (*string, text) == 0)
      return true;
  return false;
}
