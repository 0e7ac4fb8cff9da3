/* SPDX-License-Identifier: GPL-3.0-or-later */

/* WikiText-2 gives the published tokenizer, counts, denominators and sampler stream.  */

#include "base/file.h"
#include "corpus/corpus.h"
#include "corpus/passages.h"
#include "corpus/sampler.h"
#include "support/support.h"

static FlmCorpus *wikitext;

/* The published facts, or NULL if the test is skipped.  Builds the corpus once.  */
static json_t *
start (void)
{
  json_t *published = flm_test_data_json ("oracle/published.json");
  if (!published || wikitext)
    return published;
  g_autofree char *train = flm_test_data ("data/wikitext-2-raw/wiki.train.raw");
  g_autofree char *validation = flm_test_data ("data/wikitext-2-raw/wiki.valid.raw");
  g_autofree char *test = flm_test_data ("data/wikitext-2-raw/wiki.test.raw");
  const FlmCorpusSettings settings
      = { .name = "wikitext2",
          .layout = { .format = FLM_TEXT_WIKITEXT },
          .sources
          = (FlmTextSource[]){ { .path = train }, { .path = validation }, { .path = test } },
          .vocabulary = 4096 };
  g_autoptr (GError) error = NULL;
  wikitext = flm_corpus_build (&settings, &error);
  g_assert_no_error (error);
  return published;
}

/* FOUND has all that EXPECTED has, and perhaps more.  */
static void
assert_covers (json_t *found, json_t *expected)
{
  g_assert_nonnull (expected);
  if (!json_is_object (expected))
    g_assert_true (json_equal (found, expected));
  const char *key;
  json_t *value;
  json_object_foreach (expected, key, value)
    assert_covers (json_object_get (found, key), value);
}

static void
test_tokenizer (void)
{
  g_autoptr (json_t) published = start ();
  if (!published)
    return;
  g_autofree char *path = flm_test_data ("oracle/tokenizer.json");
  g_autoptr (GBytes) expected = flm_file_read (path, SIZE_MAX, NULL);
  g_assert_true (g_bytes_equal (wikitext->tokenizer_json, expected));

  g_autoptr (json_t) facts = flm_corpus_to_json (wikitext);
  assert_covers (json_object_get (json_object_get (facts, "tokenizer"), "sha256"),
                 json_object_get (published, "tokenizer_sha256"));

  g_autoptr (FlmTokenizer) read = flm_tokenizer_read (path, NULL);
  g_autoptr (GBytes) again = flm_tokenizer_format (read);
  g_assert_true (g_bytes_equal (again, expected));
}

static void
test_counts (void)
{
  g_autoptr (json_t) published = start ();
  if (!published)
    return;
  g_autoptr (json_t) facts = flm_corpus_to_json (wikitext);
  assert_covers (json_object_get (facts, "splits"), json_object_get (published, "splits"));

  g_autoptr (FlmPassages) prefixes
      = flm_passages_spaced (wikitext->tokens[FLM_SPLIT_VALIDATION], 32768, 32768 / 96);
  g_autoptr (json_t) total = json_pack ("{sI sI}", "tokens", (json_int_t)prefixes->total.tokens,
                                        "bytes", (json_int_t)prefixes->total.bytes);
  assert_covers (total, json_object_get (published, "validation_prefixes"));
}

static void
test_articles (void)
{
  g_autoptr (json_t) published = start ();
  if (!published)
    return;
  g_autoptr (json_t) scores = flm_test_data_json ("oracle/published-full-s42.json");
  json_t *articles = json_object_get (json_object_get (scores, "score"), "documents");
  g_autoptr (FlmPassages) test = flm_passages_whole (wikitext->tokens[FLM_SPLIT_TEST]);
  g_assert_cmpuint (test->count, ==, json_array_size (articles));
  for (size_t i = 0; i < test->count; i++)
    {
      g_autoptr (json_t) ours
          = json_pack ("{ss sI sI}", "document", test->names[i], "tokens",
                       (json_int_t)test->tokens[i], "bytes", (json_int_t)test->bytes[i]);
      assert_covers (json_array_get (articles, i), ours);
    }
}

static void
test_sampler (void)
{
  g_auto (FlmArena) arena = { 0 };
  g_autoptr (json_t) published = start ();
  if (!published)
    return;
  const FlmWindows windows = { .batch = 16, .sequence = 96, .burn_in = 16, .may_span = true };
  g_autoptr (FlmSampler) sampler
      = flm_sampler_new (wikitext->tokens[FLM_SPLIT_TRAIN], windows, 42, NULL);
  for (uint32_t update = 500; update <= 6000; update += 500)
    {
      flm_sampler_advance (sampler, update);
      const FlmSamplerRecord state = flm_sampler_record (sampler, &arena);
      g_autoptr (json_t) found = flm_record_to_json (FLM_SCHEMA (FlmSamplerRecord), &state);
      g_autofree char *key = g_strdup_printf ("%u", update);
      assert_covers (found, json_object_get (json_object_get (published, "sampler_seed_42"), key));
    }
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/published/tokenizer", test_tokenizer);
  g_test_add_func ("/published/counts", test_counts);
  g_test_add_func ("/published/articles", test_articles);
  g_test_add_func ("/published/sampler", test_sampler);
  const int status = g_test_run ();
  flm_corpus_free (wikitext);
  return status;
}
