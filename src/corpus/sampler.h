/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The sampler

    Every window of @math{T + 1} ids inside a document is equally likely, among the documents of
    more than @math{T + 1} ids.  That passes over shorter documents, and sees little of those that
    are barely longer.  So if the shorter ones hold over a ten-thousandth of all ids, the documents
    are read end to end instead, with their boundaries, and every window of that is equally likely.
    Each document is then read in proportion to its length.

    The stream depends on the
    cache, the batch, @math{T} and the seed, and on no model, so all conditions
    of a seed read the same text in the same order.

    A digest in progress cannot be saved, so a sampler is restored by drawing
    again from the start.  That also proves that the saved state was reachable.  */

#pragma once

#include "base/record.h"
#include "corpus/tokens.h"
#include "random/pcg64.h"

typedef struct FlmSampler FlmSampler;

/* TOKENS must outlive it.  Fails if they hold no window.  */
FlmSampler *flm_sampler_new (const FlmTokens *tokens, FlmWindows windows, uint64_t seed,
                             GError **error);
void flm_sampler_free (FlmSampler *sampler);

/* The batch * (sequence + 1) ids of the next update, which last until the next call.  */
const uint32_t *flm_sampler_next (FlmSampler *sampler);

/* Draws until UPDATES have been drawn in all.  */
void flm_sampler_advance (FlmSampler *sampler, uint32_t updates);

/* Where a sampler stands.  The stream is each update's inputs, then its targets, as little-endian
   int64.  Presented are the inputs, and scored the targets after the burn-in.  The generator's
   members have NumPy's names.  */
/* clang-format off */
FLM_RECORD (FlmPcg64Record,
  (FlmString, state, ONE),
  (FlmString, inc, ONE),
  (uint32_t, has_uint32, ONE),
  (uint32_t, uinteger, ONE))

FLM_RECORD (FlmSamplerRecord,
  (uint32_t, update, ONE),
  (FlmDigest, stream_sha256, ONE),
  (uint64_t, presented_tokens, ONE),
  (uint64_t, presented_bytes, ONE),
  (uint64_t, scored_bytes, ONE),
  (FlmPcg64Record, pcg64, ONE))
/* clang-format on */

/* The strings of the result belong to ARENA.  */
FlmSamplerRecord flm_sampler_record (const FlmSampler *sampler, FlmArena *arena);

/* The documents that take part; training sees no others.  */
FlmTextCount flm_sampler_reach (const FlmTokens *tokens, FlmWindows windows);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmSampler, flm_sampler_free)
