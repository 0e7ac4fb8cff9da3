/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Prints the GFLOP/s of one core on independent fused multiply-adds in registers.  */

#if defined __AVX512F__
#define FLM_BUILD_AVX512
#elif defined __AVX2__
#define FLM_BUILD_AVX2
#endif

#include "kernel/cpu/vector.h"

#include <glib.h>
#include <stdio.h>

enum
{
  CHAINS = 12,
  ROUNDS = 20000000,
  TRIALS = 9
};

int
main (void)
{
  volatile float half = 0.5F;
  gint64 best = G_MAXINT64;
  for (int trial = 0; trial < TRIALS; trial++)
    {
      const Vector factor = splat (half);
      Vector sums[CHAINS];
      UNROLLED
      for (int i = 0; i < CHAINS; i++)
        sums[i] = splat ((float)i);
      const gint64 start = g_get_monotonic_time ();
      for (int round = 0; round < ROUNDS; round++)
        {
          UNROLLED
          for (int i = 0; i < CHAINS; i++)
            sums[i] = fused (sums[i], factor, factor);
        }
      UNROLLED
      for (int i = 0; i < CHAINS; i++)
        half = sums[i][0] / 2;
      const gint64 elapsed = g_get_monotonic_time () - start;
      best = MIN (best, elapsed);
    }
  printf ("%.0f\n", 2.0 * WIDTH * CHAINS * ROUNDS / (double)best / 1e3);
  return 0;
}
