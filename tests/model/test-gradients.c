/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The tuned models' losses, gradients and updates against the float64 models.  */

#include "model/inventory.h"
#include "model/network.h"
#include "model/trainer.h"
#include "oracle/oracle.h"
#include "support/models.h"
#include "support/support.h"

#include <malloc.h>
#include <math.h>
#include <unistd.h>

/* Every entry is within TOLERANCE of the largest that the tensor has.  */
static void
assert_close (const FlmTensors *found, const FlmTensors *wanted, double tolerance)
{
  g_assert_cmpuint (found->count, ==, wanted->count);
  for (size_t i = 0; i < found->count; i++)
    {
      const FlmTensor *single = found->items[i], *exact = wanted->items[i];
      g_assert_cmpstr (single->name, ==, exact->name);
      double largest = 0;
      for (size_t entry = 0; entry < exact->count; entry++)
        largest = fmax (largest, fabs (exact->f64[entry]));
      for (size_t entry = 0; entry < exact->count; entry++)
        if (!(fabs (single->f32[entry] - exact->f64[entry]) <= tolerance * largest + 1e-8))
          g_error ("%s[%zu] is %g, not %g", exact->name, entry, single->f32[entry],
                   exact->f64[entry]);
    }
}

static void
compare_gradients (const FlmModelSpec *spec, const FlmGraph *graph, FlmTraining training,
                   FlmArithmetic arithmetic)
{
  g_autoptr (FlmModel) model = flm_test_model (spec, graph, arithmetic);
  g_autoptr (FlmOracle) oracle = flm_oracle_new (spec, graph, flm_model_parameters (model), NULL);
  g_autoptr (FlmTrainer) trainer = flm_trainer_new (model, &training, 1);
  /* The second batch shows that the first left nothing behind.  */
  for (uint64_t seed = 0; seed < 2; seed++)
    {
      g_autofree uint32_t *windows
          = flm_test_tokens (training.batch * (training.sequence + 1), spec->vocabulary, seed);
      const double found = flm_trainer_differentiate (trainer, windows);
      const double wanted = flm_oracle_differentiate (oracle, &training, windows);
      g_assert_cmpfloat_with_epsilon (found, wanted, 5e-6);
      assert_close (flm_trainer_gradients (trainer), flm_oracle_gradients (oracle), 5e-5);
    }
}

static void
test_gradients (const void *condition)
{
  static const struct
  {
    uint32_t neurons, edges, pools, batch, sequence, burn_in;
  } sizes[] = {
    { 37, 211, 5, 3, 43, 4 },
    { 131, 900, 17, 19, 11, 0 },
    { 5, 0, 5, 1, 1, 0 },
    { 16, 50, 3, 16, 16, 15 },
  };
  const FlmModelSpec spec = flm_test_odd_spec (condition);
  for (size_t i = 0; i < G_N_ELEMENTS (sizes); i++)
    {
      g_autoptr (FlmGraph) graph
          = flm_test_graph (sizes[i].neurons, sizes[i].edges, sizes[i].pools);
      const FlmTraining training
          = flm_test_training (sizes[i].batch, sizes[i].sequence, sizes[i].burn_in);
      compare_gradients (&spec, graph, training, FLM_ARITHMETIC_EXACT);
      compare_gradients (&spec, graph, training, FLM_ARITHMETIC_CBLAS);
    }
}

/* More inputs than a span, two groups of lanes, and fewer readout neurons than pools.  */
static void
test_design (const void *design)
{
  static const struct
  {
    uint32_t neurons, edges, pools, batch, sequence, burn_in;
  } sizes[] = { { 37, 211, 5, 19, 7, 2 }, { 467, 1500, 17, 2, 5, 0 }, { 13, 40, 11, 1, 1, 0 } };
  for (size_t i = 0; i < G_N_ELEMENTS (sizes); i++)
    {
      g_autoptr (FlmGraph) graph
          = flm_test_graph (sizes[i].neurons, sizes[i].edges, sizes[i].pools);
      g_auto (FlmArena) arena = { 0 };
      FlmModelSpec spec = flm_test_design_spec (design, graph, &arena);
      const FlmTraining training
          = flm_test_training (sizes[i].batch, sizes[i].sequence, sizes[i].burn_in);
      spec.flm.lesion.count = 0;
      compare_gradients (&spec, graph, training, FLM_ARITHMETIC_EXACT);
      spec.frozen = (const char *const[]){ "input.bias", "edge_log_gain", NULL };
      compare_gradients (&spec, graph, training, FLM_ARITHMETIC_EXACT);
    }
}

