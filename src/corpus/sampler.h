/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The sampler

    Every window of @math{T + 1} ids inside a document is equally likely, among
    the documents of more than @math{T + 1} ids.  The stream depends on the
    cache, the batch, @math{T} and the seed, and on no model, so all conditions
    of a seed read the same text in the same order.

    A digest in progress cannot be saved, so a sampler is restored by drawing
    again from the start.  That also proves that the saved state was reachable.  */

#pragma once

#include "base/json.h"
#include "corpus/tokens.h"
#include "random/pcg64.h"

typedef struct
{
  uint32_t updates;
  FlmDigest stream; /* of each update's inputs, then its targets, as little-endian int64 */
  uint64_t presented_tokens;
  uint64_t presented_bytes; /* of the inputs */
  uint64_t scored_bytes;    /* of the targets after the burn-in */
  FlmPcg64 generator;
} FlmSamplerState;

typedef struct FlmSampler FlmSampler;

/* TOKENS must outlive it.  Fails if no document is long enough.  */
FlmSampler *flm_sampler_new (const FlmTokens *tokens, const FlmTraining *training, uint64_t seed,
                             GError **error);
void flm_sampler_free (FlmSampler *sampler);

/* The batch * (sequence + 1) ids of the next update, which last until the next call.  */
const uint32_t *flm_sampler_next (FlmSampler *sampler);

/* Draws until UPDATES have been drawn in all.  */
void flm_sampler_advance (FlmSampler *sampler, uint32_t updates);
FlmSamplerState flm_sampler_state (const FlmSampler *sampler);

/* Two states are equal when json_equal holds of these.  The keys are update,
   stream_sha256, presented_tokens, presented_bytes, scored_bytes and pcg64,
   which has NumPy's state, inc, has_uint32 and uinteger.  */
json_t *flm_sampler_state_to_json (const FlmSamplerState *state);

/* The documents that are long enough to take part; training sees no others.  */
FlmTextCount flm_sampler_reach (const FlmTokens *tokens, uint32_t sequence);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmSampler, flm_sampler_free)
