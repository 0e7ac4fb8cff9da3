/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Reading JSON, and finding things in it

    A record may come from a stranger, so its size is limited, and its values can be counted
    first.  A path such as @samp{runs.3.name} reaches into a value without a check at each step.  */

#include "base/json.h"

#include "base/file.h"

#include <math.h>

json_t *
flm_json_parse (GBytes *text, const char *name, GError **error)
{
  size_t size = 0;
  const char *bytes = g_bytes_get_data (text, &size);
  json_error_t cause;
  json_t *value = json_loadb (size ? bytes : "", size, JSON_REJECT_DUPLICATES, &cause);
  if (!value)
    {
      g_autofree char *reason = g_utf8_make_valid (cause.text, -1);
      g_set_error (error, FLM_ERROR, FLM_ERROR_INPUT, "%s:%d: not valid JSON: %s", name, cause.line,
                   reason);
    }
  return value;
}

json_t *
flm_json_read (const char *path, GError **error)
{
  g_autoptr (GBytes) text = flm_file_read (path, FLM_JSON_LIMIT, error);
  return text ? flm_json_parse (text, path, error) : NULL;
}

/** Two bytes of JSON can ask for a hundred of memory, so values are counted
    before they are parsed.  Each follows a comma or an opening bracket.  */

bool
flm_json_has_room (GBytes *text, const char *name, GError **error)
{
  size_t size = 0, values = 0;
  const char *bytes = g_bytes_get_data (text, &size);
  for (size_t i = 0; i < size; i++)
    values += bytes[i] == ',' || bytes[i] == '[' || bytes[i] == '{';
  return values <= FLM_JSON_MOST_VALUES
         || flm_fail (error, FLM_ERROR_LIMIT, "%s: more than %d values", name,
                      FLM_JSON_MOST_VALUES);
}

json_t *
flm_json_finite (double value)
{
  return isfinite (value) ? json_real (value) : json_null ();
}

json_t *
flm_member (const json_t *record, const char *path)
{
  const size_t length = strcspn (path, ".");
  if (*path == '\0')
    return (json_t *)record;
  json_t *member = json_is_array (record) && g_ascii_isdigit (*path)
                       ? json_array_get (record, (size_t)g_ascii_strtoull (path, NULL, 10))
                       : json_object_getn (record, path, length);
  return path[length] ? flm_member (member, path + length + 1) : member;
}

const char *
flm_member_text (const json_t *record, const char *path)
{
  return json_string_value (flm_member (record, path));
}

double
flm_member_number (const json_t *record, const char *path)
{
  return json_number_value (flm_member (record, path));
}

json_t *
flm_json_find (const json_t *parent, const char *list, const char *key, const char *text)
{
  const json_t *entries = json_object_get (parent, list);
  for (size_t i = 0; i < json_array_size (entries); i++)
    if (g_strcmp0 (flm_member_text (json_array_get (entries, i), key), text) == 0)
      return json_array_get (entries, i);
  return NULL;
}
