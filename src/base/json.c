/* SPDX-License-Identifier: GPL-3.0-or-later */

/** JSON through Jansson  */

#include "base/json.h"

#include "base/file.h"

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

static int
append (const char *bytes, size_t size, void *text)
{
  g_string_append_len (text, bytes, (gssize)size);
  return 0;
}

char *
flm_json_format (const json_t *value)
{
  GString *text = g_string_new (NULL);
  if (json_dump_callback (value, append, text, JSON_INDENT (1) | JSON_ENCODE_ANY) != 0)
    g_error ("a record could not be put into JSON");
  return g_string_free (g_string_append_c (text, '\n'), FALSE);
}

bool
flm_json_write (const char *path, const json_t *value, GError **error)
{
  g_autofree char *text = flm_json_format (value);
  return flm_file_write (path, text, strlen (text), error);
}

bool
flm_json_unpack (json_t *value, const char *name, GError **error, const char *format, ...)
{
  json_error_t cause;
  va_list arguments;
  va_start (arguments, format);
  const int status = json_vunpack_ex (value, &cause, 0, format, arguments);
  va_end (arguments);
  return status == 0 || flm_fail (error, FLM_ERROR_INPUT, "%s: %s", name, cause.text);
}
