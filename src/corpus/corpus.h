/* SPDX-License-Identifier: GPL-3.0-or-later */

/** From sources to token caches

    The one way from a declared corpus to what a study stores.  It writes
    nothing and depends on no clock, so an audit can take it again and compare
    bytes.

    @enumerate
    @item The tokenizer is fitted on the training split alone.
    @item No split is empty.  No article stands whole in two splits, unless named sources declare it
    so.
    @item A division keeps copies and near-copies in one split.
    @end enumerate  */

#pragma once

#include "base/json.h"
#include "corpus/division.h"
#include "corpus/overlap.h"
#include "corpus/source.h"
#include "corpus/synthetic.h"
#include "corpus/tokens.h"

typedef enum
{
  FLM_CORPUS_THREE_SOURCES, /* a source for each split */
  FLM_CORPUS_ONE_SOURCE,    /* one for all, by the division */
  FLM_CORPUS_SYNTHETIC      /* generated, by the division */
} FlmCorpusKind;

typedef struct
{
  const char *name;
  FlmCorpusKind kind;
  FlmTextLayout layout;
  const char *const *source_names; /* in rising order, ending in NULL; or NULL */
  const FlmTextSource *sources; /* as many as the kind says, for each name; by split, then name */
  FlmSyntheticText synthetic;
  FlmDivision division;
  const char *tokenizer_path; /* an existing tokenizer.json, or NULL to fit one */
  uint32_t vocabulary;        /* to fit; FLM_LEAST_VOCABULARY means plain bytes */
} FlmCorpusSettings;

/* What became of the documents that were read.  */
typedef struct
{
  FlmSourceFactsList sources;
  FlmCopyCount copies;
  uint64_t repeats_left_out[FLM_SPLIT_COUNT]; /* by a division, since another split has them */
} FlmReading;

typedef struct
{
  FlmDocuments *documents[FLM_SPLIT_COUNT];
  FlmReading reading;
} FlmSplits;

/* Reads or generates the three splits.  */
FlmSplits *flm_splits_read (const FlmCorpusSettings *settings, GError **error);
void flm_splits_free (FlmSplits *splits);

typedef struct
{
  FlmTokenizer *tokenizer; /* whose vocabulary may be smaller than was asked for */
  GBytes *tokenizer_json;
  FlmTokens *tokens[FLM_SPLIT_COUNT];
  FlmDigest text_digests[FLM_SPLIT_COUNT];
  FlmOverlap overlap[FLM_SPLIT_COUNT]; /* with the training text; zero for that itself */
  FlmReading reading;
} FlmCorpus;

FlmCorpus *flm_corpus_build (const FlmCorpusSettings *settings, GError **error);
void flm_corpus_free (FlmCorpus *corpus);

/** The facts that an identity records, which hold no path.  */

/* clang-format off */
FLM_RECORD (FlmTokenizerFacts,
  (FlmDigest, sha256, ONE),
  (uint32_t, vocabulary, ONE),
  (uint32_t, thinning, ONE))

FLM_RECORD (FlmSplitFacts,
  (FlmTextCount, count, FLAT),
  (FlmDigest, text_sha256, ONE),
  (uint64_t, repeats_left_out, ONE),
  (FlmOverlap, overlap, OPTIONAL_JSON))

FLM_RECORD (FlmSplitsFacts,
  (FlmSplitFacts, train, ONE),
  (FlmSplitFacts, validation, ONE),
  (FlmSplitFacts, test, ONE))

FLM_RECORD (FlmNamedSource,
  (FlmString, name, ONE),
  (FlmTextCount, train, ONE),
  (FlmTextCount, validation, ONE),
  (FlmTextCount, test, ONE),
  (uint64_t, overlapping, ONE)) /* test documents with a line of the training text */

FLM_RECORD (FlmCorpusFacts,
  (FlmSourceFacts, sources, LIST),
  (FlmNamedSource, named_sources, OPTIONAL_LIST),
  (FlmCopyCount, copies, OPTIONAL),
  (FlmTokenizerFacts, tokenizer, ONE),
  (FlmSplitsFacts, splits, ONE))
/* clang-format on */

json_t *flm_corpus_to_json (const FlmCorpus *corpus);

/* What the three caches hold of each of NAMES, which may be NULL.  */
FlmNamedSourceList flm_corpus_count_sources (FlmTokens *const *tokens, const char *const *names,
                                             FlmArena *arena);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmSplits, flm_splits_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmCorpus, flm_corpus_free)
