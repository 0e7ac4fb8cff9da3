/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Coverage passages by a rolling hash

    The documents in question are cut, without their white space, into passages
    of @math{w} bytes; the last reaches back so as to end with its document.  A
    window of @math{w} bytes then slides over the known text, and marks each
    passage whose hash it has.  A document shorter than @math{w} is one passage,
    which only an equal document matches.  So a shared stretch of @math{2w - 1}
    bytes is always noticed, wherever it lies.

    Passages are not compared again; two different ones agree by chance about once in
    @math{2^{64}} pairs.  */

#include "corpus/overlap.h"

#include "corpus/visible.h"

enum
{
  WHOLE_PASSAGE = 200, /* too long to recur by chance, even in formulaic text */
  CHUNK = 8192
};

/** Cutting gives each passage's hash and the bytes of the document that it
    accounts for, white space included.  */

typedef struct
{
  uint64_t hash;
  uint32_t bytes;
  uint32_t visible; /* those of them that are no white space */
} Passage;

/* The last WIDTH visible bytes of TEXT, or all that it has.  */
static uint64_t
hash_end (FlmText text, size_t width)
{
  size_t start = text.size;
  for (size_t visible = 0; start > 0 && visible < width;)
    visible += flm_is_visible ((uint8_t)text.bytes[--start]);
  uint64_t hash = 0;
  for (size_t i = start; i < text.size; i++)
    if (flm_is_visible ((uint8_t)text.bytes[i]))
      hash = flm_hash_extend (hash, (uint8_t)text.bytes[i]);
  return hash;
}

static Passage
cut_passage (FlmText text, size_t start, size_t width)
{
  uint8_t kept[WHOLE_PASSAGE + 1];
  size_t end = start, visible = 0;
  for (; end < text.size && visible < width; end++)
    {
      kept[visible] = (uint8_t)text.bytes[end];
      visible += flm_is_visible (kept[visible]);
    }
  Passage passage = { 0, (uint32_t)(end - start), (uint32_t)visible };
  if (visible < width && start > 0)
    passage.hash = hash_end (text, width);
  else
    for (size_t i = 0; i < visible; i++)
      passage.hash = flm_hash_extend (passage.hash, kept[i]);
  return passage;
}

/** The passages' hashes go in a table.  Nearly every window is in no passage, so
    a bit map, small enough for the processor's cache, is asked first.  */

typedef struct
{
  size_t width;
  GArray *passages;
  uint32_t bits;     /* the table has 2^bits slots, and the map 16 times as many bits */
  uint64_t *hashes;  /* 0 in a free slot */
  uint32_t *holders; /* the first known document that had the hash, or FLM_NOT_FOUND */
  uint8_t *map;
  FlmRollingHash rolling;
} Search;

static size_t
slot_of (const Search *search, uint64_t hash)
{
  size_t slot = (size_t)(hash >> (64 - search->bits));
  while (search->hashes[slot] != hash && search->hashes[slot] != 0)
    slot = (slot + 1) & (((size_t)1 << search->bits) - 1);
  return slot;
}

static void
add_passages (Search *search, FlmText text)
{
  for (size_t start = 0; start < text.size;)
    {
      const Passage passage = cut_passage (text, start, search->width);
      g_array_append_val (search->passages, passage);
      start += passage.bytes;
    }
}

static void
index_passages (Search *search)
{
  search->bits = MAX (14, g_bit_storage (search->passages->len / 2 * 3));
  const size_t slots = (size_t)1 << search->bits;
  search->hashes = g_new0 (uint64_t, slots);
  search->holders = memset (g_new (uint32_t, slots), 0xff, slots * sizeof (uint32_t));
  search->map = g_new0 (uint8_t, 2 * slots);
  for (size_t i = 0; i < search->passages->len; i++)
    {
      const uint64_t hash = g_array_index (search->passages, Passage, i).hash;
      const uint64_t bit = hash >> (60 - search->bits);
      search->hashes[slot_of (search, hash)] = hash;
      search->map[bit / 8] |= (uint8_t)(1 << bit % 8);
    }
  flm_rolling_hash_start (&search->rolling, search->width);
}

static void
mark (const Search *search, uint64_t hash, uint32_t document)
{
  const size_t slot = slot_of (search, hash);
  if (search->hashes[slot] == hash)
    search->holders[slot] = MIN (search->holders[slot], document);
}

/* Slides the window over the COUNT bytes at ENTERING, behind which its bytes lie.  */
static uint64_t
slide (const Search *search, const uint8_t *entering, size_t count, uint64_t hash,
       uint32_t document)
{
  const uint8_t *leaving = entering - search->width, *map = search->map;
  const uint32_t shift = 60 - search->bits;
  for (size_t i = 0; i < count; i++)
    {
      hash = flm_hash_roll (&search->rolling, hash, leaving[i], entering[i]);
      const uint64_t bit = hash >> shift;
      if (map[bit / 8] & 1 << bit % 8)
        mark (search, hash, document);
    }
  return hash;
}

