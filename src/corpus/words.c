/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Cutting words

    The pattern needs four classes of character and never goes back by more
    than one character, so it is written out as a scanner.  */

#include "corpus/words.h"

#include <glib.h>
#include <stdint.h>

typedef enum
{
  OTHER,
  LETTER,
  NUMBER,
  SPACE
} Class;

typedef struct
{
  Class class;
  uint32_t size;
} Character;

static const uint8_t ascii_classes[128] = {
  ['\t' ... '\r'] = SPACE, [' '] = SPACE,          ['0' ... '9'] = NUMBER,
  ['A' ... 'Z'] = LETTER,  ['a' ... 'z'] = LETTER,
};

/** White space is Unicode's @code{White_Space}: the separators, five ASCII
    controls and U+0085.  @code{g_unichar_isspace} leaves out two of them.  */

static Class
classify (gunichar code)
{
  switch (g_unichar_type (code))
    {
    case G_UNICODE_LOWERCASE_LETTER:
    case G_UNICODE_MODIFIER_LETTER:
    case G_UNICODE_OTHER_LETTER:
    case G_UNICODE_TITLECASE_LETTER:
    case G_UNICODE_UPPERCASE_LETTER:
      return LETTER;
    case G_UNICODE_DECIMAL_NUMBER:
    case G_UNICODE_LETTER_NUMBER:
    case G_UNICODE_OTHER_NUMBER:
      return NUMBER;
    case G_UNICODE_LINE_SEPARATOR:
    case G_UNICODE_PARAGRAPH_SEPARATOR:
    case G_UNICODE_SPACE_SEPARATOR:
      return SPACE;
    default:
      return code == 0x85 ? SPACE : OTHER;
    }
}

static inline Character
character_at (const char *place)
{
  const uint8_t byte = (uint8_t)*place;
  if (G_LIKELY (byte < 128))
    return (Character){ ascii_classes[byte], 1 };
  return (Character){ classify (g_utf8_get_char (place)), (uint32_t)g_utf8_skip[byte] };
}

static inline size_t
end_of_run (FlmText text, size_t place, Class class)
{
  while (place < text.size)
    {
      const Character next = character_at (text.bytes + place);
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
  const Character first = character_at (text.bytes + body);
  const size_t end = end_of_run (text, body + first.size, first.class);
  if (first.class != SPACE || end == text.size)
    return end;

  /* A run of white space leaves its last character to what follows.  */
  const size_t last = (size_t)(g_utf8_prev_char (text.bytes + end) - text.bytes);
  return last > start ? last : end;
}

FlmText
flm_text_strip (FlmText text)
{
  const char *start = text.bytes + end_of_run (text, 0, SPACE), *end = text.bytes + text.size;
  while (end > start && character_at (g_utf8_prev_char (end)).class == SPACE)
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
