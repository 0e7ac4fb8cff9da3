/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Scores

    A score is kept by document, because every comparison is paired by document
    and every total can be derived.  With @math{L} the negative log-likelihood
    in nats, bits per byte are @math{L / (B \ln 2)} over @math{B} bytes, and the
    perplexity is @math{e^{L/T}} over @math{T} tokens.  Sums run in the order of
    the documents, so totals have the same bits everywhere.  */

#pragma once

#include "base/record.h"

/* Of one document's loss, and also of a count: far above any real one, and low enough that no sum
   overflows.  */
#define FLM_MOST_NLL 0x1p53

/* clang-format off */
FLM_RECORD (FlmDocumentScore,
  (FlmString, document, ONE), /* its name */
  (double, nll, ONE), /* finite, and not negative */
  (uint64_t, tokens, ONE),
  (uint64_t, bytes, ONE),
  (FlmString, source, OPTIONAL), /* if the sources are named; interned */
  (bool, overlaps, OPTIONAL)) /* one of its lines stands in the training text */
/* clang-format on */

typedef struct
{
  size_t count;
  FlmDocumentScore *documents;
} FlmScores;

/* A ratio with nothing under it is NaN, and a perplexity can overflow.  JSON
   has null for both, which reads back as NaN.  */
/* clang-format off */
FLM_RECORD (FlmTotals,
  (double, bits_per_byte, ONE),
  (double, token_perplexity, NULLABLE),
  (double, nll, ONE),
  (uint64_t, tokens, ONE),
  (uint64_t, bytes, ONE))

/* What a record holds under "score".  */
FLM_RECORD (FlmScore,
  (FlmTotals, totals, FLAT),
  (FlmDocumentScore, documents, LIST))
/* clang-format on */

FlmScores *flm_scores_new (void);

/* Copies NAME, which must be UTF-8.  The new entry lasts until the next is added.  */
FlmDocumentScore *flm_scores_add (FlmScores *scores, const char *name, double nll, uint64_t tokens,
                                  uint64_t bytes);
void flm_scores_free (FlmScores *scores);

/* The documents of SOURCE, or of every source if that is NULL; perhaps none.  */
FlmScores *flm_scores_select (const FlmScores *scores, const char *source, bool without_overlap);

double flm_bits_per_byte (double nll, uint64_t bytes);
FlmTotals flm_scores_totals (const FlmScores *scores);

/* The result points into SCORES.  */
FlmScore flm_scores_record (const FlmScores *scores);
json_t *flm_scores_to_json (const FlmScores *scores);

/* Reads such an object, which another program may have written; SOURCE stands for it in messages.
   No documents, a repeated name and a negative number are refused.  The totals that it states are
   not read.  */
FlmScores *flm_scores_from_json (json_t *score, const char *source, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmScores, flm_scores_free)
