/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Grouping by sampled shingles

    A @dfn{shingle} is a window of visible bytes.  Those with a low hash are a document's
    @dfn{sample}; as the choice depends on the content alone, shared text gives shared samples.  The
    shorter a document, the more of its shingles are taken.

    Documents come in turn, the longest first.  A table gives each shingle to the group of the first
    document that had it.  A document joins the group that owns most of its sample, if that is over
    a third of the sample and more than nobody owns.  Groups never merge, so a quotation cannot tie
    two long texts together.

    Text that most documents share, such as a licence, is @dfn{boilerplate} and says nothing about
    which are copies.  It is found in a few evenly spaced documents, and left out of every sample.
    Documents that are three quarters boilerplate form one group.  */

#include "corpus/copies.h"

#include "corpus/visible.h"

#define NOBODY UINT32_MAX
#define BOILERPLATE (UINT32_MAX - 1)

enum
{
  SPARSEST = 16,      /* one shingle in so many is sampled of a long document */
  MOST_SAMPLE = 64,   /* shingles of a short one, if memory allows */
  LEAST_EVIDENCE = 4, /* shingles, below which only equality counts */
  LEAST_PROBES = 8,
  MOST_PROBES = 64
};

typedef struct
{
  uint32_t check; /* some bits of the hash; 0 in a free slot */
  uint32_t owner;
} Slot;

typedef struct
{
  uint64_t hash;
  Slot *slot;
} Shingle;

typedef struct
{
  const FlmDocuments *documents;
  size_t width;
  uint64_t sample_size; /* that a short document should have */
  FlmRollingHash rolling;
  Slot *slots;
  size_t slot_count, free_slots;
  Slot overflow;
  GByteArray *visible;
  GArray *sample; /* of Shingle, from the present document */
  uint32_t *votes;
  uint32_t boilerplate_group;
} Grouper;

/* The greatest hash in the sample of a document.  */
static uint64_t
hash_limit (const Grouper *grouper, uint32_t document)
{
  const uint64_t size = flm_documents_text (grouper->documents, document).size;
  return size <= grouper->sample_size
             ? UINT64_MAX
             : MAX (UINT64_MAX / size * grouper->sample_size, UINT64_MAX / SPARSEST);
}

static uint64_t
scramble (uint64_t hash)
{
  hash = (hash ^ hash >> 32) * FLM_HASH_FACTOR;
  return hash ^ hash >> 29;
}

static size_t
home_of (const Grouper *grouper, uint64_t hash)
{
  return (size_t)((scramble (hash) >> 32) * grouper->slot_count >> 32);
}

/* Enters HASH if it is new.  The table has room for half as many again as are expected.  */
static Slot *
slot_of (Grouper *grouper, uint64_t hash)
{
  const uint32_t check = (uint32_t)scramble (hash) | 1;
  size_t place = home_of (grouper, hash);
  while (grouper->slots[place].check != check && grouper->slots[place].check != 0)
    place = place + 1 < grouper->slot_count ? place + 1 : 0;
  Slot *slot = &grouper->slots[place];
  if (slot->check == check)
    return slot;
  if (grouper->free_slots > grouper->slot_count / 16)
    grouper->free_slots--;
  else
    slot = &grouper->overflow;
  *slot = (Slot){ check, NOBODY };
  return slot;
}

/* Samples DOCUMENT, and gives the slot of its whole text.  */
static Slot *
take_sample (Grouper *grouper, uint32_t document)
{
  const FlmText text = flm_documents_text (grouper->documents, document);
  uint8_t *visible = g_byte_array_set_size (grouper->visible, (guint)text.size)->data;
  size_t size = 0;
  for (size_t i = 0; i < text.size; i++)
    {
      visible[size] = (uint8_t)text.bytes[i];
      size += flm_is_visible ((uint8_t)text.bytes[i]);
    }
  const size_t width = grouper->width;
  const uint64_t limit = hash_limit (grouper, document);
  GArray *sample = g_array_set_size (grouper->sample, 0);
  uint64_t whole = 0, window = 0, last = 0;
  for (size_t i = 0; i < size; i++)
    {
      whole = flm_hash_extend (whole, visible[i]);
      window = i < width
                   ? whole
                   : flm_hash_roll (&grouper->rolling, window, visible[i - width], visible[i]);
      if (window <= limit && i + 1 >= width && window != last)
        {
          __builtin_prefetch (&grouper->slots[home_of (grouper, window)]);
          g_array_append_vals (sample, &(const Shingle){ .hash = last = window }, 1);
        }
    }
  for (Shingle *shingle = &g_array_index (sample, Shingle, 0), *end = shingle + sample->len;
       shingle < end; shingle++)
    shingle->slot = slot_of (grouper, shingle->hash);
  return slot_of (grouper, ~whole);
}

/** While boilerplate is sought, a slot's owner counts the probes that had the shingle, and its low
    byte is the last of them.  */

static void
mark_boilerplate (Grouper *grouper)
{
  const size_t count = flm_documents_count (grouper->documents);
  const uint32_t probes = count < LEAST_PROBES ? 0 : (uint32_t)MIN (count, MOST_PROBES);
  for (uint32_t probe = 0; probe < probes; probe++)
    {
      take_sample (grouper, (uint32_t)(probe * count / probes));
      for (guint i = 0; i < grouper->sample->len; i++)
        {
          uint32_t *owner = &g_array_index (grouper->sample, Shingle, i).slot->owner;
          if (*owner == NOBODY || (*owner & 0xff) != probe)
            *owner = (*owner == NOBODY ? 1 : (*owner >> 8) + 1) << 8 | probe;
        }
    }
  for (Slot *slot = grouper->slots; slot < grouper->slots + grouper->slot_count; slot++)
    if (slot->check)
      slot->owner = slot->owner != NOBODY && slot->owner >> 8 > probes / 2 ? BOILERPLATE : NOBODY;
}