static void
test_design_cost (void)
{
  g_autoptr (FlmGraph) graph = flm_test_graph (100, 700, 10);
  g_auto (FlmArena) arena = { 0 };
  const FlmTraining training = flm_test_training (2, 5, 1);
  const FlmModelSpec plain = flm_test_odd_spec ("full");
  const FlmModelSpec ported = flm_test_design_spec ("input", graph, &arena);
  const FlmModelSpec stepped = flm_test_design_spec ("steps", graph, &arena);
  const FlmCost cost = flm_model_cost (&plain, graph, &training);
  const FlmCost fewer = flm_model_cost (&ported, graph, &training);
  g_assert_cmpuint (cost.parameters - fewer.parameters, ==, 40 * plain.embedding);
  g_assert_cmpfloat (cost.update_flops - fewer.update_flops, ==, 6 * 10 * 40 * plain.embedding);
  g_assert_cmpfloat (flm_model_cost (&stepped, graph, &training).update_flops - cost.update_flops,
                     ==, 6 * 10 * 2 * 700);
}

static void
test_any_tensor_frozen (const void *condition)
{
  FlmModelSpec spec = flm_test_odd_spec (condition);
  g_autoptr (FlmGraph) graph = flm_test_graph (9, 30, 4);
  g_autoptr (FlmModel) model = flm_test_model (&spec, graph, FLM_ARITHMETIC_EXACT);
  for (size_t i = 0; i < flm_model_parameters (model)->count; i++)
    {
      const char *const frozen[] = { flm_model_parameters (model)->items[i]->name, NULL };
      spec.frozen = frozen;
      compare_gradients (&spec, graph, flm_test_training (2, 5, 1), FLM_ARITHMETIC_EXACT);
    }
}

static void
test_large_graph (void)
{
  FlmModelSpec spec = flm_test_odd_spec ("full");
  spec.embedding = 3;
  g_autoptr (FlmGraph) graph = flm_test_graph (33001, 50000, 200);
  compare_gradients (&spec, graph, flm_test_training (2, 4, 1), FLM_ARITHMETIC_EXACT);
}

/* A matrix of all queries by all keys would take 34 GB.  */
static void
test_longest_sequence (void)
{
  FlmModelSpec spec = flm_test_odd_spec ("transformer");
  spec.vocabulary = 5;
  spec.embedding = spec.transformer.width = spec.transformer.feed_forward = 4;
  spec.transformer.heads = spec.transformer.layers = 1;
  const FlmTraining training = flm_test_training (1, 1 << 16, (1 << 16) - 300);
  compare_gradients (&spec, NULL, training, FLM_ARITHMETIC_EXACT);
}

/* Many bands of queries in the oracle, and windows of one place and of more than there are.  */
static void
test_windows (void)
{
  static const uint32_t windows[] = { 1, 2, 33, 140, 1000 };
  FlmModelSpec spec = flm_test_odd_spec ("transformer");
  spec.transformer.layers = 1;
  for (size_t i = 0; i < G_N_ELEMENTS (windows); i++)
    {
      spec.transformer.window = windows[i];
      compare_gradients (&spec, NULL, flm_test_training (2, 261, 1), FLM_ARITHMETIC_EXACT);
    }
}

/* Sizes of 1 make both strides of a matrix 1, so that it could be taken for its transpose.  */
static void
test_least_sizes (const void *condition)
{
  g_autoptr (FlmGraph) graph = flm_test_graph (8, 8, 8), pair = flm_test_graph (2, 1, 2);
  FlmModelSpec thin_code = flm_test_odd_spec (condition), thin_core = thin_code;
  thin_code.embedding = thin_core.gru.hidden = thin_core.transformer.feed_forward = 1;
  thin_core.embedding = 16;
  thin_core.transformer.heads = thin_core.transformer.width / 2;
  for (uint32_t batch = 1; batch <= 2; batch++)
    for (FlmArithmetic way = FLM_ARITHMETIC_EXACT; way <= FLM_ARITHMETIC_CBLAS; way++)
      {
        compare_gradients (&thin_code, graph, flm_test_training (batch, 3, 2), way);
        compare_gradients (&thin_core, pair, flm_test_training (batch, 3, 2), way);
      }
}

