/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The token cache, the passages that are scored, and the sampler.  */

#include "base/file.h"
#include "corpus/awkward.h"
#include "corpus/passages.h"
#include "corpus/pieces.h"
#include "corpus/sampler.h"

static FlmTokens *
encode_bytes (FlmText text)
{
  g_autoptr (FlmDocuments) documents = paragraphs_of (text);
  g_autoptr (FlmTokenizer) tokenizer = flm_tokenizer_new_bytes ();
  return flm_tokens_encode (tokenizer, documents, "c-test", NULL, NULL);
}

/* Stored studies depend on these bytes.  */
static void
test_layout (void)
{
  g_autoptr (FlmTokens) tokens = encode_bytes (TEXT ("!#\n\n$"));
  g_autoptr (GString) expected = g_string_new ("FLMTOKEN");
  static const uint32_t header[]
      = { 1, 258, 2, 0, 7, 0, 3, 0, 2, 6, /* bounds */ 0, 0, 4, 0, 7, 0 };
  static const uint16_t ids[] = { 0, 2, 4, 1, 0, 5, 1 };
  g_string_append_len (expected, (const char *)header, sizeof header);
  for (uint32_t id = 0; id < 258; id++)
    g_string_append_len (expected, id < 2 ? "\0\0\0\0" : "\1\0\0\0", 4);
  g_string_append (g_string_append_len (expected, (const char *)ids, sizeof ids), "c-test");
  GBytes *image = flm_tokens_image (tokens);
  assert_same_bytes (g_bytes_get_data (image, NULL), g_bytes_get_size (image), expected->str,
                     expected->len);
}

/* The last id is that of "ab", at the edge of sixteen bits and past it.  */
static void
test_round_trip (void)
{
  for (uint32_t vocabulary = 65536; vocabulary <= 65537; vocabulary++)
    {
      g_autoptr (FlmTokenizer) tokenizer = flm_tokenizer_new_bytes ();
      for (uint32_t i = 0; flm_tokenizer_vocabulary (tokenizer) + 1 < vocabulary; i++)
        flm_lexicon_add (tokenizer->pieces, (FlmText){ (const char *)&i, sizeof i });
      const FlmPair pair = { tokenizer->byte_pieces['a'], tokenizer->byte_pieces['b'] };
      flm_tokenizer_add_merge (
          tokenizer, (FlmMerge){ pair, flm_lexicon_add (tokenizer->pieces, TEXT ("ab")) });
      g_autoptr (FlmDocuments) documents = paragraphs_of (TEXT ("x\n\nab\0\u00e9"));
      g_autoptr (FlmTokens) made = flm_tokens_encode (tokenizer, documents, "c", NULL, NULL);
      g_autofree char *path = flm_test_scratch ("tokens");
      GBytes *image = flm_tokens_image (made);
      flm_file_write (path, g_bytes_get_data (image, NULL), g_bytes_get_size (image), NULL);

      g_autoptr (GBytes) mapped = flm_file_read (path, SIZE_MAX, NULL);
      g_autoptr (FlmTokens) tokens = flm_tokens_parse (mapped, path, NULL);
      uint32_t id = 0;
      flm_tokens_copy (tokens, 1, 1, 1, &id);
      g_assert_cmpuint (id, ==, vocabulary - 1);
      const FlmTextCount count = flm_tokens_count (tokens), expected = { 2, 5, 6 };
      assert_same_bytes (&count, sizeof count, &expected, sizeof expected);
      g_autoptr (GPtrArray) texts = flm_tokens_decode (tokens, tokenizer);
      assert_same_bytes (g_bytes_get_data (texts->pdata[1], NULL),
                         g_bytes_get_size (texts->pdata[1]), "ab\0\u00e9", 5);
    }
}

static void
assert_refused (const char *bytes, size_t size, const char *message)
{
  g_autoptr (GBytes) image = g_bytes_new (bytes, size);
  g_autoptr (GError) error = NULL;
  g_assert_null (flm_tokens_parse (image, "t", &error));
  flm_test_refused (&error, message);
}

