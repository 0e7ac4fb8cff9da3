/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Whole documents and prefixes

    Validation runs at every checkpoint, so it reads a fixed quota of targets,
    spread evenly over the beginnings of all documents.  A short document's unused
    share goes to no other.  */

#include "corpus/passages.h"

static size_t
prefix_length (const FlmTokens *tokens, size_t document, uint64_t quota)
{
  const uint64_t count = flm_tokens_count (tokens).documents;
  const uint64_t share = quota / count + (document < quota % count);
  const size_t targets = flm_tokens_length (tokens, document) - 1;
  return (size_t)MIN (share, targets) + 1;
}

FlmPassages *
flm_passages_prefixes (const FlmTokens *tokens, uint64_t quota)
{
  const size_t count = (size_t)flm_tokens_count (tokens).documents;
  size_t id_count = 0;
  for (size_t i = 0; i < count; i++)
    id_count += prefix_length (tokens, i, quota);

  FlmPassages *passages = g_new (FlmPassages, 1);
  *passages = (FlmPassages){ .count = count,
                             .sequences = g_new (FlmSequence, count),
                             .names = g_new0 (char *, count + 1),
                             .tokens = g_new (uint64_t, count),
                             .bytes = g_new (uint64_t, count),
                             .total = { .documents = count },
                             .ids = g_new (uint32_t, id_count) };
  uint32_t *ids = passages->ids;
  for (size_t i = 0; i < count; i++)
    {
      const size_t length = prefix_length (tokens, i, quota);
      flm_tokens_copy (tokens, i, 0, length, ids);
      passages->sequences[i] = (FlmSequence){ ids, length };
      passages->names[i] = flm_tokens_name (tokens, i);
      passages->tokens[i] = length - 1 - (ids[length - 1] == FLM_TOKEN_CLOSE);
      passages->bytes[i] = flm_tokens_bytes_of (tokens, ids, length);
      passages->total.tokens += passages->tokens[i];
      passages->total.bytes += passages->bytes[i];
      ids += length;
    }
  return passages;
}

FlmPassages *
flm_passages_whole (const FlmTokens *tokens)
{
  return flm_passages_prefixes (tokens, UINT64_MAX);
}

void
flm_passages_free (FlmPassages *passages)
{
  if (!passages)
    return;
  g_free (passages->sequences);
  g_strfreev (passages->names);
  g_free (passages->tokens);
  g_free (passages->bytes);
  g_free (passages->ids);
  g_free (passages);
}
