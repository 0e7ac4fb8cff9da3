/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "random/pcg64.h"
#include "store/choice.h"
#include "support/support.h"

#include <math.h>

static FlmDeclaration *
parse (const char *lines, GError **error)
{
  g_autofree char *text = g_strconcat (
      "name: t\ncorpus: {format: text, train: a, validation: b, test: c}\nseeds: [1, 2]\n",
      strstr (lines, "graphs:") ? "" : "graph: g.npz\n", lines, NULL);
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));
  return flm_declaration_parse (bytes, "s.yaml", NULL, error);
}

static void
test_grid (void)
{
  g_autoptr (FlmDeclaration) declaration
      = parse ("tune: {Learning-Rate: [1e-3, 0.01], model: {transformer: {width: [12, 24]}}}\n"
               "conditions: {a: {}, n: {rewire: [5, 6]}, t: {architecture: transformer},\n"
               "  fixed: {training: {learning_rate: 0.5}}, other: {lateral: false}}",
               NULL);
  g_autoptr (GString) names = g_string_new (NULL);
  for (size_t i = 0; i < declaration->candidate_count; i++)
    g_string_append_printf (names, "%s ", declaration->candidates[i].name);
  g_assert_cmpstr (names->str, ==,
                   "a@0.001 a@0.01 n-5@0.001 n-6@0.001 n-5@0.01 n-6@0.01 t@0.001,12 t@0.001,24 "
                   "t@0.01,12 t@0.01,24 fixed other@0.001 other@0.01 ");
  g_assert_cmpuint (declaration->tunings.count, ==, 3);
  g_assert_cmpuint (declaration->tunings.items[0]->conditions.count, ==, 3);
  g_assert_cmpuint (
      flm_declaration_run (declaration, "t@0.01,24-s2")->spec.model.transformer.feed_forward, ==,
      48);

  flm_declaration_choose (declaration, declaration->tunings.items[0], 1);
  const FlmCondition *null = flm_declaration_condition (declaration, "n-6");
  g_assert_cmpstr (flm_declaration_run_of (declaration, null, 1)->name, ==, "n-6@0.01-s2");
  g_assert_true (null->spec.training.learning_rate == 0.01 && null->spec.null->seed == 6);
}

static void
test_matches_choose_apart (void)
{
  g_autoptr (FlmDeclaration) declaration
      = parse ("tune: {learning_rate: [1e-3, 0.01]}\n"
               "conditions: {small: {model: {embedding: 4}, tune: {}}, large: {tune: {}},\n"
               "  a: {architecture: gru, match: small}, b: {architecture: gru, match: large},\n"
               "  c: {architecture: gru}, d: {architecture: gru, match: small}}",
               NULL);
  g_assert_cmpuint (declaration->tunings.count, ==, 3);
  g_assert_true (flm_declaration_condition (declaration, "a")->tuning
                 == flm_declaration_condition (declaration, "d")->tuning);
}

