/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Lesions and limited contexts, against the oracle and against PyTorch.  */

#include "graph/npz.h"
#include "graph/selection.h"
#include "oracle/oracle.h"
#include "probe/intervention.h"
#include "support/models.h"
#include "support/support.h"

enum
{
  MOST_PASSAGES = 5
};

/* BY_TOKEN may be NULL.  */
static FlmScores *
score (const FlmLearner *learner, const FlmGraph *graph, FlmIntervention intervention,
       FlmSequence *sequences, size_t count, float *const *by_token)
{
  uint64_t ones[MOST_PASSAGES] = { 1, 1, 1, 1, 1 };
  char name[] = "passage", *names[MOST_PASSAGES] = { name, name, name, name, name };
  const FlmPassages passages
      = { .count = count, .sequences = sequences, .names = names, .tokens = ones, .bytes = ones };
  g_autoptr (GError) error = NULL;
  FlmScores *scores
      = flm_intervention_score (learner, graph, intervention, &passages, 2, by_token, &error);
  g_assert_no_error (error);
  return scores;
}

/* Of the target IDS[T + 1], as the difference of two sums.  */
static double
exact_loss (const FlmOracle *oracle, const uint32_t *ids, size_t t, uint32_t context)
{
  const size_t seen = context ? MIN (context, t + 1) : t + 1;
  const FlmSequence windows[] = { { ids + t + 1 - seen, seen + 1 }, { ids + t + 1 - seen, seen } };
  double nll[2];
  flm_oracle_score (oracle, windows, 2, 1, nll);
  return nll[0] - nll[1];
}

static void
compare_with_oracle (const FlmModelSpec *spec, const FlmGraph *graph, FlmIntervention intervention)
{
  static const size_t lengths[MOST_PASSAGES] = { 23, 1, 2, 5, 6 };
  g_autoptr (FlmModel) model = flm_test_model (spec, graph, FLM_ARITHMETIC_EXACT);
  const FlmLearner learner = { .spec.model = *spec, .model = model };
  FlmModelSpec lesioned = *spec;
  lesioned.flm.lesion = intervention.lesion;
  g_autoptr (FlmOracle) oracle
      = flm_oracle_new (&lesioned, graph, flm_model_parameters (model), NULL);

  g_autofree uint32_t *ids = flm_test_tokens (40, spec->vocabulary - FLM_TOKEN_FIRST_PIECE, 3);
  for (size_t t = 0; t < 40; t++)
    ids[t] += FLM_TOKEN_FIRST_PIECE;
  FlmSequence sequences[MOST_PASSAGES];
  float losses[MOST_PASSAGES][23], *rows[MOST_PASSAGES];
  for (size_t i = 0; i < MOST_PASSAGES; i++)
    {
      sequences[i] = (FlmSequence){ ids + 3 * i, lengths[i] };
      rows[i] = losses[i];
    }
  g_autoptr (FlmScores) scores
      = score (&learner, graph, intervention, sequences, MOST_PASSAGES, rows);
  for (size_t i = 0; i < MOST_PASSAGES; i++)
    {
      double sum = 0;
      for (size_t t = 0; t + 1 < lengths[i]; t++)
        {
          const double exact = exact_loss (oracle, sequences[i].ids, t, intervention.context);
          g_assert_cmpfloat_with_epsilon (losses[i][t], exact, 2e-5);
          sum += exact;
        }
      g_assert_cmpfloat_with_epsilon (scores->documents[i].nll, sum, 1e-4);
    }
}

static void
test_contexts (const void *condition)
{
  const FlmModelSpec spec = flm_test_odd_spec (condition);
  g_autoptr (FlmGraph) graph = flm_test_graph (37, 211, 5);
  static const uint32_t contexts[] = { 1, 4, 100 };
  for (size_t i = 0; i < G_N_ELEMENTS (contexts); i++)
    compare_with_oracle (&spec, graph, (FlmIntervention){ .context = contexts[i] });
}

static void
test_lesions (const void *design)
{
  uint32_t neurons[] = { 0, 3, 4, 15, 16, 17, 30, 36 };
  const FlmNeuronSet lesion = { neurons, G_N_ELEMENTS (neurons) };
  g_auto (FlmArena) arena = { 0 };
  g_autoptr (FlmGraph) graph = flm_test_graph (37, 211, 5);
  const FlmModelSpec spec = flm_test_design_spec (design, graph, &arena);
  compare_with_oracle (&spec, graph, (FlmIntervention){ lesion, 0 });
  compare_with_oracle (&spec, graph, (FlmIntervention){ lesion, 3 });
}

