/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Scores

    A score is kept by document, because every comparison is paired by document
    and every total can be derived.  With @math{L} the negative log-likelihood
    in nats, bits per byte are @math{L / (B \ln 2)} over @math{B} bytes, and the
    perplexity is @math{e^{L/T}} over @math{T} tokens.  Sums run in the order of
    the documents, so totals have the same bits everywhere.  */

#pragma once

#include "base/json.h"

typedef struct
{
  char *name;
  double nll; /* finite, and not negative */
  uint64_t tokens, bytes;
} FlmDocumentScore;

typedef struct
{
  size_t count;
  FlmDocumentScore *documents;
} FlmScores;

/* A ratio with nothing under it is NaN, and a perplexity can overflow.  JSON
   has null for both, which reads back as NaN.  */
typedef struct
{
  double nll;
  uint64_t tokens, bytes;
  double bits_per_byte, token_perplexity;
} FlmTotals;

FlmScores *flm_scores_new (void);

/* Copies NAME, which must be UTF-8.  */
void flm_scores_add (FlmScores *scores, const char *name, double nll, uint64_t tokens,
                     uint64_t bytes);
void flm_scores_free (FlmScores *scores);

double flm_bits_per_byte (double nll, uint64_t bytes);
FlmTotals flm_scores_totals (const FlmScores *scores);

/* The object that a score file holds under "score": totals, then "documents".  */
json_t *flm_scores_to_json (const FlmScores *scores);

/* Reads such an object; SOURCE stands for it in messages.  No documents, a
   repeated name and a negative number are refused.  The totals that it states
   are not judged: if STATED is not NULL they must be there, and go to it.  */
FlmScores *flm_scores_from_json (json_t *score, const char *source, FlmTotals *stated,
                                 GError **error);

/* A number for a record: null unless VALUE is finite.  */
json_t *flm_json_finite (double value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmScores, flm_scores_free)