static void
scan_document (const Search *search, FlmText text, uint32_t document)
{
  const size_t width = search->width;
  uint8_t kept[WHOLE_PASSAGE + CHUNK + 1];
  size_t start = 0, count = 0;
  uint64_t hash = 0;
  for (; start < text.size && count < width; start++)
    if (flm_is_visible ((uint8_t)text.bytes[start]))
      hash = flm_hash_extend (hash, kept[count++] = (uint8_t)text.bytes[start]);
  mark (search, hash, document);

  while (start < text.size)
    {
      count = 0;
      for (const size_t end = start + MIN (text.size - start, CHUNK); start < end; start++)
        {
          const uint8_t byte = (uint8_t)text.bytes[start];
          kept[width + count] = byte;
          count += flm_is_visible (byte);
        }
      hash = slide (search, kept + width, count, hash, document);
      memmove (kept, kept + count, width);
    }
}

/* DOCUMENTS of fewer than LEAST bytes get no passages.  */
static Search
search_run (const FlmDocuments *documents, const FlmDocuments *known, size_t width, size_t least)
{
  Search search = { .width = width, .passages = g_array_new (FALSE, FALSE, sizeof (Passage)) };
  for (size_t i = 0; i < flm_documents_count (documents); i++)
    if (flm_documents_text (documents, i).size >= least)
      add_passages (&search, flm_documents_text (documents, i));
  index_passages (&search);
  for (size_t i = 0; i < flm_documents_count (known); i++)
    scan_document (&search, flm_documents_text (known, i), (uint32_t)i);
  return search;
}

static void
search_clear (Search *search)
{
  g_array_unref (search->passages);
  g_free (search->hashes);
  g_free (search->holders);
  g_free (search->map);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Search, search_clear)

typedef struct
{
  size_t found; /* bytes */
  size_t visible;
  uint32_t holder; /* of the first passage */
} Coverage;

/* How much was found of the next document, of SIZE bytes, whose passages begin at *NEXT.  */
static Coverage
cover (const Search *search, size_t size, size_t *next)
{
  Coverage coverage = { 0 };
  for (size_t start = 0; start < size;)
    {
      const Passage passage = g_array_index (search->passages, Passage, (*next)++);
      const uint32_t holder = search->holders[slot_of (search, passage.hash)];
      if (start == 0)
        coverage.holder = holder;
      coverage.found += holder != FLM_NOT_FOUND ? passage.bytes : 0;
      coverage.visible += passage.visible;
      start += passage.bytes;
    }
  return coverage;
}

FlmOverlap
flm_overlap_measure (const FlmDocuments *documents, const FlmDocuments *known)
{
  g_auto (Search) search = search_run (documents, known, FLM_OVERLAP_PASSAGE, 0);
  FlmOverlap overlap = { 0 };
  for (size_t i = 0, next = 0; i < flm_documents_count (documents); i++)
    {
      const size_t size = flm_documents_text (documents, i).size;
      const Coverage coverage = cover (&search, size, &next);
      overlap.documents += coverage.found == size;
      overlap.bytes += coverage.found;
    }
  overlap.share = (double)overlap.bytes / (double)flm_documents_size (documents);
  return overlap;
}

GArray *
flm_overlap_find_whole (const FlmDocuments *documents, const FlmDocuments *known, size_t least)
{
  g_auto (Search) search = search_run (documents, known, WHOLE_PASSAGE, least);
  GArray *repeats = g_array_new (FALSE, FALSE, sizeof (FlmRepeat));
  for (size_t i = 0, next = 0; i < flm_documents_count (documents); i++)
    {
      const size_t size = flm_documents_text (documents, i).size;
      if (size < least)
        continue;
      const Coverage coverage = cover (&search, size, &next);
      if (coverage.found == size && coverage.visible >= least)
        g_array_append_vals (repeats, &((const FlmRepeat){ i, coverage.holder }), 1);
    }
  return repeats;
}

uint32_t *
flm_overlap_locate (const GArray *passages, const GArray *known, size_t width)
{
  g_auto (Search) search
      = { .width = width, .passages = g_array_new (FALSE, FALSE, sizeof (Passage)) };
  for (guint i = 0; i < passages->len; i++)
    add_passages (&search, g_array_index (passages, FlmText, i));
  index_passages (&search);
  for (guint i = 0; i < known->len; i++)
    scan_document (&search, g_array_index (known, FlmText, i), i);
  uint32_t *holders = g_new (uint32_t, passages->len + 1);
  for (guint i = 0; i < passages->len; i++)
    holders[i]
        = search.holders[slot_of (&search, g_array_index (search.passages, Passage, i).hash)];
  return holders;
}
