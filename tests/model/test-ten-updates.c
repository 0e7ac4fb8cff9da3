/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The first ten updates on WikiText-2, against PyTorch in float64.  */

#include "base/stream.h"
#include "corpus/corpus.h"
#include "corpus/sampler.h"
#include "graph/npz.h"
#include "model/trainer.h"
#include "spec/spec.h"
#include "support/models.h"
#include "support/support.h"

#include <math.h>

typedef struct
{
  double loss, norm; /* absolute and relative */
} Gaps;

static double
distance (const FlmTensor *tensor, const FlmTensor *origin)
{
  double sum = 0;
  for (size_t i = 0; i < tensor->count; i++)
    sum += pow ((double)tensor->f32[i] - (origin ? origin->f32[i] : 0), 2);
  return sqrt (sum);
}

static void
compare_norm (double found, const json_t *answer, Gaps *gaps)
{
  const double wanted = json_number_value (answer);
  g_assert_cmpfloat (fabs (found - wanted), <=, 1e-3 * wanted);
  if (wanted > 0)
    gaps->norm = fmax (gaps->norm, fabs (found / wanted - 1));
}

/* NORMS has a null for each tensor that must be absent.  */
static void
compare_norms (const FlmTensors *tensors, const FlmTensors *origins, json_t *norms, Gaps *gaps)
{
  const char *name;
  json_t *norm;
  g_assert_cmpuint (json_object_size (norms), >=, tensors->count);
  json_object_foreach (norms, name, norm)
    {
      const FlmTensor *tensor = flm_tensors_find (tensors, name);
      g_assert_true ((tensor == NULL) == json_is_null (norm));
      if (tensor)
        compare_norm (distance (tensor, origins ? flm_tensors_find (origins, name) : NULL), norm,
                      gaps);
    }
}

static FlmGraph *
read_graph (const char *name)
{
  g_autofree char *file = g_strdup_printf ("data/graphs/%s.npz", name);
  g_autofree char *path = flm_test_data (file);
  return flm_graph_read (path, NULL);
}

static void
compare_update (FlmTrainer *trainer, FlmSampler *sampler, const json_t *answer, size_t i,
                Gaps *gaps)
{
  FlmUpdate update;
  g_assert_true (flm_trainer_update (trainer, flm_sampler_next (sampler), &update, NULL));
  const double loss = json_number_value (json_array_get (json_object_get (answer, "loss"), i));
  g_assert_cmpfloat_with_epsilon (update.loss, loss, 1e-5);
  gaps->loss = fmax (gaps->loss, fabs (update.loss - loss));
  compare_norm (update.gradient_norm, json_array_get (json_object_get (answer, "gradient_norm"), i),
                gaps);
}

static void
compare_case (const FlmTokens *tokens, const json_t *answer)
{
  const char *condition = json_string_value (json_object_get (answer, "condition"));
  const char *graph_name = json_string_value (json_object_get (answer, "graph"));
  const FlmModelSpec spec = flm_test_spec (condition);
  const FlmTraining training = flm_test_training (16, 96, 16);
  g_autoptr (FlmGraph) graph = graph_name ? read_graph (graph_name) : NULL;
  g_autoptr (FlmModel) model = flm_model_new (&spec, graph, FLM_ARITHMETIC_EXACT, 42, NULL);
  g_autoptr (FlmTensors) start = flm_tensors_copy (flm_model_parameters (model));
  g_autoptr (FlmTrainer) trainer = flm_trainer_new (model, &training, 1);
  g_autoptr (FlmSampler) sampler
      = flm_sampler_new (tokens, flm_training_windows (&training), 42, NULL);

  Gaps gaps = { 0, 0 };
  for (size_t i = 0; i < 10; i++)
    {
      compare_update (trainer, sampler, answer, i, &gaps);
      if (i == 0)
        compare_norms (flm_trainer_gradients (trainer), NULL,
                       json_object_get (answer, "first_gradient_l2"), &gaps);
    }
  compare_norms (flm_model_parameters (model), start, json_object_get (answer, "moved_l2"), &gaps);
  g_test_message ("%s: losses within %.1e, norms within %.1e", condition, gaps.loss, gaps.norm);
}

