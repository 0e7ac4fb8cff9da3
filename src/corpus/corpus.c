/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Building a corpus

    The splits are read and measured, the tokenizer is fitted, and each split is encoded.  The text
    is then dropped: all later steps read the caches.  */

#include "corpus/corpus.h"

static void
encode_splits (FlmCorpus *corpus, const FlmSplits *splits, const FlmCorpusSettings *settings)
{
  for (size_t split = 0; split < FLM_SPLIT_COUNT; split++)
    {
      const FlmDocuments *documents = splits->documents[split];
      g_autofree char *prefix = g_strconcat (settings->name, "-", flm_split_names[split], NULL);
      g_autofree bool *overlaps
          = settings->source_names && split == FLM_SPLIT_TEST
                ? flm_overlap_find_lines (documents, splits->documents[FLM_SPLIT_TRAIN])
                : NULL;
      corpus->tokens[split] = flm_tokens_encode (corpus->tokenizer, documents, prefix,
                                                 settings->source_names, overlaps);
    }
}

static void
describe_splits (FlmCorpus *corpus, FlmSplits *splits)
{
  corpus->reading = splits->reading;
  splits->reading = (FlmReading){ 0 };
  for (size_t split = 0; split < FLM_SPLIT_COUNT; split++)
    {
      const FlmDocuments *documents = splits->documents[split];
      corpus->text_digests[split] = flm_documents_digest (documents);
      if (split != FLM_SPLIT_TRAIN)
        corpus->overlap[split]
            = flm_overlap_measure (documents, splits->documents[FLM_SPLIT_TRAIN]);
    }
}

/** A declared tokenizer is read first, so that a wrong one is refused before a
    large text has been.  The caches are made last, when the memory of the other
    steps is free again.  */

FlmCorpus *
flm_corpus_build (const FlmCorpusSettings *settings, GError **error)
{
  g_autoptr (FlmCorpus) corpus = g_new0 (FlmCorpus, 1);
  if (settings->tokenizer_path)
    {
      corpus->tokenizer = flm_tokenizer_read (settings->tokenizer_path, error);
      if (!corpus->tokenizer)
        return NULL;
    }
  g_autoptr (FlmSplits) splits = flm_splits_read (settings, error);
  if (!splits)
    return NULL;
  describe_splits (corpus, splits);
  if (!corpus->tokenizer)
    corpus->tokenizer
        = flm_tokenizer_fit (splits->documents[FLM_SPLIT_TRAIN], settings->vocabulary);
  corpus->tokenizer_json = flm_tokenizer_format (corpus->tokenizer);
  encode_splits (corpus, splits, settings);
  return g_steal_pointer (&corpus);
}

void
flm_corpus_free (FlmCorpus *corpus)
{
  if (!corpus)
    return;
  flm_tokenizer_free (corpus->tokenizer);
  g_bytes_unref (corpus->tokenizer_json);
  for (size_t split = 0; split < FLM_SPLIT_COUNT; split++)
    flm_tokens_free (corpus->tokens[split]);
  g_free (corpus->reading.sources.items);
  g_free (corpus);
}

static FlmSplitFacts
describe_split (const FlmCorpus *corpus, FlmSplit split, FlmArena *arena)
{
  json_t *overlap = split == FLM_SPLIT_TRAIN
                        ? NULL
                        : flm_record_to_json (FLM_SCHEMA (FlmOverlap), &corpus->overlap[split]);
  return (FlmSplitFacts){ flm_tokens_count (corpus->tokens[split]), corpus->text_digests[split],
                          corpus->reading.repeats_left_out[split],
                          flm_arena_take_json (arena, overlap) };
}

FlmNamedSourceList
flm_corpus_count_sources (FlmTokens *const *tokens, const char *const *names, FlmArena *arena)
{
  FlmNamedSourceList sources = { 0 };
  for (; names && *names; names++)
    {
      FlmNamedSource *source = FLM_APPEND (arena, sources);
      FlmTextCount *const counts[] = { &source->train, &source->validation, &source->test };
      source->name = g_intern_string (*names);
      for (size_t split = 0; split < FLM_SPLIT_COUNT; split++)
        for (size_t i = 0; i < flm_tokens_count (tokens[split]).documents; i++)
          if (flm_tokens_source (tokens[split], i) == source->name)
            {
              counts[split]->documents++;
              counts[split]->tokens += flm_tokens_length (tokens[split], i) - 2;
              counts[split]->bytes += flm_tokens_size (tokens[split], i);
              source->overlapping += flm_tokens_overlaps (tokens[split], i);
            }
    }
  return sources;
}

json_t *
flm_corpus_to_json (const FlmCorpus *corpus)
{
  g_auto (FlmArena) arena = { 0 };
  const FlmCorpusFacts facts = {
    corpus->reading.sources,
    flm_corpus_count_sources (corpus->tokens, flm_tokens_source_names (corpus->tokens[0]), &arena),
    corpus->reading.copies,
    { flm_digest_of (corpus->tokenizer_json), flm_tokenizer_vocabulary (corpus->tokenizer),
      flm_tokenizer_thinning (corpus->tokenizer) },
    { describe_split (corpus, FLM_SPLIT_TRAIN, &arena),
      describe_split (corpus, FLM_SPLIT_VALIDATION, &arena),
      describe_split (corpus, FLM_SPLIT_TEST, &arena) },
  };
  return flm_record_to_json (FLM_SCHEMA (FlmCorpusFacts), &facts);
}
