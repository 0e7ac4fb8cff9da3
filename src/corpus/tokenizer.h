/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The tokenizer

    Byte-level byte-pair encoding, with the results of Hugging Face
    @code{tokenizers}.  A @dfn{piece} is a string of bytes; its id is its number
    in @file{tokenizer.json} plus two, since ids 0 and 1 open and close a
    document.  A tokenizer never changes, so threads may share one.

    @enumerate
    @item Every byte is a piece, so every text can be encoded.
    @item The bytes of a text's ids, joined, are that text.
    @end enumerate  */

#pragma once

#include "corpus/documents.h"
#include "corpus/sequence.h"

enum
{
  FLM_LEAST_VOCABULARY = FLM_TOKEN_FIRST_PIECE + 256, /* plain bytes */
  FLM_MOST_VOCABULARY = 1 << 20
};

typedef struct FlmTokenizer FlmTokenizer;

/* One piece for each byte, and no merge.  */
FlmTokenizer *flm_tokenizer_new_bytes (void);

/* The result has fewer than VOCABULARY ids if the text runs out of pairs.  */
FlmTokenizer *flm_tokenizer_fit (const FlmDocuments *documents, uint32_t vocabulary);

/* 1, or k if the text had so many distinct words that one part in k was fitted on.  */
uint32_t flm_tokenizer_thinning (const FlmTokenizer *tokenizer);

/* From a byte-level BPE tokenizer.json.  A setting that would give other ids
   than ours is refused by name.  */
FlmTokenizer *flm_tokenizer_parse (GBytes *json, const char *name, GError **error);
FlmTokenizer *flm_tokenizer_read (const char *path, GError **error);

/* The bytes of a tokenizer.json, as Hugging Face writes one.  */
GBytes *flm_tokenizer_format (const FlmTokenizer *tokenizer);
void flm_tokenizer_free (FlmTokenizer *tokenizer);

/* The number of ids, with the two boundaries.  */
uint32_t flm_tokenizer_vocabulary (const FlmTokenizer *tokenizer);

/* What ID stands for: nothing for a boundary, and often part of a character.  */
FlmText flm_tokenizer_decode (const FlmTokenizer *tokenizer, uint32_t id);

/** An encoder remembers the words that it has seen, and belongs to one thread.  */

typedef struct FlmEncoder FlmEncoder;

FlmEncoder *flm_encoder_new (const FlmTokenizer *tokenizer);

/* Appends to IDS, an array of uint32_t, the ids of TEXT, which is valid UTF-8.
   Adds no boundary.  */
void flm_encoder_encode (FlmEncoder *encoder, FlmText text, GArray *ids);

/* The same for a part of TEXT, so that a long text needs no long array.  START is
   0, or the result of the call before: the offset at which to go on.  */
size_t flm_encoder_encode_part (FlmEncoder *encoder, FlmText text, size_t start, GArray *ids);
void flm_encoder_free (FlmEncoder *encoder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmTokenizer, flm_tokenizer_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmEncoder, flm_encoder_free)
