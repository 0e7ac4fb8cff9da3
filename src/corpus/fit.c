/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Fitting the tokenizer

    Merge the adjacent pair of pieces that occurs most often, overlapping places
    included, and at least twice; on a tie, the least by piece numbers.  Replace
    it from left to right in every word, and go on.

    @enumerate
    @item A merge always makes a new piece.  Bytes that lie between two token
    boundaries have been merged just as they would be alone, so if they spelled
    an older piece, they would have become it.
    @item So every place of a pair arises in one step, that which makes its
    younger piece.  From then on its count only falls.
    @end enumerate

    Hence a pair's places are listed once, in order, and never added to; a pair
    that starts below two is never stored; and the heap may hold counts that are
    too high, to be corrected when they come out.  A merge visits only its own
    places, so all merges together take time linear in the distinct words'
    bytes, however long a word is.  */

#include "corpus/census.h"
#include "corpus/heap.h"
#include "corpus/pieces.h"

enum
{
  CENSUS_ROOM = 32 << 20,
  NO_CANDIDATE = 0
};

/** The distinct words lie in a row of cells, one for each byte, with a gap
    before and after each word.  A token's piece is written in its first and its
    last cell, so both neighbours are found from the pieces' sizes.  */

typedef struct
{
  uint32_t piece;
  uint32_t candidate; /* the pair that begins here */
  uint32_t weight;    /* how often the word occurs */
} Cell;

typedef struct
{
  uint32_t count;
  uint32_t first, length; /* of its places in the fitter's list */
} Candidate;

typedef struct
{
  uint32_t count, length;
  uint32_t candidate;
} Tally;

typedef struct
{
  FlmTokenizer *tokenizer;
  uint32_t gap;    /* the piece of a gap, above every real one */
  uint32_t *sizes; /* by piece */
  Cell *cells;
  GArray *candidates;
  GArray *places;
  FlmHeap heap;
  uint32_t *fresh; /* the places of the pairs that this step has made, rising */
  size_t fresh_count;
  Tally *tallies; /* zero between steps */
} Fitter;

static Candidate *
candidate_of (const Fitter *fitter, uint32_t number)
{
  return &g_array_index (fitter->candidates, Candidate, number);
}

static FlmPair
pair_at (const Fitter *fitter, uint32_t place)
{
  const uint32_t left = fitter->cells[place].piece;
  return (FlmPair){ left, fitter->cells[place + fitter->sizes[left]].piece };
}

static uint32_t
place_before (const Fitter *fitter, uint32_t place)
{
  return place - fitter->sizes[fitter->cells[place - 1].piece];
}

static FlmHeapEntry
heap_entry (uint32_t count, FlmPair pair, uint32_t candidate)
{
  return (FlmHeapEntry){ (uint64_t)~count << 32 | pair.left,
                         (uint64_t)pair.right << 32 | candidate };
}

/** The fresh pairs are all the pairs of bytes at first, and later those with the
    newest piece on one side.  Either way an array can tell them apart.  */

static Tally *
tally_of (const Fitter *fitter, FlmPair pair)
{
  if ((pair.left | pair.right) < 256)
    return &fitter->tallies[pair.left << 8 | pair.right];
  return &fitter->tallies[pair.left > pair.right ? 2 * pair.right + 1 : 2 * pair.left];
}

static uint32_t
add_candidate (Fitter *fitter, FlmPair pair, Tally tally)
{
  const uint32_t number = fitter->candidates->len;
  const Candidate candidate = { tally.count, fitter->places->len, 0 };
  g_array_append_val (fitter->candidates, candidate);
  g_array_set_size (fitter->places, fitter->places->len + tally.length);
  flm_heap_push (&fitter->heap, heap_entry (tally.count, pair, number));
  return number;
}

static void
list_fresh_pairs (Fitter *fitter)
{
  for (size_t i = 0; i < fitter->fresh_count; i++)
    {
      Tally *tally = tally_of (fitter, pair_at (fitter, fitter->fresh[i]));
      tally->count += fitter->cells[fitter->fresh[i]].weight;
      tally->length++;
    }
  for (size_t i = 0; i < fitter->fresh_count; i++)
    {
      const uint32_t place = fitter->fresh[i];
      const FlmPair pair = pair_at (fitter, place);
      Tally *tally = tally_of (fitter, pair);
      if (tally->count >= 2)
        {
          if (tally->candidate == NO_CANDIDATE)
            tally->candidate = add_candidate (fitter, pair, *tally);
          Candidate *candidate = candidate_of (fitter, tally->candidate);
          g_array_index (fitter->places, uint32_t, candidate->first + candidate->length++) = place;
          fitter->cells[place].candidate = tally->candidate;
        }
      if (--tally->length == 0)
        *tally = (Tally){ 0 };
    }
  fitter->fresh_count = 0;
}

