/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Whole numbers and folded words

    Nothing here depends on the locale.  Most cells are plain digits or plain ASCII, and take a
    short way.  */

#include "graph/cell.h"

enum
{
  SAFE_DIGITS = 18 /* so many cannot overflow */
};

static const char *
skip_digits (const char *text)
{
  while (*text >= '0' && *text <= '9')
    text++;
  return text;
}

/* DIGITS up to END, without their decimal mark, of which WHOLE stand before the true point.  */
static FlmWhole
evaluate (const char *digits, const char *end, int64_t whole, int64_t *value)
{
  *value = 0;
  for (; digits < end; digits++)
    {
      const int digit = *digits - '0';
      if (digit < 0)
        continue;
      if (whole-- <= 0)
        {
          if (digit != 0)
            return FLM_WHOLE_FRACTION;
        }
      else if (__builtin_mul_overflow (*value, 10, value)
               || __builtin_add_overflow (*value, digit, value))
        return FLM_WHOLE_TOO_LARGE;
    }
  for (int64_t i = 0; i < whole && *value != 0; i++)
    if (__builtin_mul_overflow (*value, 10, value))
      return FLM_WHOLE_TOO_LARGE;
  return whole > 0 ? FLM_WHOLE_PADDED : FLM_WHOLE_EXACT;
}

FlmWhole
flm_cell_whole (const char *text, int64_t *value)
{
  int64_t plain = 0;
  size_t length = 0;
  for (; length < SAFE_DIGITS && text[length] >= '0' && text[length] <= '9'; length++)
    plain = 10 * plain + (text[length] - '0');
  *value = plain;
  if (length > 0 && !text[length])
    return FLM_WHOLE_EXACT;

  const char *digits = text + (*text == '-' || *text == '+'), *point = skip_digits (digits);
  const char *end = *point == '.' || *point == ',' ? skip_digits (point + 1) : point;
  gint64 exponent = 0;
  if (end == digits || (point == digits && end == point + 1)
      || (*end
          && (g_ascii_tolower (*end) != 'e'
              || !g_ascii_string_to_signed (end + 1, 10, -999, 999, &exponent, NULL))))
    return FLM_WHOLE_NOT_A_NUMBER;
  const FlmWhole found = evaluate (digits, end, point - digits + exponent, value);
  const bool floating = found == FLM_WHOLE_EXACT && *point && *value >= INT64_C (1) << 53;
  if (*text == '-' && found <= FLM_WHOLE_PADDED)
    *value = -*value;
  return floating ? FLM_WHOLE_FLOATING : found;
}

bool
flm_cell_is_number (const char *text)
{
  int64_t value = 0;
  return flm_cell_whole (text, &value) != FLM_WHOLE_NOT_A_NUMBER;
}

const char *
flm_cell_fold (GString *folded, const char *text)
{
  if (g_str_is_ascii (text) || !g_utf8_validate (text, -1, NULL))
    g_string_ascii_down (g_string_assign (folded, text));
  else
    {
      g_autofree char *lower = g_utf8_casefold (text, -1);
      g_autofree char *normal = g_utf8_normalize (lower, -1, G_NORMALIZE_NFKC);
      g_string_assign (folded, g_strstrip (normal));
    }
  if (folded->len > 1 && folded->str[folded->len - 1] == '.')
    g_string_truncate (folded, folded->len - 1);
  return folded->str;
}

const char *
flm_cell_keyword (GString *folded, const char *text)
{
  size_t length = 0;
  for (const char *c = flm_cell_fold (folded, text); *c; c++)
    if (!strchr (" -_.", *c))
      folded->str[length++] = *c;
  return g_string_truncate (folded, length)->str;
}

const char *
flm_cell_key (GString *key, const char *text)
{
  int64_t number = 0;
  if (flm_cell_whole (text, &number) != FLM_WHOLE_EXACT)
    return flm_cell_fold (key, text);
  g_string_printf (key, "%jd", (intmax_t)number);
  return key->str;
}

bool
flm_cell_same_name (const char *first, const char *second)
{
  g_autoptr (GString) one = g_string_new (NULL);
  g_autoptr (GString) other = g_string_new (NULL);
  return !strcmp (flm_cell_keyword (one, first), flm_cell_keyword (other, second));
}

bool
flm_cell_is_missing (const char *text)
{
  static const char *const words[]
      = { "", "NA", "N/A", "#N/A", "<NA>", "NaN", "None", "NULL", "no pair", "\\N" };
  for (size_t i = 0; i < G_N_ELEMENTS (words); i++)
    if (!g_ascii_strcasecmp (text, words[i]))
      return true;
  return false;
}

int
flm_cell_find_word (const char *words, const char *word)
{
  const size_t length = strlen (word);
  for (const char *at = words; *at; at += strspn (at, " "))
    {
      const size_t size = strcspn (at, " ");
      if (size == length && memcmp (at, word, length) == 0)
        return (int)(at - words);
      at += size;
    }
  return -1;
}

json_t *
flm_cell_json (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  return json_string (valid);
}

uint32_t
flm_row_width (FlmTableRow row)
{
  while (row.count > 0 && !*row.cells[row.count - 1])
    row.count--;
  return row.count;
}

uint32_t
flm_row_find (FlmTableRow header, const char *name)
{
  for (uint32_t i = 0; i < header.count; i++)
    if (!strcmp (header.cells[i], name))
      return i;
  for (uint32_t i = 0; i < header.count; i++)
    if (flm_cell_same_name (header.cells[i], name))
      return i;
  return FLM_NO_COLUMN;
}

char *
flm_row_join (FlmTableRow row, char separator)
{
  GString *text = g_string_new (NULL);
  for (uint32_t i = 0; i < row.count; i++)
    g_string_append (i ? g_string_append_c (text, separator) : text, row.cells[i]);
  return g_string_free (text, FALSE);
}

char *
flm_row_show (FlmTableRow row)
{
  GString *text = g_string_new (row.count ? NULL : "none");
  for (uint32_t i = 0; i < MIN (row.count, (uint32_t)FLM_CELLS_SHOWN); i++)
    g_string_append_printf (text, "%s'%.60s'", i ? ", " : "", row.cells[i]);
  return g_string_free (row.count > FLM_CELLS_SHOWN ? g_string_append (text, ", ...") : text,
                        FALSE);
}
