/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The portable elementary functions against the C library's, in long double.  */

#include "base/elementary.h"
#include "random/pcg64.h"
#include "support/support.h"

#include <math.h>

static double
ulps (double found, long double wanted)
{
  return (double)(fabsl (found - wanted) / ldexpl (DBL_EPSILON, ilogbl (wanted)));
}

static void
test_exp_and_log (void)
{
  FlmPcg64 generator = flm_pcg64_seed (1);
  for (int i = 0; i < 100000; i++)
    {
      const double x = ldexp (flm_pcg64_real (&generator) - 0.5, i % 20 - 9);
      g_assert_cmpfloat (ulps (flm_exp (x), expl (x)), <, 2);
      g_assert_cmpfloat (ulps (flm_log (exp (x)), logl (exp (x))), <, 3);
    }
  g_assert_cmpfloat (flm_exp (0), ==, 1);
  g_assert_cmpfloat (flm_exp (-1e9), ==, 0);
  g_assert_true (isinf (flm_exp (1e9)) && isnan (flm_exp (NAN)));
  g_assert_cmpfloat (flm_log (1), ==, 0);
}

static void
test_turns (void)
{
  FlmPcg64 generator = flm_pcg64_seed (2);
  for (int i = 0; i < 100000; i++)
    {
      const double turns = 2 * flm_pcg64_real (&generator) - 1;
      g_assert_cmpfloat_with_epsilon (flm_cos_turns (turns), (double)cosl (2 * M_PIl * turns),
                                      1e-15);
      g_assert_cmpfloat_with_epsilon (flm_sin_turns (turns), (double)sinl (2 * M_PIl * turns),
                                      1e-15);
    }
  g_assert_cmpfloat (flm_cos_turns (0.5), ==, -1);
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/elementary/exp-and-log", test_exp_and_log);
  g_test_add_func ("/elementary/turns", test_turns);
  return g_test_run ();
}