static void
lay_out_words (Fitter *fitter, const FlmDocuments *documents)
{
  g_autoptr (FlmCensus) census = flm_census_take (documents, CENSUS_ROOM);
  const size_t cells = flm_lexicon_size (census->words) + census->counts->len + 1;
  fitter->tokenizer->thinning = census->thinning;
  fitter->cells = g_new (Cell, cells);
  fitter->fresh = g_new (uint32_t, cells);

  uint32_t place = 0;
  fitter->cells[place++] = (Cell){ .piece = fitter->gap };
  for (uint32_t number = 0; number < census->counts->len; number++)
    {
      const FlmText word = flm_lexicon_entry (census->words, number);
      const uint32_t weight = g_array_index (census->counts, uint32_t, number);
      for (size_t i = 0; i < word.size; i++)
        {
          if (i + 1 < word.size)
            fitter->fresh[fitter->fresh_count++] = place;
          const uint32_t piece = fitter->tokenizer->byte_pieces[(uint8_t)word.bytes[i]];
          fitter->cells[place++] = (Cell){ piece, NO_CANDIDATE, weight };
        }
      fitter->cells[place++] = (Cell){ .piece = fitter->gap };
    }
}

/* The pair that began at PLACE, if there was one, is gone.  */
static void
dissolve (Fitter *fitter, uint32_t place)
{
  Cell *cell = &fitter->cells[place];
  candidate_of (fitter, cell->candidate)->count -= cell->weight;
  cell->candidate = NO_CANDIDATE;
}

static void
replace (Fitter *fitter, uint32_t number, FlmMerge merge)
{
  const Candidate candidate = *candidate_of (fitter, number);
  const uint32_t *places = &g_array_index (fitter->places, uint32_t, candidate.first);
  Cell *cells = fitter->cells;
  for (uint32_t i = 0; i < candidate.length; i++)
    {
      const uint32_t place = places[i];
      if (i + 16 < candidate.length)
        __builtin_prefetch (&cells[places[i + 16]]);
      if (cells[place].candidate != number)
        continue;
      const uint32_t before = place_before (fitter, place);
      const uint32_t after = place + fitter->sizes[merge.result];
      dissolve (fitter, before);
      dissolve (fitter, place);
      dissolve (fitter, place + fitter->sizes[merge.pair.left]);
      cells[place].piece = cells[after - 1].piece = merge.result;

      /* A neighbour that was merged just now is listed already.  */
      if (cells[before].piece != fitter->gap && cells[before].piece != merge.result)
        fitter->fresh[fitter->fresh_count++] = before;
      if (cells[after].piece != fitter->gap)
        fitter->fresh[fitter->fresh_count++] = place;
    }
}

static void
merge_best_pairs (Fitter *fitter)
{
  FlmTokenizer *tokenizer = fitter->tokenizer;
  while (flm_lexicon_count (tokenizer->pieces) < fitter->gap && fitter->heap.count > 0)
    {
      const FlmHeapEntry best = flm_heap_pop (&fitter->heap);
      const FlmPair pair = { (uint32_t)best.key, (uint32_t)(best.tie >> 32) };
      const uint32_t number = (uint32_t)best.tie, count = candidate_of (fitter, number)->count;
      const FlmHeapEntry current = heap_entry (count, pair, number);
      if (current.key == best.key)
        {
          g_autoptr (GString) text = flm_tokenizer_join (tokenizer, pair);
          const FlmMerge merge
              = { pair, flm_lexicon_add (tokenizer->pieces, (FlmText){ text->str, text->len }) };
          flm_tokenizer_add_merge (tokenizer, merge);
          fitter->sizes[merge.result] = (uint32_t)text->len;
          replace (fitter, number, merge);
          list_fresh_pairs (fitter);
        }
      else if (count >= 2)
        flm_heap_push (&fitter->heap, current);
    }
}

FlmTokenizer *
flm_tokenizer_fit (const FlmDocuments *documents, uint32_t vocabulary)
{
  g_assert (vocabulary >= FLM_LEAST_VOCABULARY && vocabulary <= FLM_MOST_VOCABULARY);
  if (vocabulary == FLM_LEAST_VOCABULARY)
    return flm_tokenizer_new_bytes ();

  const uint32_t pieces = vocabulary - FLM_TOKEN_FIRST_PIECE;
  g_autofree uint32_t *sizes = g_new (uint32_t, pieces + 1);
  g_autofree Tally *tallies = g_new0 (Tally, MAX (256 * 256, 2 * pieces));
  g_autoptr (GArray) candidates = g_array_new (FALSE, TRUE, sizeof (Candidate));
  g_autoptr (GArray) places = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  for (uint32_t piece = 0; piece <= pieces; piece++)
    sizes[piece] = 1;
  Fitter fitter = { .tokenizer = flm_tokenizer_new_bytes (),
                    .gap = pieces,
                    .sizes = sizes,
                    .candidates = g_array_set_size (candidates, NO_CANDIDATE + 1),
                    .places = places,
                    .tallies = tallies };
  lay_out_words (&fitter, documents);
  list_fresh_pairs (&fitter);
  merge_best_pairs (&fitter);
  g_free (fitter.cells);
  g_free (fitter.fresh);
  g_free (fitter.heap.entries);
  return fitter.tokenizer;
}
