/* SPDX-License-Identifier: GPL-3.0-or-later */

/** A diagonal block of the weights

    The weights among the neurons of one strong component, laid out for the thousands of products
    with a vector that an eigenvalue iteration takes.  The block numbers its neurons in an order of
    its own, which changes no eigenvalue.  */

#pragma once

#include "graph/components.h"

#include <gsl/gsl_matrix_double.h>

enum
{
  FLM_BLOCK_LANES = 8
};

/* One input of each of the rows of a slice.  */
typedef struct
{
  uint32_t source[FLM_BLOCK_LANES];
  float weight[FLM_BLOCK_LANES];
} FlmBlockColumn;

typedef struct
{
  uint32_t size;
  double bound;    /* the largest sum of moduli in a row, which no eigenvalue exceeds */
  uint32_t *start; /* of each slice in columns */
  FlmBlockColumn *columns;
} FlmBlock;

/* INPUTS groups the edges by row.  PLACE is room for a number for each neuron of the graph.  */
FlmBlock flm_block_cut (const FlmGraph *graph, const FlmGroups *inputs,
                        const FlmComponents *components, uint32_t label, uint32_t *place);
void flm_block_clear (FlmBlock *block);

/* PRODUCT = FACTOR BLOCK VECTOR.  */
void flm_block_multiply (const FlmBlock *block, double factor, const double *vector,
                         double *product);

/* Adds BLOCK to a square MATRIX of its size.  */
void flm_block_add_to (const FlmBlock *block, gsl_matrix *matrix);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlmBlock, flm_block_clear)
