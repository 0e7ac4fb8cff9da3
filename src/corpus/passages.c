/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Whole documents and prefixes

    Validation runs at every checkpoint, so it reads a fixed quota of targets,
    spread evenly over the beginnings of documents.  A short document's unused
    share goes to no other.  */

#include "corpus/passages.h"

/* The document of passage INDEX among COUNT.  */
static size_t
document_of (const FlmTokens *tokens, size_t index, size_t count)
{
  return (size_t)(index * flm_tokens_count (tokens).documents / count);
}

static size_t
prefix_length (const FlmTokens *tokens, size_t index, size_t count, uint64_t quota)
{
  const uint64_t share = quota / count + (index < quota % count);
  const size_t targets = flm_tokens_length (tokens, document_of (tokens, index, count)) - 1;
  return (size_t)MIN (share, targets) + 1;
}

static void
copy_labels (FlmPassages *passages, const FlmTokens *tokens)
{
  passages->sources = g_new (const char *, passages->count);
  passages->overlaps = g_new (bool, passages->count);
  for (size_t i = 0; i < passages->count; i++)
    {
      const size_t document = document_of (tokens, i, passages->count);
      passages->sources[i] = flm_tokens_source (tokens, document);
      passages->overlaps[i] = flm_tokens_overlaps (tokens, document);
    }
}

FlmPassages *
flm_passages_spaced (const FlmTokens *tokens, uint64_t quota, uint64_t most)
{
  const size_t count = (size_t)MIN (flm_tokens_count (tokens).documents, most);
  size_t id_count = 0;
  for (size_t i = 0; i < count; i++)
    id_count += prefix_length (tokens, i, count, quota);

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
      const size_t document = document_of (tokens, i, count);
      const size_t length = prefix_length (tokens, i, count, quota);
      flm_tokens_copy (tokens, document, 0, length, ids);
      passages->sequences[i] = (FlmSequence){ ids, length };
      passages->names[i] = flm_tokens_name (tokens, document);
      passages->tokens[i] = length - 1 - (ids[length - 1] == FLM_TOKEN_CLOSE);
      passages->bytes[i] = flm_tokens_bytes_of (tokens, ids, length);
      passages->total.tokens += passages->tokens[i];
      passages->total.bytes += passages->bytes[i];
      ids += length;
    }
  if (flm_tokens_source_names (tokens))
    copy_labels (passages, tokens);
  return passages;
}

FlmPassages *
flm_passages_prefixes (const FlmTokens *tokens, uint64_t quota)
{
  return flm_passages_spaced (tokens, quota, UINT64_MAX);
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
  g_free (passages->sources);
  g_free (passages->overlaps);
  g_free (passages);
}

GPtrArray *
flm_passages_decode (const FlmPassages *passages, const FlmTokenizer *tokenizer)
{
  GPtrArray *texts = g_ptr_array_new_with_free_func ((GDestroyNotify)g_bytes_unref);
  for (size_t i = 0; i < passages->count; i++)
    {
      const FlmSequence sequence = passages->sequences[i];
      GString *text = g_string_new (NULL);
      for (size_t k = 1; k < sequence.length && text->len < passages->bytes[i]; k++)
        {
          const FlmText piece = flm_tokenizer_decode (tokenizer, sequence.ids[k]);
          g_string_append_len (text, piece.bytes, (gssize)piece.size);
        }
      g_ptr_array_add (texts,
                       g_string_free_to_bytes (g_string_truncate (text, passages->bytes[i])));
    }
  return texts;
}

void
flm_passages_add_score (const FlmPassages *passages, size_t index, double nll, FlmScores *scores)
{
  FlmDocumentScore *score = flm_scores_add (scores, passages->names[index], nll,
                                            passages->tokens[index], passages->bytes[index]);
  if (!passages->sources)
    return;
  score->source = passages->sources[index];
  score->overlaps = passages->overlaps[index];
}