static void
test_updates (void)
{
  const FlmModelSpec spec = flm_test_odd_spec ("no_lateral");
  g_autoptr (FlmGraph) graph = flm_test_graph (37, 211, 5);
  g_autoptr (FlmModel) model = flm_test_model (&spec, graph, FLM_ARITHMETIC_EXACT);
  g_autoptr (FlmOracle) oracle = flm_oracle_new (&spec, graph, flm_model_parameters (model), NULL);
  FlmTraining training = flm_test_training (4, 9, 2);
  training.updates = 8;
  training.warmup_updates = 3;
  training.weight_decay = 0.5;
  training.clip_norm = 0.2;
  g_autoptr (FlmTrainer) trainer = flm_trainer_new (model, &training, 1);
  for (uint32_t i = 0; i < training.updates; i++)
    {
      g_autofree uint32_t *windows = flm_test_tokens (40, spec.vocabulary, i);
      flm_oracle_differentiate (oracle, &training, windows);
      const FlmOracleStep wanted = flm_oracle_step (oracle, &training);
      FlmUpdate found;
      g_assert_true (flm_trainer_update (trainer, windows, &found, NULL));
      g_assert_cmpfloat_with_epsilon (found.learning_rate, wanted.learning_rate, 1e-17);
      g_assert_cmpfloat_with_epsilon (found.gradient_norm, wanted.gradient_norm, 1e-5);
    }
  assert_close (flm_model_parameters (model), flm_oracle_parameters (oracle), 1e-5);
}

static void
test_overflow_stops (const void *condition)
{
  const FlmModelSpec spec = flm_test_odd_spec (condition);
  g_autoptr (FlmGraph) graph = flm_test_graph (9, 30, 4);
  g_autoptr (FlmModel) model = flm_test_model (&spec, graph, FLM_ARITHMETIC_EXACT);
  FlmTraining training = flm_test_training (2, 5, 1);
  training.learning_rate = 1e37;
  g_autoptr (FlmTrainer) trainer = flm_trainer_new (model, &training, 1);
  g_autofree uint32_t *windows = flm_test_tokens (12, spec.vocabulary, 0);
  g_autoptr (GError) error = NULL;
  FlmUpdate update;
  g_assert_true (flm_trainer_update (trainer, windows, &update, NULL));
  const FlmDigest before = flm_tensors_digest (flm_model_parameters (model));
  g_assert_false (flm_trainer_update (trainer, windows, &update, &error));
  flm_test_refused (&error, "update 2: the loss is not finite");
  const FlmDigest after = flm_tensors_digest (flm_model_parameters (model));
  g_assert_true (flm_digest_equal (&before, &after));
}

static void
test_inventory (void)
{
  /* Allocated, trainable, frozen and connected, as published, for flm_test_conditions.  */
  static const uint64_t published[][4] = {
    { 600003, 600003, 0, 600003 }, { 600003, 521824, 78179, 521824 }, { 600003, 600003, 0, 523872 },
    { 600003, 600003, 0, 523872 }, { 600003, 600003, 0, 598979 },     { 595408, 595408, 0, 595408 },
    { 607468, 607468, 0, 607468 },
  };
  g_autoptr (FlmGraph) graph = flm_test_graph (1024, 76130, 128);
  for (size_t i = 0; flm_test_conditions[i]; i++)
    {
      const FlmModelSpec spec = flm_test_spec (flm_test_conditions[i]);
      g_autoptr (FlmModel) model = flm_model_new (&spec, graph, FLM_ARITHMETIC_EXACT, 42, NULL);
      g_auto (FlmArena) arena = { 0 };
      const FlmInventory inventory = flm_inventory_take (model, &arena);
      const FlmCounts total = inventory.total;
      const uint64_t found[] = { total.allocated, total.trainable, total.frozen, total.connected };
      FLM_EACH (row, inventory.tensors)
        g_assert_true ((row->counts.nonzero > 0) == (row->counts.connected > 0));
      for (size_t j = 0; j < G_N_ELEMENTS (found); j++)
        g_assert_cmpuint (found[j], ==, published[i][j]);
      const FlmTraining training = flm_test_training (16, 96, 16);
      g_assert_cmpuint (flm_model_cost (&spec, graph, &training).parameters, ==, found[0]);
    }
}

/* What the allocator gave, but for the page by which it may round each buffer up.  */
static uint64_t
held_by (const FlmNetwork *network)
{
  uint64_t bytes = 0;
  for (guint i = 0; i < network->pass.memory.buffers->len; i++)
    {
      const size_t size = malloc_usable_size (network->pass.memory.buffers->pdata[i]);
      bytes += size - MIN (size, (size_t)sysconf (_SC_PAGESIZE));
    }
  return bytes;
}

