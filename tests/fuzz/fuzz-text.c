/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The first byte picks a layout, and the rest is a file of text.  Whatever is accepted must come
   back from a tokenizer fitted on it, and must be found to overlap itself wholly.  */

#include "base/libraries.h"
#include "corpus/corpus.h"

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

static void
check_round_trip (const FlmDocuments *documents)
{
  g_autoptr (FlmTokenizer) tokenizer = flm_tokenizer_fit (documents, 300);
  g_autoptr (FlmTokens) tokens = flm_tokens_encode (tokenizer, documents, "fuzz");
  g_autoptr (GPtrArray) texts = flm_tokens_decode (tokens, tokenizer);
  for (size_t i = 0; i < flm_documents_count (documents); i++)
    {
      const FlmText text = flm_documents_text (documents, i);
      g_assert_cmpuint (flm_text_strip (text).size, >, 0);
      g_autoptr (GBytes) original = g_bytes_new_static (text.bytes, text.size);
      g_assert_true (g_bytes_equal (original, texts->pdata[i]));
    }
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  static bool started;
  if (!started)
    flm_libraries_start ();
  started = true;
  if (size == 0)
    return 0;
  const FlmTextLayout layout = { data[0] % 3, data[0] / 3 % 2, NULL };
  g_autoptr (GError) error = NULL;
  g_autoptr (FlmDocuments) documents = flm_source_parse (
      (FlmText){ (const char *)data + 1, size - 1 }, "fuzz", &layout, NULL, &error);
  g_assert_true (!documents != !error);
  if (!documents)
    return 0;
  check_round_trip (documents);
  g_assert_cmpuint (flm_overlap_measure (documents, documents).bytes, ==,
                    flm_documents_size (documents));
  return 0;
}
