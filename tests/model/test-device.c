/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The real OpenCL kernels against the CPU's, bit for bit, on the first fit device.  The CPU's are
   held to the oracle by the other tests here.  */

#include "base/pool.h"
#include "model/device-test.h"
#include "model/score.h"
#include "model/trainer.h"
#include "support/models.h"
#include "support/support.h"

typedef struct
{
  const char *design; /* or a condition */
  uint32_t neurons, edges, pools, batch, sequence, burn_in, vocabulary, embedding;
  const char *frozen;
} Run;

/* Between them: every switch and design; no edges; a hub longer than a work-group; more than one
   tile each way, block of positions, group of lanes, and work-group of slices; a large transfer.  */
static const Run runs[] = {
  { "full", 131, 900, 17, 19, 9, 1, 301, 13, NULL },
  { "full", 5, 0, 5, 1, 1, 0, 40, 4, NULL },
  { "full", 2003, 40000, 9, 1, 3, 0, 70, 5, "embedding.weight" },
  { "full", 20, 90, 3, 2, 3, 1, 4201, 9, "input.weight" },
  { "full", 20, 90, 3, 2, 3, 1, 30, 101, "output_bias" },
  { "fixed_dynamics", 37, 211, 5, 3, 5, 2, 50, 7, NULL },
  { "no_lateral", 300, 211, 5, 3, 5, 2, 50, 7, NULL },
  { "no_temporal_state", 37, 211, 5, 4, 11, 2, 9, 7, NULL },
  { "no_slow", 37, 211, 5, 3, 5, 4, 50, 7, "recurrent_logit" },
  { "radius+steps+input+readout", 467, 1500, 17, 17, 3, 1, 50, 7, NULL },
  { "input", 2100, 4000, 5, 2, 2, 0, 50, 7, "input.bias" },
  { "steps+input+readout+no_temporal_state", 37, 211, 5, 3, 5, 2, 50, 7, NULL },
  { "steps+readout+lesion", 37, 211, 5, 3, 5, 2, 50, 7, NULL },
};

/* For a simulator, which is a thousand times slower.  They reach every kernel, and a hub.  */
static const Run brief_runs[] = {
  { "full", 7, 20, 2, 17, 2, 1, 20, 5, NULL },
  { "steps+input+readout", 2003, 700, 2, 1, 1, 0, 20, 5, NULL },
};

enum
{
  RUNS = G_N_ELEMENTS (runs),
  DOCUMENTS = 18,
  TOKENS = 500,
  SIMULATED_BYTES = 3 << 20
};

typedef struct
{
  FlmGraph *graph;
  FlmModelSpec spec;
  FlmTraining training;
  const char *frozen[2];
  FlmArena arena;
} Setting;

static void
set_up (const Run *run, Setting *setting)
{
  *setting = (Setting){ flm_test_graph (run->neurons, run->edges, run->pools),
                        .training = flm_test_training (run->batch, run->sequence, run->burn_in),
                        .frozen = { run->frozen, NULL } };
  const bool is_design = strchr (run->design, '+') || g_str_equal (run->design, "input");
  setting->spec = is_design ? flm_test_design_spec (run->design, setting->graph, &setting->arena)
                            : flm_test_spec (run->design);
  setting->spec.vocabulary = run->vocabulary;
  setting->spec.embedding = run->embedding;
  setting->spec.frozen = run->frozen ? setting->frozen : setting->spec.frozen;
  for (size_t edge = 0; run->neurons == 2003 && edge < 600; edge++)
    (edge % 2 ? setting->graph->row : setting->graph->col)[edge] = 7;
}

static void
tear_down (Setting *setting)
{
  flm_graph_free (setting->graph);
  flm_arena_clear (&setting->arena);
}

typedef struct
{
  FlmUpdate updates[2];
  FlmDigest parameters, moments, predicted;
  double nll[DOCUMENTS];
} Outcome;

static FlmDigest
predict (const FlmModel *model, const Run *run, const uint32_t *tokens)
{
  g_autoptr (FlmPredictor) predictor = flm_predictor_new (model);
  g_autoptr (FlmHasher) hasher = flm_hasher_new ();
  g_autofree float *states = g_new (float, 2 * run->neurons);
  for (size_t i = 0; i < 2; i++)
    flm_hasher_add (hasher, flm_predictor_feed (predictor, tokens[i]),
                    run->vocabulary * sizeof (float));
  flm_predictor_state (predictor, states, states + run->neurons);
  flm_hasher_add (hasher, states, 2 * run->neurons * sizeof (float));
  return flm_hasher_digest (hasher);
}

/* In the small models one document is longer than a batch, and some begin in a used lane.  */
static void
score (const FlmModel *model, const Run *run, const uint32_t *tokens, Outcome *outcome)
{
  const bool small = run->neurons == 37;
  FlmSequence documents[DOCUMENTS];
  for (size_t i = 0; i < DOCUMENTS; i++)
    documents[i] = (FlmSequence){ tokens + i, i == 5 && small ? 53 : 2 + i % 3 };
  flm_model_score (model, documents, small ? DOCUMENTS : 2, 1, outcome->nll, NULL);
  outcome->predicted = predict (model, run, tokens);
}

