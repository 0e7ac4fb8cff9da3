/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "support/models.h"

#include "random/pcg64.h"

const char *const flm_test_conditions[]
    = { "full", "fixed_dynamics", "no_lateral", "no_temporal_state", "no_slow",
        "gru",  "transformer",    NULL };

FlmModelSpec
flm_test_spec (const char *condition)
{
  static const char *const dynamics[]
      = { "edge_log_gain", "alpha_logit", "beta_logit", "recurrent_logit", NULL };
  const bool temporal = !g_str_equal (condition, "no_temporal_state");
  return (FlmModelSpec){
    .architecture = g_str_equal (condition, "gru")           ? FLM_ARCHITECTURE_GRU
                    : g_str_equal (condition, "transformer") ? FLM_ARCHITECTURE_TRANSFORMER
                                                             : FLM_ARCHITECTURE_FLM,
    .vocabulary = 4096,
    .embedding = 96,
    .frozen = g_str_equal (condition, "fixed_dynamics") ? dynamics : NULL,
    .flm = { .steps = 1,
             .lateral = temporal && !g_str_equal (condition, "no_lateral"),
             .temporal = temporal,
             .slow = !g_str_equal (condition, "no_slow") },
    .gru = { 200 },
    .transformer = { .width = 108, .heads = 6, .layers = 2, .feed_forward = 216, .window = 96 },
  };
}

FlmModelSpec
flm_test_odd_spec (const char *condition)
{
  FlmModelSpec spec = flm_test_spec (condition);
  spec.vocabulary = 301;
  spec.embedding = 13;
  spec.gru.hidden = 19;
  spec.transformer.width = 18;
  spec.transformer.heads = 3;
  spec.transformer.feed_forward = 23;
  spec.transformer.window = 21;
  return spec;
}

const char *const flm_test_designs[] = { "radius",
                                         "steps",
                                         "input",
                                         "readout",
                                         "radius+steps+input+readout",
                                         "steps+input+readout+no_temporal_state",
                                         "steps+readout+lesion",
                                         NULL };

/* Those whose remainder by PERIOD is less than KEPT, counting down from the last.  */
static FlmNeuronSet
some_neurons (const FlmGraph *graph, uint32_t period, uint32_t kept, FlmArena *arena)
{
  FlmNeuronSet set = { 0 };
  for (uint32_t i = 0; i < graph->neurons; i++)
    if ((graph->neurons - 1 - i) % period < kept)
      *FLM_APPEND (arena, set) = i;
  return set;
}

FlmModelSpec
flm_test_design_spec (const char *design, const FlmGraph *graph, FlmArena *arena)
{
  FlmModelSpec spec
      = flm_test_odd_spec (strstr (design, "no_temporal_state") ? "no_temporal_state" : "full");
  if (strstr (design, "radius"))
    {
      spec.flm.time_constants = FLM_TIME_CONSTANTS_SHUFFLED;
      spec.flm.radius = 0.9;
      spec.flm.rho = 0.4321;
    }
  if (strstr (design, "steps"))
    spec.flm.steps = 3;
  if (strstr (design, "input"))
    spec.flm.input_neurons = some_neurons (graph, 5, 3, arena);
  if (strstr (design, "readout"))
    spec.flm.readout_neurons = some_neurons (graph, 7, 3, arena);
  if (strstr (design, "lesion"))
    spec.flm.lesion = some_neurons (graph, 11, 2, arena);
  return spec;
}

FlmTraining
flm_test_training (uint32_t batch, uint32_t sequence, uint32_t burn_in)
{
  return (FlmTraining){ .updates = 6000,
                        .batch = batch,
                        .sequence = sequence,
                        .burn_in = burn_in,
                        .warmup_updates = 100,
                        .learning_rate = 2e-3,
                        .final_learning_rate = 2e-4,
                        .weight_decay = 0.01,
                        .clip_norm = 1 };
}

FlmGraph *
flm_test_graph (uint32_t neurons, uint32_t edges, uint32_t pools)
{
  FlmGraph *graph = flm_graph_new (neurons, edges, pools);
  FlmPcg64 generator = flm_pcg64_seed (neurons);
  for (uint32_t i = 0; i < edges; i++)
    {
      graph->row[i] = flm_pcg64_below (&generator, 1 + flm_pcg64_below (&generator, neurons));
      graph->col[i] = flm_pcg64_below (&generator, neurons);
      graph->weight[i] = (float)(flm_pcg64_real (&generator) - 0.4);
    }
  for (uint32_t i = 0; i < neurons; i++)
    graph->pool[i] = i < pools ? i : flm_pcg64_below (&generator, pools);
  return graph;
}

FlmModel *
flm_test_model (const FlmModelSpec *spec, const FlmGraph *graph, FlmArithmetic arithmetic)
{
  g_autoptr (GError) error = NULL;
  FlmModel *model = flm_model_new (spec, graph, arithmetic, 7, &error);
  g_assert_no_error (error);
  g_autoptr (FlmTensors) moved = flm_tensors_copy (flm_model_parameters (model));
  FlmPcg64 generator = flm_pcg64_seed (11);
  for (size_t i = 0; i < moved->count; i++)
    {
      /* Some edge gains must lie beyond their clamp.  */
      const double width = g_str_equal (moved->items[i]->name, "edge_log_gain") ? 7 : 0.6;
      for (size_t entry = 0; entry < moved->items[i]->count; entry++)
        moved->items[i]->f32[entry] += (float)(width * (flm_pcg64_real (&generator) - 0.5));
    }
  g_assert_true (flm_model_load (model, moved, NULL));
  return model;
}

uint32_t *
flm_test_tokens (size_t count, uint32_t vocabulary, uint64_t seed)
{
  uint32_t *tokens = g_new (uint32_t, count);
  FlmPcg64 generator = flm_pcg64_seed (seed);
  for (size_t i = 0; i < count; i++)
    tokens[i] = flm_pcg64_below (&generator, 1 + flm_pcg64_below (&generator, vocabulary));
  return tokens;
}

static void
add_for_each (const char *prefix, const char *const *names, GTestDataFunc test)
{
  for (const char *const *condition = names; *condition; condition++)
    {
      g_autofree char *path = g_strjoin ("/", prefix, *condition, NULL);
      g_test_add_data_func (path, *condition, test);
    }
}

void
flm_test_add_for_conditions (const char *prefix, GTestDataFunc test)
{
  add_for_each (prefix, flm_test_conditions, test);
}

void
flm_test_add_for_designs (const char *prefix, GTestDataFunc test)
{
  add_for_each (prefix, flm_test_designs, test);
}
