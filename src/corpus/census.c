/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Counting words

    One pass counts every word.  If the distinct ones outgrow their room, the count starts again on
    half as much text, so all passes together cost at most twice the first.  */

#include "corpus/census.h"

enum
{
  STRETCH = 4096
};

/* False once the words no longer fit in ROOM.  */
static bool
count_words (FlmCensus *census, FlmText text, size_t room)
{
  for (size_t start = 0, end; start < text.size; start = end)
    {
      end = flm_word_end (text, start);
      const FlmText word = { text.bytes + start, end - start };
      const uint32_t number = flm_lexicon_find (census->words, word);
      if (number != FLM_ABSENT)
        {
          g_array_index (census->counts, uint32_t, number)++;
          continue;
        }
      if (flm_lexicon_size (census->words) + census->counts->len + word.size >= room)
        return false;
      flm_lexicon_add (census->words, word);
      g_array_append_vals (census->counts, &(const uint32_t){ 1 }, 1);
    }
  return true;
}

/** Thinning takes stretches at even steps through the whole corpus, so that one
    which is sorted by language or topic is still sampled fairly.  */

static bool
count_stretches (FlmCensus *census, FlmText text, size_t room, size_t *stretches)
{
  for (size_t start = 0, end; start < text.size; start = end)
    {
      end = start + MIN (text.size - start, STRETCH);
      while (end < text.size && (text.bytes[end] & 0xc0) == 0x80)
        end++;
      if ((*stretches)++ % census->thinning == 0
          && !count_words (census, (FlmText){ text.bytes + start, end - start }, room))
        return false;
    }
  return true;
}

FlmCensus *
flm_census_take (const FlmDocuments *documents, size_t room)
{
  for (uint32_t thinning = 1;; thinning *= 2)
    {
      g_autoptr (FlmCensus) census = g_new (FlmCensus, 1);
      *census = (FlmCensus){ flm_lexicon_new (), g_array_new (FALSE, FALSE, sizeof (uint32_t)),
                             thinning };
      bool fits = true;
      size_t stretches = 0;
      for (size_t i = 0; fits && i < flm_documents_count (documents); i++)
        {
          const FlmText text = flm_documents_text (documents, i);
          fits = thinning == 1 ? count_words (census, text, room)
                               : count_stretches (census, text, room, &stretches);
        }
      if (fits)
        return g_steal_pointer (&census);
    }
}

void
flm_census_free (FlmCensus *census)
{
  flm_lexicon_free (census->words);
  g_array_unref (census->counts);
  g_free (census);
}
