/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The oracle against finite differences and against its own definitions, on sizes
   that are small and odd.  */

#include "oracle/oracle.h"
#include "random/pcg64.h"
#include "support/support.h"

#include <math.h>

enum
{
  VOCABULARY = 11,
  EMBEDDING = 5,
  NEURONS = 7,
  EDGES = 19,
  POOLS = 4,
  HIDDEN = 3,
  WIDTH = 8,
  INNER = 7,
  BATCH = 5,
  SEQUENCE = 6
};

#define SIZES .vocabulary = VOCABULARY, .embedding = EMBEDDING

typedef struct
{
  const char *name;
  FlmModelSpec spec;
  const char *without_gradient; /* tensor names, each followed by a space */
} Case;

static const char *const dynamics[]
    = { "edge_log_gain", "alpha_logit", "beta_logit", "recurrent_logit", NULL };

static uint32_t few_inputs[] = { 1, 2, 6 }, many_readouts[] = { 0, 1, 3, 4, 5 };
static uint32_t few_readouts[] = { 0, 3, 4 }, lesion[] = { 2, 4 };

#define SET(array)                                                                                 \
  {                                                                                                \
    .items = (array), .count = G_N_ELEMENTS (array)                                                \
  }
#define ALL_PARTS .lateral = true, .temporal = true, .slow = true

static const Case cases[] = {
  { "full", { SIZES, .flm = { .steps = 1, ALL_PARTS } }, "" },
  { "fixed-dynamics",
    { SIZES, .frozen = dynamics, .flm = { .steps = 1, ALL_PARTS } },
    "edge_log_gain alpha_logit beta_logit recurrent_logit " },
  { "no-lateral",
    { SIZES, .flm = { .steps = 1, .lateral = false, .temporal = true, .slow = true } },
    "edge_log_gain recurrent_logit " },
  { "no-temporal",
    { SIZES, .flm = { .steps = 1, .lateral = false, .temporal = false, .slow = true } },
    "edge_log_gain recurrent_logit " },
  { "no-slow",
    { SIZES, .flm = { .steps = 1, .lateral = true, .temporal = true, .slow = false } },
    "beta_logit " },
  { "radius", { SIZES, .flm = { .steps = 1, .radius = 0.9, .rho = 0.4, ALL_PARTS } }, "" },
  { "steps", { SIZES, .flm = { .steps = 3, ALL_PARTS } }, "" },
  { "steps-no-temporal",
    { SIZES, .flm = { .steps = 2, .slow = true } },
    "edge_log_gain recurrent_logit " },
  { "ports",
    { SIZES, .flm = { .steps = 2,
                      .input_neurons = SET (few_inputs),
                      .readout_neurons = SET (many_readouts),
                      ALL_PARTS } },
    "" },
  { "lesion-and-fewer-pools",
    { SIZES,
      .flm
      = { .steps = 2, .readout_neurons = SET (few_readouts), .lesion = SET (lesion), ALL_PARTS } },
    "" },
  { "gru", { FLM_ARCHITECTURE_GRU, SIZES, .gru = { HIDDEN } }, "" },
  { "transformer",
    { FLM_ARCHITECTURE_TRANSFORMER, SIZES, .transformer = { WIDTH, 2, 2, INNER, 4 } },
    "" },
};

static const FlmTraining training = { .updates = 4,
                                      .batch = BATCH,
                                      .sequence = SEQUENCE,
                                      .burn_in = 2,
                                      .warmup_updates = 2,
                                      .learning_rate = 0.02,
                                      .final_learning_rate = 0.004,
                                      .weight_decay = 0.1,
                                      .clip_norm = 0.5 };

typedef struct
{
  const FlmModelSpec *spec;
  FlmPcg64 generator;
  FlmGraph *graph;
  FlmTensors *start;
  FlmOracle *oracle;
  uint32_t windows[BATCH * (SEQUENCE + 1)];
} Fixture;

/* Unsorted, with a self-loop, an empty pool, a neuron without inputs, and one whose only
   edge is so weak that its normaliser stays at the floor.  */
