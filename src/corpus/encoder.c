/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Encoding

    A word starts as its bytes.  The merge of lowest rank that fits is applied,
    at its leftmost place, until none fits.  Most words have been seen before,
    and cost one look-up.  */

#include "corpus/heap.h"
#include "corpus/pieces.h"

enum
{
  SHORT_WORD = 128,       /* bytes; longer ones go through a heap, and are not remembered */
  MEMORY_WORDS = 1 << 19, /* after so many the encoder forgets them all */
  PART = 1 << 16          /* bytes that are encoded at a time */
};

struct FlmEncoder
{
  const FlmTokenizer *tokenizer;
  FlmLexicon *words;
  GArray *bounds; /* the ids of word i lie between the offsets i and i + 1 */
  GArray *ids;
};

static uint32_t
result_of (const FlmTokenizer *tokenizer, uint32_t rank)
{
  return g_array_index (tokenizer->merges, FlmMerge, rank).result;
}

/** A word being merged has a cell for each byte.  A token's piece is in its first
    and its last cell, and the rank of the pair that it begins is in its first.  */

typedef struct
{
  const FlmTokenizer *tokenizer;
  uint32_t size;
  uint32_t *pieces, *ranks;
} Word;

static uint32_t
size_at (const Word *word, uint32_t place)
{
  return (uint32_t)flm_lexicon_entry (word->tokenizer->pieces, word->pieces[place]).size;
}

static void
rank_pair (const Word *word, uint32_t left, uint32_t right)
{
  word->ranks[left] = right < word->size ? flm_tokenizer_rank (
                          word->tokenizer, (FlmPair){ word->pieces[left], word->pieces[right] })
                                         : FLM_ABSENT;
}

static void
spell_out (const Word *word, const char *bytes)
{
  for (uint32_t i = 0; i < word->size; i++)
    word->pieces[i] = word->tokenizer->byte_pieces[(uint8_t)bytes[i]];
  for (uint32_t i = 0; i < word->size; i++)
    rank_pair (word, i, i + 1);
}

/* Merges the pair at PLACE.  Gives the place of the token before it, or PLACE.  */
static uint32_t
merge_at (const Word *word, uint32_t place)
{
  const uint32_t right = place + size_at (word, place), end = right + size_at (word, right);
  word->pieces[place] = word->pieces[end - 1] = result_of (word->tokenizer, word->ranks[place]);
  word->ranks[right] = FLM_ABSENT;
  rank_pair (word, place, end);
  if (place == 0)
    return place;
  const uint32_t before = place - size_at (word, place - 1);
  rank_pair (word, before, place);
  return before;
}

static void
append_ids (const Word *word, GArray *ids)
{
  uint32_t count = 0;
  for (uint32_t place = 0; place < word->size; place += size_at (word, place))
    word->ranks[count++] = word->pieces[place] + FLM_TOKEN_FIRST_PIECE;
  g_array_append_vals (ids, word->ranks, count);
}

/** In a short word it is quickest to search all places for the best.  */

static void
encode_short (const FlmTokenizer *tokenizer, FlmText text, GArray *ids)
{
  uint32_t pieces[SHORT_WORD], ranks[SHORT_WORD];
  const Word word = { tokenizer, (uint32_t)text.size, pieces, ranks };
  spell_out (&word, text.bytes);
  for (;;)
    {
      uint64_t best = UINT64_MAX;
      for (uint32_t place = 0; place < word.size; place++)
        best = MIN (best, (uint64_t)ranks[place] << 32 | place);
      if (best >> 32 == FLM_ABSENT)
        break;
      merge_at (&word, (uint32_t)best);
    }
  append_ids (&word, ids);
}

/** In a long one that would be quadratic.  A heap offers the places in order, and
    an offer whose place has another rank by then is passed over.  */

static void
offer (FlmHeap *heap, const Word *word, uint32_t place)
{
  if (word->ranks[place] != FLM_ABSENT)
    flm_heap_push (heap, (FlmHeapEntry){ word->ranks[place], place });
}

static void
encode_long (const FlmTokenizer *tokenizer, FlmText text, GArray *ids)
{
  g_autofree uint32_t *pieces = g_new (uint32_t, text.size);
  g_autofree uint32_t *ranks = g_new (uint32_t, text.size);
  const Word word = { tokenizer, (uint32_t)text.size, pieces, ranks };
  FlmHeap heap = { 0 };
  spell_out (&word, text.bytes);
  for (uint32_t place = 0; place < word.size; place++)
    offer (&heap, &word, place);
  while (heap.count > 0)
    {
      const FlmHeapEntry best = flm_heap_pop (&heap);
      const uint32_t place = (uint32_t)best.tie;
      if (ranks[place] != best.key)
        continue;
      const uint32_t before = merge_at (&word, place);
      if (before != place)
        offer (&heap, &word, before);
      offer (&heap, &word, place);
    }
  g_free (heap.entries);
  append_ids (&word, ids);
}

static void
forget (FlmEncoder *encoder)
{
  g_clear_pointer (&encoder->words, flm_lexicon_free);
  encoder->words = flm_lexicon_new ();
  g_array_set_size (encoder->bounds, 1);
  g_array_set_size (encoder->ids, 0);
}

static uint32_t
learn (FlmEncoder *encoder, FlmText word)
{
  if (flm_lexicon_count (encoder->words) == MEMORY_WORDS)
    forget (encoder);
  encode_short (encoder->tokenizer, word, encoder->ids);
  g_array_append_val (encoder->bounds, encoder->ids->len);
  return flm_lexicon_add (encoder->words, word);
}

FlmEncoder *
flm_encoder_new (const FlmTokenizer *tokenizer)
{
  FlmEncoder *encoder = g_new (FlmEncoder, 1);
  *encoder = (FlmEncoder){ .tokenizer = tokenizer,
                           .bounds = g_array_new (FALSE, TRUE, sizeof (uint32_t)),
                           .ids = g_array_new (FALSE, FALSE, sizeof (uint32_t)) };
  forget (encoder);
  return encoder;
}

void
flm_encoder_free (FlmEncoder *encoder)
{
  flm_lexicon_free (encoder->words);
  g_array_unref (encoder->bounds);
  g_array_unref (encoder->ids);
  g_free (encoder);
}

size_t
flm_encoder_encode_part (FlmEncoder *encoder, FlmText text, size_t start, GArray *ids)
{
  const size_t stop = start + MIN (text.size - start, PART);
  uint32_t count = ids->len;
  g_array_set_size (ids, count + (uint32_t)(stop - start) + SHORT_WORD);
  while (start < stop)
    {
      const FlmText word = { text.bytes + start, flm_word_end (text, start) - start };
      start += word.size;
      if (word.size > SHORT_WORD)
        {
          encode_long (encoder->tokenizer, word, g_array_set_size (ids, count));
          return start;
        }
      uint32_t number = flm_lexicon_find (encoder->words, word);
      if (number == FLM_ABSENT)
        number = learn (encoder, word);
      const uint32_t *bounds = &g_array_index (encoder->bounds, uint32_t, number);
      for (uint32_t i = bounds[0], end = bounds[1]; i < end; i++)
        g_array_index (ids, uint32_t, count++) = g_array_index (encoder->ids, uint32_t, i);
    }
  g_array_set_size (ids, count);
  return start;
}

void
flm_encoder_encode (FlmEncoder *encoder, FlmText text, GArray *ids)
{
  for (size_t start = 0; start < text.size;)
    start = flm_encoder_encode_part (encoder, text, start, ids);
}
