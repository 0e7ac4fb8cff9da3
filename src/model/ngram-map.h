/* SPDX-License-Identifier: GPL-3.0-or-later */

/** A map of n-grams

    Counting looks up a key for every byte of a corpus.  GLib's table would need
    a pointer and an allocation for each 64-bit key; this one holds them in
    place, probes linearly, and is at most half full.  */

#pragma once

#include "base/error.h"

typedef struct
{
  uint64_t key;
  uint64_t value; /* 0 in an empty slot */
} FlmNgramSlot;

typedef struct
{
  uint32_t bits; /* there are 2^bits slots */
  size_t used;
  FlmNgramSlot *slots;
} FlmNgramMap;

FlmNgramMap flm_ngram_map_new (void);

/* AMOUNT is positive.  */
void flm_ngram_map_add (FlmNgramMap *map, uint64_t key, uint64_t amount);

/* 0 if KEY was never added.  */
uint64_t flm_ngram_map_get (const FlmNgramMap *map, uint64_t key);

/* Moves the used slots to the front, in rising order of key.  That ends the map's use as one.  */
void flm_ngram_map_sort (FlmNgramMap *map);
