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

static json_t *
source_to_json (const FlmSourceFacts *facts)
{
  return json_pack ("{ss sI sI sI sI sI}", "sha256", facts->digest.hex, "files",
                    (json_int_t)facts->files, "bytes", (json_int_t)facts->bytes,
                    "byte_order_marks_removed", (json_int_t)facts->byte_order_marks,
                    "carriage_returns_removed", (json_int_t)facts->carriage_returns,
                    "empty_documents", (json_int_t)facts->empty_documents);
}

static json_t *
split_to_json (const FlmCorpus *corpus, size_t split)
{
  const FlmTextCount count = flm_tokens_count (corpus->tokens[split]);
  const FlmOverlap overlap = corpus->overlap[split];
  json_t *record = json_pack ("{sI sI sI ss sI}", "documents", (json_int_t)count.documents,
                              "tokens", (json_int_t)count.tokens, "bytes", (json_int_t)count.bytes,
                              "text_sha256", corpus->text_digests[split].hex, "repeats_left_out",
                              (json_int_t)corpus->repeats_left_out[split]);
  if (split != FLM_SPLIT_TRAIN)
    json_object_set_new (record, "overlap",
                         json_pack ("{sI sI sf}", "documents", (json_int_t)overlap.documents,
                                    "bytes", (json_int_t)overlap.bytes, "share", overlap.share));
  return record;
}

json_t *
flm_corpus_to_json (const FlmCorpus *corpus)
{
  json_t *sources = json_array (), *splits = json_object ();
  for (size_t i = 0; i < corpus->source_count; i++)
    json_array_append_new (sources, source_to_json (&corpus->sources[i]));
  for (size_t split = 0; split < FLM_SPLIT_COUNT; split++)
    json_object_set_new (splits, flm_split_names[split], split_to_json (corpus, split));
  const FlmDigest digest = flm_digest_bytes (g_bytes_get_data (corpus->tokenizer_json, NULL),
                                             g_bytes_get_size (corpus->tokenizer_json));
  return json_pack ("{so s{ss sI sI} so}", "sources", sources, "tokenizer", "sha256", digest.hex,
                    "vocabulary", (json_int_t)flm_tokenizer_vocabulary (corpus->tokenizer),
                    "thinning", (json_int_t)flm_tokenizer_thinning (corpus->tokenizer), "splits",
                    splits);
}
