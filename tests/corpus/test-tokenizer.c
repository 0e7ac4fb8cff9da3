/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The fitter and the encoder against their definitions, carried out the slow way.  */

#include "corpus/awkward.h"
#include "corpus/census.h"
#include "corpus/pieces.h"

#define GAP UINT32_MAX

#define AT(row, index) g_array_index (row, uint32_t, index)

/* The pieces of TEXT's bytes, with a gap after each word.  */
static void
spell (const FlmTokenizer *tokenizer, FlmText text, GArray *row)
{
  for (size_t i = 0; i < text.size;)
    {
      for (const size_t end = flm_word_end (text, i); i < end; i++)
        g_array_append_vals (row, &tokenizer->byte_pieces[(uint8_t)text.bytes[i]], 1);
      g_array_append_vals (row, &(const uint32_t){ GAP }, 1);
    }
}

/* The first pair, by left and then right, of the highest count; false below two.  */
static bool
find_commonest (const GArray *row, uint32_t pieces, FlmPair *pair)
{
  g_autofree uint32_t *counts = g_new0 (uint32_t, (size_t)pieces * pieces);
  uint32_t best = 0;
  for (size_t i = 0; i + 1 < row->len; i++)
    if (AT (row, i) != GAP && AT (row, i + 1) != GAP)
      {
        const uint32_t cell = AT (row, i) * pieces + AT (row, i + 1);
        counts[cell]++;
        if (counts[cell] > counts[best] || (counts[cell] == counts[best] && cell < best))
          best = cell;
      }
  *pair = (FlmPair){ best / pieces, best % pieces };
  return counts[best] >= 2;
}

/* False if the pair is nowhere.  */
static bool
replace (GArray *row, FlmMerge merge, bool leftmost_only)
{
  bool found = false;
  for (uint32_t i = 0; i + 1 < row->len && !(found && leftmost_only); i++)
    if (AT (row, i) == merge.pair.left && AT (row, i + 1) == merge.pair.right)
      {
        AT (row, i) = merge.result;
        g_array_remove_index (row, i + 1);
        found = true;
      }
  return found;
}

/* Holds corpus/fit.c 1, 2.  */
static void
test_fit (void)
{
  FlmPcg64 generator = flm_pcg64_seed (2);
  for (uint32_t round = 0; round < 60; round++)
    {
      g_autoptr (GString) text = awkward_text (&generator, 1 + round % 6 * (round % 11), 600);
      g_autoptr (FlmDocuments) documents = paragraphs_of (text_of (text));
      const uint32_t pieces = 256 + 2 * round;
      g_autoptr (FlmTokenizer) tokenizer = flm_tokenizer_fit (documents, pieces + 2);
      g_autoptr (GArray) row = g_array_new (FALSE, FALSE, sizeof (uint32_t));
      for (size_t i = 0; i < flm_documents_count (documents); i++)
        spell (tokenizer, flm_documents_text (documents, i), row);

      FlmMerge expected = { .result = 256 };
      for (; expected.result < pieces && find_commonest (row, pieces, &expected.pair);
           expected.result++)
        {
          g_assert_cmpuint (expected.result - 256, <, tokenizer->merges->len);
          const FlmMerge found = g_array_index (tokenizer->merges, FlmMerge, expected.result - 256);
          assert_same_bytes (&found, sizeof found, &expected, sizeof expected);
          g_autoptr (GString) piece = flm_tokenizer_join (tokenizer, found.pair);
          g_assert_cmpuint (flm_lexicon_find (tokenizer->pieces, text_of (piece)), ==,
                            found.result);
          replace (row, expected, false);
        }
      g_assert_cmpuint (flm_tokenizer_vocabulary (tokenizer), ==, expected.result + 2);
    }
}

static void
assert_encodes (FlmEncoder *encoder, const FlmTokenizer *tokenizer, FlmText text)
{
  g_autoptr (GArray) row = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  spell (tokenizer, text, row);
  for (uint32_t rank = 0; rank < tokenizer->merges->len;)
    rank = replace (row, g_array_index (tokenizer->merges, FlmMerge, rank), true) ? 0 : rank + 1;

  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  flm_encoder_encode (encoder, text, ids);
  size_t count = 0;
  for (size_t i = 0; i < row->len; i++)
    if (AT (row, i) != GAP)
      {
        g_assert_cmpuint (count, <, ids->len);
        g_assert_cmpuint (AT (ids, count++), ==, AT (row, i) + 2);
      }
  g_assert_cmpuint (count, ==, ids->len);
}

