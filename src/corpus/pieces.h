/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Inside a tokenizer

    What the fitter and the reader build, and the encoder uses.  Pieces go by
    their numbers here, not by ids.  A merge's @dfn{rank} is its place in the
    list; the lower is applied first.  */

#pragma once

#include "corpus/lexicon.h"
#include "corpus/tokenizer.h"

enum
{
  FLM_MOST_MERGES = 4 * FLM_MOST_VOCABULARY /* several may make one piece */
};

typedef struct
{
  uint32_t left, right;
} FlmPair;

typedef struct
{
  FlmPair pair;
  uint32_t result;
} FlmMerge;

struct FlmTokenizer
{
  FlmLexicon *pieces;
  uint32_t byte_pieces[256];
  GArray *merges;                /* of FlmMerge */
  FlmLexicon *ranks;             /* of the merges' pairs */
  uint32_t byte_ranks[256][256]; /* the same, for pairs of bytes */
  uint32_t thinning;
};

FlmTokenizer *flm_tokenizer_new_empty (void);

/* Adds a piece for each byte that has none, and fills in byte_pieces.  */
void flm_tokenizer_complete_bytes (FlmTokenizer *tokenizer);

/* The bytes of a pair's two pieces, joined.  */
GString *flm_tokenizer_join (const FlmTokenizer *tokenizer, FlmPair pair);
void flm_tokenizer_add_merge (FlmTokenizer *tokenizer, FlmMerge merge);

/* FLM_ABSENT, which is above every rank, if PAIR is no merge.  */
static inline uint32_t
flm_tokenizer_rank (const FlmTokenizer *tokenizer, FlmPair pair)
{
  return flm_lexicon_find (tokenizer->ranks, (FlmText){ (const char *)&pair, sizeof pair });
}

/** In @file{tokenizer.json} each byte is spelled by a visible character: its own
    code point if that is visible in Latin-1, and else one from 256 on.  */

enum
{
  FLM_SPELLING_END = 256 + 68
};

/* The byte that the character CODE spells, or -1.  */
int flm_byte_spelled_by (gunichar code);
