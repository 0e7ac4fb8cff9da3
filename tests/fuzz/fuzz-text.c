/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The first byte picks a layout, and the rest is a file of text.  Whatever is accepted must come
   back from a tokenizer fitted on it, and must be found to overlap itself wholly.  */

#include "base/libraries.h"
#include "corpus/copies.h"
#include "corpus/corpus.h"
#include "corpus/formats.h"

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

static void
check_round_trip (const FlmDocuments *documents)
{
  g_autoptr (FlmTokenizer) tokenizer = flm_tokenizer_fit (documents, 300);
  g_autoptr (FlmTokens) tokens = flm_tokens_encode (tokenizer, documents, "fuzz", NULL, NULL);
  g_autoptr (GPtrArray) texts = flm_tokens_decode (tokens, tokenizer);
  for (size_t i = 0; i < flm_documents_count (documents); i++)
    {
      const FlmText text = flm_documents_text (documents, i);
      g_assert_cmpuint (flm_text_valid_size (text), ==, text.size);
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
  const FlmTextLayout layout = { .format = data[0] % 3,
                                 .documents = data[0] / 3 % 5,
                                 .separator = data[0] & 64 ? "<|endoftext|>" : "--",
                                 .block_bytes = 1u + data[0] / 8,
                                 .literal = data[0] & 128 };
  g_autoptr (GError) error = NULL;
  FlmTextDraft *draft = flm_text_draft_new ();
  flm_text_draft_enter_file (draft, "fuzz");
  g_string_append_len (draft->text, (const char *)data + 1, (gssize)size - 1);
  const bool cut = flm_format_cut (draft, &layout, &(FlmSourceFacts){ 0 }, &error);
  g_autoptr (FlmDocuments) documents = flm_text_draft_finish (draft);
  g_assert_true (cut == !error && (cut || g_utf8_validate (error->message, -1, NULL)));
  if (!cut || flm_documents_count (documents) == 0)
    return 0;
  g_free (flm_overlap_find_lines (documents, documents));
  g_autofree uint32_t *groups = flm_copies_group (documents);
  for (size_t i = 0; i < flm_documents_count (documents); i++)
    g_assert_cmpuint (groups[groups[i]], ==, groups[i]);
  check_round_trip (documents);
  g_assert_cmpuint (flm_overlap_measure (documents, documents).bytes, ==,
                    flm_documents_size (documents));
  return 0;
}
