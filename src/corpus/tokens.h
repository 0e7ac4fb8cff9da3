/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The token cache

    A split's documents as ids, each between its two boundaries, with the length
    in bytes of every id.  That is all that training and scoring need of the
    text.  The form in memory is the file, so a cache can be mapped, and runs on
    one machine share its pages.  The same text, tokenizer and prefix give the
    same bytes.  */

#pragma once

#include "base/record.h"
#include "corpus/tokenizer.h"

/* Boundaries are not counted.  */
/* clang-format off */
FLM_RECORD (FlmTextCount,
  (uint64_t, documents, ONE),
  (uint64_t, tokens, ONE),
  (uint64_t, bytes, ONE))
/* clang-format on */

typedef struct FlmTokens FlmTokens;

/* Documents are named PREFIX-0000 and so on, with more digits if they need them.  SOURCE_NAMES
   names their sources, and OVERLAPS says which overlap the training text.  Either may be NULL.  No
   name has a line feed.  */
FlmTokens *flm_tokens_encode (const FlmTokenizer *tokenizer, const FlmDocuments *documents,
                              const char *prefix, const char *const *source_names,
                              const bool *overlaps);

/* Checks every id and count, so nothing that follows can go out of bounds.  */
FlmTokens *flm_tokens_parse (GBytes *image, const char *name, GError **error);
void flm_tokens_free (FlmTokens *tokens);

/* The file's bytes, to write or hash.  They belong to TOKENS.  */
GBytes *flm_tokens_image (const FlmTokens *tokens);

uint32_t flm_tokens_vocabulary (const FlmTokens *tokens);
FlmTextCount flm_tokens_count (const FlmTokens *tokens);
char *flm_tokens_name (const FlmTokens *tokens, size_t document);

/* NULL and false unless the sources are named.  The names are interned.  */
const char *const *flm_tokens_source_names (const FlmTokens *tokens);
const char *flm_tokens_source (const FlmTokens *tokens, size_t document);
bool flm_tokens_overlaps (const FlmTokens *tokens, size_t document);

/* With both boundaries.  */
size_t flm_tokens_length (const FlmTokens *tokens, size_t document);

/* In bytes of text.  */
uint64_t flm_tokens_size (const FlmTokens *tokens, size_t document);

/* Copies COUNT ids, from id number FIRST of DOCUMENT on.  They may run into later documents.  */
void flm_tokens_copy (const FlmTokens *tokens, size_t document, size_t first, size_t count,
                      uint32_t *ids);

/* The bytes that COUNT ids stand for.  */
uint64_t flm_tokens_bytes_of (const FlmTokens *tokens, const uint32_t *ids, size_t count);

/* The text of each document again, as GBytes.  TOKENIZER has the same vocabulary.  */
GPtrArray *flm_tokens_decode (const FlmTokens *tokens, const FlmTokenizer *tokenizer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmTokens, flm_tokens_free)
