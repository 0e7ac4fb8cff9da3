/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The oracle's attention

    A position's row holds its query, key and value, each cut into heads of
    @math{d} numbers.  In queries and keys, pair @math{i} of a head is rotated by
    @math{t \cdot 10000^{-2i/d}} at position @math{t}.  A head then gives
    @math{P V}, where @math{P} is the softmax of @math{Q K^T / \sqrt d} over the
    window that ends at each position.  */

#pragma once

#include "oracle/core.h"

typedef struct
{
  size_t width, heads, head_size, window;
  size_t start;      /* the position in the document at which the chunk begins */
  FlmChunk chunk;    /* zero before the first */
  size_t past;       /* positions kept from before it */
  gsl_matrix *cache; /* rotated rows: past + steps for each lane */
} FlmOracleAttention;

gsl_matrix *flm_oracle_attend (FlmOracleAttention *attention, const gsl_matrix *qkv,
                               FlmChunk chunk);
gsl_matrix *flm_oracle_attend_backward (const FlmOracleAttention *attention,
                                        const gsl_matrix *d_mixed);
