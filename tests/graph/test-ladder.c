/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The nulls that keep less or more than degrees.  What each keeps is counted here from dense
   matrices, and not by the checks that the audit uses.  */

#include "graph/nulls/comparison.h"
#include "graph/nulls/promises.h"
#include "graph/synthetic.h"
#include "support/support.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_permutation.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum
{
  MOST = 64, /* neurons */
  RECIPROCITY = 1,
  SIDE = 2,
  LAYER = 4,
  STRENGTH = 8
};

static FlmNull
keeping (uint32_t what, uint64_t seed, FlmArena *arena)
{
  static const char *const words[] = { "Reciprocity", "side", "layer", "strength" };
  FlmNull null = { FLM_NULL_REWIRE, .seed = seed };
  for (size_t i = 0; i < G_N_ELEMENTS (words); i++)
    g_assert_true (!(what >> i & 1) || flm_null_add_keep (&null, words[i], arena, NULL));
  return null;
}

static FlmGraph *
make (const FlmGraph *measured, FlmNull null, GError **error)
{
  g_auto (FlmArena) arena = { 0 };
  FlmNullMaking making;
  return flm_null_make (measured, &null, &arena, &making, error);
}

/* Neuron i has the side i mod 2, and the layer i mod 3.  */
static FlmGraph *
annotate (FlmGraph *graph)
{
  const char *sides[MOST], *layers[MOST];
  for (uint32_t i = 0; i < graph->neurons; i++)
    {
      sides[i] = i % 2 ? "right" : "left";
      layers[i] = (const char *[]){ "in", "", "out" }[i % 3];
    }
  flm_graph_annotate (graph, "side", sides);
  flm_graph_annotate (graph, "layer", layers);
  return graph;
}

/* SIGNS has + or - for each neuron, and EDGES is as in "01 12", source first.  Edge e has e + 1
   contacts.  */
static FlmGraph *
make_graph (const char *signs, const char *edges)
{
  FlmGraph *graph = flm_graph_new ((uint32_t)strlen (signs), (uint32_t)(strlen (edges) + 1) / 3, 1);
  for (uint32_t i = 0; i < graph->neurons; i++)
    {
      graph->body_ids[i] = i;
      graph->source_sign[i] = signs[i] == '+' ? 1 : -1;
    }
  for (size_t e = 0; e < graph->edges; e++)
    {
      graph->col[e] = (uint32_t)(edges[3 * e] - '0');
      graph->row[e] = (uint32_t)(edges[3 * e + 1] - '0');
      graph->contacts[e] = (int64_t)e + 1;
    }
  flm_graph_assign_weights (graph);
  return annotate (graph);
}

typedef struct
{
  struct
  {
    int in[MOST][2], out[MOST], self[MOST], repeats; /* in by the source's sign */
  } degrees;
  int mutual[MOST][2]; /* by the partner's sign */
  int sides[2][2], layers[3][3];
  double strength[MOST];
} Counts;

static Counts
count (const FlmGraph *graph)
{
  Counts counts = { 0 };
  bool joined[MOST][MOST] = { { 0 } };
  for (uint32_t e = 0; e < graph->edges; e++)
    {
      counts.degrees.repeats += joined[graph->col[e]][graph->row[e]];
      joined[graph->col[e]][graph->row[e]] = true;
    }
  for (uint32_t e = 0; e < graph->edges; e++)
    {
      const uint32_t from = graph->col[e], to = graph->row[e], sign = graph->source_sign[from] > 0;
      counts.degrees.in[to][sign]++;
      counts.degrees.out[from]++;
      counts.degrees.self[to] += from == to;
      counts.mutual[to][sign] += from != to && joined[to][from];
      counts.sides[from % 2][to % 2]++;
      counts.layers[from % 3][to % 3]++;
      counts.strength[from] += (double)graph->contacts[e];
    }
  return counts;
}

#define SAME(member) (memcmp (&old->member, &new->member, sizeof old->member) == 0)

