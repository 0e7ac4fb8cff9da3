/* SPDX-License-Identifier: GPL-3.0-or-later */

/** A binary heap

    Fitting and encoding both want the best merge next.  Entries come out in
    rising order of key, and then of tie.  */

#pragma once

#include "base/error.h"

typedef struct
{
  uint64_t key, tie;
} FlmHeapEntry;

/* All zeros is an empty heap.  Free the entries with g_free.  */
typedef struct
{
  FlmHeapEntry *entries;
  size_t count, capacity;
} FlmHeap;

static inline bool
flm_heap_precedes (FlmHeapEntry first, FlmHeapEntry second)
{
  return (first.key < second.key) | ((first.key == second.key) & (first.tie < second.tie));
}

static inline void
flm_heap_raise (FlmHeap *heap, size_t hole, FlmHeapEntry entry)
{
  for (; hole > 0 && flm_heap_precedes (entry, heap->entries[(hole - 1) / 2]);
       hole = (hole - 1) / 2)
    heap->entries[hole] = heap->entries[(hole - 1) / 2];
  heap->entries[hole] = entry;
}

static inline void
flm_heap_push (FlmHeap *heap, FlmHeapEntry entry)
{
  if (heap->count == heap->capacity)
    {
      heap->capacity = 2 * heap->capacity + 64;
      heap->entries = g_renew (FlmHeapEntry, heap->entries, heap->capacity);
    }
  flm_heap_raise (heap, heap->count++, entry);
}

/* The heap is not empty.  */
static inline FlmHeapEntry
flm_heap_pop (FlmHeap *heap)
{
  FlmHeapEntry *entries = heap->entries;
  const FlmHeapEntry first = entries[0], last = entries[--heap->count];
  size_t hole = 0;
  for (size_t child = 1; child < heap->count; hole = child, child = 2 * hole + 1)
    {
      child += flm_heap_precedes (entries[child + 1], entries[child]);
      entries[hole] = entries[child];
    }
  flm_heap_raise (heap, hole, last);
  return first;
}
