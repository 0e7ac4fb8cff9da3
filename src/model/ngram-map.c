/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Probing and growing

    A key's first slot comes from the high bits of a hash, and the table doubles as it fills.  */

#include "model/ngram-map.h"

static size_t
capacity (const FlmNgramMap *map)
{
  return (size_t)1 << map->bits;
}

static FlmNgramMap
map_of_size (uint32_t bits)
{
  return (FlmNgramMap){ .bits = bits, .slots = g_new0 (FlmNgramSlot, (size_t)1 << bits) };
}

FlmNgramMap
flm_ngram_map_new (void)
{
  return map_of_size (4);
}

/* KEY's slot, or the empty one where it would go.  */
static FlmNgramSlot *
probe (const FlmNgramMap *map, uint64_t key)
{
  const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  size_t index = (size_t)((key * golden_ratio) >> (64 - map->bits));
  while (map->slots[index].value != 0 && map->slots[index].key != key)
    index = (index + 1) & (capacity (map) - 1);
  return &map->slots[index];
}

static void
grow (FlmNgramMap *map)
{
  FlmNgramMap larger = map_of_size (map->bits + 1);
  for (size_t i = 0; i < capacity (map); i++)
    if (map->slots[i].value != 0)
      *probe (&larger, map->slots[i].key) = map->slots[i];
  larger.used = map->used;
  g_free (map->slots);
  *map = larger;
}

void
flm_ngram_map_add (FlmNgramMap *map, uint64_t key, uint64_t amount)
{
  FlmNgramSlot *slot = probe (map, key);
  const bool is_new = slot->value == 0;
  *slot = (FlmNgramSlot){ key, slot->value + amount };
  if (is_new && ++map->used > capacity (map) / 2)
    grow (map);
}

uint64_t
flm_ngram_map_get (const FlmNgramMap *map, uint64_t key)
{
  return probe (map, key)->value;
}

static int
compare_keys (const void *first, const void *second)
{
  const uint64_t left = ((const FlmNgramSlot *)first)->key;
  const uint64_t right = ((const FlmNgramSlot *)second)->key;
  return (left > right) - (left < right);
}

void
flm_ngram_map_sort (FlmNgramMap *map)
{
  size_t front = 0;
  for (size_t i = 0; i < capacity (map); i++)
    if (map->slots[i].value != 0)
      map->slots[front++] = map->slots[i];
  qsort (map->slots, front, sizeof *map->slots, compare_keys);
}
