/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Open addressing

    A slot holds an entry's size and a key.  Up to eight bytes, size and key
    determine the entry, so most words are found in one cache line and without a
    comparison of bytes.  The table is at most half full.  No result depends on
    the hash.  */

#include "corpus/lexicon.h"

typedef struct
{
  uint64_t key;
  uint32_t size; /* 0 in a free slot */
  uint32_t number;
} Slot;

struct FlmLexicon
{
  Slot *slots;
  uint32_t bits; /* there are 2^bits slots */
  GString *bytes;
  GArray *bounds; /* entry i lies between the offsets i and i + 1 */
};

static inline uint64_t
load (const char *bytes, size_t size)
{
  uint64_t value = 0;
  memcpy (&value, bytes, size);
  return value;
}

static inline uint64_t
mix (uint64_t value)
{
  return (value ^ value >> 29) * 0x9e3779b97f4a7c15;
}

static inline uint64_t
key_of (FlmText entry)
{
  const char *bytes = entry.bytes;
  const size_t size = entry.size;
  if (size < 4)
    return load (bytes, 1) | load (bytes + size / 2, 1) << 8 | load (bytes + size - 1, 1) << 16;
  if (size <= 8)
    return load (bytes, 4) | load (bytes + size - 4, 4) << 32;
  uint64_t key = load (bytes + size - 8, 8);
  for (size_t i = 0; i + 8 < size; i += 8)
    key = mix (key) + load (bytes + i, 8);
  return key;
}

static inline size_t
home_of (const FlmLexicon *lexicon, uint64_t key, size_t size)
{
  return (size_t)(mix (key + size) >> (64 - lexicon->bits));
}

static inline size_t
next_slot (const FlmLexicon *lexicon, size_t slot)
{
  return (slot + 1) & (((size_t)1 << lexicon->bits) - 1);
}

FlmLexicon *
flm_lexicon_new (void)
{
  FlmLexicon *lexicon = g_new (FlmLexicon, 1);
  lexicon->bits = 8;
  lexicon->slots = g_new0 (Slot, (size_t)1 << lexicon->bits);
  lexicon->bytes = g_string_new (NULL);
  lexicon->bounds = g_array_new (FALSE, FALSE, sizeof (size_t));
  g_array_append_val (lexicon->bounds, lexicon->bytes->len);
  return lexicon;
}

void
flm_lexicon_free (FlmLexicon *lexicon)
{
  g_free (lexicon->slots);
  g_string_free (lexicon->bytes, TRUE);
  g_array_unref (lexicon->bounds);
  g_free (lexicon);
}

FlmText
flm_lexicon_entry (const FlmLexicon *lexicon, uint32_t number)
{
  const size_t *bounds = &g_array_index (lexicon->bounds, size_t, number);
  return (FlmText){ lexicon->bytes->str + bounds[0], bounds[1] - bounds[0] };
}

uint32_t
flm_lexicon_count (const FlmLexicon *lexicon)
{
  return lexicon->bounds->len - 1;
}

size_t
flm_lexicon_size (const FlmLexicon *lexicon)
{
  return lexicon->bytes->len;
}

uint32_t
flm_lexicon_find (const FlmLexicon *lexicon, FlmText entry)
{
  const uint64_t key = key_of (entry);
  for (size_t i = home_of (lexicon, key, entry.size);; i = next_slot (lexicon, i))
    {
      const Slot slot = lexicon->slots[i];
      if (slot.size == 0)
        return FLM_ABSENT;
      if (slot.key == key && slot.size == entry.size
          && (entry.size <= 8
              || memcmp (flm_lexicon_entry (lexicon, slot.number).bytes, entry.bytes, entry.size)
                     == 0))
        return slot.number;
    }
}

static void
insert (FlmLexicon *lexicon, Slot slot)
{
  size_t i = home_of (lexicon, slot.key, slot.size);
  while (lexicon->slots[i].size != 0)
    i = next_slot (lexicon, i);
  lexicon->slots[i] = slot;
}

static void
grow (FlmLexicon *lexicon)
{
  g_autofree Slot *old = lexicon->slots;
  const size_t count = (size_t)1 << lexicon->bits++;
  lexicon->slots = g_new0 (Slot, 2 * count);
  for (size_t i = 0; i < count; i++)
    if (old[i].size != 0)
      insert (lexicon, old[i]);
}

uint32_t
flm_lexicon_add (FlmLexicon *lexicon, FlmText entry)
{
  const uint32_t number = flm_lexicon_count (lexicon);
  if (number >> (lexicon->bits - 1) != 0)
    grow (lexicon);
  insert (lexicon, (Slot){ key_of (entry), (uint32_t)entry.size, number });
  g_string_append_len (lexicon->bytes, entry.bytes, (gssize)entry.size);
  g_array_append_val (lexicon->bounds, lexicon->bytes->len);
  return number;
}
