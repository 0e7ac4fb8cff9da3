/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Whole numbers and folded words  */

#include "graph/import/cell.h"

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
