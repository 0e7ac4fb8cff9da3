/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A random matrix of signed weights, in each format, against the rule computed with the C
   library.  */

#include "base/file.h"
#include "graph/import/import.h"
#include "graph/npy.h"
#include "graph/zip.h"
#include "random/pcg64.h"
#include "support/support.h"

#include <math.h>

enum
{
  SIZE = 7,
  CELLS = SIZE * SIZE
};

/* Row I is the source.  Each neuron has an edge to the next, and the odd ones inhibit.  */
static void
draw (uint64_t seed, double *matrix)
{
  FlmPcg64 generator = flm_pcg64_seed (seed);
  const double scale = seed % 3 == 0 ? 1 : seed % 3 == 1 ? 0.125 : 1e-20;
  for (uint32_t i = 0; i < CELLS; i++)
    {
      const bool present
          = i % SIZE == (i / SIZE + 1) % SIZE || flm_pcg64_below (&generator, 3) == 0;
      matrix[i]
          = present ? (i / SIZE % 2 ? -scale : scale) * (1 + flm_pcg64_below (&generator, 40)) : 0;
    }
}

static FlmGraph *
import (const char *path, FlmEdgeLayout layout, GError **error)
{
  g_autoptr (json_t) card = NULL;
  return flm_graph_import (&(FlmImport){ .edges.path = path, .layout = layout }, &card, error);
}

static void
assert_imports (const char *path, FlmEdgeLayout layout, const double *matrix)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FlmGraph) graph = import (path, layout, &error);
  g_assert_no_error (error);
  uint32_t e = 0;
  for (uint32_t target = 0; target < SIZE; target++)
    {
      double total = 0;
      for (uint32_t source = 0; source < SIZE; source++)
        total += log1p (fabs (matrix[source * SIZE + target]));
      for (uint32_t source = 0; source < SIZE; source++)
        {
          const double value = matrix[source * SIZE + target];
          if (value == 0)
            continue;
          g_assert_true (e < graph->edges && graph->row[e] == target && graph->col[e] == source);
          g_assert_cmpfloat_with_epsilon ((double)graph->weight[e++],
                                          copysign (log1p (fabs (value)), value) / total, 1e-7);
        }
    }
  g_assert_true (e == graph->edges && flm_graph_check (graph, path, NULL));
}

static void
test_text (void)
{
  for (uint64_t seed = 0; seed < 9; seed++)
    {
      double matrix[CELLS];
      draw (seed, matrix);
      g_autoptr (GString) plain = g_string_new (NULL);
      g_autoptr (GString) market = g_string_new ("%%MatrixMarket matrix array real general\n7 7\n");
      g_autoptr (GString) list = g_string_new (NULL);
      for (uint32_t i = 0; i < CELLS; i++)
        {
          const double transposed = matrix[i % SIZE * SIZE + i / SIZE];
          g_string_append_printf (plain, "%.18e%c", transposed, (i + 1) % SIZE ? ' ' : '\n');
          g_string_append_printf (market, "%.17g\n", transposed);
          g_string_append_printf (list, "%u %u {'weight': %.17g}\n", i / SIZE, i % SIZE, matrix[i]);
        }
      const GString *const texts[] = { plain, market, list };
      for (size_t i = 0; i < G_N_ELEMENTS (texts); i++)
        {
          g_autofree char *path = flm_test_file ("matrix", texts[i]->str);
          assert_imports (path, i == 0 ? FLM_EDGES_ROWS_POSTSYNAPTIC : FLM_EDGES_LIST, matrix);
        }
    }
}

static FlmZipMember
vector (const char *name, const char *type, const void *data, size_t count)
{
  g_autofree char *shape = g_strdup_printf ("(%zu,)", count);
  return (FlmZipMember){ name, flm_npy_header (type, shape), data,
                         count * (size_t)(type[2] - '0') };
}

/* The arrays of CSR; under the name CSC they are the transposed matrix.  */
static char *
write_sparse (const double *matrix, const char *format, int32_t last_column)
{
  int32_t rows[CELLS], columns[CELLS], starts[SIZE + 1] = { 0 };
  double data[CELLS];
  size_t count = 0;
  for (int32_t i = 0; i < CELLS; starts[i++ / SIZE + 1] = (int32_t)count)
    if (matrix[i] != 0)
      {
        rows[count] = i / SIZE;
        columns[count] = i % SIZE == SIZE - 1 ? last_column : i % SIZE;
        data[count++] = matrix[i];
      }
  const bool coo = !strcmp (format, "coo");
  const int64_t shape[] = { SIZE, SIZE };
  const FlmZipMember members[] = {
    vector (coo ? "col" : "indices", "<i4", columns, count),
    coo ? vector ("row", "<i4", rows, count) : vector ("indptr", "<i4", starts, SIZE + 1),
    { "format", flm_npy_header ("|S3", "()"), format, 3 },
    vector ("shape", "<i8", shape, 2),
    vector ("data", "<f8", data, count),
  };
  char *path = flm_test_scratch ("matrix.npz");
  g_assert_true (flm_zip_write (path, members, G_N_ELEMENTS (members), NULL));
  for (size_t i = 0; i < G_N_ELEMENTS (members); i++)
    g_string_free (members[i].header, TRUE);
  return path;
}

static void
test_binary (void)
{
  static const char *const formats[] = { "coo", "csr", "csc" };
  double matrix[CELLS];
  for (uint64_t seed = 0; seed < 9; seed++)
    {
      draw (seed, matrix);
      g_autofree char *path = write_sparse (matrix, formats[seed / 3], SIZE - 1);
      assert_imports (path, seed < 6 ? FLM_EDGES_ROWS_PRESYNAPTIC : FLM_EDGES_ROWS_POSTSYNAPTIC,
                      matrix);
    }
  g_autofree char *path = flm_test_scratch ("matrix.npy");
  g_autoptr (GString) file = flm_npy_header ("<f8", "(7, 7)");
  g_string_append_len (file, (const char *)matrix, sizeof matrix);
  g_assert_true (flm_file_write (path, file->str, file->len, NULL));
  assert_imports (path, FLM_EDGES_ROWS_PRESYNAPTIC, matrix);

  g_autoptr (GError) error = NULL;
  g_assert_null (import (path, FLM_EDGES_LIST, &error));
  flm_test_refused (&error, "give --matrix rows-presynaptic or");
  g_autofree char *outside = write_sparse (matrix, "csr", SIZE);
  g_assert_null (import (outside, FLM_EDGES_ROWS_PRESYNAPTIC, &error));
  flm_test_refused (&error, "matrix.npz: an entry lies outside");
  g_autofree char *blocks = write_sparse (matrix, "bsr", SIZE - 1);
  g_assert_null (import (blocks, FLM_EDGES_ROWS_PRESYNAPTIC, &error));
  flm_test_refused (&error, ".tocsr()");
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/matrices/text", test_text);
  g_test_add_func ("/matrices/binary", test_binary);
  return g_test_run ();
}