static void
test_cost (const void *condition)
{
  const FlmModelSpec spec = flm_test_spec (condition);
  const FlmTraining training = flm_test_training (16, 96, 16);
  g_autoptr (FlmGraph) graph = flm_test_graph (1024, 76130, 128);
  g_autoptr (FlmModel) model = flm_model_new (&spec, graph, FLM_ARITHMETIC_EXACT, 1, NULL);
  g_autoptr (FlmNetwork) learning = flm_network_new (model, 16, 96, true, 1);
  g_autoptr (FlmNetwork) scoring = flm_network_new (model, FLM_LANES, FLM_SCORING_STEPS, false, 1);
  const FlmCost cost = flm_model_cost (&spec, graph, &training);
  const uint64_t held
      = 4 * sizeof (float) * cost.parameters + held_by (learning) + held_by (scoring);
  g_test_message ("%ju bytes held, %ju foreseen", (uintmax_t)held, (uintmax_t)cost.memory);
  g_assert_cmpuint (cost.memory, >=, held);
  g_assert_cmpuint (cost.memory, <, held + held / 4);
}

static void
test_refusals (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FlmGraph) graph = flm_test_graph (9, 30, 1);
  FlmModelSpec spec = flm_test_odd_spec ("full");
  g_autoptr (FlmModel) model = flm_test_model (&spec, graph, FLM_ARITHMETIC_EXACT);
  g_autoptr (FlmTensors) offered = flm_tensors_copy (flm_model_parameters (model));
  flm_tensors_find (offered, "input.bias")->f32[3] = NAN;
  g_assert_false (flm_model_load (model, offered, &error));
  flm_test_refused (&error, "entry 3 of the tensor input.bias is not finite");

  FlmModelSpec unfit = spec;
  unfit.flm.readout_neurons = (FlmNeuronSet){ (uint32_t[]){ 2, 9 }, 2 };
  g_assert_null (flm_model_new (&unfit, graph, FLM_ARITHMETIC_EXACT, 1, &error));
  flm_test_refused (&error, "the neurons of the readout are not a rising list of the graph's 9");
  unfit.flm.input_neurons = (FlmNeuronSet){ (uint32_t[]){ 2, 2 }, 2 };
  g_assert_null (flm_model_new (&unfit, graph, FLM_ARITHMETIC_EXACT, 1, &error));
  flm_test_refused (&error, "the neurons of the input");
  unfit.flm.radius = 0.9;
  g_assert_null (flm_model_new (&unfit, graph, FLM_ARITHMETIC_EXACT, 1, &error));
  flm_test_refused (&error, "spectral radius 0 cannot be scaled");

  spec.embedding = 7;
  g_assert_null (flm_model_new (&spec, graph, FLM_ARITHMETIC_EXACT, 1, &error));
  flm_test_refused (&error, "readout.weight would have 14 entries");
  spec.frozen = (const char *const[]){ "gain", NULL };
  g_assert_null (flm_model_new (&spec, graph, FLM_ARITHMETIC_EXACT, 1, &error));
  flm_test_refused (&error, "cannot freeze 'gain'");
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  flm_test_add_for_conditions ("/gradients", test_gradients);
  flm_test_add_for_designs ("/designs", test_design);
  g_test_add_func ("/cost/designs", test_design_cost);
  flm_test_add_for_conditions ("/frozen", test_any_tensor_frozen);
  flm_test_add_for_conditions ("/overflow", test_overflow_stops);
  g_test_add_func ("/large-graph", test_large_graph);
  g_test_add_func ("/longest-sequence", test_longest_sequence);
  g_test_add_func ("/windows", test_windows);
  g_test_add_data_func ("/least-sizes/flm", "full", test_least_sizes);
  g_test_add_data_func ("/least-sizes/gru", "gru", test_least_sizes);
  g_test_add_data_func ("/least-sizes/transformer", "transformer", test_least_sizes);
  g_test_add_func ("/updates", test_updates);
  g_test_add_func ("/inventory", test_inventory);
  g_test_add_data_func ("/cost/flm", "full", test_cost);
  g_test_add_data_func ("/cost/transformer", "transformer", test_cost);
  g_test_add_func ("/refusals", test_refusals);
  return g_test_run ();
}
