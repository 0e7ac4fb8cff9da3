/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Laying out a sparse matrix

    The layout depends on the graph alone, not on the machine, so the order of
    every sum does too.  */

#pragma once

#include "model/core.h"

typedef struct
{
  uint32_t *first, *source;
  uint8_t *row;
  float *weight;
  uint32_t *entry; /* where each edge's weight lies */
  size_t rows;     /* the neurons, rounded up to whole lanes */
  size_t entries, multiple;
} FlmSliced;

/* Takes the memory for the matrix that has edge e in row ROW[e], with
   a MULTIPLE of entries in each slice.  */
FlmSliced flm_sliced (FlmPass *pass, const uint32_t *row, size_t multiple);

/* ORDER lists the edges in the order in which their weights will be given.  */
void flm_sliced_arrange (FlmSliced *matrix, const uint32_t *row, const uint32_t *column,
                         const uint32_t *order, size_t edges);

/* The span that begins at neuron FIRST.  */
FlmSlices flm_sliced_span (const FlmSliced *matrix, size_t first);