/* The neurons of GRAPH that FILTER, as in "transmitter=gaba", picks from the LINES of their table.  */
static FlmNeuronSet
port (const FlmGraph *graph, char **lines, const json_t *filter, FlmArena *arena)
{
  FlmNeuronSet set = { 0 };
  if (!filter)
    return set;
  g_autofree char *field = g_strdup_printf (",%s,", strchr (json_string_value (filter), '=') + 1);
  g_autoptr (GHashTable) ids = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  for (; *lines; lines++)
    if (strstr (*lines, field))
      g_hash_table_add (ids, g_memdup2 (&(int64_t){ g_ascii_strtoll (*lines, NULL, 10) }, 8));
  for (uint32_t i = 0; i < graph->neurons; i++)
    if (g_hash_table_contains (ids, &graph->body_ids[i]))
      *FLM_APPEND (arena, set) = i;
  return set;
}

static void
compare_design (const FlmTokens *tokens, char **neurons, const json_t *answer)
{
  const json_t *settings = json_object_get (answer, "model");
  g_autoptr (FlmGraph) graph = read_graph ("flywire-1024");
  g_auto (FlmArena) arena = { 0 };
  FlmModelSpec spec = flm_test_spec ("full");
  spec.flm.time_constants = FLM_TIME_CONSTANTS_SHUFFLED;
  spec.flm.radius = json_number_value (json_object_get (settings, "radius"));
  spec.flm.rho = json_number_value (json_object_get (answer, "core_radius"));
  spec.flm.steps = (uint32_t)json_integer_value (json_object_get (settings, "steps"));
  spec.flm.input_neurons = port (graph, neurons, json_object_get (settings, "input"), &arena);
  spec.flm.readout_neurons = port (graph, neurons, json_object_get (settings, "readout"), &arena);
  const FlmTraining training = flm_test_training (16, 96, 16);
  g_assert_cmpint ((json_int_t)flm_model_cost (&spec, graph, &training).parameters, ==,
                   json_integer_value (json_object_get (answer, "allocated")));
  g_autoptr (FlmModel) model = flm_model_new (&spec, graph, FLM_ARITHMETIC_EXACT, 42, NULL);
  g_autoptr (FlmTrainer) trainer = flm_trainer_new (model, &training, 1);
  g_autoptr (FlmSampler) sampler
      = flm_sampler_new (tokens, flm_training_windows (&training), 42, NULL);
  Gaps gaps = { 0, 0 };
  for (size_t i = 0; i < 10; i++)
    compare_update (trainer, sampler, answer, i, &gaps);
  g_test_message ("%u steps: losses within %.1e, norms within %.1e", spec.flm.steps, gaps.loss,
                  gaps.norm);
}

static void
compare_designs (const FlmTokens *tokens)
{
  g_autoptr (json_t) answers = flm_test_data_json ("oracle/designs.json");
  g_autofree char *path = flm_test_data ("data/connectomes/flywire783_ipsilateral_neurons.csv.gz");
  g_autoptr (GBytes) table = flm_stream_read_all (path, NULL, 1 << 26, NULL);
  g_autofree char *text = g_strndup (g_bytes_get_data (table, NULL), g_bytes_get_size (table));
  g_autoptr (GPtrArray) lines = g_ptr_array_new ();
  for (char *rest = text; rest;)
    g_ptr_array_add (lines, strsep (&rest, "\n"));
  g_ptr_array_add (lines, NULL);
  g_assert_cmpuint (json_array_size (answers), ==, 2);
  for (size_t i = 0; i < json_array_size (answers); i++)
    compare_design (tokens, (char **)lines->pdata, json_array_get (answers, i));
}

static void
test_ten_updates (void)
{
  g_autoptr (json_t) answers = flm_test_data_json ("oracle/ten-updates.json");
  if (!answers)
    return;
  g_autofree char *train = flm_test_data ("data/wikitext-2-raw/wiki.train.raw");
  g_autofree char *validation = flm_test_data ("data/wikitext-2-raw/wiki.valid.raw");
  g_autofree char *test = flm_test_data ("data/wikitext-2-raw/wiki.test.raw");
  const FlmCorpusSettings settings = {
    .name = "wikitext2",
    .layout = { .format = FLM_TEXT_WIKITEXT },
    .sources
    = (const FlmTextSource[]){ { .path = train }, { .path = validation }, { .path = test } },
    .vocabulary = 4096,
  };
  g_autoptr (FlmCorpus) corpus = flm_corpus_build (&settings, NULL);
  const json_t *cases = json_object_get (answers, "cases");
  g_assert_cmpuint (json_array_size (cases), ==, 8);
  for (size_t i = 0; i < json_array_size (cases); i++)
    compare_case (corpus->tokens[FLM_SPLIT_TRAIN], json_array_get (cases, i));
  compare_designs (corpus->tokens[FLM_SPLIT_TRAIN]);
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/ten-updates", test_ten_updates);
  return g_test_run ();
}
