/* SPDX-License-Identifier: GPL-3.0-or-later */

/** NumPy arrays

    A @file{.npy} file is a signature, a version, the length of a header, the header, which is a
    Python dictionary, and the elements.  Numbers and text of fixed width are read, in up to two
    dimensions.  Python objects are not: they would need its @code{pickle}.  */

#pragma once

#include "graph/graph.h"

typedef struct
{
  char kind; /* 'b' Boolean, 'i' signed, 'u' unsigned, 'f' real, 'S' bytes or 'U' Unicode */
  bool big_endian, column_major;
  uint32_t width; /* in bytes */
  uint32_t dimensions, shape[2];
  uint32_t count;
  const uint8_t *data; /* within the file */
} FlmNpy;

/* No array within the limits of a graph has a larger file.  */
#define FLM_NPY_LIMIT (8U * FLM_MAX_EDGES + 65536)
#define FLM_NPY_SIGNATURE "\x93NUMPY"

bool flm_npy_parse (const uint8_t *file, size_t size, FlmNpy *array, GError **error);

/* The same for the array NAME among the MEMBERS that flm_zip_read gave, which must be a vector of
   one of the KINDS.  */
bool flm_npy_vector (GHashTable *members, const char *name, const char *kinds, FlmNpy *vector,
                     GError **error);

#define FLM_NPY_INTEGERS "iu"
#define FLM_NPY_REALS "f"
#define FLM_NPY_NUMBERS "biuf"
#define FLM_NPY_TEXT "SU"

/* An element.  Unsigned 64-bit integers keep their bits, so that ids stay distinct.  Any kind of
   number can be read as a real.  Text comes as UTF-8, or NULL if it is none.  */
int64_t flm_npy_integer (const FlmNpy *array, size_t index);
double flm_npy_real (const FlmNpy *array, size_t index);
char *flm_npy_text (const FlmNpy *array, size_t index);

/* What precedes the elements in a file.  TYPE and SHAPE are as NumPy prints them: "<f4",
   "(3,)".  */
GString *flm_npy_header (const char *type, const char *shape);

/* A whole file: a vector of TEXTS, which are UTF-8.  */
GString *flm_npy_of_texts (const GPtrArray *texts);
