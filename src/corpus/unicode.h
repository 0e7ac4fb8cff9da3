/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Classes of characters

    Where a word ends depends on which characters are letters, numbers and white space.  Each
    version of Unicode adds letters, so a library's tables would give one text other tokens on a
    newer system.  The classes here are those of Unicode 15.0, for good.

    @enumerate
    @item No class and no case folding depends on the version of a library.
    @end enumerate  */

#pragma once

#include <glib.h>
#include <stdint.h>

typedef enum
{
  FLM_CLASS_OTHER, /* also all that Unicode 15.0 leaves unassigned */
  FLM_CLASS_LETTER,
  FLM_CLASS_NUMBER,
  FLM_CLASS_SPACE /* the property White_Space */
} FlmCharacterClass;

enum
{
  FLM_CLASSES_END = 0x323b0 /* all code points from here on are FLM_CLASS_OTHER */
};

typedef struct
{
  FlmCharacterClass class;
  uint32_t size; /* in bytes */
} FlmCharacter;

/* An FlmCharacterClass for each code point below FLM_CLASSES_END.  */
extern uint8_t flm_character_classes[];

/* PLACE is the start of a character in valid UTF-8.  */
static inline FlmCharacter
flm_character_at (const char *place)
{
  const uint8_t byte = (uint8_t)*place;
  if (G_LIKELY (byte < 128))
    return (FlmCharacter){ flm_character_classes[byte], 1 };
  const gunichar code = g_utf8_get_char (place);
  return (FlmCharacter){ code < FLM_CLASSES_END ? flm_character_classes[code] : FLM_CLASS_OTHER,
                         (uint32_t)g_utf8_skip[byte] };
}

/* Appends the SIZE bytes of UTF-8 at TEXT to FOLDED, with full case folding.  */
void flm_fold_case (GString *folded, const char *text, size_t size);
