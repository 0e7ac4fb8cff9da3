/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "graph/npz.h"
#include "graph/nulls/making.h"
#include "graph/nulls/promises.h"
#include "graph/synthetic.h"
#include "random/pcg64.h"
#include "support/support.h"

static json_int_t
integer (const json_t *object, const char *key)
{
  g_assert_true (json_is_integer (json_object_get (object, key)));
  return json_integer_value (json_object_get (object, key));
}

static FlmGraph *
make (const FlmGraph *measured, FlmNullKind kind, uint64_t seed, json_t **record, GError **error)
{
  g_auto (FlmArena) arena = { 0 };
  FlmNullMaking making;
  FlmGraph *graph
      = flm_null_make (measured, &(FlmNull){ kind, .seed = seed }, &arena, &making, error);
  if (record)
    *record = flm_record_to_json (FLM_SCHEMA (FlmNullMaking), &making);
  return graph;
}

static bool
check (const FlmGraph *measured, const FlmGraph *candidate, FlmNullKind kind, GError **error)
{
  return flm_null_check (measured, candidate, &(FlmNull){ .kind = kind }, error);
}

static void
test_published (void)
{
  g_autoptr (json_t) answers = flm_test_data_json ("oracle/graphs.json");
  if (!answers)
    return;
  const json_t *answer = json_object_get (answers, "flywire-1024 rewired, seed 101");
  g_autofree char *path = flm_test_data ("data/graphs/flywire-1024.npz");
  g_autoptr (FlmGraph) measured = flm_graph_read (path, NULL);
  g_autoptr (json_t) record = NULL;
  g_autoptr (FlmGraph) null = make (measured, FLM_NULL_REWIRE, 101, &record, NULL);
  const FlmDigest digest = flm_graph_sources_digest (null);
  g_assert_cmpstr (digest.hex, ==, json_string_value (json_object_get (answer, "col_sha256")));
  const char *const keys[] = { "proposals", "accepted", "surviving_edges" };
  for (size_t i = 0; i < G_N_ELEMENTS (keys); i++)
    g_assert_cmpint (integer (record, keys[i]), ==, integer (answer, keys[i]));
  g_assert_true (check (measured, null, FLM_NULL_REWIRE, NULL));
}

static bool
has_edge (const FlmGraph *graph, uint32_t source, uint32_t target)
{
  for (uint32_t e = 0; e < graph->edges; e++)
    if (graph->col[e] == source && graph->row[e] == target)
      return true;
  return false;
}

/* The rule, word for word.  Gives the number of accepted exchanges.  */
static json_int_t
rewire_plainly (FlmGraph *graph, uint64_t seed, json_int_t proposals)
{
  g_autofree uint32_t *movable = g_new (uint32_t, graph->edges);
  uint32_t count = 0, *col = graph->col;
  for (uint32_t e = 0; e < graph->edges; e++)
    if (graph->row[e] != col[e])
      movable[count++] = e;
  FlmPcg64 generator = flm_pcg64_seed (seed);
  json_int_t accepted = 0;
  while (proposals-- > 0)
    {
      const uint32_t a = movable[flm_pcg64_below (&generator, count)];
      const uint32_t b = movable[flm_pcg64_below (&generator, count)], first = col[a];
      if (graph->source_sign[col[a]] != graph->source_sign[col[b]] || col[a] == graph->row[b]
          || col[b] == graph->row[a] || has_edge (graph, col[a], graph->row[b])
          || has_edge (graph, col[b], graph->row[a]))
        continue;
      col[a] = col[b];
      col[b] = first;
      accepted++;
    }
  return accepted;
}

static void
test_against_plain_rule (void)
{
  for (uint32_t seed = 0; seed < 12; seed++)
    {
      const FlmNull null = { seed % 2 ? FLM_NULL_REWIRE : FLM_NULL_REWIRE_PROPOSALS, .seed = seed };
      g_autoptr (FlmGraph) measured
          = flm_graph_synthesize (20 + seed, 61 + 9 * seed, 3, seed, NULL);
      g_autoptr (json_t) record = NULL;
      g_autoptr (FlmGraph) made = make (measured, null.kind, seed, &record, NULL);
      g_assert_true (check (measured, made, null.kind, NULL));
      g_assert_cmpint (integer (record, seed % 2 ? "accepted" : "proposals"), ==,
                       (seed % 2 ? 10 : 100) * measured->edges);
      const json_t *trace = json_object_get (record, "trace");
      const json_t *const points[]
          = { json_array_get (trace, 0), json_array_get (trace, 3), record };
      for (size_t i = 0; i < G_N_ELEMENTS (points); i++)
        {
          g_autoptr (FlmGraph) plain = flm_graph_copy (measured);
          g_assert_cmpint (rewire_plainly (plain, seed, integer (points[i], "proposals")), ==,
                           integer (points[i], "accepted"));
          json_int_t survivors = 0;
          for (uint32_t e = 0; e < plain->edges; e++)
            survivors += has_edge (measured, plain->col[e], plain->row[e]);
          g_assert_cmpint (survivors, ==, integer (points[i], "surviving_edges"));
          if (points[i] == record)
            g_assert_true (memcmp (plain->col, made->col, made->edges * sizeof *made->col) == 0);
        }
    }
}

