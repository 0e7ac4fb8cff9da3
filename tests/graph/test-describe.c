/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "graph/describe.h"
#include "graph/npz.h"
#include "graph/nulls/making.h"
#include "graph/paths.h"
#include "graph/radius.h"
#include "graph/synthetic.h"
#include "support/support.h"

#include <gsl/gsl_eigen.h>
#include <math.h>

static double
number (const json_t *object, const char *key)
{
  g_assert_true (json_is_number (json_object_get (object, key)));
  return json_number_value (json_object_get (object, key));
}

static json_t *
describe (const FlmGraph *graph)
{
  double start_radius;
  const FlmGraphDescription description = flm_graph_describe (graph, &start_radius);
  g_assert_cmpfloat (start_radius, ==, flm_graph_start_radius (graph));
  return flm_record_to_json (FLM_SCHEMA (FlmGraphDescription), &description);
}

static void
assert_described (const FlmGraph *graph, const json_t *answer)
{
  g_autoptr (json_t) found = describe (graph);
  const char *const keys[] = { "neurons",           "edges",
                               "self_edges",        "reciprocity",
                               "strong_components", "largest_strong_component",
                               "col_sha256" };
  for (size_t i = 0; i < G_N_ELEMENTS (keys); i++)
    g_assert_true (
        json_equal (json_object_get (found, keys[i]), json_object_get (answer, keys[i])));
  if (json_object_get (answer, "spectral_radius"))
    g_assert_cmpfloat_with_epsilon (number (found, "spectral_radius"),
                                    number (answer, "spectral_radius"), 5e-7);
}

static void
test_published (void)
{
  g_autoptr (json_t) answers = flm_test_data_json ("oracle/graphs.json");
  if (!answers)
    return;
  g_autofree char *measured_path = flm_test_data ("data/graphs/flywire-1024.npz");
  g_autofree char *synthetic_path = flm_test_data ("data/graphs/synthetic-1024.npz");
  g_autoptr (FlmGraph) measured = flm_graph_read (measured_path, NULL);
  g_autoptr (FlmGraph) synthetic = flm_graph_read (synthetic_path, NULL);
  g_auto (FlmArena) arena = { 0 };
  FlmNullMaking making;
  g_autoptr (FlmGraph) null
      = flm_null_make (measured, &(FlmNull){ FLM_NULL_REWIRE, .seed = 101 }, &arena, &making, NULL);
  assert_described (measured, json_object_get (answers, "flywire-1024"));
  g_assert_cmpfloat (flm_graph_start_radius (measured), ==, 0.7188);
  assert_described (synthetic, json_object_get (answers, "synthetic-1024"));
  assert_described (null, json_object_get (answers, "flywire-1024 rewired, seed 101"));
}

static double
radius_of_whole_matrix (const FlmGraph *graph)
{
  gsl_matrix *matrix = gsl_matrix_calloc (graph->neurons, graph->neurons);
  gsl_vector_complex *values = gsl_vector_complex_alloc (graph->neurons);
  gsl_eigen_nonsymm_workspace *work = gsl_eigen_nonsymm_alloc (graph->neurons);
  for (uint32_t e = 0; e < graph->edges; e++)
    gsl_matrix_set (matrix, graph->row[e], graph->col[e], graph->weight[e]);
  g_assert_cmpint (gsl_eigen_nonsymm (matrix, values, work), ==, GSL_SUCCESS);
  double radius = 0;
  for (uint32_t i = 0; i < graph->neurons; i++)
    radius = fmax (radius, hypot (values->data[2 * i], values->data[2 * i + 1]));
  gsl_matrix_free (matrix);
  gsl_vector_complex_free (values);
  gsl_eigen_nonsymm_free (work);
  return radius;
}

static void
assert_components_by_closure (const FlmGraph *graph, const json_t *found)
{
  const uint32_t n = graph->neurons;
  g_autofree bool *reaches = g_new0 (bool, n *n);
  for (uint32_t e = 0; e < graph->edges; e++)
    reaches[graph->col[e] * n + graph->row[e]] = true;
  for (uint32_t via = 0; via < n; via++)
    for (uint32_t i = 0; i < n; i++)
      for (uint32_t j = 0; reaches[i * n + via] && j < n; j++)
        reaches[i * n + j] |= reaches[via * n + j];
  double count = 0, largest = 0;
  for (uint32_t i = 0; i < n; i++)
    {
      double size = 0;
      for (uint32_t j = 0; j < n; j++)
        size += i == j || (reaches[i * n + j] && reaches[j * n + i]);
      count += 1 / size;
      largest = fmax (largest, size);
    }
  g_assert_cmpfloat_with_epsilon (number (found, "strong_components"), count, 1e-9);
  g_assert_cmpfloat (number (found, "largest_strong_component"), ==, largest);
}

static void
test_random_graphs (void)
{
  for (uint32_t seed = 0; seed < 24; seed++)
    {
      const uint32_t neurons = 9 + 7 * seed;
      g_autoptr (FlmGraph) graph
          = flm_graph_synthesize (neurons, neurons * (2 + seed % 6), 1, seed, NULL);
      if (seed % 3 == 0) /* as many inhibit as excite, so no eigenvalue stands out */
        {
          for (uint32_t i = 0; i < neurons; i++)
            graph->source_sign[i] = i % 2 ? 1 : -1;
          flm_graph_assign_weights (graph);
        }
      g_autoptr (json_t) found = describe (graph);
      assert_components_by_closure (graph, found);
      g_assert_cmpfloat_with_epsilon (number (found, "spectral_radius"),
                                      radius_of_whole_matrix (graph), 5.01e-7);
    }
}