static void
test_refusals (void)
{
  static const char *const cases[][2] = {
    { "tune: {learning_rat: [1, 2]}\nconditions: {a: {}}", "learning_rate" },
    { "tune: {learning_rate: 0.1}\nconditions: {a: {}}", "at least two values" },
    { "tune: {learning_rate: [0.1, 1e-1]}\nconditions: {a: {}}", "repeated" },
    { "tune: {learning_rate: [1e-5, 0.1]}\nconditions: {a: {}}", "above the learning_rate" },
    { "tune: {batch: [1, 2], training.batch: [3, 4]}\nconditions: {a: {}}", "tuned twice" },
    { "tune: {hidden: [1, 2]}\nconditions: {a: {}}", "no condition leaves" },
    { "tune: {validation_tokens: [1, 2]}\nconditions: {a: {}}", "one validation text" },
    { "conditions: {a: {tune: {hidden: [1, 2]}}}", "has no such setting" },
    { "conditions: {a: {tune: {batch: [1, 2]}, training: {batch: 3}}}", "both fixes and tunes" },
    { "tune: {batch: [1, 2]}\nconditions: {n: {rewire: {first: 1, count: 9000}}}",
      "10000 candidates" },
    { "conditions: {a: {tune: {batch: [1, 2]}}, n: {rewire: {first: 1, count: 19}, training: {batch: 1}}}\n"
      "inference: {wiring: [[a, n]]}",
      "tuned and matched alike" },
    { "conditions: {a: {match: a}}", "no size of its own" },
    { "conditions: {a: {match: b}, b: {architecture: ngram}}", "counts, not parameters" },
    { "conditions: {a: {}, g: {architecture: gru, match: a, model: {gru: {hidden: 3}}}}",
      "no size that is left" },
    { "conditions: {a: {tune: {embedding: [8, 9]}}, g: {architecture: gru, match: a}}",
      "same grid" },
    { "conditions: {g: {architecture: gru, model: {radius: 1}}}", "no such setting" },
    { "conditions: {a: {learning_rate: 1}}", "stands under 'training'" },
    { "conditions: {a: {graph: left}}", "one of the study's 'graphs'" },
    { "graphs: {left: l.npz}\nconditions: {a: {graph: lef}}", "left" },
    { "graphs: {left: l.npz}\ngraph: g.npz\nconditions: {a: {}}", "either one 'graph'" },
    { "graphs: {l: l.npz, r: r.npz}\nconditions: {a: {}, n: {graph: r, rewire: {first: 1, count: 19}}}\n"
      "inference: {wiring: [[a, n]]}",
      "nulls of another graph" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (FlmDeclaration) declaration = parse (cases[i][0], &error);
      if (declaration || !strstr (error->message, cases[i][1]))
        g_test_fail_printf ("%s: %s", cases[i][0], error ? error->message : "accepted");
    }
}

#define THREE_RATES "tune: {learning_rate: [0.01, 0.1, 1e-3]}\n"

static void
test_choice (void)
{
  static const struct
  {
    double validation[6];
    uint32_t winner;
    size_t edges;
  } cases[] = {
    { { 2, 4, 3, 3.5, 5, 5 }, 0, 0 },         { { 3, 3, 1, 4, 5, 5 }, 1, 1 },
    { { 3, 3, 1, NAN, 2, 2 }, 2, 1 },         { { 3, 3, 2, 2, 2, 2 }, 1, 0 },
    { { NAN, NAN, 9, NAN, NAN, NAN }, 1, 1 }, { { NAN, NAN, NAN, NAN, NAN, NAN }, 0, 0 },
  };
  g_autoptr (FlmDeclaration) declaration = parse (THREE_RATES "conditions: {a: {}}", NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      const FlmChoiceRecord choice = flm_choice_make (declaration, declaration->tunings.items[0],
                                                      cases[i].validation, &declaration->arena);
      g_assert_cmpuint (choice.winner, ==, cases[i].winner);
      g_assert_cmpuint (choice.at_edge.count, ==, cases[i].edges);
    }
}

/* Holds store/choice.h 2.  */
static void
test_exchange (void)
{
  g_autoptr (FlmDeclaration) declaration
      = parse (THREE_RATES "conditions: {a: {}, n: {rewire: [1, 2, 3]}}", NULL);
  const FlmTuning *tuning = declaration->tunings.items[0];
  FlmPcg64 generator = flm_pcg64_seed (1);
  for (int trial = 0; trial < 100; trial++)
    {
      double scores[24], exchanged[24];
      for (size_t i = 0; i < G_N_ELEMENTS (scores); i++)
        exchanged[i] = scores[i]
            = flm_pcg64_below (&generator, 20) ? flm_pcg64_real (&generator) : NAN;
      const FlmCondition *null = &declaration->conditions[1 + flm_pcg64_below (&generator, 3)];
      for (uint32_t k = 0; k < 6; k++)
        {
          const uint32_t own
              = flm_declaration_candidate (declaration, declaration->conditions, k / 2)->first_run
                + k % 2;
          const uint32_t other
              = flm_declaration_candidate (declaration, null, k / 2)->first_run + k % 2;
          exchanged[own] = scores[other];
          exchanged[other] = scores[own];
        }
      const FlmChoiceRecord first
          = flm_choice_make (declaration, tuning, scores, &declaration->arena);
      const FlmChoiceRecord second
          = flm_choice_make (declaration, tuning, exchanged, &declaration->arena);
      g_assert_cmpuint (first.winner, ==, second.winner);
      g_assert_cmpfloat (first.candidates.items[first.winner].validation_bits_per_byte, ==,
                         second.candidates.items[first.winner].validation_bits_per_byte);
    }
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/tuning/grid", test_grid);
  g_test_add_func ("/tuning/refusals", test_refusals);
  g_test_add_func ("/tuning/choice", test_choice);
  g_test_add_func ("/tuning/exchange", test_exchange);
  g_test_add_func ("/tuning/matches-choose-apart", test_matches_choose_apart);
  return g_test_run ();
}