/* Neurons 0 to 4 excite and 5 inhibits.  Edge e has e + 1 contacts.  */
static FlmGraph *
make_graph (uint32_t edges, const char *sources, const char *targets)
{
  FlmGraph *graph = flm_graph_new (6, edges, 1);
  for (uint32_t i = 0; i < 6; i++)
    {
      graph->body_ids[i] = i;
      graph->source_sign[i] = i < 5 ? 1 : -1;
    }
  for (uint32_t e = 0; e < edges; e++)
    {
      graph->col[e] = (uint32_t)(sources[e] - '0');
      graph->row[e] = (uint32_t)(targets[e] - '0');
      graph->contacts[e] = e + 1;
      graph->weight[e] = (float)graph->source_sign[graph->col[e]] * (float)(e + 1);
    }
  return graph;
}

/* Three edges can be matched in six ways, and three weights ordered in six.  The measured way is
   refused.  Each count is binomial, 200 +- 13.  */
static void
test_uniform (void)
{
  for (FlmNullKind kind = FLM_NULL_REWIRE_PROPOSALS; kind <= FLM_NULL_SHUFFLE_WEIGHTS; kind++)
    {
      const bool shuffle = kind == FLM_NULL_SHUFFLE_WEIGHTS;
      g_autoptr (FlmGraph) measured = make_graph (3, "012", shuffle ? "333" : "345");
      uint32_t seen[3][3] = { { 0 } };
      for (uint32_t seed = 0; seed < 1200; seed++)
        {
          g_autoptr (FlmGraph) made = make (measured, kind, seed, NULL, NULL);
          const FlmGraph *graph = made ? made : measured;
          if (shuffle)
            seen[graph->contacts[0] - 1][graph->contacts[1] - 1]++;
          else
            seen[graph->col[0]][graph->col[1]]++;
        }
      for (int i = 0; i < 9; i++)
        g_assert_true (i % 4 == 0 || abs ((int)seen[i / 3][i % 3] - 200) < 50);
    }
}

static void
test_impossible (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FlmGraph) loops = make_graph (3, "012", "013");
  g_assert_null (make (loops, FLM_NULL_REWIRE, 1, NULL, &error));
  flm_test_refused (&error, "needs two edges");
  g_assert_null (make (loops, FLM_NULL_SHUFFLE_WEIGHTS, 1, NULL, &error));
  flm_test_refused (&error, "changed no weight");
  g_autoptr (FlmGraph) complete = flm_graph_synthesize (4, 16, 1, 1, NULL);
  g_assert_null (make (complete, FLM_NULL_REWIRE, 1, NULL, &error));
  flm_test_refused (&error, "only 0 of the 160 exchanges needed in 1600 proposals");
  g_assert_null (make (complete, FLM_NULL_REWIRE_PROPOSALS, 1, NULL, &error));
  flm_test_refused (&error, "unchanged");
}

static void
test_rewiring_promises (void)
{
  const char *const cases[][2] = {
    { "10524", NULL },
    { "01524", "has the measured edges" },
    { "21504", "has the measured edges" }, /* in another order */
    { "11524", "out-degree of neuron 0 by -1" },
    { "31524", "adds a self-loop at edge 0" },
    { "41520", "loses a self-loop at edge 4" },
    { "21524", "repeats an edge" },
  };
  g_autoptr (FlmGraph) measured = make_graph (5, "01524", "32034");
  g_autoptr (GError) error = NULL;
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (FlmGraph) candidate = make_graph (5, cases[i][0], "32034");
      g_assert_cmpint (check (measured, candidate, FLM_NULL_REWIRE, &error), ==, !cases[i][1]);
      if (cases[i][1])
        flm_test_refused (&error, cases[i][1]);
    }
  g_autoptr (FlmGraph) candidate = make_graph (5, "15024", "32034");
  g_assert_false (check (measured, candidate, FLM_NULL_REWIRE, &error));
  flm_test_refused (&error, "changes the array 'weight'");
  memset (measured->weight, 0, 5 * sizeof (float));
  memset (candidate->weight, 0, 5 * sizeof (float));
  g_assert_false (check (measured, candidate, FLM_NULL_REWIRE, &error));
  flm_test_refused (&error, "changes the sign of edge 1");
  candidate->edges--;
  g_assert_false (check (measured, candidate, FLM_NULL_REWIRE, &error));
  flm_test_refused (&error, "has 6 neurons and 4 edges, not 6 and 5");
}

static void
test_shuffling_promises (void)
{
  const FlmNullKind kind = FLM_NULL_SHUFFLE_WEIGHTS;
  g_autoptr (FlmGraph) measured = flm_graph_synthesize (30, 400, 3, 5, NULL);
  g_autoptr (FlmGraph) null = make (measured, kind, 9, NULL, NULL);
  g_autoptr (GError) error = NULL;
  g_assert_true (check (measured, null, kind, NULL));
  g_assert_false (check (measured, measured, kind, &error));
  flm_test_refused (&error, "has the measured edges and weights");
  null->weight[399] *= 2;
  g_assert_false (check (measured, null, kind, &error));
  flm_test_refused (&error, "set of weights into neuron 29");
  null->col[0] ^= 1;
  g_assert_false (check (measured, null, kind, &error));
  flm_test_refused (&error, "changes the array 'col'");
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/null/published", test_published);
  g_test_add_func ("/null/against-plain-rule", test_against_plain_rule);
  g_test_add_func ("/null/uniform", test_uniform);
  g_test_add_func ("/null/impossible", test_impossible);
  g_test_add_func ("/null/rewiring-promises", test_rewiring_promises);
  g_test_add_func ("/null/shuffling-promises", test_shuffling_promises);
  return g_test_run ();
}
