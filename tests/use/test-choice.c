/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "support/support.h"
#include "use/choice.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

enum
{
  COUNT = 8,
  DRAWS = 40000
};

static const float logits[COUNT] = { 1, -2, 3, 1, 0.5f, 3, -1, 1 };

/* Pearson's test against the softmax, by libm, of the logits marked x in KEPT.  */
static void
assert_frequencies (FlmChoice choice, const char *kept)
{
  FlmPcg64 generator = flm_pcg64_seed (7);
  double seen[COUNT] = { 0 }, weights[COUNT], total = 0, statistic = 0, freedom = -1;
  for (int draw = 0; draw < DRAWS; draw++)
    seen[flm_choose (logits, COUNT, choice, &generator)]++;
  for (int i = 0; i < COUNT; i++)
    total += weights[i] = kept[i] == 'x' ? exp ((logits[i] - 3) / choice.temperature) : 0;
  for (int i = 0; i < COUNT; i++)
    if (kept[i] == 'x')
      {
        const double expected = DRAWS * weights[i] / total;
        statistic += pow (seen[i] - expected, 2) / expected;
        freedom++;
      }
    else
      g_assert_cmpfloat (seen[i], ==, 0);
  g_assert_cmpfloat (gsl_cdf_chisq_Q (statistic, freedom), >, 0.001);
}

static void
test_softmax (void)
{
  assert_frequencies ((FlmChoice){ 1, 0 }, "xxxxxxxx");
  assert_frequencies ((FlmChoice){ 0.7, COUNT }, "xxxxxxxx");
  assert_frequencies ((FlmChoice){ 5, 1000 }, "xxxxxxxx");
  assert_frequencies ((FlmChoice){ 1e-300, 0 }, "..x..x..");
}

static void
test_top_k (void)
{
  assert_frequencies ((FlmChoice){ 1, 2 }, "..x..x..");
  assert_frequencies ((FlmChoice){ 1, 3 }, "x.x..x..");
  assert_frequencies ((FlmChoice){ 2, 4 }, "x.xx.x..");
  assert_frequencies ((FlmChoice){ 1, 7 }, "x.xxxxxx");
}

static void
test_likeliest (void)
{
  FlmPcg64 generator = flm_pcg64_seed (7);
  for (int draw = 0; draw < 100; draw++)
    {
      g_assert_cmpuint (flm_choose (logits, COUNT, (FlmChoice){ 0, 0 }, &generator), ==, 2);
      g_assert_cmpuint (flm_choose (logits, COUNT, (FlmChoice){ 9, 1 }, &generator), ==, 2);
    }
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/choice/softmax", test_softmax);
  g_test_add_func ("/choice/top-k", test_top_k);
  g_test_add_func ("/choice/likeliest", test_likeliest);
  return g_test_run ();
}
