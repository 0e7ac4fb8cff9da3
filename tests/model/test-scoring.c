/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Scores and predictions, against the float64 models and against each other.  */

#include "model/score.h"
#include "oracle/oracle.h"
#include "support/models.h"
#include "support/support.h"

#include <math.h>

enum
{
  DOCUMENTS = 41,
  LONGEST = 150
};

static void
compare_documents (const FlmModelSpec spec, const FlmGraph *graph)
{
  g_autoptr (FlmModel) model = flm_test_model (&spec, graph, FLM_ARITHMETIC_EXACT);
  g_autoptr (FlmOracle) oracle = flm_oracle_new (&spec, graph, flm_model_parameters (model), NULL);
  g_autofree uint32_t *ids = flm_test_tokens (DOCUMENTS + LONGEST, spec.vocabulary, 3);
  FlmSequence documents[DOCUMENTS];
  for (size_t i = 0; i < DOCUMENTS; i++)
    documents[i] = (FlmSequence){ ids + i, 1 + i * i * 18 % (LONGEST - 1) };

  double found[DOCUMENTS], wanted[DOCUMENTS];
  flm_model_score (model, documents, DOCUMENTS, 1, found, NULL);
  flm_oracle_score (oracle, documents, DOCUMENTS, 1, wanted);
  for (size_t i = 0; i < DOCUMENTS; i++)
    {
      g_assert_cmpfloat_with_epsilon (found[i], wanted[i], 2e-6 * (double)documents[i].length);
      double alone = NAN;
      flm_model_score (model, &documents[i], 1, 1, &alone, NULL);
      g_assert_cmpfloat (alone, ==, found[i]);
    }
}

static void
compare_predictor (const FlmModelSpec spec, const FlmGraph *graph)
{
  g_autoptr (FlmModel) model = flm_test_model (&spec, graph, FLM_ARITHMETIC_EXACT);
  g_autofree uint32_t *ids = flm_test_tokens (LONGEST, spec.vocabulary, 4);
  for (size_t i = 0; i < LONGEST; i++)
    ids[i] = i == 0 ? FLM_TOKEN_OPEN : MAX (ids[i], FLM_TOKEN_CLOSE);
  float by_token[LONGEST];
  double nll = 0;
  flm_model_score (model, &(FlmSequence){ ids, LONGEST }, 1, 1, &nll, (float *[]){ by_token });

  /* The second round shows that an opening token starts afresh.  */
  g_autoptr (FlmPredictor) predictor = flm_predictor_new (model);
  for (int round = 0; round < 2; round++)
    for (size_t i = 0; i + 1 < LONGEST; i++)
      {
        const float *logits = flm_predictor_feed (predictor, ids[i]);
        double total = 0;
        for (size_t word = 0; word < spec.vocabulary; word++)
          total += exp ((double)logits[word]);
        g_assert_cmpfloat_with_epsilon (log (total) - logits[ids[i + 1]], by_token[i], 1e-5);
      }
}

static void
test_condition (const void *condition)
{
  g_autoptr (FlmGraph) graph = flm_test_graph (37, 211, 5);
  compare_documents (flm_test_odd_spec (condition), graph);
  compare_predictor (flm_test_odd_spec (condition), graph);
}

static void
test_design (const void *design)
{
  g_autoptr (FlmGraph) graph = flm_test_graph (37, 211, 5);
  g_auto (FlmArena) arena = { 0 };
  compare_documents (flm_test_design_spec (design, graph, &arena), graph);
  compare_predictor (flm_test_design_spec (design, graph, &arena), graph);
}

/* Without edges or input weights, a neuron's states follow from its bias in closed form.  Those
   that are not read out move too, and lesioned ones do not.  */
static void
test_states (void)
{
  enum
  {
    NEURONS = 23
  };
  g_autoptr (FlmGraph) graph = flm_test_graph (NEURONS, 0, 3);
  g_auto (FlmArena) arena = { 0 };
  const FlmModelSpec spec = flm_test_design_spec ("steps+input+readout+lesion", graph, &arena);
  g_autoptr (FlmModel) model = flm_test_model (&spec, graph, FLM_ARITHMETIC_EXACT);
  g_autoptr (FlmTensors) tensors = flm_tensors_copy (flm_model_parameters (model));
  FlmTensor *input = flm_tensors_find (tensors, "input.weight");
  memset (input->data, 0, flm_tensor_size (input));
  g_assert_true (flm_model_load (model, tensors, NULL));

  float fast[NEURONS], slow[NEURONS], alpha[NEURONS], beta[NEURONS];
  g_autoptr (FlmPredictor) predictor = flm_predictor_new (model);
  flm_predictor_feed (predictor, FLM_TOKEN_OPEN);
  flm_predictor_state (predictor, fast, slow);
  flm_model_rates (model, alpha, beta);
  for (size_t i = 0; i < NEURONS; i++)
    {
      const double a
          = 0.05 + 0.9 / (1 + exp (-(double)flm_tensors_find (tensors, "alpha_logit")->f32[i]));
      const double b
          = 0.002 + 0.098 / (1 + exp (-(double)flm_tensors_find (tensors, "beta_logit")->f32[i]));
      const double bias = flm_tensors_find (tensors, "input.bias")->f32[i];
      const double h = (NEURONS - 1 - i) % 11 < 2 ? 0 : (1 - pow (1 - a, 3)) * tanh (bias);
      g_assert_cmpfloat_with_epsilon (alpha[i], a, 2e-7);
      g_assert_cmpfloat_with_epsilon (beta[i], b, 2e-8);
      g_assert_cmpfloat_with_epsilon (fast[i], h, 2e-7);
      g_assert_cmpfloat_with_epsilon (slow[i], b * h, 2e-8);
    }
}

/* Three neurons, each its own pool, and the one edge from 0 to 1.  The readout
   takes the watched neuron minus neuron 2, which rests, so the logits are zero
   unless the watched one moves.  */
static bool
driving_moves (size_t driven, size_t watched)
{
  g_autoptr (FlmGraph) graph = flm_graph_new (3, 1, 3);
  graph->row[0] = graph->pool[1] = 1;
  graph->pool[2] = 2;
  graph->weight[0] = 1;
  const FlmModelSpec spec = flm_test_odd_spec ("full");
  g_autoptr (FlmModel) model = flm_model_new (&spec, graph, FLM_ARITHMETIC_EXACT, 1, NULL);
  g_autoptr (FlmTensors) tensors = flm_tensors_copy (flm_model_parameters (model));
  FlmTensor *input = flm_tensors_find (tensors, "input.weight");
  FlmTensor *readout = flm_tensors_find (tensors, "readout.weight");
  memset (input->data, 0, flm_tensor_size (input));
  memset (readout->data, 0, flm_tensor_size (readout));
  flm_tensors_find (tensors, "input.bias")->f32[driven] = 1;
  readout->f32[watched] = 1;
  readout->f32[2] = -1;
  g_assert_true (flm_model_load (model, tensors, NULL));

  g_autoptr (FlmPredictor) predictor = flm_predictor_new (model);
  flm_predictor_feed (predictor, FLM_TOKEN_OPEN);
  return flm_predictor_feed (predictor, 5)[5] != 0;
}

static void
test_direction (void)
{
  g_assert_true (driving_moves (0, 1));
  g_assert_false (driving_moves (1, 0));
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  flm_test_add_for_conditions ("/conditions", test_condition);
  flm_test_add_for_designs ("/designs", test_design);
  g_test_add_func ("/states", test_states);
  g_test_add_func ("/edges-run-from-col-to-row", test_direction);
  return g_test_run ();
}
