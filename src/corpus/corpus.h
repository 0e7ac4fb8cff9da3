/* SPDX-License-Identifier: GPL-3.0-or-later */

/** From sources to token caches

    The one way from a declared corpus to what a study stores.  It writes
    nothing and depends on no clock, so an audit can take it again and compare
    bytes.

    @enumerate
    @item The tokenizer is fitted on the training split alone.
    @item No split is empty, and no article stands whole in two splits.
    @end enumerate  */

#pragma once

#include "base/json.h"
#include "corpus/overlap.h"
#include "corpus/source.h"
#include "corpus/synthetic.h"
#include "corpus/tokens.h"

typedef enum
{
  FLM_SPLIT_TRAIN,
  FLM_SPLIT_VALIDATION,
  FLM_SPLIT_TEST,
  FLM_SPLIT_COUNT
} FlmSplit;

extern const char *const flm_split_names[]; /* train, validation, test, NULL */

/* The shares of the documents that are held out: each above 0, together below 1.  */
typedef struct
{
  double validation;
  double test;
  uint64_t seed;
} FlmDivision;

typedef enum
{
  FLM_CORPUS_THREE_SOURCES, /* sources[split] */
  FLM_CORPUS_ONE_SOURCE,    /* sources[0], by the division */
  FLM_CORPUS_SYNTHETIC      /* generated, by the division */
} FlmCorpusKind;

typedef struct
{
  const char *name;
  FlmCorpusKind kind;
  FlmTextLayout layout;
  FlmTextSource sources[FLM_SPLIT_COUNT];
  FlmSyntheticText synthetic;
  FlmDivision division;
  const char *tokenizer_path; /* an existing tokenizer.json, or NULL to fit one */
  uint32_t vocabulary;        /* to fit; FLM_LEAST_VOCABULARY means plain bytes */
} FlmCorpusSettings;

typedef struct
{
  FlmDocuments *documents[FLM_SPLIT_COUNT];
  size_t source_count; /* 3, 1 or 0 */
  FlmSourceFacts sources[FLM_SPLIT_COUNT];
  uint64_t repeats_left_out[FLM_SPLIT_COUNT]; /* by a division, since another split has them */
} FlmSplits;

/* Reads or generates the three splits.  Declared splits that share an article
   are refused; a division keeps one copy.  */
FlmSplits *flm_splits_read (const FlmCorpusSettings *settings, GError **error);
void flm_splits_free (FlmSplits *splits);

typedef struct
{
  FlmTokenizer *tokenizer; /* whose vocabulary may be smaller than was asked for */
  GBytes *tokenizer_json;
  FlmTokens *tokens[FLM_SPLIT_COUNT];
  FlmDigest text_digests[FLM_SPLIT_COUNT];
  FlmOverlap overlap[FLM_SPLIT_COUNT]; /* with the training text; zero for that itself */
  size_t source_count;
  FlmSourceFacts sources[FLM_SPLIT_COUNT];
  uint64_t repeats_left_out[FLM_SPLIT_COUNT];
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

FLM_RECORD (FlmCorpusFacts,
  (FlmSourceFacts, sources, LIST),
  (FlmTokenizerFacts, tokenizer, ONE),
  (FlmSplitsFacts, splits, ONE))
/* clang-format on */

json_t *flm_corpus_to_json (const FlmCorpus *corpus);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmSplits, flm_splits_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmCorpus, flm_corpus_free)
