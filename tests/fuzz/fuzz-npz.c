/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The input is tried as a graph file and, since checksums keep most changes from reaching its
   arrays, as one array of each type.  */

#include "graph/describe.h"
#include "graph/npy.h"
#include "graph/npz.h"

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GBytes) file = g_bytes_new_static (data, size);
  g_autoptr (GError) error = NULL;
  g_autoptr (FlmGraph) graph = flm_graph_parse (file, "input", &error);
  g_assert_true (!graph != !error);
  if (graph)
    flm_graph_describe (graph, &(double){ 0 });

  FlmNpy vector;
  if (!flm_npy_parse (data, size, &vector, NULL))
    return 0;
  for (uint32_t i = 0; i < vector.count; i++)
    if (strchr (FLM_NPY_TEXT, vector.kind))
      g_free (flm_npy_text (&vector, i));
    else
      flm_npy_real (&vector, i);
  return 0;
}
