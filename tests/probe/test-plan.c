/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The sample of the test set, and the random sets of neurons.  */

#include "probe/plan.h"
#include "support/study.h"

#include <gsl/gsl_cdf.h>

/* Holds probe/plan.h 2.  */
static void
test_uniform_sets (void)
{
  enum
  {
    SETS = 20, /* of three among six */
    DRAWS = 500 * SETS
  };
  uint32_t counts[1 << 6] = { 0 }, items[3];
  FlmPcg64 generator = flm_probe_generator (1);
  for (size_t i = 0; i < DRAWS; i++)
    {
      flm_probe_draw (&generator, 6, (FlmNeuronSet){ items, 3 });
      g_assert_true (items[0] < items[1] && items[1] < items[2] && items[2] < 6);
      counts[1U << items[0] | 1U << items[1] | 1U << items[2]]++;
    }
  double statistic = 0;
  for (uint32_t set = 0; set < G_N_ELEMENTS (counts); set++)
    if (__builtin_popcount (set) == 3)
      statistic += (counts[set] - 500.0) * (counts[set] - 500.0) / 500;
  g_assert_cmpfloat (gsl_cdf_chisq_Q (statistic, SETS - 1), >, 0.001);
}

/* The sample depends on the test set and the declaration, and on no run.  */
/* Holds probe/plan.h 1.  */
static void
test_passages (void)
{
  g_autoptr (FlmStudy) study
      = flm_test_study ("passages",
                        "corpus: {name: t, synthetic: {kind: stories, documents: 100, seed: 1}, "
                        "split: {validation: 0.1, test: 0.4, seed: 1}}",
                        FLM_TEST_PREPARED);
  g_autoptr (FlmTokens) test = flm_study_tokens (study, FLM_SPLIT_TEST, NULL);
  const FlmTextCount all = flm_tokens_count (test);
  g_auto (FlmArena) arena = { 0 };

  const FlmPassages whole = flm_probe_passages (&(FlmProbes){ .tokens = INT32_MAX }, test, &arena);
  g_assert_cmpuint (whole.total.tokens, ==, all.tokens);
  g_assert_cmpuint (whole.total.bytes, ==, all.bytes);

  const uint32_t quota = (uint32_t)all.tokens / 4;
  const FlmPassages part = flm_probe_passages (&(FlmProbes){ .tokens = quota }, test, &arena);
  g_assert_cmpfloat_with_epsilon ((double)part.total.tokens, quota, 0.3 * quota);
  for (size_t j = 0; j < part.count; j++)
    {
      const size_t document = j * whole.count / part.count;
      g_assert_cmpstr (part.names[j], ==, whole.names[document]);
      g_assert_cmpuint (part.tokens[j], ==, MIN (512, whole.tokens[document]));
    }

  const FlmPassages least = flm_probe_passages (&(FlmProbes){ .tokens = 1 }, test, &arena);
  g_assert_cmpuint (least.count, ==, 1);
  g_assert_cmpuint (least.total.tokens, ==, 1);
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/plan/uniform-sets", test_uniform_sets);
  g_test_add_func ("/plan/passages", test_passages);
  return g_test_run ();
}