static void
test_damage (void)
{
  g_autoptr (FlmTokens) tokens = encode_bytes (TEXT ("!#\n\n$"));
  size_t size;
  const char *sound = g_bytes_get_data (flm_tokens_image (tokens), &size);
  for (size_t cut = 0; cut < size; cut++)
    assert_refused (sound, cut, "token cache");

  enum
  {
    SIZES = 48 + 3 * 8,
    IDS = SIZES + 258 * 4
  };
  g_autofree char *bytes = g_memdup2 (sound, size);
  for (size_t i = 0; i < size; i++)
    if (i < SIZES + 8 || (i >= IDS && i % 2 == 1))
      for (int bit = i < IDS + 14 ? 1 : 7; bit < 8; bit++)
        {
          bytes[i] = (char)(sound[i] ^ 1 << bit);
          assert_refused (bytes, size, "token cache");
          bytes[i] = sound[i];
        }
  bytes[SIZES + 2 * 4] = 2;
  assert_refused (bytes, size, "do not add up");
  bytes[8] = 3;
  assert_refused (bytes, size, "of format 3, but this release reads up to format 2");
}

static void
test_names (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  for (int i = 0; i < 10000; i++)
    g_string_append (text, "a\n\n");
  g_autoptr (FlmTokens) four = encode_bytes (text_of (text));
  g_autoptr (FlmTokens) five = encode_bytes (text_of (g_string_append_c (text, 'a')));
  g_autofree char *narrow = flm_tokens_name (four, 7), *wide = flm_tokens_name (five, 7);
  g_assert_cmpstr (narrow, ==, "c-test-0007");
  g_assert_cmpstr (wide, ==, "c-test-00007");
}

static void
test_prefixes (void)
{
  g_autoptr (FlmTokens) tokens = encode_bytes (TEXT ("abcdefgh\n\nab\n\nabcdefgh"));
  static const struct
  {
    uint64_t quota, lengths[3], tokens[3];
  } cases[] = { { 2, { 2, 2, 1 }, { 1, 1, 0 } },
                { 7, { 4, 3, 3 }, { 3, 2, 2 } },
                { 14, { 6, 4, 5 }, { 5, 2, 4 } },
                { UINT64_MAX, { 10, 4, 10 }, { 8, 2, 8 } } };
  for (size_t c = 0; c < G_N_ELEMENTS (cases); c++)
    {
      g_autoptr (FlmPassages) passages = flm_passages_prefixes (tokens, cases[c].quota);
      uint64_t total = 0;
      for (size_t i = 0; i < 3; i++)
        {
          g_assert_cmpuint (passages->sequences[i].ids[0], ==, FLM_TOKEN_OPEN);
          g_assert_cmpuint (passages->sequences[i].length, ==, cases[c].lengths[i]);
          g_assert_cmpuint (passages->tokens[i], ==, cases[c].tokens[i]);
          g_assert_cmpuint (passages->bytes[i], ==, cases[c].tokens[i]);
          total += cases[c].tokens[i];
        }
      g_assert_cmpuint (passages->total.tokens, ==, total);
    }
}

/* The answers are NumPy's.  The last document has exactly one window, and takes no part.  */
static void
test_sampler (void)
{
  g_auto (FlmArena) arena = { 0 };
  g_autoptr (FlmTokens) tokens
      = encode_bytes (TEXT ("abcde\n\nxy\n\nThe quick brown fox\n\nwxyz\n\n0123456789\n\nxyz"));
  FlmWindows windows = { .batch = 3, .sequence = 4, .burn_in = 1 };
  g_autoptr (FlmSampler) sampler = flm_sampler_new (tokens, windows, 7, NULL);
  flm_sampler_advance (sampler, 20);
  const FlmSamplerRecord early = flm_sampler_record (sampler, &arena);
  g_assert_cmpuint (early.update, ==, 20);
  flm_sampler_advance (sampler, 50);
  const FlmSamplerRecord state = flm_sampler_record (sampler, &arena);
  g_autoptr (json_t) found = flm_record_to_json (FLM_SCHEMA (FlmSamplerRecord), &state);
  g_autoptr (json_t) expected = json_pack (
      "{si ss si si si s{ss ss si sI}}", "update", 50, "stream_sha256",
      "83a86d962c16b3ff58241276077b322bfb11a8eff0278c268ef316428af01acb", "presented_tokens", 600,
      "presented_bytes", 579, "scored_bytes", 430, "pcg64", "state",
      "234402244276705711625480948934244736785", "inc", "261136684632268670825940853076396136793",
      "has_uint32", 0, "uinteger", (json_int_t)2617070708);
  g_assert_true (json_equal (found, expected));

  const FlmTextCount reach = flm_sampler_reach (tokens, windows), taking_part = { 4, 38, 38 };
  assert_same_bytes (&reach, sizeof reach, &taking_part, sizeof taking_part);

  windows.sequence = 20;
  g_autoptr (GError) error = NULL;
  g_assert_null (flm_sampler_new (tokens, windows, 7, &error));
  flm_test_refused (&error, "of 43 tokens, holds no window of 'sequence' (20)");
}

