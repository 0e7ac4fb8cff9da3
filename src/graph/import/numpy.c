/* SPDX-License-Identifier: GPL-3.0-or-later */

/** NumPy's and SciPy's matrices

    @code{numpy.save} writes a dense matrix.  @code{scipy.sparse.save_npz} writes its @code{format},
    its @code{shape} and its @code{data}, and the entries' places: as @code{row} and @code{col}
    (COO), or as @code{indices} that @code{indptr} divides among the rows (CSR) or the columns
    (CSC).  */

#include "graph/import/numbered.h"
#include "graph/npy.h"

static bool
blame (const FlmConnectome *connectome, GError **error)
{
  g_prefix_error (error, "%s: ", connectome->import->edges.path);
  return false;
}

static bool
begin (FlmNumbered *matrix, int64_t rows, int64_t columns, GError **error)
{
  const FlmTableSource source = matrix->connectome->import->edges;
  FlmDigest digest;
  matrix->size = (uint64_t)rows;
  return (flm_numbered_check_shape (rows, columns, error) || blame (matrix->connectome, error))
         && flm_digest_file (source.path, &digest, error)
         && flm_numbered_begin (matrix, flm_source_record (source, &digest), error);
}

bool
flm_connectome_read_npy (FlmConnectome *connectome, GBytes *file, GError **error)
{
  FlmNpy array;
  FlmNumbered matrix = { .connectome = connectome };
  if (!flm_npy_parse (g_bytes_get_data (file, NULL), g_bytes_get_size (file), &array, error)
      || !((array.dimensions == 2 && strchr (FLM_NPY_NUMBERS, array.kind))
           || flm_fail (error, FLM_ERROR_INPUT, "the array is no matrix of numbers")))
    return blame (connectome, error);
  if (!begin (&matrix, array.shape[0], array.shape[1], error))
    return false;
  for (uint32_t outer = 0, at = 0; outer < array.shape[0]; outer++)
    for (uint32_t inner = 0; inner < array.shape[0]; inner++, at++)
      {
        const double value = flm_npy_real (&array, at);
        if ((value != 0 || inner == outer)
            && !flm_numbered_add (&matrix, array.column_major ? inner : outer,
                                  array.column_major ? outer : inner, value, error))
          return blame (connectome, error);
      }
  return true;
}

typedef struct
{
  bool compressed, by_column;
  FlmNpy shape, data, outer, inner;
} Sparse;

static bool
find_arrays (GHashTable *arrays, Sparse *sparse, GError **error)
{
  const GByteArray *file = g_hash_table_lookup (arrays, "format");
  FlmNpy array;
  if (!flm_npy_parse (file->data, file->len, &array, error))
    return false;
  g_autofree char *format
      = array.count == 1 && strchr (FLM_NPY_TEXT, array.kind) ? flm_npy_text (&array, 0) : NULL;
  if (!format || flm_cell_find_word ("coo csr csc", format) < 0)
    return flm_fail (error, FLM_ERROR_INPUT,
                     "the sparse format is not COO, CSR or CSC; save the matrix after .tocsr()");
  const bool compressed = strcmp (format, "coo") != 0;
  *sparse = (Sparse){ .compressed = compressed, .by_column = !strcmp (format, "csc") };
  if (!flm_npy_vector (arrays, "shape", FLM_NPY_INTEGERS, &sparse->shape, error)
      || !flm_npy_vector (arrays, "data", FLM_NPY_NUMBERS, &sparse->data, error)
      || !flm_npy_vector (arrays, compressed ? "indptr" : "row", FLM_NPY_INTEGERS, &sparse->outer,
                          error)
      || !flm_npy_vector (arrays, compressed ? "indices" : "col", FLM_NPY_INTEGERS, &sparse->inner,
                          error))
    return false;
  const FlmNpy *outer = &sparse->outer;
  bool sound
      = sparse->shape.count == 2 && sparse->inner.count == sparse->data.count
        && (compressed ? outer->count > 0 && flm_npy_integer (outer, 0) == 0
                             && flm_npy_integer (outer, outer->count - 1) == sparse->data.count
                       : outer->count == sparse->data.count);
  for (uint32_t i = 1; sound && compressed && i < outer->count; i++)
    sound = flm_npy_integer (outer, i - 1) <= flm_npy_integer (outer, i);
  return sound || flm_fail (error, FLM_ERROR_INPUT, "its arrays do not make a sparse matrix");
}

bool
flm_connectome_read_scipy (FlmConnectome *connectome, GHashTable *arrays, GError **error)
{
  Sparse sparse;
  FlmNumbered matrix = { .connectome = connectome };
  if (!find_arrays (arrays, &sparse, error))
    return blame (connectome, error);
  if (!begin (&matrix, flm_npy_integer (&sparse.shape, 0), flm_npy_integer (&sparse.shape, 1),
              error))
    return false;
  for (uint32_t i = 0, line = 0; i < sparse.data.count; i++)
    {
      while (sparse.compressed && flm_npy_integer (&sparse.outer, line + 1) <= i)
        line++;
      const int64_t outer = sparse.compressed ? line : flm_npy_integer (&sparse.outer, i);
      const int64_t inner = flm_npy_integer (&sparse.inner, i);
      if (!flm_numbered_add (&matrix, sparse.by_column ? inner : outer,
                             sparse.by_column ? outer : inner, flm_npy_real (&sparse.data, i),
                             error))
        return blame (connectome, error);
    }
  return true;
}
