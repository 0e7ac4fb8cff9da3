/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Laying out a sparse matrix

    Each engine has its own shape of slice.  Within a row the entries always keep the order in which
    they are given, and the padding adds zeros, so the shape changes no sum.  */

#pragma once

#include "kernel/memory.h"

typedef struct
{
  FlmSlices slices;
  const uint32_t *entry; /* where each edge's weight lies, in the order of ORDER */
  size_t entries;
} FlmSliced;

/* The matrix with edge e of GRAPH in row ROW[e] and column COLUMN[e], and a MULTIPLE of entries in
   each slice.  ORDER lists the edges in the order of summation.  */
FlmSliced flm_sliced (FlmMemory *memory, const FlmGraph *graph, const uint32_t *row,
                      const uint32_t *column, const uint32_t *order, size_t multiple);