/* BRIEF work is one update.  */
static void
work (const Run *run, bool brief, FlmQueue *queue, Outcome *outcome)
{
  Setting setting;
  set_up (run, &setting);
  FlmModel *model = flm_test_model (&setting.spec, setting.graph, FLM_ARITHMETIC_EXACT);
  flm_model_attach (model, queue);
  FlmTrainer *trainer = flm_trainer_new (model, &setting.training, 1);
  g_autofree uint32_t *tokens = flm_test_tokens (TOKENS, run->vocabulary, run->neurons);
  for (size_t i = 0; i < (brief ? 1 : G_N_ELEMENTS (outcome->updates)); i++)
    g_assert_true (flm_trainer_update (trainer, tokens + 200 * i, &outcome->updates[i], NULL));
  g_assert_true (flm_trainer_fetch (trainer, NULL));
  outcome->parameters = flm_tensors_digest (flm_model_parameters (model));
  outcome->moments = flm_tensors_digest (flm_trainer_moments (trainer));
  if (!brief)
    score (model, run, tokens, outcome);
  g_assert_true (flm_model_finish (model, NULL));
  flm_trainer_free (trainer);
  flm_model_free (model);
  tear_down (&setting);
}

static bool
work_on_device (FlmWorker *worker, size_t index, void *outcomes, G_GNUC_UNUSED GError **error)
{
  g_assert_nonnull (flm_worker_queue (worker));
  work (&runs[index], false, flm_worker_queue (worker), (Outcome *)outcomes + index);
  return true;
}

static FlmDevice *
open_device (void)
{
  g_autoptr (GArray) devices = flm_driver_devices ();
  for (guint i = 0; i < devices->len; i++)
    if (!g_array_index (devices, FlmDeviceInfo, i).defect)
      {
        g_autoptr (GError) error = NULL;
        FlmDevice *device
            = flm_device_open_tested (&g_array_index (devices, FlmDeviceInfo, i), &error);
        g_assert_no_error (error);
        g_test_message ("%s", g_array_index (devices, FlmDeviceInfo, i).name);
        return device;
      }
  g_test_skip ("there is no OpenCL device");
  return NULL;
}

static void
assert_as_on_cpu (const Run *run, bool brief, const Outcome *found)
{
  Outcome wanted = { 0 };
  work (run, brief, NULL, &wanted);
  g_test_message ("%s with %u neurons", run->design, run->neurons);
  for (size_t k = 0; k < G_N_ELEMENTS (wanted.updates); k++)
    {
      g_assert_cmpfloat (found->updates[k].loss, ==, wanted.updates[k].loss);
      g_assert_cmpfloat (found->updates[k].gradient_norm, ==, wanted.updates[k].gradient_norm);
    }
  g_assert_cmpstr (found->moments.hex, ==, wanted.moments.hex);
  g_assert_cmpstr (found->parameters.hex, ==, wanted.parameters.hex);
  for (size_t k = 0; k < DOCUMENTS; k++)
    g_assert_cmpfloat (found->nll[k], ==, wanted.nll[k]);
  g_assert_cmpstr (found->predicted.hex, ==, wanted.predicted.hex);
}

/* Holds kernel/kernels.h 1, 2, 3, 4.  */
static void
test_side_by_side (void)
{
  g_autoptr (FlmDevice) device = open_device ();
  if (!device)
    return;
  uint64_t bytes = 0;
  g_autoptr (GArray) jobs = g_array_new (FALSE, FALSE, sizeof (FlmJob));
  for (size_t i = 0; i < RUNS; i++)
    {
      Setting setting;
      set_up (&runs[i], &setting);
      bytes = MAX (
          bytes,
          flm_model_device_cost (&setting.spec, setting.graph, &setting.training).device_memory);
      tear_down (&setting);
      g_array_append_vals (jobs, &(FlmJob){ "run", i, .offloaded = true }, 1);
    }

  /* Fewer queues than runs, so that some find their memory used.  */
  const FlmPoolOptions pool = { .queues = flm_device_reserve (device, RUNS - 4, bytes, NULL) };
  Outcome found[RUNS] = { 0 };
  g_assert_true (flm_pool_run (jobs, &pool, work_on_device, found, NULL));
  for (size_t i = 0; i < RUNS; i++)
    assert_as_on_cpu (&runs[i], false, &found[i]);
}

/* Oclgrind divides exactly without saying so, and would take minutes over the known digest.  */
static void
test_simulated (const void *run)
{
  g_autoptr (GArray) devices = flm_driver_devices ();
  if (devices->len == 0)
    {
      g_test_skip ("there is no OpenCL device");
      return;
    }
  FlmDeviceInfo info = g_array_index (devices, FlmDeviceInfo, 0);
  info.defect = NULL;
  g_autoptr (GError) error = NULL;
  g_autoptr (FlmDevice) device = flm_device_open (&info, &error);
  g_assert_no_error (error);
  const GPtrArray *queues = flm_device_reserve (device, 1, SIMULATED_BYTES, &error);
  g_assert_no_error (error);
  Outcome found = { 0 };
  work (run, true, queues->pdata[0], &found);
  assert_as_on_cpu (run, true, &found);
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/device/side-by-side", test_side_by_side);
  for (size_t i = 0; g_test_thorough () && i < G_N_ELEMENTS (brief_runs); i++)
    {
      g_autofree char *name = g_strdup_printf ("/device/simulated/%u", brief_runs[i].neurons);
      g_test_add_data_func (name, &brief_runs[i], test_simulated);
    }
  return g_test_run ();
}
