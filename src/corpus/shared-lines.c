/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Lines that stand in two places

    The long lines of the documents in question go into a lexicon, in their normal form, and each
    line of the known text is looked up there.  The comparison is exact, and memory does not grow
    with the known text.  */

#include "corpus/lexicon.h"
#include "corpus/overlap.h"
#include "corpus/unicode.h"

enum
{
  LEAST_WORDS = 8,
  LEAST_CHARACTERS = 40
};

typedef struct
{
  GString *collapsed, *folded;
} Normalizer;

/* LINE with white space collapsed and case folded; or nothing, if that is too short to count.  */
static FlmText
normalize (Normalizer normalizer, FlmText line)
{
  char *start = g_string_set_size (normalizer.collapsed, line.size + 1)->str, *end = start;
  size_t words = 0;
  bool in_word = false;
  for (size_t place = 0; place < line.size;)
    {
      const FlmCharacter character = flm_character_at (line.bytes + place);
      const bool was_in_word = in_word;
      in_word = character.class != FLM_CLASS_SPACE;
      if (in_word && !was_in_word && words++ > 0)
        *end++ = ' ';
      for (uint32_t i = 0; in_word && i < character.size; i++)
        *end++ = line.bytes[place + i];
      place += character.size;
    }
  GString *folded = g_string_truncate (normalizer.folded, 0);
  if (words >= LEAST_WORDS)
    flm_fold_case (folded, start, (size_t)(end - start));
  size_t characters = 0;
  for (size_t i = 0; i < folded->len && characters < LEAST_CHARACTERS; i++)
    characters += (folded->str[i] & 0xc0) != 0x80;
  return (FlmText){ folded->str, characters >= LEAST_CHARACTERS ? folded->len : 0 };
}

/* The next line of *REST that counts, or nothing at the end.  */
static FlmText
next_line (Normalizer normalizer, FlmText *rest)
{
  FlmText line = { NULL, 0 };
  while (rest->size > 0 && line.size == 0)
    line = normalize (normalizer, flm_text_take_line (rest));
  return line;
}

typedef struct
{
  uint32_t document, line;
} Occurrence;

bool *
flm_overlap_find_lines (const FlmDocuments *documents, const FlmDocuments *known)
{
  g_autoptr (GString) collapsed = g_string_new (NULL);
  g_autoptr (GString) folded = g_string_new (NULL);
  const Normalizer normalizer = { collapsed, folded };
  g_autoptr (FlmLexicon) lines = flm_lexicon_new ();
  g_autoptr (GArray) occurrences = g_array_new (FALSE, FALSE, sizeof (Occurrence));
  for (uint32_t i = 0; i < flm_documents_count (documents); i++)
    for (FlmText rest = flm_documents_text (documents, i), line;
         (line = next_line (normalizer, &rest)).size > 0;)
      {
        const uint32_t number = flm_lexicon_find (lines, line);
        const Occurrence found
            = { i, number != FLM_ABSENT ? number : flm_lexicon_add (lines, line) };
        g_array_append_val (occurrences, found);
      }

  g_autofree bool *is_known = g_new0 (bool, flm_lexicon_count (lines));
  for (size_t i = 0; i < flm_documents_count (known); i++)
    for (FlmText rest = flm_documents_text (known, i), line;
         (line = next_line (normalizer, &rest)).size > 0;)
      {
        const uint32_t number = flm_lexicon_find (lines, line);
        if (number != FLM_ABSENT)
          is_known[number] = true;
      }

  bool *overlaps = g_new0 (bool, flm_documents_count (documents));
  for (guint i = 0; i < occurrences->len; i++)
    {
      const Occurrence occurrence = g_array_index (occurrences, Occurrence, i);
      overlaps[occurrence.document] |= is_known[occurrence.line];
    }
  return overlaps;
}
