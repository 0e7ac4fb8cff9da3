/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The cache's layout

    All numbers are little-endian, and each array is aligned to its elements.

    @multitable @columnfractions .25 .3 .45
    @item header @tab 48 bytes @tab
    @item bounds @tab uint64, documents + 1 @tab where each document's ids begin
    @item sizes @tab uint32, vocabulary @tab the bytes that each id stands for
    @item ids @tab uint16 or uint32 @tab the narrower if every id fits
    @item prefix @tab UTF-8 @tab of the documents' names
    @item labels @tab uint8, documents @tab only with named sources
    @end multitable

    The names of sources follow the prefix, each after a line feed.  A label is the number of one,
    plus 128 if the document overlaps the training text.  */

#pragma once

#include "corpus/tokens.h"

enum
{
  FLM_CACHE_PLAIN = 1,
  FLM_CACHE_LABELLED = 2,
  FLM_LABEL_OVERLAPS = 128
};

typedef struct
{
  char magic[8];
  uint32_t format;
  uint32_t vocabulary;
  uint64_t documents;
  uint64_t ids; /* with boundaries */
  uint64_t bytes;
  uint32_t id_size;
  uint32_t prefix_size;
} FlmCacheHeader;

G_STATIC_ASSERT (sizeof (FlmCacheHeader) == 48);

struct FlmTokens
{
  GBytes *image;
  FlmCacheHeader header;
  const uint64_t *bounds;
  const uint32_t *sizes;
  const char *ids;
  char *prefix;
  const uint8_t *labels; /* or NULL */
  uint32_t source_count;
  const char *source_names[FLM_MOST_SOURCES + 1];
};

static inline uint32_t
flm_cache_id (const FlmTokens *tokens, uint64_t index)
{
  const void *ids = tokens->ids;
  return tokens->header.id_size == sizeof (uint16_t) ? ((const uint16_t *)ids)[index]
                                                     : ((const uint32_t *)ids)[index];
}
