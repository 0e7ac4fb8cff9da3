/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Building a corpus  */

#include "corpus/corpus.h"

static void
encode_splits (FlmCorpus *corpus, const FlmSplits *splits, const char *name)
{
  for (size_t split = 0; split < FLM_SPLIT_COUNT; split++)
    {
      g_autofree char *prefix = g_strconcat (name, "-", flm_split_names[split], NULL);
      corpus->tokens[split]
          = flm_tokens_encode (corpus->tokenizer, splits->documents[split], prefix);
    }
}

static void
describe_splits (FlmCorpus *corpus, const FlmSplits *splits)
{
  corpus->source_count = splits->source_count;
  for (size_t split = 0; split < FLM_SPLIT_COUNT; split++)
    {
      const FlmDocuments *documents = splits->documents[split];
      corpus->sources[split] = splits->sources[split];
      corpus->repeats_left_out[split] = splits->repeats_left_out[split];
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
  encode_splits (corpus, splits, settings->name);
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
  g_free (corpus);
}

static FlmSplitFacts
describe_split (const FlmCorpus *corpus, FlmSplit split, FlmArena *arena)
{
  json_t *overlap = split == FLM_SPLIT_TRAIN
                        ? NULL
                        : flm_record_to_json (FLM_SCHEMA (FlmOverlap), &corpus->overlap[split]);
  return (FlmSplitFacts){ flm_tokens_count (corpus->tokens[split]), corpus->text_digests[split],
                          corpus->repeats_left_out[split], flm_arena_take_json (arena, overlap) };
}

json_t *
flm_corpus_to_json (const FlmCorpus *corpus)
{
  g_auto (FlmArena) arena = { 0 };
  const FlmCorpusFacts facts = {
    { (FlmSourceFacts *)corpus->sources, corpus->source_count },
    { flm_digest_of (corpus->tokenizer_json), flm_tokenizer_vocabulary (corpus->tokenizer),
      flm_tokenizer_thinning (corpus->tokenizer) },
    { describe_split (corpus, FLM_SPLIT_TRAIN, &arena),
      describe_split (corpus, FLM_SPLIT_VALIDATION, &arena),
      describe_split (corpus, FLM_SPLIT_TEST, &arena) },
  };
  return flm_record_to_json (FLM_SCHEMA (FlmCorpusFacts), &facts);
}
