/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The n-gram against a hand calculation, its definition, its twin and the published score.  */

#include "corpus/source.h"
#include "model/ngram.h"
#include "oracle/ngram.h"
#include "random/pcg64.h"
#include "support/support.h"

#include <math.h>

static GPtrArray *
documents_of (const char *const *texts)
{
  GPtrArray *documents = g_ptr_array_new_with_free_func ((GDestroyNotify)g_bytes_unref);
  for (; *texts; texts++)
    g_ptr_array_add (documents, g_bytes_new_static (*texts, strlen (*texts)));
  return documents;
}

/* Short documents, empty ones too, over few bytes, so that long contexts recur.  */
static GPtrArray *
random_documents (FlmPcg64 *generator, uint32_t count)
{
  static const uint8_t alphabet[] = { 0, 'a', 'a', 'a', 'b', 255 };
  GPtrArray *documents = g_ptr_array_new_with_free_func ((GDestroyNotify)g_bytes_unref);
  for (uint32_t i = 0; i < count; i++)
    {
      uint8_t text[40];
      const uint32_t length = flm_pcg64_below (generator, sizeof text);
      for (uint32_t at = 0; at < length; at++)
        text[at] = alphabet[flm_pcg64_below (generator, sizeof alphabet)];
      g_ptr_array_add (documents, g_bytes_new (text, length));
    }
  return documents;
}

static GBytes *const *
items (const GPtrArray *documents)
{
  return (GBytes *const *)documents->pdata;
}

static int
symbol_at (GBytes *document, ptrdiff_t at)
{
  size_t length = 0;
  const uint8_t *text = g_bytes_get_data (document, &length);
  return at < 0 ? FLM_NGRAM_OPEN : (size_t)at < length ? text[at] : FLM_NGRAM_CLOSE;
}

/* Searches all the training text for what follows the LENGTH symbols before AT in DOCUMENT.  */
static void
count_followers (const GPtrArray *training, GBytes *document, ptrdiff_t at, ptrdiff_t length,
                 double *counts)
{
  for (size_t i = 0; i < training->len; i++)
    for (ptrdiff_t place = MAX (length - 1, 0);
         place <= (ptrdiff_t)g_bytes_get_size (items (training)[i]); place++)
      {
        bool same = true;
        for (ptrdiff_t back = 1; back <= length; back++)
          same &= symbol_at (items (training)[i], place - back) == symbol_at (document, at - back);
        counts[symbol_at (items (training)[i], place)] += same;
      }
}

static double
defined_probability (const GPtrArray *training, ptrdiff_t context, double strength,
                     GBytes *document, ptrdiff_t at)
{
  double p = 0;
  for (ptrdiff_t length = 0; length <= MIN (context, at + 1); length++)
    {
      double counts[FLM_NGRAM_SYMBOLS] = { 0 }, total = 0, distinct = 0;
      count_followers (training, document, at, length, counts);
      for (size_t symbol = 0; symbol < FLM_NGRAM_SYMBOLS; symbol++)
        {
          total += counts[symbol];
          distinct += counts[symbol] > 0;
        }
      const double count = counts[symbol_at (document, at)];
      if (length == 0)
        p = (count + 0.1) / (total + 25.8);
      else if (total > 0)
        p = (count + strength * distinct * p) / (total + strength * distinct);
    }
  return p;
}

/* "aab" has the four symbols a, a, b and the close; a follows the opening, and a and b follow a.  */
static void
test_by_hand (void)
{
  g_autoptr (GPtrArray) training = documents_of ((const char *[]){ "aab", NULL });
  g_autoptr (FlmNgram) model = flm_ngram_count (items (training), 1, 1);
  double losses[4];
  flm_ngram_score (model, "abzb", 4, losses);
  g_assert_cmpfloat_with_epsilon (exp (-losses[0]), (1 + 2.1 / 29.8) / 2, 1e-15);
  g_assert_cmpfloat_with_epsilon (exp (-losses[1]), (1 + 2 * 1.1 / 29.8) / 4, 1e-15);
  g_assert_cmpfloat_with_epsilon (exp (-losses[2]), (0.1 / 29.8) / 2, 1e-15);
  g_assert_cmpfloat_with_epsilon (exp (-losses[3]), 1.1 / 29.8, 1e-15);
}

static double
check_document (const FlmNgram *model, const GPtrArray *training, uint32_t context, double strength,
                GBytes *document)
{
  size_t length = 0;
  const uint8_t *text = g_bytes_get_data (document, &length);
  double losses[40], next[FLM_NGRAM_SYMBOLS];
  const double nll = flm_ngram_score (model, text, length, losses);
  for (size_t at = 0; at <= length; at++)
    {
      const double p = defined_probability (training, context, strength, document, (ptrdiff_t)at);
      if (at < length)
        g_assert_cmpfloat_with_epsilon (losses[at], -log (p), 1e-13);
      flm_ngram_predict (model, text, at, next);
      g_assert_cmpfloat_with_epsilon (next[symbol_at (document, (ptrdiff_t)at)], p, 1e-15);
      double sum = 0;
      for (size_t symbol = 0; symbol < FLM_NGRAM_SYMBOLS; symbol++)
        sum += next[symbol];
      g_assert_cmpfloat_with_epsilon (sum, 1, 1e-13);
    }
  return nll;
}