/* Which of the things that can be kept are.  */
static uint32_t
find_kept (const Counts *old, const Counts *new, uint32_t neurons)
{
  return SAME (mutual) * RECIPROCITY | SAME (sides) * SIDE | SAME (layers) * LAYER
         | (gsl_stats_correlation (old->strength, 1, new->strength, 1, neurons) >= 0.98) * STRENGTH;
}

/* Every combination keeps what it names, and over a few graphs loses each thing that it does not.
   The audit's check agrees in both directions.  Holds graph/nulls/chain.h 2.  */
static void
test_keeps (void)
{
  for (uint32_t what = 1; what < 16; what++)
    {
      uint32_t always = 15;
      for (uint32_t seed = 0; seed < 3; seed++)
        {
          g_auto (FlmArena) arena = { 0 };
          g_autoptr (FlmGraph) measured = annotate (
              flm_graph_synthesize (41 + 7 * seed, 300 + 150 * seed + what, 3, what, NULL));
          const FlmNull null = keeping (what, seed, &arena);
          g_autoptr (GError) error = NULL;
          g_autoptr (FlmGraph) made = make (measured, null, &error);
          g_assert_no_error (error);
          const Counts *old = (Counts[]){ count (measured) }, *new = (Counts[]){ count (made) };
          const uint32_t kept = find_kept (old, new, made->neurons);
          g_assert_true (SAME (degrees));
          g_assert_cmphex (kept & what, ==, what);
          always &= kept;
          g_assert_true (flm_null_check (measured, made, &null, NULL));
          for (uint32_t one = 1; one < 16; one *= 2)
            g_assert_cmpint (
                flm_null_check (measured, made, (FlmNull[]){ keeping (one, 0, &arena) }, NULL), ==,
                (kept & one) != 0);
        }
      g_assert_cmphex (always, ==, what);
    }
}

/* A bit for each pair, in a graph of at most seven neurons.  */
static uint64_t
edge_set (const FlmGraph *graph)
{
  uint64_t set = 0;
  for (uint32_t e = 0; e < graph->edges; e++)
    set |= (uint64_t)1 << (7 * graph->col[e] + graph->row[e]);
  return set;
}

typedef struct
{
  uint64_t graphs[256];
  uint32_t seen[256], count;
} Tally;

static uint32_t
find_graph (const Tally *tally, uint64_t graph)
{
  uint32_t i = 0;
  while (i < tally->count && tally->graphs[i] != graph)
    i++;
  return i;
}

static void
add_graph (Tally *tally, uint64_t graph)
{
  g_assert_cmpuint (tally->count, <, G_N_ELEMENTS (tally->graphs));
  if (find_graph (tally, graph) == tally->count)
    tally->graphs[tally->count++] = graph;
}

enum
{
  DRAWS_EACH = 40
};

/* Draws give only the graphs of TALLY, and pass Pearson's test.  The measured one is refused.  */
static void
assert_uniform (const FlmGraph *measured, FlmNull null, Tally *tally)
{
  for (null.seed = 0; null.seed < (uint64_t)DRAWS_EACH * tally->count; null.seed++)
    {
      g_autoptr (FlmGraph) made = make (measured, null, NULL);
      const uint32_t index = find_graph (tally, edge_set (made ?: measured));
      g_assert_cmpuint (index, <, tally->count);
      tally->seen[index]++;
    }
  double statistic = 0;
  for (uint32_t i = 0; i < tally->count; i++)
    statistic += pow ((double)tally->seen[i] - DRAWS_EACH, 2) / DRAWS_EACH;
  g_test_message ("%u graphs, chi-square %.1f", tally->count, statistic);
  g_assert_cmpuint (tally->count, >=, 2);
  g_assert_cmpfloat (gsl_cdf_chisq_Q (statistic, tally->count - 1), >, 1e-3);
}

