/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Honest studies pass preflight, however ill-conditioned, and faulty builds do not.  The linker
   sends some calls of the library through the wrappers below, which plant the faults.  */

#include "graph/npz.h"
#include "graph/synthetic.h"
#include "model/trainer.h"
#include "oracle/oracle.h"
#include "prepare/prepare.h"
#include "run/admission.h"
#include "support/study.h"

#include <math.h>

typedef enum
{
  NO_FAULT,
  FAULT_IN_LOSS,
  FAULT_IN_GRADIENT,
  FAULT_IN_LONG_WINDOWS,
  FAULT_IN_RATE,
  FAULT_IN_SCORE,
  FAULT_IN_THREADS,
  FAULT_IN_REPLAY
} Fault;

static Fault fault;
static uint32_t trainers_made, faulty_tensor;

/* NOLINTBEGIN(bugprone-reserved-identifier) */
__typeof__ (flm_oracle_differentiate) __real_flm_oracle_differentiate,
    __wrap_flm_oracle_differentiate;
__typeof__ (flm_oracle_score) __real_flm_oracle_score, __wrap_flm_oracle_score;
__typeof__ (flm_trainer_new) __real_flm_trainer_new, __wrap_flm_trainer_new;
__typeof__ (flm_trainer_gradients) __real_flm_trainer_gradients, __wrap_flm_trainer_gradients;

double
__wrap_flm_oracle_differentiate (FlmOracle *oracle, const FlmTraining *training,
                                 const uint32_t *windows)
{
  const bool planted
      = fault == FAULT_IN_LOSS || (fault == FAULT_IN_LONG_WINDOWS && training->sequence > 10);
  return __real_flm_oracle_differentiate (oracle, training, windows) + (planted ? 1e-3 : 0);
}

void
__wrap_flm_oracle_score (const FlmOracle *oracle, const FlmSequence *documents, size_t count,
                         uint32_t threads, double *nll)
{
  __real_flm_oracle_score (oracle, documents, count, threads, nll);
  nll[count - 1] *= fault == FAULT_IN_SCORE ? 1.001 : 1;
}

FlmTrainer *
__wrap_flm_trainer_new (FlmModel *model, const FlmTraining *training, uint32_t threads)
{
  FlmTraining changed = *training;
  const bool planted
      = (fault == FAULT_IN_THREADS && threads > 1)
        || (fault == FAULT_IN_REPLAY && training->updates > 0 && ++trainers_made == 2);
  changed.learning_rate *= fault == FAULT_IN_RATE ? 1.02 : planted ? 1.0001 : 1;
  return __real_flm_trainer_new (model, &changed, threads);
}

static double
squared_norm (const FlmTensor *tensor)
{
  double sum = 0;
  for (size_t i = 0; i < tensor->count; i++)
    sum += (double)tensor->f32[i] * (double)tensor->f32[i];
  return sum;
}