/* A chain of neurons, closed to a ring if it has as many edges.  */
static json_t *
describe_chain (uint32_t neurons, uint32_t edges)
{
  g_autoptr (FlmGraph) graph = flm_graph_new (neurons, edges, 1);
  memset (graph->source_sign, 1, neurons);
  for (uint32_t e = 0; e < edges; e++)
    {
      graph->row[e] = e;
      graph->col[e] = (e + 1) % neurons;
      graph->weight[e] = 0.75F;
      graph->contacts[e] = 3;
    }
  return describe (graph);
}

static void
test_known_shapes (void)
{
  g_autoptr (json_t) chain = describe_chain (200000, 199999);
  g_assert_cmpfloat (number (chain, "spectral_radius"), ==, 0);
  g_assert_cmpfloat (number (chain, "strong_components"), ==, 200000);
  g_autoptr (json_t) ring = describe_chain (101, 101);
  g_assert_cmpfloat (number (ring, "spectral_radius"), ==, 0.75);
  g_autoptr (json_t) pair = describe_chain (2, 2);
  g_assert_cmpfloat (number (pair, "reciprocity"), ==, 1);

  g_autoptr (json_t) sparse = describe_chain (4, 2);
  g_assert_cmpfloat (number (sparse, "isolated_neurons"), ==, 1);
  g_assert_cmpfloat (number (sparse, "contacts"), ==, 6);
  g_assert_cmpfloat (number (json_object_get (sparse, "in_degree"), "median"), ==, 0.5);
  g_assert_cmpfloat (number (json_object_get (sparse, "edge_signs"), "excitatory"), ==, 2);
  g_assert_cmpfloat (number (json_object_get (sparse, "neuron_signs"), "excitatory"), ==, 4);

  /* Equal weights have rank one, which ends the iteration early.  */
  g_autoptr (FlmGraph) complete = flm_graph_synthesize (64, 64 * 64, 1, 0, NULL);
  for (uint32_t e = 0; e < complete->edges; e++)
    complete->weight[e] = 0x1p-7F;
  g_autoptr (json_t) uniform = describe (complete);
  g_assert_cmpfloat (number (uniform, "spectral_radius"), ==, 0.5);
}

typedef struct
{
  uint32_t source, target;
  float weight;
} Edge;

static FlmGraph *
make_graph (uint32_t neurons, const Edge *edges, uint32_t count)
{
  FlmGraph *graph = flm_graph_new (neurons, count, 1);
  for (uint32_t e = 0; e < count; e++)
    {
      graph->col[e] = edges[e].source;
      graph->row[e] = edges[e].target;
      graph->weight[e] = edges[e].weight;
    }
  return graph;
}

/* Two pairs tie for the largest component, since an edge of weight zero joins nothing.  The lower
   pair has the normalised weights 1/3 and 1, and so the radius sqrt (1/3).  */
static const Edge two_pairs[] = { { 1, 2, 5 }, { 2, 1, 1 }, { 0, 1, -2 }, { 0, 0, 7 },
                                  { 3, 4, 2 }, { 4, 3, 2 }, { 2, 3, 0 },  { 4, 2, 0 } };

static void
test_start_radius (void)
{
  g_autoptr (FlmGraph) graph = make_graph (5, two_pairs, G_N_ELEMENTS (two_pairs));
  g_assert_cmpfloat (flm_graph_start_radius (graph), ==, 0.5774);
  g_autoptr (FlmGraph) chain = make_graph (3, two_pairs, 1);
  g_assert_cmpfloat (flm_graph_start_radius (chain), ==, 0);
  double start_radius;
  g_assert_cmpfloat (flm_graph_describe (graph, &start_radius).spectral_radius, ==, 7);
  g_assert_cmpfloat (start_radius, ==, 0.5774);
}

static void
test_paths (void)
{
  g_auto (FlmArena) arena = { 0 };
  g_autoptr (FlmGraph) graph = make_graph (5, two_pairs, G_N_ELEMENTS (two_pairs));
  const uint32_tList all = { 0 }, first = { (uint32_t[]){ 0 }, 1 };
  const uint32_tList far = { (uint32_t[]){ 2, 4 }, 2 };
  FlmPathLengths found = flm_graph_path_lengths (graph, first, far, &arena);
  const uint32_t two_edges[] = { 0, 0, 1 }, from_far[] = { 2, 2 };
  g_assert_cmpuint (found.by_length.count, ==, G_N_ELEMENTS (two_edges));
  g_assert_true (memcmp (found.by_length.items, two_edges, sizeof two_edges) == 0);
  g_assert_cmpuint (found.unreached, ==, 1);
  found = flm_graph_path_lengths (graph, far, all, &arena);
  g_assert_cmpuint (found.by_length.count, ==, G_N_ELEMENTS (from_far));
  g_assert_true (memcmp (found.by_length.items, from_far, sizeof from_far) == 0);
  g_assert_cmpuint (found.unreached, ==, 1);
  g_assert_cmpuint (flm_graph_path_lengths (graph, far, first, &arena).by_length.count, ==, 0);
  g_assert_cmpuint (flm_graph_path_lengths (graph, all, far, &arena).by_length.items[0], ==, 2);
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/describe/published", test_published);
  g_test_add_func ("/describe/random-graphs", test_random_graphs);
  g_test_add_func ("/describe/known-shapes", test_known_shapes);
  g_test_add_func ("/describe/start-radius", test_start_radius);
  g_test_add_func ("/describe/paths", test_paths);
  return g_test_run ();
}
