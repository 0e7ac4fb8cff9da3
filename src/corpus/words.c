/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Cutting words

    The pattern needs four classes of character and never goes back by more
    than one character, so it is written out as a scanner.  */

#include "corpus/words.h"

#include "corpus/unicode.h"

static inline size_t
end_of_run (FlmText text, size_t place, FlmCharacterClass class)
{
  while (place < text.size)
    {
      const FlmCharacter next = flm_character_at (text.bytes + place);
      if (next.class != class)
        break;
      place += next.size;
    }
  return place;
}

/* The size of the contraction that begins at START with an apostrophe, or 0.  */
static size_t
contraction_size (FlmText text, size_t start)
{
  static const char *const contractions[] = { "'s", "'t", "'re", "'ve", "'m", "'ll", "'d" };
  for (size_t i = 0; i < G_N_ELEMENTS (contractions); i++)
    {
      const size_t size = strlen (contractions[i]);
      if (size <= text.size - start && memcmp (text.bytes + start, contractions[i], size) == 0)
        return size;
    }
  return 0;
}

size_t
flm_word_end (FlmText text, size_t start)
{
  const size_t contraction = text.bytes[start] == '\'' ? contraction_size (text, start) : 0;
  if (contraction)
    return start + contraction;

  const size_t body = start + (text.bytes[start] == ' ' && start + 1 < text.size);
  const FlmCharacter first = flm_character_at (text.bytes + body);
  const size_t end = end_of_run (text, body + first.size, first.class);
  if (first.class != FLM_CLASS_SPACE || end == text.size)
    return end;

  /* A run of white space leaves its last character to what follows.  */
  const size_t last = (size_t)(g_utf8_prev_char (text.bytes + end) - text.bytes);
  return last > start ? last : end;
}

FlmText
flm_text_strip (FlmText text)
{
  const char *start = text.bytes + end_of_run (text, 0, FLM_CLASS_SPACE),
             *end = text.bytes + text.size;
  while (end > start && flm_character_at (g_utf8_prev_char (end)).class == FLM_CLASS_SPACE)
    end = g_utf8_prev_char (end);
  return (FlmText){ start, (size_t)(end - start) };
}

FlmText
flm_text_skip_mark (FlmText text)
{
  if (text.size >= 3 && memcmp (text.bytes, "\xef\xbb\xbf", 3) == 0)
    return (FlmText){ text.bytes + 3, text.size - 3 };
  return text;
}

FlmText
flm_text_take_line (FlmText *rest)
{
  const char *feed = memchr (rest->bytes, '\n', rest->size);
  const FlmText line = { rest->bytes, feed ? (size_t)(feed + 1 - rest->bytes) : rest->size };
  *rest = (FlmText){ line.bytes + line.size, rest->size - line.size };
  return line;
}

size_t
flm_text_valid_size (FlmText text)
{
  const char *at = text.bytes, *end = at + text.size;
  while (!g_utf8_validate_len (at, (size_t)(end - at), &at) && *at == '\0')
    at++;
  return (size_t)(at - text.bytes);
}
