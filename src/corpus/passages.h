/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Passages to score

    What a scorer reads of a split, with the denominators of its score: the
    targets that are no boundary, and their bytes.  A passage is a document or its beginning,
    and has one entry in each array.  */

#pragma once

#include "corpus/tokens.h"
#include "stats/scores.h"

typedef struct
{
  size_t count;
  FlmSequence *sequences;
  char **names; /* ending in NULL */
  uint64_t *tokens;
  uint64_t *bytes;
  FlmTextCount total;
  uint32_t *ids;        /* what the sequences point into */
  const char **sources; /* interned; NULL unless the sources are named */
  bool *overlaps;       /* likewise */
} FlmPassages;

FlmPassages *flm_passages_whole (const FlmTokens *tokens);

/* Of n documents, number i gives its first floor (QUOTA / n) + (i < QUOTA mod n)
   targets, or all that it has.  With QUOTA < n some give none.  */
FlmPassages *flm_passages_prefixes (const FlmTokens *tokens, uint64_t quota);

/* The same of at most MOST documents.  If there are n > MOST, passage j is from document
   floor (j n / MOST).  */
FlmPassages *flm_passages_spaced (const FlmTokens *tokens, uint64_t quota, uint64_t most);
void flm_passages_free (FlmPassages *passages);

/* The text of each passage, as GBytes of the size that `bytes' gives.  */
GPtrArray *flm_passages_decode (const FlmPassages *passages, const FlmTokenizer *tokenizer);

/* Adds to SCORES the loss NLL on passage INDEX, with all else that is known of that.  */
void flm_passages_add_score (const FlmPassages *passages, size_t index, double nll,
                             FlmScores *scores);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmPassages, flm_passages_free)
