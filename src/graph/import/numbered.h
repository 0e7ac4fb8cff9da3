/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Matrices whose neurons are numbers

    Matrix Market, NumPy and SciPy give a square matrix and no labels.  Their readers share this.
    Only a neuron that some entry names is met, so the size that a file claims takes no memory.  */

#pragma once

#include "graph/import/connectome.h"

typedef struct
{
  FlmConnectome *connectome;
  uint64_t size;
  int64_t first_id;
  bool symmetric;
} FlmNumbered;

/* Fails unless the matrix is square.  */
bool flm_numbered_check_shape (int64_t rows, int64_t columns, GError **error);

/* Has the neuron tables read, and adds RECORD to the card.  MATRIX has its connectome and size, and
   the first id that is usual for its format.  */
bool flm_numbered_begin (FlmNumbered *matrix, json_t *record, GError **error);

/* ROW and COLUMN count from 0.  */
bool flm_numbered_add (const FlmNumbered *matrix, int64_t row, int64_t column, double value,
                       GError **error);
