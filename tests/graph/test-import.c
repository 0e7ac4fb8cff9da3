/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The import's rule, against the same rule on a dense matrix; and the reading of numbers.  */

#include "graph/cell.h"
#include "graph/import/import.h"
#include "graph/npz.h"
#include "random/pcg64.h"
#include "support/support.h"

#include <math.h>

enum
{
  CELLS = 14
};

static const int64_t first_id = 720575940600000001;
static const char *const types[] = { "", "B", "a", "ab" }; /* in bytewise order */
static const char *const transmitters[] = { "ACH", "gaba", "Glutamate", "DA", "" };
static const int8_t signs[] = { 1, -1, -1, 0, 0 };

typedef struct
{
  uint32_t type[CELLS], transmitter[CELLS];
  bool left[CELLS];
  int64_t contacts[CELLS][CELLS], votes[CELLS][G_N_ELEMENTS (transmitters)];
} Brain;

static void
draw_brain (FlmPcg64 *generator, Brain *brain, GString *edges, GString *neurons)
{
  for (uint32_t i = CELLS; i-- > 0;)
    {
      brain->type[i] = flm_pcg64_below (generator, 4);
      brain->transmitter[i] = i % 2 ? flm_pcg64_below (generator, 5) : 4;
      brain->left[i] = i % 5 != 2;
      g_string_append_printf (neurons, "%jd,%s,%s,%s\n", (intmax_t)first_id + i,
                              types[brain->type[i]], transmitters[brain->transmitter[i]],
                              brain->left[i] ? "left" : "right");
    }
  for (int row = 0; row < 150; row++)
    {
      const uint32_t source = flm_pcg64_below (generator, CELLS);
      const uint32_t target = flm_pcg64_below (generator, CELLS);
      const uint32_t count = flm_pcg64_below (generator, 3), vote = flm_pcg64_below (generator, 5);
      brain->contacts[source][target] += count;
      brain->votes[source][vote] += count;
      g_string_append_printf (edges, "%jd,%jd,%u,%s\n", (intmax_t)first_id + source,
                              (intmax_t)first_id + target, count, transmitters[vote]);
    }
}

static int8_t
plain_sign (const Brain *brain, uint32_t cell)
{
  if (brain->transmitter[cell] < 4)
    return signs[brain->transmitter[cell]];
  for (int t = 0; t < 4; t++)
    {
      int beaten = 0;
      for (int other = 0; other < 4; other++)
        beaten += brain->votes[cell][t] > brain->votes[cell][other];
      if (beaten == 3)
        return signs[t];
    }
  return 0;
}

static void
plain_order (Brain *brain, const FlmImport *import, uint32_t *order)
{
  int64_t total[CELLS] = { 0 };
  for (uint32_t a = 0; a < CELLS; a++)
    for (uint32_t b = 0; b < CELLS; b++)
      {
        if (!brain->left[a] || !brain->left[b] || brain->contacts[a][b] < import->least_contacts)
          brain->contacts[a][b] = 0;
        total[a] += brain->contacts[a][b];
        total[b] += brain->contacts[a][b];
      }
  for (uint32_t type = 0; type < G_N_ELEMENTS (types); type++)
    for (uint32_t a = 0; a < CELLS; a++)
      {
        uint32_t ahead = 0;
        for (uint32_t b = 0; b < CELLS; b++)
          ahead += brain->left[b] && (total[b] > total[a] || (total[b] == total[a] && b < a));
        if (brain->left[a] && brain->type[a] == type && ahead < import->top)
          *order++ = a;
      }
}

static void
assert_plain_rule (Brain *brain, const FlmImport *import, const FlmGraph *graph)
{
  uint32_t order[CELLS] = { 0 }, e = 0;
  plain_order (brain, import, order);
  g_assert_cmpuint (graph->neurons, ==, import->top);
  for (uint32_t i = 0; i < import->top; i++)
    {
      g_assert_cmpint (graph->body_ids[i], ==, first_id + order[i]);
      g_assert_cmpint (graph->source_sign[i], ==, plain_sign (brain, order[i]));
      g_assert_cmpuint (graph->pool[i], ==, i * import->pools / import->top);
      double total = 0;
      for (uint32_t k = 0; k < import->top; k++)
        total += abs (plain_sign (brain, order[k]))
                 * log1p ((double)brain->contacts[order[k]][order[i]]);
      for (uint32_t k = 0; k < import->top; k++)
        {
          const int64_t contacts = brain->contacts[order[k]][order[i]];
          const double strength = plain_sign (brain, order[k]) * log1p ((double)contacts);
          if (strength == 0)
            continue;
          g_assert_true (e < graph->edges && graph->row[e] == i && graph->col[e] == k);
          g_assert_cmpint (graph->contacts[e], ==, contacts);
          g_assert_cmpfloat_with_epsilon ((double)graph->weight[e], strength / total, 1e-7);
          e++;
        }
    }
  g_assert_cmpuint (e, ==, graph->edges);
}