/* Of ten documents, those at floor (10 j / 4).  */
static void
test_spaced (void)
{
  g_autoptr (FlmTokens) tokens
      = encode_bytes (TEXT ("000\n\n111\n\n222\n\n333\n\n444\n\n555\n\n666\n\n777\n\n888\n\n999"));
  g_autoptr (FlmPassages) passages = flm_passages_spaced (tokens, 10, 4);
  g_autofree char *names = g_strjoinv (" ", passages->names);
  g_assert_cmpstr (names, ==, "c-test-0000 c-test-0002 c-test-0005 c-test-0007");
  static const uint64_t shares[] = { 3, 3, 2, 2 };
  assert_same_bytes (passages->tokens, sizeof shares, shares, sizeof shares);
  g_assert_cmpuint (passages->sequences[3].ids[1], ==, passages->sequences[0].ids[1] + 7);
}

/* A third of the text is in documents far below a window, and a third in some just above one.  */
static void
test_short_documents (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  static const size_t lengths[] = { 6, 33, 660 };
  for (size_t round = 0; round < 10; round++)
    for (size_t kind = 0; kind < 3; kind++)
      for (size_t i = 1; i <= 660; i++)
        g_string_append_printf (text, "%c%s", (int)('a' + kind), i % lengths[kind] ? "" : "\n\n");
  g_autoptr (FlmTokens) tokens = encode_bytes (text_of (text));
  const FlmWindows windows = { .batch = 100, .sequence = 32, .may_span = true };
  g_autoptr (FlmSampler) sampler = flm_sampler_new (tokens, windows, 1, NULL);
  uint32_t first = 0;
  flm_tokens_copy (tokens, 0, 1, 1, &first);
  double seen[3] = { 0 };
  for (size_t update = 0; update < 200; update++)
    for (const uint32_t *id = flm_sampler_next (sampler), *end = id + 3300; id < end; id++)
      if (*id >= first)
        seen[*id - first]++;
  for (size_t kind = 0; kind < 3; kind++)
    g_assert_cmpfloat_with_epsilon (seen[kind] / (seen[0] + seen[1] + seen[2]), 1.0 / 3, 0.015);
  g_assert_cmpuint (flm_sampler_reach (tokens, windows).tokens, ==, 19800);
}

/* The answer is NumPy's, for windows of the documents end to end.  */
static void
test_end_to_end (void)
{
  g_auto (FlmArena) arena = { 0 };
  g_autoptr (FlmTokens) tokens = encode_bytes (TEXT ("abcde\n\nxy\n\nThe_quick\n\nwxyz\n\nx"));
  const FlmWindows windows = { .batch = 3, .sequence = 4, .burn_in = 1, .may_span = true };
  g_autoptr (FlmSampler) sampler = flm_sampler_new (tokens, windows, 7, NULL);
  flm_sampler_advance (sampler, 50);
  const FlmSamplerRecord state = flm_sampler_record (sampler, &arena);
  g_assert_cmpstr (state.stream_sha256.hex, ==,
                   "ed2460e28a5882bafeb0f5978aece9978db34a80c52cff1796392212ee610991");
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/tokens/layout", test_layout);
  g_test_add_func ("/tokens/round-trip", test_round_trip);
  g_test_add_func ("/tokens/damage", test_damage);
  g_test_add_func ("/tokens/names", test_names);
  g_test_add_func ("/tokens/prefixes", test_prefixes);
  g_test_add_func ("/tokens/sampler", test_sampler);
  g_test_add_func ("/tokens/spaced", test_spaced);
  g_test_add_func ("/tokens/short-documents", test_short_documents);
  g_test_add_func ("/tokens/end-to-end", test_end_to_end);
  return g_test_run ();
}
