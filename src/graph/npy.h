/* SPDX-License-Identifier: GPL-3.0-or-later */

/** NumPy arrays

    A @file{.npy} file is a signature, a version, the length of a header, the header, which is a
    Python dictionary, and the elements.  Only vectors of numbers are read.  */

#pragma once

#include "graph/graph.h"

typedef struct
{
  char kind; /* 'i' signed, 'u' unsigned or 'f' real */
  bool big_endian;
  uint32_t width;
  uint32_t count;
  const uint8_t *data; /* within the file */
} FlmNpy;

/* No vector within the limits of a graph has a larger file.  */
#define FLM_NPY_LIMIT (UINT64_C (8) * FLM_MAX_EDGES + 65536)

bool flm_npy_parse (const uint8_t *file, size_t size, FlmNpy *vector, GError **error);

/* Converts VECTOR into ARRAY, which is as long.  An integer that does not fit is an error.  */
bool flm_npy_convert (const FlmNpy *vector, FlmGraphArray array, GError **error);

/* What precedes the bytes of ARRAY in its file.  */
GString *flm_npy_header (FlmGraphArray array);
