/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The byte n-gram

    The plainest baseline counts bytes.  It has no seed, tokenizer or gradient.
    Its symbols are the 256 bytes, an opening one that is only ever context, and
    a closing one that is counted and never scored.  Without context,
    @math{p = (c + 0.1) / (n + 25.8)} for a symbol seen @math{c} times in
    @math{n}.  Each longer context that training saw, @math{n} times with
    @math{t} distinct followers, refines that to
    @math{p' = (c + s t p) / (n + s t)}.  The strength @math{s} is chosen on
    validation text.

    As tensors, the model is @code{ngram.strength}, a float64 scalar, and for
    each length @math{k} of context from 0, @code{ngram.counts.@var{k}}: int64
    rows of a key and its count, in rising order of key.  A key is the
    @math{k + 1} symbols as digits in base 512, the oldest first.  */

#pragma once

#include "base/tensors.h"
#include "spec/settings.h"

enum
{
  FLM_NGRAM_OPEN = 256,
  FLM_NGRAM_CLOSE = 257,
  FLM_NGRAM_SYMBOLS = 258
};

typedef struct FlmNgram FlmNgram;

/* Counts DOCUMENTS, of which there is at least one, with contexts of up to
   CONTEXT symbols.  The strength is 1 until it is chosen.  */
FlmNgram *flm_ngram_count (GBytes *const *documents, size_t count, uint32_t context);

/* Takes the best of 0.25, 1 and 4, the earliest on a tie, on the first
   floor (QUOTA / COUNT) bytes of each document, and returns it.  */
double flm_ngram_choose_strength (FlmNgram *model, GBytes *const *documents, size_t count,
                                  uint64_t quota);

/* What a checkpoint stores.  The same text gives the same bits everywhere.  */
const FlmTensors *flm_ngram_tensors (const FlmNgram *model);

/* From SOURCE, which may hold other tensors too.  Fails on a missing or
   malformed table.  */
FlmNgram *flm_ngram_load (const FlmTensors *source, uint32_t context, GError **error);
void flm_ngram_free (FlmNgram *model);

/* The loss of a document, or of a prefix of one, in nats.  If BY_BYTE is not
   NULL it gets the loss of each byte.  Threads may share a model.  */
double flm_ngram_score (const FlmNgram *model, const void *bytes, size_t length, double *by_byte);

/* The probability of each symbol after a document's first LENGTH bytes.  */
void flm_ngram_predict (const FlmNgram *model, const void *bytes, size_t length,
                        double probabilities[FLM_NGRAM_SYMBOLS]);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmNgram, flm_ngram_free)