/* Against every order of the sources that keeps the same things.  Holds graph/nulls/chain.h 1.  */
static void
test_uniform_chains (void)
{
  static const struct
  {
    uint32_t what;
    const char *signs, *edges;
  } cases[] = {
    { RECIPROCITY, "+++++++", "01 10 23 32 45 64 26 50" },
    { RECIPROCITY, "+-+-+-+", "01 10 23 32 45 54 64 06" },
    { RECIPROCITY, "+++++", "01 12 20 34 43" }, /* a triangle, which no exchange reverses */
    { SIDE, "++++++", "02 01 13 24 43 50" },
    { SIDE, "+++-+-", "02 01 13 24 35 43 50" },
    { RECIPROCITY | SIDE, "+++++++", "01 10 23 32 45 54 62 04" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (FlmArena) arena = { 0 };
      g_autoptr (FlmGraph) measured = make_graph (cases[i].signs, cases[i].edges);
      g_autoptr (FlmGraph) other = flm_graph_copy (measured);
      const Counts *old = (Counts[]){ count (measured) };
      Tally tally = { 0 };
      gsl_permutation *order = gsl_permutation_calloc (measured->edges);
      do
        {
          for (uint32_t e = 0; e < measured->edges; e++)
            other->col[e] = measured->col[order->data[e]];
          const Counts *new = (Counts[]){ count (other) };
          if (SAME (degrees) && (find_kept (old, new, 2) & cases[i].what) == cases[i].what)
            add_graph (&tally, edge_set (other));
        }
      while (gsl_permutation_next (order) == GSL_SUCCESS);
      gsl_permutation_free (order);
      assert_uniform (measured, keeping (cases[i].what, 0, &arena), &tally);
    }
}

/* Two of the six pairs from neurons 0 and 1, and one of the six from 2 and 3.  */
static void
test_uniform_random (void)
{
  g_autoptr (FlmGraph) measured = make_graph ("++--", "01 02 30");
  Tally tally = { 0 };
  for (uint32_t i = 0; i < 8 * 8 * 8; i++)
    {
      const uint32_t pairs[] = { i % 8, i / 8 % 8, 8 + i / 64 };
      uint64_t set = 0;
      for (int k = 0; k < 3; k++)
        if (pairs[k] / 4 != pairs[k] % 4)
          set |= (uint64_t)1 << (7 * (pairs[k] / 4) + pairs[k] % 4);
      if (__builtin_popcountll (set) == 3)
        add_graph (&tally, set);
    }
  g_assert_cmpuint (tally.count, ==, 15 * 6);
  assert_uniform (measured, (FlmNull){ .kind = FLM_NULL_RANDOM }, &tally);
}

static void
test_random_keeps (void)
{
  for (uint32_t seed = 0; seed < 8; seed++)
    {
      const FlmNull null = { FLM_NULL_RANDOM, .seed = seed };
      g_autoptr (FlmGraph) measured = flm_graph_synthesize (20, 17 + 45 * seed, 3, seed, NULL);
      g_autoptr (FlmGraph) made = make (measured, null, NULL);
      int surplus[2][101] = { { 0 } }; /* by sign and contacts */
      double total[MOST] = { 0 };
      for (uint32_t e = 0; e < made->edges; e++)
        {
          surplus[made->source_sign[made->col[e]] > 0][made->contacts[e]]++;
          surplus[made->source_sign[measured->col[e]] > 0][measured->contacts[e]]--;
          total[made->row[e]] += log1p ((double)made->contacts[e]);
          g_assert_true (e == 0
                         || made->row[e] * MOST + made->col[e]
                                > made->row[e - 1] * MOST + made->col[e - 1]);
        }
      g_assert_true (memcmp (surplus, (int[2][101]){ { 0 } }, sizeof surplus) == 0);
      for (uint32_t e = 0; e < made->edges; e++)
        g_assert_cmpfloat_with_epsilon (made->weight[e],
                                        made->source_sign[made->col[e]]
                                            * log1p ((double)made->contacts[e])
                                            / total[made->row[e]],
                                        1e-7);
      g_autoptr (GError) error = NULL;
      g_assert_true (flm_null_check (measured, made, &null, NULL));
      made->weight[3] /= 2;
      g_assert_false (flm_null_check (measured, made, &null, &error));
      flm_test_refused (&error, "a weight at edge 3 that its contacts do not give");
      made->contacts[3]++;
      g_assert_false (flm_null_check (measured, made, &null, &error));
      flm_test_refused (&error, "changes the set of contact counts");
    }
}

static void
test_impossible (void)
{
  g_auto (FlmArena) arena = { 0 };
  g_autoptr (GError) error = NULL;
  const FlmNull random = { .kind = FLM_NULL_RANDOM };
  g_autoptr (FlmGraph) complete = flm_graph_synthesize (4, 16, 1, 1, NULL);
  g_assert_null (make (complete, random, &error));
  flm_test_refused (&error, "edges do not fit");
  g_assert_null (make (complete, keeping (SIDE, 0, &arena), &error));
  flm_test_refused (&error, "side: no such column");
  for (uint32_t e = 0; e < complete->edges; e++)
    complete->contacts[e] = 1;
  g_assert_null (make (complete, keeping (STRENGTH, 0, &arena), &error));
  flm_test_refused (&error, "weights do not follow from them");
  complete->contacts[5] = 0;
  g_assert_null (make (complete, random, &error));
  flm_test_refused (&error, "edge 5 has none");
  g_autoptr (FlmGraph) apart = make_graph ("++++", "02 13");
  g_assert_null (make (apart, keeping (SIDE, 0, &arena), &error));
  flm_test_refused (&error, "asked to keep too much");
  FlmNull null = keeping (STRENGTH, 0, &arena);
  g_assert_false (flm_null_add_keep (&null, "STRENGTH", &arena, &error));
  flm_test_refused (&error, "kept twice");
}

/* The correlations are NumPy's corrcoef of the totals.  */
static void
test_comparison (void)
{
  g_auto (FlmArena) arena = { 0 };
  g_autoptr (FlmGraph) measured = make_graph ("++++++", "02 01 13 24 35 43 50 03");
  g_autoptr (FlmGraph) other = make_graph ("++++++", "02 10 12 25 35 41 52 53");
  const FlmNull null = { .kind = FLM_NULL_SUPPLIED };
  const FlmNullComparison found
      = flm_null_compare (measured, other, &null, &(FlmNullMaking){ 0 }, &arena);
  g_assert_cmpuint (found.surviving_edges, ==, 2);
  g_assert_cmpfloat (found.in_degree_correlation, ==, -0.158114);
  g_assert_cmpfloat (found.out_degree_correlation, ==, -0.316228);
  g_assert_cmpfloat (found.in_strength_correlation, ==, 0.016265);
  g_assert_cmpfloat (found.out_strength_correlation, ==, -0.119523);
  g_assert_null (found.mixed);
  g_assert_cmpuint (found.within_classes.count, ==, 2);
  const FlmClassShare *side = found.within_classes.items, *layer = side + 1;
  g_assert_true (side->classes == 2 && side->measured == 0.5 && side->null == 0.375);
  g_assert_true (layer->classes == 3 && layer->measured == 0.125 && layer->null == 0.375);
}

static bool
is_mixed (uint64_t accepted, uint64_t half_way, uint64_t at_end)
{
  FlmNullProgress trace[]
      = { { 0, 0, 10000 }, { 490000, accepted / 2, half_way }, { 1000000, accepted, at_end } };
  return flm_null_mixed (&(FlmNullMaking){ .edges = 10000, .trace = { trace, 3 } });
}

static void
test_mixing (void)
{
  g_assert_true (is_mixed (100000, 1050, 1000));
  g_assert_false (is_mixed (100000, 1400, 1000));
  g_assert_false (is_mixed (10, 9990, 9980));
  g_assert_true (is_mixed (5000, 9982, 9980)); /* few edges can move, and those have */

  /* A graph so dense that the chain seldom finds a free pair.  */
  for (uint32_t edges = 600; edges < 4096; edges += 3400)
    {
      g_auto (FlmArena) arena = { 0 };
      g_autoptr (FlmGraph) measured = flm_graph_synthesize (64, edges, 1, 1, NULL);
      FlmNullMaking making;
      g_autoptr (FlmGraph) made = flm_null_make (
          measured, &(FlmNull){ .kind = FLM_NULL_REWIRE_PROPOSALS }, &arena, &making, NULL);
      g_assert_cmpint (flm_null_mixed (&making), ==, edges == 600);
    }
}

static void
test_supplied (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FlmGraph) measured = annotate (flm_graph_synthesize (20, 60, 3, 1, NULL));
  g_autoptr (FlmGraph) bare = flm_graph_synthesize (20, 60, 3, 1, NULL);
  g_assert_null (flm_null_admit (measured, bare, &error));
  flm_test_refused (&error, "has the measured edges and weights");
  g_autoptr (FlmGraph) supplied = make (bare, (FlmNull){ .kind = FLM_NULL_RANDOM }, NULL);
  g_autoptr (FlmGraph) admitted = flm_null_admit (measured, supplied, NULL);
  g_assert_cmpuint (admitted->annotations->len, ==, 2);
  const FlmDigest digests[]
      = { flm_graph_wiring_digest (admitted), flm_graph_wiring_digest (supplied) };
  g_assert_true (flm_digest_equal (digests, digests + 1));
  g_assert_false (
      flm_null_check (measured, supplied, &(FlmNull){ .kind = FLM_NULL_RANDOM }, &error));
  flm_test_refused (&error, "lacks the annotation 'side'");
  flm_graph_annotate (supplied, "layer", (const char *[20]){ "in" });
  g_assert_null (flm_null_admit (measured, supplied, &error));
  flm_test_refused (&error, "changes the annotation 'layer'");
  supplied->body_ids[0] = 99;
  g_assert_null (flm_null_admit (measured, supplied, &error));
  flm_test_refused (&error, "changes the array 'body_ids'");
}