static uint32_t
owner_at (const Grouper *grouper, guint index)
{
  return g_array_index (grouper->sample, Shingle, index).slot->owner;
}

static uint32_t
commonest_owner (const Grouper *grouper)
{
  uint32_t commonest = NOBODY, most = 0;
  for (guint i = 0; i < grouper->sample->len; i++)
    if (owner_at (grouper, i) < BOILERPLATE && ++grouper->votes[owner_at (grouper, i)] > most)
      most = grouper->votes[commonest = owner_at (grouper, i)];
  for (guint i = 0; i < grouper->sample->len; i++)
    if (owner_at (grouper, i) < BOILERPLATE)
      grouper->votes[owner_at (grouper, i)] = 0;
  return commonest;
}

/** A group's first document is its longest, and has the sparsest sample.  Only shingles that it
    would have taken can be compared.  */

static uint32_t
choose_group (Grouper *grouper, uint32_t document)
{
  const uint32_t group = commonest_owner (grouper);
  const uint64_t limit = group == NOBODY ? 0 : hash_limit (grouper, group);
  size_t boilerplate = 0, compared = 0, shared = 0, unseen = 0;
  for (guint i = 0; i < grouper->sample->len; i++)
    if (owner_at (grouper, i) == BOILERPLATE)
      boilerplate++;
    else if (g_array_index (grouper->sample, Shingle, i).hash <= limit)
      {
        compared++;
        shared += owner_at (grouper, i) == group;
        unseen += owner_at (grouper, i) == NOBODY;
      }
  if (boilerplate >= LEAST_EVIDENCE && 4 * boilerplate >= 3 * (size_t)grouper->sample->len)
    return grouper->boilerplate_group == NOBODY ? grouper->boilerplate_group = document
                                                : grouper->boilerplate_group;
  return shared >= LEAST_EVIDENCE && shared > unseen && 3 * shared > compared ? group : document;
}

static uint32_t
place_document (Grouper *grouper, uint32_t document)
{
  Slot *whole = take_sample (grouper, document);
  const uint32_t group
      = whole->owner < BOILERPLATE ? whole->owner : choose_group (grouper, document);
  whole->owner = group;
  for (guint i = 0; i < grouper->sample->len; i++)
    if (owner_at (grouper, i) == NOBODY)
      g_array_index (grouper->sample, Shingle, i).slot->owner = group;
  return group;
}

/* ORDER has each document's index in its low half.  */
static uint32_t *
group_by_width (const FlmDocuments *documents, const uint64_t *order, size_t width)
{
  const size_t count = flm_documents_count (documents);
  const uint64_t affordable = MAX (flm_documents_size (documents) / 8, 1 << 24) / count;
  Grouper grouper = { .documents = documents,
                      .width = width,
                      .sample_size = CLAMP (affordable, 1, MOST_SAMPLE),
                      .boilerplate_group = NOBODY };
  size_t expected = 1024;
  for (size_t i = 0; i < count; i++)
    {
      const size_t size = flm_documents_text (documents, i).size;
      expected += 1 + MAX (size / SPARSEST, MIN (size, grouper.sample_size));
    }
  grouper.slot_count = grouper.free_slots = MIN (expected + expected / 2, UINT32_MAX);
  g_autofree Slot *slots = grouper.slots = g_new0 (Slot, grouper.slot_count);
  g_autofree uint32_t *votes = grouper.votes = g_new0 (uint32_t, count);
  g_autoptr (GByteArray) visible = grouper.visible = g_byte_array_new ();
  g_autoptr (GArray) sample = grouper.sample
      = g_array_sized_new (FALSE, FALSE, sizeof (Shingle), 1);
  flm_rolling_hash_start (&grouper.rolling, width);
  mark_boilerplate (&grouper);
  uint32_t *groups = g_new (uint32_t, count);
  for (size_t i = 0; i < count; i++)
    groups[(uint32_t)order[i]] = place_document (&grouper, (uint32_t)order[i]);
  return groups;
}

static bool
has_majority (const uint32_t *groups, size_t count)
{
  g_autofree uint32_t *sizes = g_new0 (uint32_t, count);
  for (size_t i = 0; i < count; i++)
    if (++sizes[groups[i]] > count / 2)
      return true;
  return false;
}

static int
compare_keys (const void *first, const void *second)
{
  const uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
  return (a > b) - (a < b);
}

/** Narrow shingles tolerate the most edits, but in formulaic text every document has them all.  So
    if one group takes most documents, wider ones are tried, and kept if they tell those apart.  */

uint32_t *
flm_copies_group (const FlmDocuments *documents)
{
  static const size_t widths[] = { 16, 48, 200 };
  const size_t count = flm_documents_count (documents);
  g_autofree uint64_t *order = g_new (uint64_t, count);
  for (size_t i = 0; i < count; i++)
    order[i] = (uint64_t)(UINT32_MAX - flm_documents_text (documents, i).size) << 32 | i;
  qsort (order, count, sizeof *order, compare_keys);
  g_autofree uint32_t *narrowest = NULL;
  for (size_t i = 0; i < G_N_ELEMENTS (widths); i++)
    {
      g_autofree uint32_t *groups = group_by_width (documents, order, widths[i]);
      if (!has_majority (groups, count))
        return g_steal_pointer (&groups);
      if (!narrowest)
        narrowest = g_steal_pointer (&groups);
    }
  return g_steal_pointer (&narrowest);
}
