/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Spans and numbers

    Every string passes through @code{flm_prose_add}, which makes it harmless to any renderer.
    Numbers are set as a journal sets them, in any locale.  */

#include "report/prose.h"

#include <math.h>

static void
clear_span (void *span)
{
  g_free (((FlmProseSpan *)span)->text);
}

FlmProse *
flm_prose_new (void)
{
  FlmProse *prose = g_array_new (FALSE, FALSE, sizeof (FlmProseSpan));
  g_array_set_clear_func (prose, clear_span);
  return prose;
}

void
flm_prose_free (FlmProse *prose)
{
  if (prose)
    g_array_unref (prose);
}

/** A mark that changes the direction of writing would reorder the report's
    own words after it, so it is shown as an unknown character.  */

static gunichar
harmless (gunichar character)
{
  const bool reorders = (character >= 0x202a && character <= 0x202e)
                        || (character >= 0x2066 && character <= 0x2069);
  if (g_unichar_isspace (character) && g_unichar_type (character) != G_UNICODE_SPACE_SEPARATOR)
    return ' ';
  return reorders || g_unichar_iscntrl (character) ? 0xfffd : character;
}

void
flm_prose_add (FlmProse *prose, FlmSpanKind kind, const char *text)
{
  if (!*text)
    return;
  GString *shown = g_string_new (NULL);
  for (size_t count = 0; *text && count < FLM_SPAN_LIMIT; text = g_utf8_next_char (text), count++)
    g_string_append_unichar (shown, harmless (g_utf8_get_char (text)));
  if (*text)
    g_string_append (shown, " […]");
  const FlmProseSpan span = { kind, g_string_free (shown, FALSE) };
  g_array_append_val (prose, span);
}

char *
flm_prose_text (const FlmProse *prose)
{
  GString *text = g_string_new (NULL);
  for (guint i = 0; i < prose->len; i++)
    {
      const FlmProseSpan *span = &g_array_index (prose, FlmProseSpan, i);
      if (span->kind == FLM_SPAN_RAISED)
        g_string_append_c (text, '^');
      if (span->kind != FLM_SPAN_LINK)
        g_string_append (text, span->text);
    }
  return g_string_free (text, FALSE);
}

/** Numbers have a true minus sign and commas between thousands.  One too large
    or too small for its format takes a power of ten, so that a forged score
    cannot fill a page and a small difference never reads as zero.  */

typedef struct
{
  const char *name;
  double scale;
  int digits;         /* after the point; if negative, so many significant ones */
  int least_exponent; /* of a number without a power of ten */
  bool signed_always;
  bool trimmed; /* of zeros at the end */
  const char *unit;
} NumberFormat;

static const NumberFormat number_formats[] = {
  { "count", 1, 0, INT_MIN, false, false, "" }, { "real", 1, 2, INT_MIN, false, false, "" },
  { "short", 1, 4, -4, false, false, "" },      { "score", 1, 6, -6, false, false, "" },
  { "difference", 1, 6, -6, true, false, "" },  { "rough", 1, -2, -3, false, false, "" },
  { "exact", 1, -9, -3, false, true, "" },      { "percent", 100, -3, -3, false, false, "%" },
  { "share", 100, -2, -3, false, false, "%" },
};

static void
add_fixed (FlmProse *prose, double magnitude, int decimals, bool trimmed)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_string_printf (text, "%.*f", decimals, magnitude);
  const size_t whole = strcspn (text->str, ".");
  while (trimmed && text->len > whole && strchr ("0.", text->str[text->len - 1]))
    g_string_truncate (text, text->len - 1);
  for (gssize place = (gssize)whole - 3; place > 0; place -= 3)
    g_string_insert_c (text, place, ',');
  flm_prose_add (prose, FLM_SPAN_PLAIN, text->str);
}

static void
add_number (FlmProse *prose, double value, const NumberFormat *format)
{
  const double magnitude = MIN (fabs (value) * format->scale, G_MAXDOUBLE);
  const bool significant = format->digits < 0;
  const int figures = significant ? -format->digits : 2;
  g_autofree char *scientific = g_strdup_printf ("%.*e", figures - 1, magnitude);
  char *mark = strchr (scientific, 'e');
  const int exponent = (int)strtol (mark + 1, NULL, 10);
  *mark = '\0';

  flm_prose_add (prose, FLM_SPAN_PLAIN,
                 value < 0                            ? "−"
                 : value > 0 && format->signed_always ? "+"
                                                      : "");
  if (magnitude == 0)
    add_fixed (prose, 0, MAX (format->digits, 0), false);
  else if (exponent < 15 && exponent >= format->least_exponent)
    add_fixed (prose, magnitude, significant ? MAX (figures - 1 - exponent, 0) : format->digits,
               format->trimmed);
  else
    {
      g_autofree char *power = g_strdup_printf ("%s%d", exponent < 0 ? "−" : "", abs (exponent));
      add_fixed (prose, g_ascii_strtod (scientific, NULL), figures - 1, format->trimmed);
      flm_prose_add (prose, FLM_SPAN_PLAIN, "\u00a0×\u00a010");
      flm_prose_add (prose, FLM_SPAN_RAISED, power);
    }
  flm_prose_add (prose, FLM_SPAN_PLAIN, format->unit);
}

void
flm_prose_add_rounded (FlmProse *prose, double value, int decimals, bool is_change)
{
  add_number (prose, value, &(NumberFormat){ "", 1, decimals, INT_MIN, is_change, false, "" });
}

void
flm_prose_add_separator (FlmProse *prose, size_t index, size_t count)
{
  flm_prose_add (prose, FLM_SPAN_PLAIN, index == 0 ? "" : index + 1 < count ? ", " : " and ");
}

static bool
add_string (FlmProse *prose, const char *text, const char *format)
{
  if (strcmp (format, "digest") == 0)
    {
      g_autofree char *start
          = g_utf8_substring (text, 0, MIN (g_utf8_strlen (text, -1), FLM_SHORT_DIGEST));
      flm_prose_add (prose, FLM_SPAN_NAME, start);
    }
  else if (strcmp (format, "name") == 0)
    flm_prose_add (prose, FLM_SPAN_NAME, text);
  else if (!*format)
    flm_prose_add (prose, FLM_SPAN_PLAIN, text);
  else
    return false;
  return *text != '\0';
}

static bool
add_list (FlmProse *prose, json_t *list, const char *format)
{
  const size_t count = json_array_size (list);
  for (size_t i = 0; i < count; i++)
    {
      flm_prose_add_separator (prose, i, count);
      if (!flm_prose_add_value (prose, json_array_get (list, i), format))
        return false;
    }
  return count > 0;
}

bool
flm_prose_add_value (FlmProse *prose, json_t *value, const char *format)
{
  if (json_is_array (value))
    return add_list (prose, value, format);
  if (json_is_string (value))
    return add_string (prose, json_string_value (value), format);
  if (json_is_integer (value) && !*format)
    {
      g_autofree char *digits
          = g_strdup_printf ("%" JSON_INTEGER_FORMAT, json_integer_value (value));
      return add_string (prose, digits, format);
    }
  if (json_is_boolean (value) && !*format)
    return add_string (prose, json_is_true (value) ? "true" : "false", format);
  if (json_is_real (value) && !*format)
    format = "exact";
  for (size_t i = 0; json_is_number (value) && i < G_N_ELEMENTS (number_formats); i++)
    if (strcmp (format, number_formats[i].name) == 0)
      {
        add_number (prose, json_number_value (value), &number_formats[i]);
        return true;
      }
  return false;
}