static void
test_against_dense_rule (void)
{
  g_auto (GStrv) where = g_strsplit ("side=left", " ", 0);
  g_auto (GStrv) sign_of = g_strsplit ("unknown=0", " ", 0);
  for (uint32_t seed = 0; seed < 60; seed++)
    {
      FlmPcg64 generator = flm_pcg64_seed (seed);
      Brain brain = { 0 };
      g_autoptr (GString) edges = g_string_new ("pre_root_id,post_root_id,syn_count,nt_type\n");
      g_autoptr (GString) neurons = g_string_new ("root_id,cell_type,nt_type,side\n");
      draw_brain (&generator, &brain, edges, neurons);
      g_autofree char *edge_path = flm_test_file ("edges.csv", edges->str);
      g_autofree char *neuron_path = flm_test_file ("neurons.csv", neurons->str);
      const FlmImport import = { .edges.path = edge_path,
                                 .neuron_tables = &(FlmTableSource){ neuron_path, NULL },
                                 .neuron_table_count = 1,
                                 .where = where,
                                 .sign_of = sign_of,
                                 .least_contacts = 1 + seed % 2,
                                 .top = 7 + seed % 5,
                                 .pools = 3 };
      g_autoptr (json_t) card = NULL;
      g_autoptr (GError) error = NULL;
      g_autoptr (FlmGraph) graph = flm_graph_import (&import, &card, &error);
      g_assert_no_error (error);
      assert_plain_rule (&brain, &import, graph);
    }
}

static void
test_flywire (void)
{
  g_autofree char *path = flm_test_data ("data/graphs/flywire-1024.npz");
  if (!path)
    return;
  g_autofree char *edges = flm_test_data ("data/connectomes/flywire783_ipsilateral_edges.csv.gz");
  g_autofree char *table = flm_test_data ("data/connectomes/flywire783_ipsilateral_neurons.csv.gz");
  g_auto (GStrv) where = g_strsplit ("superclass=central side=right", " ", 0);
  const FlmImport import = { .edges.path = edges,
                             .neuron_tables = &(FlmTableSource){ table, NULL },
                             .neuron_table_count = 1,
                             .where = where,
                             .top = 1024 };
  g_autoptr (json_t) card = NULL;
  g_autoptr (FlmGraph) graph = flm_graph_import (&import, &card, NULL);
  g_autoptr (FlmGraph) answer = flm_graph_read (path, NULL);
  for (uint32_t i = 0; i < FLM_GRAPH_ARRAYS; i++)
    {
      const FlmGraphArray a = flm_graph_array (graph, i), b = flm_graph_array (answer, i);
      g_assert_true (a.count == b.count && memcmp (a.data, b.data, a.count * a.width) == 0);
    }
}

static void
test_whole_numbers (void)
{
  const struct
  {
    const char *text;
    FlmWhole found;
    int64_t value;
  } cases[] = {
    { "009", FLM_WHOLE_EXACT, 9 },
    { "+9.", FLM_WHOLE_EXACT, 9 },
    { "-9,0", FLM_WHOLE_EXACT, -9 },
    { "1.200000000000000000e+01", FLM_WHOLE_EXACT, 12 },
    { "900e-2", FLM_WHOLE_EXACT, 9 },
    { "9223372036854775807", FLM_WHOLE_EXACT, INT64_MAX },
    { "9007199254740991.0", FLM_WHOLE_EXACT, 9007199254740991 },
    { "9007199254740992.0", FLM_WHOLE_FLOATING, 9007199254740992 },
    { "7.20576E+17", FLM_WHOLE_PADDED, 720576000000000000 },
    { "5,81303E+09", FLM_WHOLE_PADDED, 5813030000 },
    { "9223372036854775808", FLM_WHOLE_TOO_LARGE, 0 },
    { "1e19", FLM_WHOLE_TOO_LARGE, 0 },
    { "9.01", FLM_WHOLE_FRACTION, 0 },
    { "1e-999", FLM_WHOLE_FRACTION, 0 },
  };
  int64_t value = 0;
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_assert_cmpint (flm_cell_whole (cases[i].text, &value), ==, cases[i].found);
      g_assert_true (cases[i].found > FLM_WHOLE_FLOATING || value == cases[i].value);
    }
  const char *const words[] = { "", "-", ".", "e5", "1e", "1e+", "0x10", "1 2", "nan", "1.0.0" };
  for (size_t i = 0; i < G_N_ELEMENTS (words); i++)
    g_assert_cmpint (flm_cell_whole (words[i], &value), ==, FLM_WHOLE_NOT_A_NUMBER);
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/import/against-dense-rule", test_against_dense_rule);
  g_test_add_func ("/import/flywire", test_flywire);
  g_test_add_func ("/import/whole-numbers", test_whole_numbers);
  return g_test_run ();
}