static FlmNeuronSet
select_neurons (const FlmGraph *graph, const char *filters, FlmArena *arena)
{
  FlmNeuronSet set = { 0 };
  g_auto (GStrv) clauses = g_strsplit (filters, " ", 0);
  g_assert_true (!*clauses || flm_graph_select (graph, (FlmNames)clauses, arena, &set, NULL));
  return set;
}

/* The losses are those of an independent model in PyTorch, in float64, at the start of seed 42.
   With its input neurons silenced, a model's losses cannot depend on the context.  */
static void
test_pytorch (void)
{
  static const struct
  {
    uint32_t steps;
    double radius;
    const char *input, *readout, *lesion;
    double whole, in_four;
  } answers[] = {
    { 1, 0.9, "", "", "", 755.9835883, 753.2679723 },
    { 1, 0.9, "", "", "sign=-1", 752.8861379, 750.8972602 },
    { 1, 0.9, "", "", "pool=0 pool=1 pool=2", 755.8174268, 752.8182543 },
    { 3, 1.2, "sign=-1", "sign=1", "", 767.7751351, 758.4890353 },
    { 3, 1.2, "sign=-1", "sign=1", "sign=-1", 748.5989550, 748.5989550 },
    { 3, 1.2, "sign=-1", "sign=1", "pool=0 pool=1 pool=2", 767.4842029, 758.7086570 },
  };
  g_autofree char *path = flm_test_data ("data/graphs/flywire-1024.npz");
  if (!path)
    return;
  g_autoptr (FlmGraph) graph = flm_graph_read (path, NULL);
  uint32_t ids[121] = { FLM_TOKEN_OPEN };
  for (uint32_t t = 1; t < G_N_ELEMENTS (ids); t++)
    ids[t] = 2 + (31 * t * t + 7 * t) % 510;
  FlmSequence document = { ids, G_N_ELEMENTS (ids) };
  for (size_t i = 0; i < G_N_ELEMENTS (answers); i++)
    {
      g_auto (FlmArena) arena = { 0 };
      FlmRunSpec spec = { .model = flm_test_spec ("full"), .seed = 42 };
      spec.model.vocabulary = 512;
      spec.model.embedding = 32;
      FlmConnectomeSettings *settings = &spec.model.flm;
      settings->time_constants = FLM_TIME_CONSTANTS_SHUFFLED;
      settings->steps = answers[i].steps;
      settings->radius = answers[i].radius;
      settings->rho = 0.7188;
      settings->input_neurons = select_neurons (graph, answers[i].input, &arena);
      settings->readout_neurons = select_neurons (graph, answers[i].readout, &arena);
      g_autoptr (FlmLearner) learner = flm_learner_new (&spec, graph, (FlmTrainingText){ 0 }, NULL);
      const FlmNeuronSet lesion = select_neurons (graph, answers[i].lesion, &arena);
      g_autoptr (FlmScores) whole
          = score (learner, graph, (FlmIntervention){ lesion, 0 }, &document, 1, NULL);
      g_autoptr (FlmScores) in_four
          = score (learner, graph, (FlmIntervention){ lesion, 4 }, &document, 1, NULL);
      g_test_message ("%.1e, %.1e", whole->documents->nll - answers[i].whole,
                      in_four->documents->nll - answers[i].in_four);
      g_assert_cmpfloat_with_epsilon (whole->documents->nll, answers[i].whole, 2e-4);
      g_assert_cmpfloat_with_epsilon (in_four->documents->nll, answers[i].in_four, 2e-4);
    }
}

/* So many windows are scored in several calls, and a passage's loss does not depend on which.  */
static void
test_blocks (void)
{
  FlmModelSpec spec = flm_test_odd_spec ("full");
  spec.vocabulary = 16;
  g_autoptr (FlmGraph) graph = flm_test_graph (5, 9, 2);
  g_autoptr (FlmModel) model = flm_test_model (&spec, graph, FLM_ARITHMETIC_EXACT);
  const FlmLearner learner = { .spec.model = spec, .model = model };
  g_autofree uint32_t *ids = flm_test_tokens (4200, spec.vocabulary, 1);
  FlmSequence sequences[] = { { ids, 4200 }, { ids, 600 } };
  const FlmIntervention intervention = { .context = 256 };
  g_autoptr (FlmScores) both = score (&learner, graph, intervention, sequences, 2, NULL);
  g_autoptr (FlmScores) alone = score (&learner, graph, intervention, sequences + 1, 1, NULL);
  g_assert_cmpfloat (both->documents[1].nll, ==, alone->documents[0].nll);
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  flm_test_add_for_conditions ("/intervention/context", test_contexts);
  flm_test_add_for_designs ("/intervention/lesion", test_lesions);
  g_test_add_func ("/intervention/pytorch", test_pytorch);
  g_test_add_func ("/intervention/blocks", test_blocks);
  return g_test_run ();
}