/* As another's file may have them: out of order, and several for one piece.  */
static FlmTokenizer *
tangled_tokenizer (FlmPcg64 *generator)
{
  FlmTokenizer *tokenizer = flm_tokenizer_new_bytes ();
  for (int attempt = 0; attempt < 90; attempt++)
    {
      uint32_t sides[2];
      for (size_t i = 0; i < 2; i++)
        {
          g_autoptr (GString) side
              = awkward_text (generator, 2, 1 + flm_pcg64_below (generator, 3));
          const FlmText letters = { side->str + 1, side->len - 1 };
          sides[i] = flm_lexicon_find (tokenizer->pieces, letters);
          if (sides[i] == FLM_ABSENT)
            sides[i] = flm_lexicon_add (tokenizer->pieces, letters);
        }
      FlmMerge merge = { .pair = { sides[0], sides[1] } };
      g_autoptr (GString) joined = flm_tokenizer_join (tokenizer, merge.pair);
      merge.result = flm_lexicon_find (tokenizer->pieces, text_of (joined));
      if (merge.result == FLM_ABSENT)
        merge.result = flm_lexicon_add (tokenizer->pieces, text_of (joined));
      if (flm_tokenizer_rank (tokenizer, merge.pair) == FLM_ABSENT)
        flm_tokenizer_add_merge (tokenizer, merge);
    }
  return tokenizer;
}

static void
test_encode (void)
{
  FlmPcg64 generator = flm_pcg64_seed (3);
  for (uint32_t round = 0; round < 60; round++)
    {
      const uint32_t kinds = round % 2 ? 2 : 1 + round % 5 * (round % 13);
      g_autoptr (GString) training = awkward_text (&generator, kinds, 500);
      g_autoptr (FlmDocuments) documents = paragraphs_of (text_of (training));
      g_autoptr (FlmTokenizer) tokenizer
          = round % 2 ? tangled_tokenizer (&generator) : flm_tokenizer_fit (documents, 320);
      g_autoptr (FlmEncoder) encoder = flm_encoder_new (tokenizer);
      static const uint32_t lengths[] = { 0, 3, 40, 126, 127, 128, 300 };
      for (size_t i = 0; i < G_N_ELEMENTS (lengths); i++)
        {
          g_autoptr (GString) text = awkward_text (&generator, kinds, lengths[i]);
          assert_encodes (encoder, tokenizer, text_of (text));
        }
    }
}

/* More words than an encoder remembers, and one on which quadratic work would never end.
   Holds corpus/tokenizer.h 2.  */
static void
test_large_text_decodes (void)
{
  FlmPcg64 generator = flm_pcg64_seed (4);
  g_autoptr (GString) text = awkward_text (&generator, 3, 1000000);
  g_autoptr (FlmDocuments) documents = paragraphs_of (text_of (text));
  g_autoptr (FlmTokenizer) tokenizer = flm_tokenizer_fit (documents, 600);
  for (uint32_t i = 0; i < 600000; i++)
    g_string_append_printf (text, " %u", i % 550000);

  g_autoptr (FlmEncoder) encoder = flm_encoder_new (tokenizer);
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  flm_encoder_encode (encoder, text_of (text), ids);
  g_autoptr (GString) decoded = g_string_new (NULL);
  for (size_t i = 0; i < ids->len; i++)
    {
      const FlmText piece = flm_tokenizer_decode (tokenizer, AT (ids, i));
      g_string_append_len (decoded, piece.bytes, (gssize)piece.size);
    }
  g_assert_true (g_string_equal (decoded, text));
  g_assert_cmpuint (ids->len, <, text->len - 600000);
}

static void
test_thinning (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  for (uint32_t i = 0; i < 40000; i++)
    g_string_append_printf (text, " %u %s", i, i < 20000 ? "fr\u00fch" : "sp\u00e4t");
  g_autoptr (FlmDocuments) documents = paragraphs_of (text_of (text));
  static const struct
  {
    size_t room;
    uint32_t thinning;
  } cases[] = { { 300000, 1 }, { 200000, 2 }, { 40000, 8 } };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (FlmCensus) census = flm_census_take (documents, cases[i].room);
      g_assert_cmpuint (census->thinning, ==, cases[i].thinning);
      g_assert_cmpuint (flm_lexicon_size (census->words) + census->counts->len, <=, cases[i].room);
      const uint32_t late = flm_lexicon_find (census->words, TEXT (" sp\u00e4t"));
      g_assert_cmpuint (late, !=, FLM_ABSENT);
      g_assert_cmpfloat_with_epsilon (AT (census->counts, late) * census->thinning, 20000, 2000);
    }
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/tokenizer/fit", test_fit);
  g_test_add_func ("/tokenizer/encode", test_encode);
  g_test_add_func ("/tokenizer/large-text-decodes", test_large_text_decodes);
  g_test_add_func ("/tokenizer/thinning", test_thinning);
  return g_test_run ();
}
