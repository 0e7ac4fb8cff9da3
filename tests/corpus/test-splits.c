/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Overlap, the division of one source, and the synthetic texts.  */

#include "corpus/awkward.h"
#include "corpus/corpus.h"

/* Random letters in words, the same for the same SEED, with SPACE between them.  */
static char *
article (uint64_t seed, size_t letters, const char *space)
{
  FlmPcg64 generator = flm_pcg64_seed (seed);
  GString *text = g_string_new (NULL);
  for (size_t i = 0; i < letters; i++)
    g_string_append_printf (text, "%s%c", i % 7 == 6 ? space : "",
                            (int)('a' + flm_pcg64_below (&generator, 26)));
  return g_string_free (text, FALSE);
}

/* The bytes of a text without white space that lie in passages which KNOWN holds.  */
static size_t
search_plainly (const char *text, const char *known)
{
  const size_t size = strlen (text);
  size_t found = 0;
  for (size_t start = 0; start < size; start += FLM_OVERLAP_PASSAGE)
    {
      const size_t end = MIN (size, start + FLM_OVERLAP_PASSAGE);
      if (memmem (known, strlen (known), text + end - FLM_OVERLAP_PASSAGE, FLM_OVERLAP_PASSAGE))
        found += end - start;
    }
  return found;
}

static void
test_measure (void)
{
  FlmPcg64 generator = flm_pcg64_seed (6);
  g_autofree char *known = article (1, 30000, ""), *wrapped = article (1, 30000, " \n\t");
  g_autoptr (FlmDocuments) training = paragraphs_of ((FlmText){ wrapped, strlen (wrapped) });
  size_t ever_found = 0;
  for (uint32_t round = 0; round < 40; round++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      for (uint32_t part = 0; part <= round % 8; part++)
        g_string_append_len (text, known + flm_pcg64_below (&generator, 25000),
                             50 + flm_pcg64_below (&generator, 1 + 120 * round));
      g_autoptr (FlmDocuments) held_out = paragraphs_of (text_of (text));
      const FlmOverlap overlap = flm_overlap_measure (held_out, training);
      g_assert_cmpuint (overlap.bytes, ==, search_plainly (text->str, known));
      g_assert_cmpuint (overlap.documents, ==, overlap.bytes == text->len);
      ever_found += overlap.bytes;
    }
  g_assert_cmpuint (ever_found, >, 0);
}

/* Each split has an article of its own, then "Chapter 1", then its EXTRAS.  */
static FlmCorpus *
build_declared (const char *const extras[FLM_SPLIT_COUNT], GError **error)
{
  FlmTextSource sources[FLM_SPLIT_COUNT] = { 0 };
  FlmCorpusSettings settings
      = { .name = "c",
          .sources = sources,
          .layout = { FLM_TEXT_PLAIN, .documents = FLM_DOCUMENTS_BY_BLANK_LINE },
          .vocabulary = 400 };
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  for (size_t split = 0; split < FLM_SPLIT_COUNT; split++)
    {
      g_autofree char *own = article (100 + split, 300, " ");
      g_autofree char *text = g_strconcat (own, "\n\nChapter 1\n\n", extras[split], NULL);
      g_ptr_array_add (paths, flm_test_file (flm_split_names[split], text));
      sources[split].path = paths->pdata[split];
    }
  return flm_corpus_build (&settings, error);
}

static void
test_short_repeats (void)
{
  g_autofree char *line = article (1, FLM_OVERLAP_ARTICLE - 1, " ");
  g_autoptr (FlmCorpus) corpus = build_declared ((const char *[]){ line, "", line }, NULL);
  g_assert_cmpuint (corpus->overlap[FLM_SPLIT_VALIDATION].documents, ==, 1);
  g_assert_cmpuint (corpus->overlap[FLM_SPLIT_VALIDATION].bytes, ==, 9);
  g_assert_cmpfloat (corpus->overlap[FLM_SPLIT_VALIDATION].share, ==, 9.0 / (9 + 342));
  g_assert_cmpuint (corpus->overlap[FLM_SPLIT_TEST].bytes, ==, 9 + strlen (line));
}

/* Holds corpus/corpus.h 1.  */
static void
test_held_out_text_is_not_fitted (void)
{
  g_autoptr (FlmCorpus) plain = build_declared ((const char *[]){ "", "", "" }, NULL);
  g_autoptr (FlmCorpus) more = build_declared ((const char *[]){ "", "QQQQQQ", "ZZZZZZ" }, NULL);
  g_assert_true (g_bytes_equal (plain->tokenizer_json, more->tokenizer_json));
}

