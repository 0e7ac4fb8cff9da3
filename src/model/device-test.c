/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The known digest, and the clock

    Between them the models reach every kernel that training and scoring use, and both of the
    recurrence's.  One clips its gradients so hard that its second moments are denormal.  */

#include "model/device-test.h"

#include "base/pool.h"
#include "model/score.h"
#include "model/trainer.h"
#include "random/pcg64.h"

const char flm_known_device_digest[]
    = "9f899674809413df7d19729d0cdf9fbec30ce81dd01eb0b00e2aeb6eb74b33dc";

enum
{
  VOCABULARY = 301,
  UPDATES = 2,
  TIMED_UPDATES = 3,
  QUEUE_BYTES = 32 << 20 /* holds the largest of the models */
};

typedef struct
{
  uint32_t neurons, edges, batch, steps;
  bool ported;
  double clip_norm;
} Case;

static const Case cases[] = {
  { 131, 900, 18, 1, false, 1 },
  { 70, 500, 3, 2, true, 1e-17 },
  { FLM_RESIDENT_NEURONS + 3, 5000, 2, 1, false, 1 },
};

static uint32_t *
random_tokens (size_t count, uint32_t vocabulary)
{
  FlmPcg64 generator = flm_pcg64_seed (1);
  uint32_t *tokens = g_new (uint32_t, count);
  for (size_t i = 0; i < count; i++)
    tokens[i] = flm_pcg64_below (&generator, 1 + flm_pcg64_below (&generator, vocabulary));
  return tokens;
}

/* Neuron 0 is a hub, in both directions.  */
static FlmGraph *
random_graph (const Case *size)
{
  FlmGraph *graph = flm_graph_new (size->neurons, size->edges, 7);
  FlmPcg64 generator = flm_pcg64_seed (2);
  for (uint32_t i = 0; i < graph->edges; i++)
    {
      graph->row[i] = i % 16 == 0 ? 0 : flm_pcg64_below (&generator, graph->neurons);
      graph->col[i] = i % 16 == 1 ? 0 : flm_pcg64_below (&generator, graph->neurons);
      graph->weight[i] = (float)(flm_pcg64_real (&generator) - 0.4);
    }
  flm_graph_assign_pools (graph);
  return graph;
}

static bool
hash_case (FlmHasher *hasher, const Case *size, FlmQueue *queue, GError **error)
{
  static uint32_t port[] = { 0, 3, 4, 9, 21, 22, 40, 41, 69 };
  const FlmNeuronSet ports = { port, size->ported ? G_N_ELEMENTS (port) : 0 };
  const FlmModelSpec spec = { .vocabulary = VOCABULARY,
                              .embedding = 13,
                              .flm = { .input_neurons = ports,
                                       .readout_neurons = ports,
                                       .steps = size->steps,
                                       .temporal = true,
                                       .lateral = true,
                                       .slow = true } };
  const FlmTraining training = { .updates = UPDATES,
                                 .batch = size->batch,
                                 .sequence = 10,
                                 .burn_in = 1,
                                 .learning_rate = 0.1,
                                 .final_learning_rate = 0.01,
                                 .weight_decay = 0.01,
                                 .clip_norm = size->clip_norm };
  const size_t window_tokens = (size_t)training.batch * (training.sequence + 1);
  g_autofree uint32_t *tokens = random_tokens (UPDATES * window_tokens, VOCABULARY);
  g_autoptr (FlmGraph) graph = random_graph (size);
  g_autoptr (FlmModel) model = flm_model_new (&spec, graph, FLM_ARITHMETIC_EXACT, 1, error);
  if (!model)
    return false;
  flm_model_attach (model, queue);
  g_autoptr (FlmTrainer) trainer = flm_trainer_new (model, &training, 1);
  FlmUpdate updates[UPDATES];
  for (size_t i = 0; i < UPDATES; i++)
    if (!flm_trainer_update (trainer, tokens + i * window_tokens, &updates[i], error))
      return false;
  if (!flm_trainer_fetch (trainer, error))
    return false;
  double nll[2];
  flm_model_score (model, (const FlmSequence[]){ { tokens, 9 }, { tokens + 9, 4 } }, 2, 1, nll,
                   NULL);
  const FlmDigest tensors[] = { flm_tensors_digest (flm_model_parameters (model)),
                                flm_tensors_digest (flm_trainer_moments (trainer)) };
  flm_hasher_add (hasher, updates, sizeof updates);
  flm_hasher_add (hasher, nll, sizeof nll);
  flm_hasher_add (hasher, tensors, sizeof tensors);
  return flm_model_finish (model, error);
}