static FlmGraph *
make_graph (FlmPcg64 *generator)
{
  static const uint32_t pools[NEURONS] = { 3, 0, 0, 1, 3, 0, 1 };
  FlmGraph *graph = flm_graph_new (NEURONS, EDGES, POOLS);
  memcpy (graph->pool, pools, sizeof pools);
  for (uint32_t e = 0; e < EDGES; e++)
    {
      graph->row[e] = e == 0 ? 5 : flm_pcg64_below (generator, 5);
      graph->col[e] = e == 1 ? graph->row[e] : flm_pcg64_below (generator, NEURONS);
      graph->weight[e] = e == 0 ? 1e-9F : (float)(2 * flm_pcg64_real (generator) - 1);
    }
  return graph;
}

static void
add (Fixture *fixture, const char *name, FlmShape shape)
{
  FlmTensor *tensor = flm_tensors_add (fixture->start, name, FLM_FLOAT32, shape);
  for (size_t i = 0; i < tensor->count; i++)
    tensor->f32[i] = (float)(2 * flm_pcg64_real (&fixture->generator) - 1);
}

/* With no INPUTS, a LayerNorm.  */
static void
add_layer (Fixture *fixture, const char *prefix, const char *layer, size_t outputs, size_t inputs)
{
  g_autofree char *weight = g_strconcat (prefix, layer, ".weight", NULL);
  g_autofree char *bias = g_strconcat (prefix, layer, ".bias", NULL);
  add (fixture, weight, (FlmShape){ inputs ? 2 : 1, { outputs, inputs } });
  add (fixture, bias, (FlmShape){ 1, { outputs } });
}

static void
add_flm (Fixture *fixture)
{
  const size_t driven = fixture->spec->flm.input_neurons.count;
  const size_t read = fixture->spec->flm.readout_neurons.count;
  const size_t features = 2 * (read ? MIN (read, POOLS) : POOLS);
  add (fixture, "edge_log_gain", (FlmShape){ 1, { EDGES } });
  flm_tensors_find (fixture->start, "edge_log_gain")->f32[2] = 3.5F;
  flm_tensors_find (fixture->start, "edge_log_gain")->f32[3] = -4;
  add (fixture, "alpha_logit", (FlmShape){ 1, { NEURONS } });
  add (fixture, "beta_logit", (FlmShape){ 1, { NEURONS } });
  add (fixture, "recurrent_logit", (FlmShape){ 0 });
  add (fixture, "input.weight", (FlmShape){ 2, { driven ? driven : NEURONS, EMBEDDING } });
  add (fixture, "input.bias", (FlmShape){ 1, { NEURONS } });
  add_layer (fixture, "", "norm", features, 0);
  add_layer (fixture, "", "readout", EMBEDDING, features);
}

static void
add_gru (Fixture *fixture)
{
  add (fixture, "core.weight_ih_l0", (FlmShape){ 2, { 3 * HIDDEN, EMBEDDING } });
  add (fixture, "core.weight_hh_l0", (FlmShape){ 2, { 3 * HIDDEN, HIDDEN } });
  add (fixture, "core.bias_ih_l0", (FlmShape){ 1, { 3 * HIDDEN } });
  add (fixture, "core.bias_hh_l0", (FlmShape){ 1, { 3 * HIDDEN } });
  add_layer (fixture, "", "readout", EMBEDDING, HIDDEN);
}

static void
add_transformer (Fixture *fixture)
{
  add_layer (fixture, "", "input_projection", WIDTH, EMBEDDING);
  for (int block = 0; block < 2; block++)
    {
      const char *prefix = block ? "blocks.1." : "blocks.0.";
      add_layer (fixture, prefix, "norm1", WIDTH, 0);
      add_layer (fixture, prefix, "norm2", WIDTH, 0);
      add_layer (fixture, prefix, "qkv", 3 * WIDTH, WIDTH);
      add_layer (fixture, prefix, "output", WIDTH, WIDTH);
      add_layer (fixture, prefix, "ff.0", INNER, WIDTH);
      add_layer (fixture, prefix, "ff.2", WIDTH, INNER);
    }
  add_layer (fixture, "", "norm", WIDTH, 0);
  add_layer (fixture, "", "readout", EMBEDDING, WIDTH);
}