/* One tensor is 1% too large: the first, from FAULTY_TENSOR on, that is not next to nothing.  */
const FlmTensors *
__wrap_flm_trainer_gradients (const FlmTrainer *trainer)
{
  const FlmTensors *gradients = __real_flm_trainer_gradients (trainer);
  double all = 0;
  for (size_t t = 0; fault == FAULT_IN_GRADIENT && t < gradients->count; t++)
    all += squared_norm (gradients->items[t]);
  for (size_t t = 0; fault == FAULT_IN_GRADIENT && t < gradients->count; t++)
    {
      const FlmTensor *tensor = gradients->items[(faulty_tensor + t) % gradients->count];
      if (squared_norm (tensor) < 1e-6 * fmax (all, 1))
        continue;
      for (size_t i = 0; i < tensor->count; i++)
        tensor->f32[i] *= 1.01F;
      break;
    }
  return gradients;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void
assert_refused (const char *folder, Fault planted, const char *finding)
{
  g_autoptr (GError) error = NULL;
  fault = planted;
  g_assert_false (flm_study_prepare (folder, false, &flm_test_pool, NULL, &error));
  flm_test_refused (&error, finding);
  g_assert_false (flm_study_is_prepared (folder));
  fault = NO_FAULT;
}

static FlmStudy *
assert_prepared (const char *folder, const FlmPoolOptions *pool)
{
  g_autoptr (GError) error = NULL;
  flm_study_prepare (folder, false, pool, NULL, &error);
  g_assert_no_error (error);
  FlmStudy *study = flm_study_open (folder, &error);
  g_assert_no_error (error);
  return study;
}

/* A fault of long windows alone must not be eased away.  */
/* Holds prepare/preflight-oracle.h 2.  */
static void
test_planted_faults (void)
{
  static const char *const findings[] = {
    [FAULT_IN_LOSS] = "preflight of flm: loss against reference model",
    [FAULT_IN_GRADIENT] = "gradient against reference model",
    [FAULT_IN_LONG_WINDOWS] = "loss against reference model",
    [FAULT_IN_RATE] = "step against reference model",
    [FAULT_IN_SCORE] = "validation NLL by document against reference model",
    [FAULT_IN_THREADS] = "parameters against four threads",
    [FAULT_IN_REPLAY] = "parameters against one thread",
  };
  g_autofree char *folder = flm_test_study_declare ("faults", "");
  for (Fault planted = FAULT_IN_LOSS; planted < G_N_ELEMENTS (findings); planted++)
    assert_refused (folder, planted, findings[planted]);
  g_autoptr (FlmStudy) study = assert_prepared (folder, NULL);
  g_assert_cmpint (study->identity.preflight.items->reference_sequence, ==, 12);
  g_assert_cmpuint (study->identity.preflight.items->trial.eased.sequence, ==, 0);
}

/* A random graph in which INHIBITORY neurons of each ten are so.  */
static void
write_graph (const char *folder, uint32_t neurons, uint32_t degree, uint32_t pools,
             uint32_t inhibitory)
{
  g_autoptr (FlmGraph) graph = flm_graph_synthesize (neurons, neurons * degree, pools, 5, NULL);
  for (uint32_t i = 0; i < neurons; i++)
    graph->source_sign[i] = i * 7 % 10 < inhibitory ? -1 : 1;
  flm_graph_assign_weights (graph);
  g_autofree char *path = g_build_filename (folder, "graph.npz", NULL);
  g_assert_true (flm_graph_write (graph, path, NULL));
}

/* The recurrence is chaotic, so float32 and float64 part within a window.  */
/* Holds prepare/preflight-oracle.h 1.  */
static void
test_chaos (void)
{
  g_autofree char *folder = flm_test_study_declare (
      "chaos", "graph: graph.npz\nconditions: {a: {}}\ncontrasts:\n"
               "model: {embedding: 2, radius: 12, steps: 4}\n"
               "training: {updates: 10, batch: 2, sequence: 80, validation_tokens: 300}");
  write_graph (folder, 60, 8, 6, 5);
  assert_refused (folder, FAULT_IN_GRADIENT, "gradient against reference model");
  g_autoptr (FlmStudy) study = assert_prepared (folder, NULL);
  const FlmPreflightRecord *record = study->identity.preflight.items;
  g_assert_cmpint (record->reference_sequence, <, 80);
  g_assert_cmpstr (record->differences.items[9].quantity, ==, "gradient");
  g_assert_cmpfloat (record->differences.items[9].bound, ==, 1e-3);
}

/* The first condition stands for both, and overflows at once.  Another build repeats the trial as
   it was eased.  */
static void
test_divergence (void)
{
  g_autofree char *folder = flm_test_study_declare (
      "divergence", "conditions: {a: {}, b: {lateral: false}}\ncontrasts:\n"
                    "training: {sequence: 20, batch: 3, learning_rate: 10, weight_decay: 1000, "
                    "warmup_updates: 0}");
  assert_refused (folder, FAULT_IN_GRADIENT, "gradient against reference model");
  g_autoptr (FlmStudy) study = assert_prepared (folder, NULL);
  g_assert_cmpuint (study->identity.preflight.items->trial.eased.sequence, >, 0);
  g_assert_cmpfloat (study->identity.trials.items->eased.learning_rate, <, 10);
  json_object_set_new (study->identity.build, "version", json_string ("0.0"));
  g_autoptr (FlmAdmissions) admissions = flm_admissions_new (study, NULL);
  for (size_t i = 0; i < study->declaration->run_count; i++)
    g_assert_true (flm_admit (admissions, &study->declaration->runs[i], NULL));
}

static void
test_cores (void)
{
  static const char changes[] = "conditions: {a: {}, b: {slow: false}, c: {architecture: gru}, "
                                "d: {architecture: ngram}}\ncontrasts:";
  g_autofree char *first_folder = flm_test_study_declare ("one", changes);
  g_autofree char *second_folder = flm_test_study_declare ("five", changes);
  g_autoptr (FlmStudy) first = assert_prepared (first_folder, &(FlmPoolOptions){ .cores = 1 });
  g_autoptr (FlmStudy) second = assert_prepared (second_folder, &(FlmPoolOptions){ .cores = 5 });
  g_assert_cmpuint (first->identity.trials.count, ==, 2);
  json_object_del (first->stored.json, "time");
  json_object_del (second->stored.json, "time");
  g_assert_true (json_equal (first->stored.json, second->stored.json));
}

#define PICK(generator, ...)                                                                       \
  ((const char *const[]){ __VA_ARGS__ })[flm_pcg64_below (                                         \
      generator, G_N_ELEMENTS (((const char *const[]){ __VA_ARGS__ })))]

static void
add_varied_model (GString *text, FlmPcg64 *generator)
{
  g_string_append_printf (text, "model: {embedding: %s", PICK (generator, "8", "9", "17", "32"));
  g_string_append_printf (text, ", radius: %s",
                          PICK (generator, "unscaled", "unscaled", "0.5", "0.9", "1.2", "3", "8"));
  g_string_append_printf (text, ", steps: %s", PICK (generator, "1", "1", "2", "5"));
  g_string_append (text, PICK (generator, "", ", time_constants: ordered"));
  g_string_append (text, PICK (generator, "", "", ", input: pool=0"));
  g_string_append (text, PICK (generator, "", "", ", readout: sign=1"));
  g_string_append_printf (text, ", gru: {hidden: %s}", PICK (generator, "2", "7", "40"));
  g_string_append_printf (text, ", transformer: {window: 20, %s}}\n",
                          PICK (generator, "width: 2, heads: 1, layers: 1",
                                "width: 8, heads: 2, layers: 3", "width: 24, heads: 3, layers: 2"));
  g_string_append_printf (text, "conditions: {a: {architecture: %s}}\ncontrasts:\n",
                          PICK (generator, "flm", "flm", "flm", "flm", "gru", "transformer"));
}

static char *
declare_varied (uint32_t seed)
{
  FlmPcg64 state = flm_pcg64_seed (seed), *generator = &state;
  g_autoptr (GString) text = g_string_new ("graph: graph.npz\n");
  add_varied_model (text, generator);
  g_string_append_printf (text, "seeds: [%u]\narithmetic: %s\n", seed,
                          PICK (generator, "exact", "exact", "cblas"));
  g_string_append_printf (text, "training: {updates: 50, batch: %s",
                          PICK (generator, "1", "3", "17"));
  g_string_append_printf (text, ", %s",
                          PICK (generator, "sequence: 3, burn_in: 0", "sequence: 24, burn_in: 4",
                                "sequence: 96, burn_in: 16", "sequence: 96, burn_in: 16"));
  g_string_append_printf (text, ", final_learning_rate: 0, learning_rate: %s",
                          PICK (generator, "1e-6", "2e-3", "2e-3", "0.03", "0.3", "10"));
  g_string_append_printf (text, ", warmup_updates: %s", PICK (generator, "0", "20"));
  g_string_append_printf (text, ", weight_decay: %s", PICK (generator, "0", "0.01", "0.01", "1"));
  g_string_append_printf (text, ", clip_norm: %s, validation_tokens: 400}",
                          PICK (generator, "0.01", "1", "1", "1e9"));
  const uint32_t neurons = 12 + flm_pcg64_below (generator, 190);
  const uint32_t degree = 3 + flm_pcg64_below (generator, 9);
  const uint32_t pools = 1 + flm_pcg64_below (generator, neurons / 2);
  const uint32_t inhibitory = flm_pcg64_below (generator, 2) * flm_pcg64_below (generator, 7);
  g_test_message ("%s\n%u neurons of degree %u, %u pools, %u0%% inhibitory", text->str, neurons,
                  degree, pools, inhibitory);
  g_autofree char *name = g_strdup_printf ("varied-%u", seed);
  char *folder = flm_test_study_declare (name, text->str);
  write_graph (folder, neurons, degree, pools, inhibitory);
  return folder;
}

static void
test_varied (const void *data)
{
  faulty_tensor = GPOINTER_TO_UINT (data);
  g_autofree char *folder = declare_varied (faulty_tensor);
  assert_refused (folder, FAULT_IN_GRADIENT, "gradient against reference model");
  g_autoptr (FlmStudy) study = assert_prepared (folder, &flm_test_pool);
  const FlmPreflightRecord *record = study->identity.preflight.items;
  g_test_message (
      "compared on %jd of %u tokens; gradient %.1e, step %.1e",
      (intmax_t)record->reference_sequence, study->declaration->runs->spec.training.sequence,
      record->differences.items[9].difference, record->differences.items[10].difference);
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/preflight/planted-faults", test_planted_faults);
  g_test_add_func ("/preflight/chaos", test_chaos);
  g_test_add_func ("/preflight/divergence", test_divergence);
  g_test_add_func ("/preflight/cores", test_cores);
  for (uint32_t seed = 1; seed <= (g_test_thorough () ? 200 : 4); seed++)
    {
      g_autofree char *path = g_strdup_printf ("/preflight/varied/%u", seed);
      g_test_add_data_func (path, GUINT_TO_POINTER (seed), test_varied);
    }
  return g_test_run ();
}
