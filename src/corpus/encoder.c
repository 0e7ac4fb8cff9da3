/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Encoding

    A word starts as its bytes.  The merge of lowest rank that fits is applied,
    at its leftmost place, until none fits.  Most words have been seen before,
    and cost one look-up.  */

#include "corpus/heap.h"
#include "corpus/pieces.h"

enum
{
  SHORT_WORD = 128,       /* bytes; longer ones are not cached */
  GROUP = 4,              /* ranks that are compared at once */
  CACHED_WORDS = 1 << 19, /* after so many the cache is cleared */
  PART = 1 << 16          /* bytes that are encoded at a time */
};

typedef struct
{
  GArray *places; /* NULL when none waits */
  uint32_t served;
  bool unsorted;
} Queue;

struct FlmEncoder
{
  const FlmTokenizer *tokenizer;
  uint32_t *sizes; /* by piece */
  FlmLexicon *words;
  GArray *bounds; /* the ids of word i lie between the offsets i and i + 1 */
  GArray *ids;
  Queue *queues; /* by rank */
  FlmHeap waiting;
};

/** A word being merged has a cell for each byte.  A token's piece is in its first
    and its last cell, and the rank of the pair that it begins is in its first.  */

typedef struct
{
  const FlmEncoder *encoder;
  uint32_t size;
  uint32_t *pieces, *ranks;
} Word;

static uint32_t
size_at (const Word *word, uint32_t place)
{
  return word->encoder->sizes[word->pieces[place]];
}

static void
rank_pair (const Word *word, uint32_t left, uint32_t right)
{
  word->ranks[left] = FLM_ABSENT;
  if (right < word->size)
    word->ranks[left] = flm_tokenizer_rank (word->encoder->tokenizer,
                                            (FlmPair){ word->pieces[left], word->pieces[right] });
}

static void
split_into_bytes (const Word *word, const char *text)
{
  const FlmTokenizer *tokenizer = word->encoder->tokenizer;
  const uint8_t *bytes = (const uint8_t *)text;
  for (uint32_t i = 0; i < word->size; i++)
    {
      word->pieces[i] = tokenizer->byte_pieces[bytes[i]];
      word->ranks[i]
          = i + 1 < word->size ? tokenizer->byte_ranks[bytes[i]][bytes[i + 1]] : FLM_ABSENT;
    }
}