static void
test_definition (void)
{
  FlmPcg64 generator = flm_pcg64_seed (5);
  for (uint32_t context = 0; context <= FLM_NGRAM_MOST_CONTEXT; context++)
    {
      g_autoptr (GPtrArray) training = random_documents (&generator, 1 + 5 * context);
      g_autoptr (GPtrArray) held_out = random_documents (&generator, 6);
      g_autoptr (FlmNgram) counted = flm_ngram_count (items (training), training->len, context);
      const double strength = flm_ngram_choose_strength (counted, items (held_out), 6, 100);
      const FlmTensors *tensors = flm_ngram_tensors (counted);
      g_autoptr (FlmNgram) model = flm_ngram_load (tensors, context, NULL);
      g_assert_nonnull (model);
      double twin[6];
      g_assert_true (flm_oracle_ngram_score (tensors, context, items (held_out), 6, twin, NULL));
      for (size_t i = 0; i < 6; i++)
        g_assert_cmpfloat_with_epsilon (
            check_document (model, training, context, strength, items (held_out)[i]), twin[i],
            1e-11);
    }
}

/* Text like the training text wants a weak prior, and other text a strong one.  */
static void
test_strength (void)
{
  g_autoptr (GPtrArray) training = documents_of ((const char *[]){ "abcabcabcabc", NULL });
  g_autoptr (GPtrArray) held_out
      = documents_of ((const char *[]){ "abcaacbbacbaccbacba", "abcbacbbaacbaccba", NULL });
  g_autoptr (FlmNgram) model = flm_ngram_count (items (training), 1, 4);
  g_assert_cmpfloat (flm_ngram_choose_strength (model, items (held_out), 2, 7), ==, 0.25);
  g_assert_cmpfloat (flm_ngram_choose_strength (model, items (held_out), 2, 100), ==, 4);
  g_assert_cmpfloat (flm_ngram_choose_strength (model, items (held_out), 2, 1), ==, 0.25);
}

static void
refuse_cell (FlmTensors *tensors, size_t cell, int64_t value, const char *message)
{
  int64_t *place = &flm_tensors_find (tensors, "ngram.counts.1")->i64[cell];
  const int64_t original = *place;
  g_autoptr (GError) error = NULL;
  *place = value;
  g_assert_null (flm_ngram_load (tensors, 2, &error));
  flm_test_refused (&error, message);
  *place = original;
}

static void
test_refusals (void)
{
  g_autoptr (GPtrArray) training = documents_of ((const char *[]){ "abcab", NULL });
  g_autoptr (FlmNgram) model = flm_ngram_count (items (training), 1, 2);
  g_autoptr (FlmTensors) tensors = flm_tensors_copy (flm_ngram_tensors (model));
  refuse_cell (tensors, 2, 0, "row 1: the key");
  refuse_cell (tensors, 0, 258, "row 0: the key");
  refuse_cell (tensors, 0, -512, "row 0: the key");
  refuse_cell (tensors, 1, 0, "row 0: the count");
  refuse_cell (tensors, 1, -1, "row 0: the count");
  refuse_cell (tensors, 1, (int64_t)1 << 53, "row 1: the count");

  g_autoptr (GError) error = NULL;
  g_assert_null (flm_ngram_load (tensors, 3, &error));
  flm_test_refused (&error, "'ngram.counts.3' is missing");
  g_assert_false (flm_oracle_ngram_score (tensors, 3, NULL, 0, NULL, &error));
  flm_test_refused (&error, "'ngram.counts.3' is missing");
  flm_tensors_find (tensors, "ngram.strength")->f64[0] = 0;
  g_assert_null (flm_ngram_load (tensors, 2, &error));
  flm_test_refused (&error, "'ngram.strength'");
}

static GPtrArray *
wikitext (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autoptr (FlmDocuments) articles
      = flm_source_read (&(FlmTextSource){ .path = path },
                         &(FlmTextLayout){ .format = FLM_TEXT_WIKITEXT }, NULL, NULL);
  GPtrArray *documents = g_ptr_array_new_with_free_func ((GDestroyNotify)g_bytes_unref);
  for (size_t i = 0; i < flm_documents_count (articles); i++)
    {
      const FlmText text = flm_documents_text (articles, i);
      g_ptr_array_add (documents, g_bytes_new (text.bytes, text.size));
    }
  return documents;
}

static void
test_published (void)
{
  g_autofree char *folder = flm_test_data ("data/wikitext-2-raw");
  if (!folder)
    return;
  g_autoptr (GPtrArray) training = wikitext (folder, "wiki.train.raw");
  g_autoptr (GPtrArray) validation = wikitext (folder, "wiki.valid.raw");
  g_autoptr (GPtrArray) test = wikitext (folder, "wiki.test.raw");
  g_autoptr (FlmNgram) model = flm_ngram_count (items (training), training->len, 4);
  flm_ngram_choose_strength (model, items (validation), validation->len, 32768);
  g_autofree double *twin = g_new0 (double, test->len);
  g_assert_true (
      flm_oracle_ngram_score (flm_ngram_tensors (model), 4, items (test), test->len, twin, NULL));
  double nll = 0, bytes = 0;
  for (size_t i = 0; i < test->len; i++)
    {
      size_t length = 0;
      const void *text = g_bytes_get_data (items (test)[i], &length);
      const double loss = flm_ngram_score (model, text, length, NULL);
      g_assert_cmpfloat_with_epsilon (loss, twin[i], 1e-8);
      nll += loss;
      bytes += (double)length;
    }
  g_test_message ("%.9f bits per byte", nll / (bytes * M_LN2));
  g_assert_cmpfloat_with_epsilon (nll / (bytes * M_LN2), 2.120840, 1e-6);
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/ngram/by-hand", test_by_hand);
  g_test_add_func ("/ngram/definition", test_definition);
  g_test_add_func ("/ngram/strength", test_strength);
  g_test_add_func ("/ngram/refusals", test_refusals);
  g_test_add_func ("/ngram/published", test_published);
  return g_test_run ();
}
