/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Reading a cache

    Documents lie end to end in one array of ids, and a table of bounds finds each.  Their names and
    sizes are not stored, but follow from their places and ids.  */

#include "corpus/tokens-layout.h"

void
flm_tokens_free (FlmTokens *tokens)
{
  if (!tokens)
    return;
  g_bytes_unref (tokens->image);
  g_free (tokens->prefix);
  g_free (tokens);
}

GBytes *
flm_tokens_image (const FlmTokens *tokens)
{
  return tokens->image;
}

uint32_t
flm_tokens_vocabulary (const FlmTokens *tokens)
{
  return tokens->header.vocabulary;
}

FlmTextCount
flm_tokens_count (const FlmTokens *tokens)
{
  const FlmCacheHeader *header = &tokens->header;
  return (FlmTextCount){ header->documents, header->ids - 2 * header->documents, header->bytes };
}

/** All names have as many digits as the last, so that sorting them keeps the
    order of the documents.  */

char *
flm_tokens_name (const FlmTokens *tokens, size_t document)
{
  int digits = 4;
  for (uint64_t rest = (tokens->header.documents - 1) / 10000; rest > 0; rest /= 10)
    digits++;
  return g_strdup_printf ("%s-%0*zu", tokens->prefix, digits, document);
}

const char *const *
flm_tokens_source_names (const FlmTokens *tokens)
{
  return tokens->labels ? tokens->source_names : NULL;
}

const char *
flm_tokens_source (const FlmTokens *tokens, size_t document)
{
  return tokens->labels ? tokens->source_names[tokens->labels[document] % FLM_LABEL_OVERLAPS]
                        : NULL;
}

bool
flm_tokens_overlaps (const FlmTokens *tokens, size_t document)
{
  return tokens->labels && tokens->labels[document] >= FLM_LABEL_OVERLAPS;
}

size_t
flm_tokens_length (const FlmTokens *tokens, size_t document)
{
  g_assert (document < tokens->header.documents);
  return (size_t)(tokens->bounds[document + 1] - tokens->bounds[document]);
}

void
flm_tokens_copy (const FlmTokens *tokens, size_t document, size_t first, size_t count,
                 uint32_t *restrict ids)
{
  g_assert (document < tokens->header.documents);
  const uint64_t start = tokens->bounds[document] + first;
  g_assert (start + count <= tokens->header.ids);
  for (size_t i = 0; i < count; i++)
    ids[i] = flm_cache_id (tokens, start + i);
}

uint64_t
flm_tokens_bytes_of (const FlmTokens *tokens, const uint32_t *ids, size_t count)
{
  uint64_t bytes = 0;
  for (size_t i = 0; i < count; i++)
    bytes += tokens->sizes[ids[i]];
  return bytes;
}

uint64_t
flm_tokens_size (const FlmTokens *tokens, size_t document)
{
  uint64_t bytes = 0;
  for (uint64_t i = tokens->bounds[document]; i < tokens->bounds[document + 1]; i++)
    bytes += tokens->sizes[flm_cache_id (tokens, i)];
  return bytes;
}

GPtrArray *
flm_tokens_decode (const FlmTokens *tokens, const FlmTokenizer *tokenizer)
{
  GPtrArray *texts = g_ptr_array_new_with_free_func ((GDestroyNotify)g_bytes_unref);
  g_autoptr (GString) text = g_string_new (NULL);
  for (size_t document = 0; document < tokens->header.documents; document++)
    {
      g_string_truncate (text, 0);
      for (uint64_t i = tokens->bounds[document]; i < tokens->bounds[document + 1]; i++)
        {
          const FlmText piece = flm_tokenizer_decode (tokenizer, flm_cache_id (tokens, i));
          g_string_append_len (text, piece.bytes, (gssize)piece.size);
        }
      g_ptr_array_add (texts, g_bytes_new (text->str, text->len));
    }
  return texts;
}