/* Holds corpus/corpus.h 2.  */
static void
test_whole_articles (void)
{
  g_autofree char *least = article (1, FLM_OVERLAP_ARTICLE, " ");
  g_autofree char *text = article (2, 777, " "), *wrapped = article (2, 777, "\n");
  g_autofree char *around = g_strconcat ("Before. ", wrapped, " After.", NULL);
  for (size_t split = 0; split < FLM_SPLIT_COUNT; split++)
    for (size_t other = 0; other < FLM_SPLIT_COUNT; other++)
      if (split != other)
        {
          const char *extras[FLM_SPLIT_COUNT] = { "", "", "" };
          g_autoptr (GError) error = NULL;
          extras[split] = extras[other] = least;
          g_assert_null (build_declared (extras, &error));
          flm_test_refused (&error, "also stands in");

          extras[split] = text;
          extras[other] = around;
          g_assert_null (build_declared (extras, &error));
          g_autofree char *place = g_strdup_printf ("%s:5; keep", flm_split_names[other]);
          g_autofree char *cause = g_strdup_printf ("%s:5: this %s document",
                                                    flm_split_names[split], flm_split_names[split]);
          g_assert_nonnull (strstr (error->message, place));
          flm_test_refused (&error, cause);
        }
}

/* COUNT paragraphs, which go round DISTINCT articles.  */
static FlmSplits *
divide (size_t count, size_t distinct, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  for (size_t i = 0; i < count; i++)
    {
      g_autofree char *body = article (i % distinct, 150, " ");
      g_string_append_printf (text, "%02zu %s\n\n", i % distinct, body);
    }
  g_autofree char *path = flm_test_file ("all", text->str);
  return flm_splits_read (
      &(FlmCorpusSettings){ .kind = FLM_CORPUS_ONE_SOURCE,
                            .layout = { FLM_TEXT_PLAIN, .documents = FLM_DOCUMENTS_BY_BLANK_LINE },
                            .sources = &(FlmTextSource){ .path = path },
                            .division = { .validation = 0.1, .test = 0.14, .seed = 5 } },
      error);
}

static void
assert_numbers (const FlmDocuments *documents, const char *expected)
{
  g_autoptr (GString) numbers = g_string_new (NULL);
  for (size_t i = 0; i < flm_documents_count (documents); i++)
    g_string_append_len (numbers, flm_documents_text (documents, i).bytes, 3);
  g_assert_cmpstr (numbers->str, ==, expected);
}

/* The draws are those of the same shuffle with NumPy's default_rng (5).
   Holds corpus/corpus.h 2.  */
static void
test_division (void)
{
  g_autoptr (FlmSplits) splits = divide (20, 20, NULL);
  assert_numbers (splits->documents[FLM_SPLIT_VALIDATION], "00 17 ");
  assert_numbers (splits->documents[FLM_SPLIT_TEST], "07 09 12 ");
  assert_numbers (splits->documents[FLM_SPLIT_TRAIN],
                  "01 02 03 04 05 06 08 10 11 13 14 15 16 18 19 ");

  /* Now 17 repeats 5, which trains; 12 repeats 0, which validates; and 7 repeats 19.  */
  g_autoptr (FlmSplits) repeating = divide (20, 12, NULL);
  assert_numbers (repeating->documents[FLM_SPLIT_VALIDATION], "00 ");
  assert_numbers (repeating->documents[FLM_SPLIT_TEST], "09 ");
  static const uint64_t left_out[] = { 0, 1, 2 };
  assert_same_bytes (repeating->reading.repeats_left_out, sizeof left_out, left_out,
                     sizeof left_out);

  g_autoptr (FlmSplits) least = divide (3, 3, NULL);
  for (size_t split = 0; split < FLM_SPLIT_COUNT; split++)
    g_assert_cmpuint (flm_documents_count (least->documents[split]), ==, 1);

  g_autoptr (GError) error = NULL;
  g_assert_null (divide (2, 2, &error));
  flm_test_refused (&error, "all: too few documents (2)");
  g_assert_null (divide (20, 1, &error));
  flm_test_refused (&error, "too few different documents");
}

/* Stored studies name only the seed, so these digests may never change.  */
static void
test_synthetic (void)
{
  static const char *const digests[] = {
    [FLM_SYNTHETIC_STORIES] = "40e1a7b968e29179e5e3f454eab5be625de0fd2223e42ba7ce42c0a1956b4ba6",
    [FLM_SYNTHETIC_CHOICE] = "8ba25767771666dfe803e8b41e2a7633ad0b80fb001a146bf4ec137d5dc40b4f",
  };
  for (size_t kind = 0; kind < G_N_ELEMENTS (digests); kind++)
    {
      g_autoptr (FlmDocuments) documents = flm_synthetic_text (&(FlmSyntheticText){ kind, 1, 3 });
      const FlmDigest digest = flm_documents_digest (documents);
      g_assert_cmpstr (digest.hex, ==, digests[kind]);
    }
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/splits/measure", test_measure);
  g_test_add_func ("/splits/short-repeats", test_short_repeats);
  g_test_add_func ("/splits/held-out-text-is-not-fitted", test_held_out_text_is_not_fitted);
  g_test_add_func ("/splits/whole-articles", test_whole_articles);
  g_test_add_func ("/splits/division", test_division);
  g_test_add_func ("/splits/synthetic", test_synthetic);
  return g_test_run ();
}