static void
set_up (Fixture *fixture, const void *data)
{
  static void (*const add_core[]) (Fixture *) = { add_flm, add_gru, add_transformer };
  const FlmModelSpec *spec = &((const Case *)data)->spec;
  fixture->spec = spec;
  fixture->generator = flm_pcg64_seed (7);
  fixture->graph = make_graph (&fixture->generator);
  fixture->start = flm_tensors_new ();
  add (fixture, "output_bias", (FlmShape){ 1, { VOCABULARY } });
  add (fixture, "embedding.weight", (FlmShape){ 2, { VOCABULARY, EMBEDDING } });
  add_core[spec->architecture](fixture);
  for (size_t i = 0; i < G_N_ELEMENTS (fixture->windows); i++)
    fixture->windows[i] = flm_pcg64_below (&fixture->generator, VOCABULARY);
  g_autoptr (GError) error = NULL;
  fixture->oracle = flm_oracle_new (spec, fixture->graph, fixture->start, &error);
  g_assert_no_error (error);
}

static void
tear_down (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  flm_oracle_free (fixture->oracle);
  flm_tensors_free (fixture->start);
  flm_graph_free (fixture->graph);
}

static double
finite_difference (Fixture *fixture, double *value)
{
  const double centre = *value, step = 1e-5;
  *value = centre + step;
  const double above = flm_oracle_differentiate (fixture->oracle, &training, fixture->windows);
  *value = centre - step;
  const double below = flm_oracle_differentiate (fixture->oracle, &training, fixture->windows);
  *value = centre;
  return (above - below) / (2 * step);
}

/* Every entry of every tensor.  One that is disconnected must not move the loss at all.  */
static void
test_gradients (Fixture *fixture, const void *data)
{
  const Case *model = data;
  flm_oracle_differentiate (fixture->oracle, &training, fixture->windows);
  g_autoptr (FlmTensors) gradients = flm_tensors_copy (flm_oracle_gradients (fixture->oracle));
  g_autoptr (GString) absent = g_string_new (NULL);
  FlmTensors *parameters = flm_oracle_parameters (fixture->oracle);
  g_assert_cmpuint (parameters->count, ==, fixture->start->count);
  double worst = 0;
  for (size_t i = 0; i < parameters->count; i++)
    {
      FlmTensor *parameter = parameters->items[i];
      const FlmTensor *gradient = flm_tensors_find (gradients, parameter->name);
      double largest = 0;
      for (size_t j = 0; j < parameter->count; j++)
        {
          const double slope = finite_difference (fixture, &parameter->f64[j]);
          largest = fmax (largest, fabs (slope));
          if (!gradient)
            continue;
          g_assert_cmpfloat_with_epsilon (gradient->f64[j], slope, 1e-8);
          worst = fmax (worst, fabs (gradient->f64[j] - slope));
        }
      if (!gradient)
        g_string_append_printf (absent, "%s ", parameter->name);
      g_assert_true (gradient || model->spec.frozen ? largest > 1e-5 : largest == 0);
    }
  g_assert_cmpstr (absent->str, ==, model->without_gradient);
  g_test_message ("largest gap to finite differences: %.1e", worst);
}

