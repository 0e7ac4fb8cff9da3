/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Writing JSON

    The layout is Jansson's, with an indentation of one space.  Its release 2.14.1 began to print the
    shortest digits that give a double back, which would change the bytes of every checkpoint.  So
    reals are printed here as it did before: with @samp{%.17g}, a fraction if there would be neither
    point nor exponent, and no plus sign or leading zero in the exponent.  */

#include "base/json.h"

#include "base/file.h"

static void
put_real (GString *text, double value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  g_ascii_formatd (digits, sizeof digits, "%.17g", value);
  const char *exponent = strchr (digits, 'e');
  if (exponent)
    g_string_append_printf (text, "%.*se%ld", (int)(exponent - digits), digits,
                            strtol (exponent + 1, NULL, 10));
  else
    g_string_append (g_string_append (text, digits), strchr (digits, '.') ? "" : ".0");
}

static void
put_string (GString *text, const char *bytes, size_t size)
{
  static const char special[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
  g_string_append_c (text, '"');
  for (size_t i = 0; i < size; i++)
    {
      const unsigned char byte = (unsigned char)bytes[i];
      const bool is_plain = byte >= ' ' && byte != '"' && byte != '\\';
      const char *place = is_plain ? NULL : memchr (special, byte, sizeof special - 1);
      if (is_plain)
        g_string_append_c (text, bytes[i]);
      else if (place)
        g_string_append_printf (text, "\\%c", letters[place - special]);
      else
        g_string_append_printf (text, "\\u%04X", byte);
    }
  g_string_append_c (text, '"');
}

static void
break_line (GString *text, bool indented, uint32_t depth)
{
  for (uint32_t i = 0; indented && i <= depth; i++)
    g_string_append_c (text, i == 0 ? '\n' : ' ');
}

static void put_value (GString *text, const json_t *value, bool indented, uint32_t depth);

static void
put_container (GString *text, const json_t *value, bool indented, uint32_t depth)
{
  const bool is_object = json_is_object (value);
  const size_t count = is_object ? json_object_size (value) : json_array_size (value);
  void *member = json_object_iter ((json_t *)value);
  g_string_append_c (text, is_object ? '{' : '[');
  for (size_t i = 0; i < count; i++, member = json_object_iter_next ((json_t *)value, member))
    {
      if (i > 0)
        g_string_append_c (text, ',');
      break_line (text, indented, depth + 1);
      if (is_object)
        {
          put_string (text, json_object_iter_key (member), json_object_iter_key_len (member));
          g_string_append (text, indented ? ": " : ":");
        }
      put_value (text, is_object ? json_object_iter_value (member) : json_array_get (value, i),
                 indented, depth + 1);
    }
  break_line (text, indented && count > 0, depth);
  g_string_append_c (text, is_object ? '}' : ']');
}

static void
put_value (GString *text, const json_t *value, bool indented, uint32_t depth)
{
  if (json_is_object (value) || json_is_array (value))
    put_container (text, value, indented, depth);
  else if (json_is_string (value))
    put_string (text, json_string_value (value), json_string_length (value));
  else if (json_is_real (value))
    put_real (text, json_real_value (value));
  else if (json_is_integer (value))
    g_string_append_printf (text, "%jd", (intmax_t)json_integer_value (value));
  else if (value)
    g_string_append (text, json_is_null (value) ? "null" : json_is_true (value) ? "true" : "false");
  else
    g_error ("a record could not be put into JSON");
}

char *
flm_json_format (const json_t *value)
{
  GString *text = g_string_new (NULL);
  put_value (text, value, true, 0);
  return g_string_free (g_string_append_c (text, '\n'), FALSE);
}

char *
flm_json_compact (const json_t *value)
{
  GString *text = g_string_new (NULL);
  put_value (text, value, false, 0);
  return g_string_free (text, FALSE);
}

bool
flm_json_write (const char *path, const json_t *value, GError **error)
{
  g_autofree char *text = flm_json_format (value);
  return flm_file_write (path, text, strlen (text), error);
}
