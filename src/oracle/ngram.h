/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The oracle's n-gram

    It reads a checkpoint's counts and applies the model's formula to them, byte by byte.  It counts
    nothing itself: the audit checks the counts by replay.  */

#pragma once

#include "base/tensors.h"

/* Sets NLL[i] to the loss of the bytes of DOCUMENTS[i], in nats, under the
   counts and the strength in CHECKPOINT.  Fails if a tensor is missing or has
   another layout.  */
bool flm_oracle_ngram_score (const FlmTensors *checkpoint, uint32_t context,
                             GBytes *const *documents, size_t count, double *nll, GError **error);
