/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A tokenizer.json that is accepted must encode text without loss, here the file's own, and must be
   the same tokenizer when it is written and read again.  */

#include "corpus/tokenizer.h"

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

static GArray *
encode (const FlmTokenizer *tokenizer, FlmText text)
{
  g_autoptr (FlmEncoder) encoder = flm_encoder_new (tokenizer);
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  flm_encoder_encode (encoder, text, ids);
  return ids;
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GBytes) json = g_bytes_new (data, size);
  g_autoptr (GError) error = NULL;
  g_autoptr (FlmTokenizer) tokenizer = flm_tokenizer_parse (json, "fuzz", &error);
  g_assert_true (!tokenizer != !error);
  if (!tokenizer)
    return 0;

  g_autofree char *text = g_utf8_make_valid ((const char *)data, (gssize)size);
  g_autoptr (GArray) ids = encode (tokenizer, (FlmText){ text, strlen (text) });
  g_autoptr (GString) decoded = g_string_new (NULL);
  for (size_t i = 0; i < ids->len; i++)
    {
      const FlmText piece = flm_tokenizer_decode (tokenizer, g_array_index (ids, uint32_t, i));
      g_string_append_len (decoded, piece.bytes, (gssize)piece.size);
    }
  g_assert_cmpstr (decoded->str, ==, text);

  g_autoptr (GBytes) written = flm_tokenizer_format (tokenizer);
  g_autoptr (FlmTokenizer) again = flm_tokenizer_parse (written, "written", &error);
  g_assert_no_error (error);
  g_autoptr (GArray) same = encode (again, (FlmText){ text, strlen (text) });
  g_assert_true (ids->len == same->len
                 && memcmp (ids->data, same->data, ids->len * sizeof (uint32_t)) == 0);
  return 0;
}