/* Merges the pair at PLACE.  Gives the place of the token before it, or PLACE.  */
static uint32_t
merge_at (const Word *word, uint32_t place)
{
  const uint32_t right = place + size_at (word, place), end = right + size_at (word, right);
  const FlmMerge *merges = &g_array_index (word->encoder->tokenizer->merges, FlmMerge, 0);
  word->pieces[place] = word->pieces[end - 1] = merges[word->ranks[place]].result;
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

/** In a short word it is quickest to search all places for the best.  Rank and
    place make one number, so the search has no branch, and it goes by whole
    groups, so that compilers make vector code of it.  */

G_STATIC_ASSERT (FLM_MOST_MERGES < INT32_MAX / SHORT_WORD);

static uint32_t
best_place (const uint32_t *ranks, uint32_t size)
{
  int32_t lanes[GROUP], best = INT32_MAX;
  for (size_t i = 0; i < GROUP; i++)
    lanes[i] = best;
  for (uint32_t first = 0; first < size; first += GROUP, ranks += GROUP)
    for (uint32_t i = 0; i < GROUP; i++)
      lanes[i] = MIN (lanes[i], (int32_t)((ranks[i] * SHORT_WORD + first + i) & INT32_MAX));
  for (size_t i = 0; i < GROUP; i++)
    best = MIN (best, lanes[i]);
  return (uint32_t)best % SHORT_WORD;
}

static void
encode_short (const FlmEncoder *encoder, FlmText text, GArray *ids)
{
  uint32_t pieces[SHORT_WORD], ranks[SHORT_WORD + GROUP];
  const Word word = { encoder, (uint32_t)text.size, pieces, ranks };
  split_into_bytes (&word, text.bytes);
  memset (ranks + word.size, 0xff, GROUP * sizeof *ranks);
  for (uint32_t place; ranks[place = best_place (ranks, word.size)] != FLM_ABSENT;)
    merge_at (&word, place);
  append_ids (&word, ids);
}

/** In a long one that would be quadratic.  Places wait in a queue for each rank,
    a heap holds the ranks that have any, and a place whose rank has changed by
    then is passed over.  All that follows from a merge contains its result,
    and so is not its pair: nothing joins a queue once that is being served, and
    it is sorted once.  */

static void
enqueue (FlmEncoder *encoder, const Word *word, uint32_t place)
{
  const uint32_t rank = word->ranks[place];
  if (rank == FLM_ABSENT)
    return;
  Queue *queue = &encoder->queues[rank];
  if (!queue->places)
    {
      queue->places = g_array_new (FALSE, FALSE, sizeof (uint32_t));
      flm_heap_push (&encoder->waiting, (FlmHeapEntry){ .key = rank });
    }
  else if (g_array_index (queue->places, uint32_t, queue->places->len - 1) > place)
    queue->unsorted = true;
  g_array_append_val (queue->places, place);
}

static int
compare_places (const void *first, const void *second)
{
  const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
  return (a > b) - (a < b);
}

/* The leftmost place of RANK, which is the lowest that waits.  */
static uint32_t
dequeue (FlmEncoder *encoder, uint32_t rank)
{
  Queue *queue = &encoder->queues[rank];
  if (queue->unsorted)
    g_array_sort (queue->places, compare_places);
  queue->unsorted = false;
  const uint32_t place = g_array_index (queue->places, uint32_t, queue->served++);
  if (queue->served == queue->places->len)
    {
      g_clear_pointer (&queue->places, g_array_unref);
      queue->served = 0;
      flm_heap_pop (&encoder->waiting);
    }
  return place;
}

static void
encode_long (FlmEncoder *encoder, FlmText text, GArray *ids)
{
  g_autofree uint32_t *pieces = g_new (uint32_t, text.size);
  g_autofree uint32_t *ranks = g_new (uint32_t, text.size);
  const Word word = { encoder, (uint32_t)text.size, pieces, ranks };
  split_into_bytes (&word, text.bytes);
  for (uint32_t place = 0; place < word.size; place++)
    enqueue (encoder, &word, place);
  while (encoder->waiting.count > 0)
    {
      const uint32_t rank = (uint32_t)encoder->waiting.entries[0].key;
      const uint32_t place = dequeue (encoder, rank);
      if (ranks[place] != rank)
        continue;
      const uint32_t before = merge_at (&word, place);
      if (before != place)
        enqueue (encoder, &word, before);
      enqueue (encoder, &word, place);
    }
  append_ids (&word, ids);
}

static void
clear_cache (FlmEncoder *encoder)
{
  g_clear_pointer (&encoder->words, flm_lexicon_free);
  encoder->words = flm_lexicon_new ();
  g_array_set_size (encoder->bounds, 1);
  g_array_set_size (encoder->ids, 0);
}

static uint32_t
cache_word (FlmEncoder *encoder, FlmText word)
{
  if (flm_lexicon_count (encoder->words) == CACHED_WORDS)
    clear_cache (encoder);
  encode_short (encoder, word, encoder->ids);
  g_array_append_val (encoder->bounds, encoder->ids->len);
  return flm_lexicon_add (encoder->words, word);
}

FlmEncoder *
flm_encoder_new (const FlmTokenizer *tokenizer)
{
  const uint32_t pieces = flm_lexicon_count (tokenizer->pieces);
  FlmEncoder *encoder = g_new (FlmEncoder, 1);
  *encoder = (FlmEncoder){ .tokenizer = tokenizer,
                           .sizes = g_new (uint32_t, pieces),
                           .queues = g_new0 (Queue, tokenizer->merges->len),
                           .bounds = g_array_new (FALSE, TRUE, sizeof (uint32_t)),
                           .ids = g_array_new (FALSE, FALSE, sizeof (uint32_t)) };
  for (uint32_t piece = 0; piece < pieces; piece++)
    encoder->sizes[piece] = (uint32_t)flm_lexicon_entry (tokenizer->pieces, piece).size;
  clear_cache (encoder);
  return encoder;
}

void
flm_encoder_free (FlmEncoder *encoder)
{
  flm_lexicon_free (encoder->words);
  g_array_unref (encoder->bounds);
  g_array_unref (encoder->ids);
  g_free (encoder->sizes);
  g_free (encoder->queues);
  g_free (encoder->waiting.entries);
  g_free (encoder);
}

/** Without merges it does not matter where words end.  */

static size_t
encode_bytes (const FlmTokenizer *tokenizer, FlmText text, GArray *ids)
{
  const uint32_t count = ids->len;
  g_array_set_size (ids, count + (uint32_t)text.size);
  uint32_t *target = &g_array_index (ids, uint32_t, count);
  for (size_t i = 0; i < text.size; i++)
    target[i] = tokenizer->byte_pieces[(uint8_t)text.bytes[i]] + FLM_TOKEN_FIRST_PIECE;
  return text.size;
}

size_t
flm_encoder_encode_part (FlmEncoder *encoder, FlmText text, size_t start, GArray *ids)
{
  const size_t stop = start + MIN (text.size - start, PART);
  if (encoder->tokenizer->merges->len == 0)
    return start
           + encode_bytes (encoder->tokenizer, (FlmText){ text.bytes + start, stop - start }, ids);
  uint32_t count = ids->len;
  g_array_set_size (ids, count + (uint32_t)(stop - start) + SHORT_WORD);
  while (start < stop)
    {
      const FlmText word = { text.bytes + start, flm_word_end (text, start) - start };
      start += word.size;
      if (word.size > SHORT_WORD)
        {
          encode_long (encoder, word, g_array_set_size (ids, count));
          return start;
        }
      uint32_t number = flm_lexicon_find (encoder->words, word);
      if (number == FLM_ABSENT)
        number = cache_word (encoder, word);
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