bool
flm_device_digest (FlmQueue *queue, FlmDigest *digest, GError **error)
{
  g_autoptr (FlmHasher) hasher = flm_hasher_new ();
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    if (!hash_case (hasher, &cases[i], queue, error))
      return false;
  *digest = flm_hasher_digest (hasher);
  return true;
}

/* A loss that is not finite is here the device's fault, like any other wrong number.  */
FlmDevice *
flm_device_open_tested (const FlmDeviceInfo *info, GError **error)
{
  g_autoptr (FlmDevice) device = flm_device_open (info, error);
  const GPtrArray *queues = device ? flm_device_reserve (device, 1, QUEUE_BYTES, error) : NULL;
  if (!queues)
    return NULL;
  g_autoptr (GError) failure = NULL;
  FlmDigest found;
  if (flm_device_digest (queues->pdata[0], &found, &failure)
      && g_str_equal (found.hex, flm_known_device_digest))
    return g_steal_pointer (&device);
  if (failure && failure->code != FLM_ERROR_NUMERIC)
    g_propagate_error (error, g_steal_pointer (&failure));
  else
    g_set_error (error, FLM_ERROR, FLM_ERROR_MACHINE, "%s: it does not repeat the CPU's bits",
                 info->name);
  return NULL;
}

/** All runs are built and take one update before the clock starts.  Their rate of learning is 0, so
    that none can diverge.  */

typedef struct
{
  const FlmModelSpec *spec;
  FlmTraining training;
  const FlmGraph *graph;
  void *const *queues;
  uint32_t threads;
  const uint32_t *tokens;
  FlmModel **models;
  FlmTrainer **trainers;
} Timing;

static bool
take_updates (G_GNUC_UNUSED FlmWorker *worker, size_t index, void *data, GError **error)
{
  const Timing *timing = data;
  const size_t count = timing->trainers[index] ? TIMED_UPDATES : 1;
  if (!timing->trainers[index])
    {
      if (!(timing->models[index]
            = flm_model_new (timing->spec, timing->graph, FLM_ARITHMETIC_EXACT, 1, error)))
        return false;
      flm_model_attach (timing->models[index], timing->queues ? timing->queues[index] : NULL);
      timing->trainers[index]
          = flm_trainer_new (timing->models[index], &timing->training, timing->threads);
    }
  FlmUpdate update;
  for (size_t i = 0; i < count; i++)
    if (!flm_trainer_update (timing->trainers[index], timing->tokens, &update, error))
      return false;
  return true;
}

double
flm_time_updates (const FlmRunSpec *spec, const FlmGraph *graph, void *const *queues,
                  uint32_t count, uint32_t threads)
{
  g_autofree uint32_t *tokens = random_tokens (
      (size_t)spec->training.batch * (spec->training.sequence + 1), spec->model.vocabulary);
  g_autofree FlmModel **models = g_new0 (FlmModel *, count);
  g_autofree FlmTrainer **trainers = g_new0 (FlmTrainer *, count);
  Timing timing
      = { &spec->model, spec->training, graph, queues, threads, tokens, models, trainers };
  timing.training.learning_rate = timing.training.final_learning_rate = 0;
  g_autoptr (GArray) jobs = g_array_new (FALSE, FALSE, sizeof (FlmJob));
  for (size_t i = 0; i < count; i++)
    g_array_append_vals (jobs, &(FlmJob){ .name = "timing", .index = i }, 1);
  const FlmPoolOptions pool = { .jobs = count };
  const bool built = flm_pool_run (jobs, &pool, take_updates, &timing, NULL);
  g_autoptr (GTimer) timer = g_timer_new ();
  const bool timed = built && flm_pool_run (jobs, &pool, take_updates, &timing, NULL);
  const double seconds = g_timer_elapsed (timer, NULL);
  for (size_t i = 0; i < count; i++)
    {
      flm_trainer_free (trainers[i]);
      flm_model_free (models[i]);
    }
  return timed ? count * TIMED_UPDATES / MAX (seconds, 1e-6) : 0;
}