/* Scoring cuts documents into chunks and drops lanes; training reads a window whole.  */
static void
test_scoring (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  static const size_t lengths[] = { 2, 301, 17, 1, 18, 40, 40, 5, 0, 130, 33, 3 };
  enum
  {
    COUNT = G_N_ELEMENTS (lengths)
  };
  uint32_t ids[COUNT][302];
  FlmSequence documents[COUNT];
  for (size_t i = 0; i < COUNT; i++)
    {
      for (size_t t = 0; t < lengths[i]; t++)
        ids[i][t] = t ? 2 + flm_pcg64_below (&fixture->generator, VOCABULARY - 2) : FLM_TOKEN_OPEN;
      ids[i][lengths[i]] = FLM_TOKEN_CLOSE;
      documents[i] = (FlmSequence){ ids[i], lengths[i] + i % 2 };
    }
  double nll[COUNT], threaded[COUNT];
  flm_oracle_score (fixture->oracle, documents, COUNT, 1, nll);
  flm_oracle_score (fixture->oracle, documents, COUNT, 3, threaded);

  for (size_t i = 0; i < COUNT; i++)
    {
      const FlmTraining whole = { .batch = 1, .sequence = (uint32_t)MAX (lengths[i], 1) - 1 };
      const double mean
          = whole.sequence ? flm_oracle_differentiate (fixture->oracle, &whole, ids[i]) : 0;
      g_assert_cmpfloat_with_epsilon (nll[i], mean * whole.sequence, 1e-10);
      g_assert_cmpfloat (threaded[i], ==, nll[i]);
    }
}

/* Adam's first step moves each entry by the rate against the sign of its gradient.  */
static void
test_updates (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  static const double rates[] = { 0.01, 0.02, 0.012, 0.004 };
  const double first_loss = flm_oracle_differentiate (fixture->oracle, &training, fixture->windows);
  const FlmOracleStep first = flm_oracle_step (fixture->oracle, &training);
  g_assert_cmpfloat (first.gradient_norm, >, training.clip_norm);
  const FlmTensors *parameters = flm_oracle_parameters (fixture->oracle);
  for (size_t i = 0; i < parameters->count; i++)
    {
      const FlmTensor *moved = parameters->items[i];
      const float *start = flm_tensors_find (fixture->start, moved->name)->f32;
      const FlmTensor *gradient
          = flm_tensors_find (flm_oracle_gradients (fixture->oracle), moved->name);
      for (size_t j = 0; j < moved->count; j++)
        if (!gradient)
          g_assert_cmpfloat (moved->f64[j], ==, start[j]);
        else if (fabs (gradient->f64[j]) > 1e-3)
          g_assert_cmpfloat_with_epsilon (
              moved->f64[j], 0.999 * start[j] - copysign (rates[0], gradient->f64[j]), 1e-5);
    }
  double loss = first_loss;
  for (size_t k = 1; k < G_N_ELEMENTS (rates); k++)
    {
      loss = flm_oracle_differentiate (fixture->oracle, &training, fixture->windows);
      const FlmOracleStep step = flm_oracle_step (fixture->oracle, &training);
      g_assert_cmpfloat_with_epsilon (step.learning_rate, rates[k], 1e-15);
    }
  g_assert_cmpfloat (loss, <, first_loss);
}

static void
test_refusals (Fixture *fixture, const void *data)
{
  FlmModelSpec spec = ((const Case *)data)->spec;
  g_autoptr (GError) error = NULL;
  flm_tensors_find (fixture->start, "norm.bias")->f32[1] = NAN;
  g_assert_null (flm_oracle_new (&spec, fixture->graph, fixture->start, &error));
  flm_test_refused (&error, "'norm.bias' holds a value that is not finite");
  spec.architecture = FLM_ARCHITECTURE_GRU;
  g_assert_null (flm_oracle_new (&spec, NULL, fixture->start, &error));
  flm_test_refused (&error, "'core.weight_ih_l0' is missing");
  spec.embedding++;
  g_assert_null (flm_oracle_new (&spec, NULL, fixture->start, &error));
  flm_test_refused (&error, "'embedding.weight' has another type or shape");
}

static void
add_test (const char *subject, const Case *model, void (*test) (Fixture *, const void *))
{
  g_autofree char *path = g_strdup_printf ("/oracle/%s/%s", subject, model->name);
  g_test_add (path, Fixture, model, set_up, test, tear_down);
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      add_test ("gradients", &cases[i], test_gradients);
      add_test ("scoring", &cases[i], test_scoring);
      add_test ("updates", &cases[i], test_updates);
    }
  add_test ("refusals", &cases[0], test_refusals);
  return g_test_run ();
}