/* A stored null must be made again, bit for bit, by every later release.  */
static void
test_pinned (void)
{
  g_auto (FlmArena) arena = { 0 };
  g_autoptr (FlmGraph) measured = annotate (flm_graph_synthesize (60, 700, 3, 1, NULL));
  const FlmNull nulls[] = { { FLM_NULL_RANDOM, .seed = 7 },
                            keeping (RECIPROCITY, 7, &arena),
                            keeping (RECIPROCITY | SIDE | LAYER | STRENGTH, 7, &arena) };
  const char *const digests[] = { "9cc38b2f4bdf9d27", "0fcef9ab71daad4b", "78f361a3f2a1babb" };
  for (size_t i = 0; i < G_N_ELEMENTS (nulls); i++)
    {
      g_autoptr (FlmGraph) made = make (measured, nulls[i], NULL);
      FlmDigest digest = flm_graph_wiring_digest (made);
      digest.hex[16] = '\0';
      g_assert_cmpstr (digest.hex, ==, digests[i]);
    }
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/ladder/keeps", test_keeps);
  g_test_add_func ("/ladder/uniform-chains", test_uniform_chains);
  g_test_add_func ("/ladder/uniform-random", test_uniform_random);
  g_test_add_func ("/ladder/random-keeps", test_random_keeps);
  g_test_add_func ("/ladder/impossible", test_impossible);
  g_test_add_func ("/ladder/comparison", test_comparison);
  g_test_add_func ("/ladder/mixing", test_mixing);
  g_test_add_func ("/ladder/supplied", test_supplied);
  g_test_add_func ("/ladder/pinned", test_pinned);
  return g_test_run ();
}
