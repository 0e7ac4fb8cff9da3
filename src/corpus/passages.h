/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Passages to score

    What a scorer reads of a split, with the denominators of its score: the
    targets that are no boundary, and their bytes.  Entry @math{i} of each array
    belongs to document @math{i}.  */

#pragma once

#include "corpus/tokens.h"

typedef struct
{
  size_t count;
  FlmSequence *sequences;
  char **names; /* ending in NULL */
  uint64_t *tokens;
  uint64_t *bytes;
  FlmTextCount total;
  uint32_t *ids; /* what the sequences point into */
} FlmPassages;

FlmPassages *flm_passages_whole (const FlmTokens *tokens);

/* Of n documents, number i gives its first floor (QUOTA / n) + (i < QUOTA mod n)
   targets, or all that it has.  With QUOTA < n some give none.  */
FlmPassages *flm_passages_prefixes (const FlmTokens *tokens, uint64_t quota);
void flm_passages_free (FlmPassages *passages);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmPassages, flm_passages_free)
