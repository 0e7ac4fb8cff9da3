/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Other people's tokenizer.json files: what is taken, and what is refused.  */

#include "corpus/awkward.h"
#include "corpus/tokenizer.h"

/* In the manner of GPT-2's, but with few bytes.  Apostrophes stand for quotation marks.  */
static const char original[]
    = "\xef\xbb\xbf{'added_tokens': [{'id': 5, 'content': '<|a b|>', 'special': true}],\r\n"
      " 'normalizer': null, 'post_processor': {'type': 'ByteLevel'},"
      " 'pre_tokenizer': {'type': 'ByteLevel', 'add_prefix_space': false},"
      " 'model': {'dropout': null, 'continuing_subword_prefix': '', 'end_of_word_suffix': '',"
      "  'vocab': {'b': 1, 'a': 0, '\u0120': 2, 'ab': 3, '\u0120ab': 4, '<|a b|>': 5},"
      "  'merges': ['a b', ['\u0120', 'ab']]}}";

static FlmTokenizer *
parse_edited (const char *old, const char *new, GError **error)
{
  GString *text = g_string_new (original);
  g_assert_cmpuint (g_string_replace (text, old, new, 1), ==, 1);
  g_string_replace (text, "'", "\"", 0);
  g_autoptr (GBytes) json = g_string_free_to_bytes (text);
  return flm_tokenizer_parse (json, "t.json", error);
}

static void
assert_ids (const FlmTokenizer *tokenizer, FlmText text, const uint32_t *expected, size_t size)
{
  g_autoptr (FlmEncoder) encoder = flm_encoder_new (tokenizer);
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  flm_encoder_encode (encoder, text, ids);
  assert_same_bytes (ids->data, ids->len * sizeof (uint32_t), expected, size);
}

/* Holds corpus/tokenizer.h 1.  */
static void
test_accepted (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FlmTokenizer) tokenizer = parse_edited ("{", "{", &error);
  g_assert_no_error (error);
  g_autoptr (GBytes) json = flm_tokenizer_format (tokenizer);
  g_autoptr (FlmTokenizer) again = flm_tokenizer_parse (json, "again", &error);
  g_assert_no_error (error);

  /* The missing bytes follow the file's six pieces, '!' first.  */
  static const uint32_t ids[] = { 5, 2, 6, 3, 8 };
  assert_ids (tokenizer, TEXT ("aba abb!"), ids, sizeof ids);
  assert_ids (again, TEXT ("aba abb!"), ids, sizeof ids);
  g_assert_cmpuint (flm_tokenizer_vocabulary (again), ==, 2 + 6 + 253);
  const FlmText special = flm_tokenizer_decode (again, 7);
  assert_same_bytes (special.bytes, special.size, "<|a b|>", 7);
  g_assert_cmpuint (flm_tokenizer_decode (again, FLM_TOKEN_CLOSE).size, ==, 0);
}

#define BYTE_LEVEL "{'type': 'ByteLevel', 'add_prefix_space': false}"
#define SEQUENCE(key, steps) "{'type': 'Sequence', '" key "': [" steps "]}"

static void
test_sequences (void)
{
  static const char *const cases[][2] = {
    { BYTE_LEVEL, SEQUENCE ("pretokenizers", BYTE_LEVEL) },
    { BYTE_LEVEL, SEQUENCE ("pretokenizers", SEQUENCE ("pretokenizers", "") ", " SEQUENCE (
                                                 "pretokenizers", BYTE_LEVEL)) },
    { "'normalizer': null", "'normalizer': " SEQUENCE ("normalizers", "") },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (FlmTokenizer) tokenizer = parse_edited (cases[i][0], cases[i][1], &error);
      g_assert_no_error (error);
      static const uint32_t ids[] = { 5, 2, 6, 3, 8 };
      assert_ids (tokenizer, TEXT ("aba abb!"), ids, sizeof ids);
    }
}

static void
test_refused (void)
{
  static const char *const cases[][3] = {
    { "]}}", "]}", "t.json:2: not valid JSON" },
    { "'dropout'", "'type': 'WordPiece', 'dropout'", "of type BPE" },
    { "'merges'", "'rules'", "'merges'" },
    { "'ByteLevel', 'add", "'Metaspace', 'add", "'pre_tokenizer'" },
    { "'add_prefix_space'", "'use_regex'", "'use_regex'" },
    { BYTE_LEVEL, SEQUENCE ("pretokenizers", "{'type': 'Digits'}, " BYTE_LEVEL),
      "ByteLevel alone" },
    { BYTE_LEVEL, SEQUENCE ("pretokenizers", ""), "'pre_tokenizer'" },
    { BYTE_LEVEL, SEQUENCE ("pretokenizers", "{'type': 'ByteLevel', 'add_prefix_space': true}"),
      "'add_prefix_space'" },
    { "'normalizer': null", "'normalizer': " SEQUENCE ("normalizers", "{'type': 'NFC'}"),
      "'normalizer'" },
    { "false", "true", "'add_prefix_space'" },
    { "'normalizer': null", "'normalizer': {'type': 'NFC'}", "'normalizer'" },
    { "'dropout': null", "'dropout': 0.1", "'dropout'" },
    { "'dropout': null", "'ignore_merges': true", "'ignore_merges'" },
    { "suffix': ''", "suffix': '</w>'", "'end_of_word_suffix'" },
    { "'special': true", "'special': false", "'added_tokens'" },
    { "'b': 1", "'b': 0", "each once" },
    { "'b': 1", "'b': 6", "each once" },
    { "'b': 1", "'b': -1", "each once" },
    { "'a': 0", "'a': '0'", "each once" },
    { "'<|a b|>': 5", "'': 5", "piece 5" },
    { "'<|a b|>': 5", "' ab': 5", "piece 5" },
    { "'a b'", "'a z'", "merge 1 is not two pieces" },
    { "'a b'", "'a'", "merge 1 is not two pieces" },
    { "'a b'", "7", "merge 1 is not two pieces" },
    { "'a b'", "'b a'", "merge 1 makes no piece" },
    { "'a b'", "'a b', 'a b'", "merge 2 repeats" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_assert_null (parse_edited (cases[i][0], cases[i][1], &error));
      flm_test_refused (&error, cases[i][2]);
    }
}

/* The ids that tokenizers 0.23 gives, plus two.  */
static void
test_awkward_ids (void)
{
  g_autofree char *path = flm_test_data ("oracle/tokenizer.json");
  if (!path)
    return;
  g_autoptr (FlmTokenizer) tokenizer = flm_tokenizer_read (path, NULL);
  static const uint32_t ids[]
      = { 42,   85,  8,   84,  190, 222, 190, 376, 38,  8,   45,  45,  128, 256,
          1103, 161, 224, 224, 164, 122, 97,  222, 174, 255, 248, 224, 200, 200 };
  assert_ids (tokenizer, TEXT ("It's\0 \0 WE'LL\u00a0\u00e9\u3000\u6f22 \U0001f600\n\n"), ids,
              sizeof ids);
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/tokenizer-json/accepted", test_accepted);
  g_test_add_func ("/tokenizer-json/sequences", test_sequences);
  g_test_add_func ("/tokenizer-json/refused", test_refused);
  g_test_add_func ("/tokenizer-json/awkward-ids", test_awkward_ids);
  return g_test_run ();
}
