/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The same bits on every machine.

   A few updates and a score of every architecture have a known digest.  It is
   no independent answer, which the other tests give; it proves that this
   compiler, CPU and number of threads compute what all others do.  */

#include "kernel/cpu/dispatch.h"
#include "model/device-test.h"
#include "model/score.h"
#include "model/trainer.h"
#include "support/models.h"
#include "support/support.h"

static const char known_digest[]
    = "135e2941e68fb09af2b11ea4e9b3483b3ebea1e022daf7a35e9d4a0800480d43";
static const char known_designs_digest[]
    = "601f706aac507c54ce21791324934252e4e65b51cbc112936d98d0e074671481";

enum
{
  UPDATES = 2,
  BATCH = 18,
  SEQUENCE = 19
};

/* Returns the trained model.  */
static FlmModel *
add_run (FlmHasher *hasher, const FlmModelSpec *spec, const FlmGraph *graph, uint32_t threads)
{
  const FlmTraining training = flm_test_training (BATCH, SEQUENCE, 3);
  g_autoptr (FlmModel) model = flm_test_model (spec, graph, FLM_ARITHMETIC_EXACT);
  g_autoptr (FlmTrainer) trainer = flm_trainer_new (model, &training, threads);
  const size_t count = BATCH * (SEQUENCE + 1);
  g_autofree uint32_t *ids = flm_test_tokens (UPDATES * count, spec->vocabulary, 5);
  for (size_t i = 0; i < UPDATES; i++)
    {
      FlmUpdate update;
      g_assert_true (flm_trainer_update (trainer, ids + i * count, &update, NULL));
      flm_hasher_add (hasher, &update, sizeof update);
    }
  const FlmSequence documents[] = { { ids, 50 }, { ids + 50, 7 }, { ids + 57, 38 } };
  double nll[G_N_ELEMENTS (documents)];
  flm_model_score (model, documents, G_N_ELEMENTS (documents), threads, nll, NULL);
  const FlmDigest tensors[] = { flm_tensors_digest (flm_model_parameters (model)),
                                flm_tensors_digest (flm_trainer_moments (trainer)) };
  flm_hasher_add (hasher, nll, sizeof nll);
  flm_hasher_add (hasher, tensors, sizeof tensors);
  return g_steal_pointer (&model);
}

/* Holds kernel/kernels.h 1, 2, 3.  */
static void
test_instruction_sets (void)
{
  g_autoptr (FlmGraph) graph = flm_test_graph (131, 900, 17);
  for (const FlmInstructionSet *set = flm_instruction_sets (); set->name; set++)
    {
      g_setenv ("FLM_ISA", set->name, TRUE);
      g_autoptr (FlmHasher) hasher = flm_hasher_new ();
      for (const char *const *condition = flm_test_conditions; *condition; condition++)
        {
          const FlmModelSpec spec = flm_test_odd_spec (*condition);
          flm_model_free (add_run (hasher, &spec, graph, 1));
        }
      const FlmDigest found = flm_hasher_digest (hasher);
      g_test_message ("%s %s", set->name, found.hex);
      g_assert_cmpstr (found.hex, ==, known_digest);
    }
  g_unsetenv ("FLM_ISA");
}

static void
test_designs (void)
{
  g_autoptr (FlmGraph) graph = flm_test_graph (467, 2500, 17);
  for (const FlmInstructionSet *set = flm_instruction_sets (); set->name; set++)
    {
      g_setenv ("FLM_ISA", set->name, TRUE);
      g_autoptr (FlmHasher) hasher = flm_hasher_new ();
      g_auto (FlmArena) arena = { 0 };
      for (const char *const *design = flm_test_designs; *design; design++)
        {
          const FlmModelSpec spec = flm_test_design_spec (*design, graph, &arena);
          flm_model_free (add_run (hasher, &spec, graph, 1));
        }
      const FlmDigest found = flm_hasher_digest (hasher);
      g_assert_cmpstr (found.hex, ==, known_designs_digest);
    }
  g_unsetenv ("FLM_ISA");
}

/* What a device must repeat.  */
static void
test_device_digest (void)
{
  FlmDigest found;
  g_assert_true (flm_device_digest (NULL, &found, NULL));
  g_assert_cmpstr (found.hex, ==, flm_known_device_digest);
}

/* The large graph gives every parallel loop several parts.  The small one has too few neurons for a
   whole span to each thread.  */
static void
test_threads (const void *condition)
{
  const bool small = g_str_equal (condition, "no_slow");
  g_autoptr (FlmGraph) graph
      = small ? flm_test_graph (200, 9000, 40) : flm_test_graph (8500, 132000, 150);
  g_auto (FlmArena) arena = { 0 };
  const bool ported = strchr (condition, '+');
  FlmModelSpec spec
      = ported ? flm_test_design_spec (condition, graph, &arena) : flm_test_spec (condition);
  spec.vocabulary = 1100;
  spec.embedding = 40;
  g_autofree uint32_t *ids = flm_test_tokens (SEQUENCE, spec.vocabulary, 6);
  FlmDigest first;
  for (uint32_t threads = 1; threads <= 4; threads += ported ? 3 : 1)
    {
      g_autoptr (FlmHasher) hasher = flm_hasher_new ();
      g_autoptr (FlmModel) model = add_run (hasher, &spec, graph, threads);
      double lone = 0;
      flm_model_score (model, &(FlmSequence){ ids, SEQUENCE }, 1, threads, &lone, NULL);
      flm_hasher_add (hasher, &lone, sizeof lone);
      const FlmDigest found = flm_hasher_digest (hasher);
      if (threads == 1)
        first = found;
      g_assert_cmpstr (found.hex, ==, first.hex);
    }
}

static void
test_unknown_instruction_set (void)
{
  g_autoptr (GError) error = NULL;
  g_setenv ("FLM_ISA", "mmx", TRUE);
  g_assert_null (flm_instruction_set_choose (&error));
  flm_test_refused (&error, "FLM_ISA is 'mmx'");
  g_unsetenv ("FLM_ISA");
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/bits/known-digest", test_instruction_sets);
  g_test_add_func ("/bits/known-digest-of-designs", test_designs);
  g_test_add_func ("/bits/known-digest-for-devices", test_device_digest);
  g_test_add_func ("/bits/unknown-instruction-set", test_unknown_instruction_set);
  g_test_add_data_func ("/bits/threads/flm", "full", test_threads);
  g_test_add_data_func ("/bits/threads/short-spans", "no_slow", test_threads);
  g_test_add_data_func ("/bits/threads/ports", "input+readout", test_threads);
  g_test_add_data_func ("/bits/threads/gru", "gru", test_threads);
  g_test_add_data_func ("/bits/threads/transformer", "transformer", test_threads);
  return g_test_run ();
}
