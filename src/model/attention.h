/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Attention over a sliding window

    A position attends to itself and to the @code{window - 1} before it, with
    rotary positions on queries and keys.  */

#pragma once

#include "model/core.h"

typedef struct FlmAttention FlmAttention;

FlmAttention *flm_attention_build (FlmPass *pass);
void flm_attention_reset_lane (FlmAttention *attention, size_t lane);

/* From a row of queries, keys and values for each token to a row of MIXED values.  */
void flm_attention_forward (FlmAttention *attention, const FlmBatch *batch, const float *qkv,
                            float *mixed);
void flm_attention_backward (FlmAttention *attention, const FlmBatch *batch, const float *d_mixed,
                             float *d_qkv);
