/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Series for the elementary functions

    None of these is on a hot path, so each is an exact reduction of the
    argument and then a plain series, long enough for double precision.  */

#include "base/elementary.h"

#include <math.h>

/* ln 2 in two parts; the first has 32 bits, so small multiples of it are exact.  */
static const double ln2_high = 0x1.62e42feep-1;
static const double ln2_low = 0x1.a39ef35793c76p-33;

/** @math{e^x = 2^k e^r} with @math{|r| \le (\ln 2)/2}.  */

double
flm_exp (double x)
{
  if (!(fabs (x) < 750))
    return x < 0 ? 0 : x * HUGE_VAL;
  const double k = floor (x * M_LOG2E + 0.5);
  const double r = (x - k * ln2_high) - k * ln2_low;
  double sum = 1;
  for (int n = 14; n >= 1; n--)
    sum = 1 + sum * r / n;
  return ldexp (sum, (int)k);
}

/** With @math{x = 2^k m}, @math{m} within a factor @math{\sqrt 2} of 1, and
    @math{z = (m-1)/(m+1)}: @math{\ln m = 2 (z + z^3/3 + z^5/5 + \cdots)}.  */

double
flm_log (double x)
{
  static const double inverse_odd[] = { 1.0 / 21, 1.0 / 19, 1.0 / 17, 1.0 / 15, 1.0 / 13,
                                        1.0 / 11, 1.0 / 9,  1.0 / 7,  1.0 / 5,  1.0 / 3 };
  int k = 0;
  double m = frexp (x, &k);
  if (m < M_SQRT1_2)
    {
      m *= 2;
      k--;
    }
  const double z = (m - 1) / (m + 1);
  double tail = 0;
  for (unsigned i = 0; i < sizeof inverse_odd / sizeof *inverse_odd; i++)
    tail = (tail + inverse_odd[i]) * (z * z);
  return k * ln2_high + (2 * z + (2 * z * tail + k * ln2_low));
}

/** Angles come in turns because a turn can be cut into quarters exactly.  What
    is left is at most an eighth of a turn, where Taylor's series is short.  */

static double
sine_after_quarters (double turns, int quarters_ahead)
{
  const double nearest = floor (4 * turns + 0.5);
  const double angle = 2 * M_PI * (turns - nearest / 4);
  const int quadrant = (int)(nearest - 4 * floor (nearest / 4)) + quarters_ahead;
  const int first_power = quadrant % 2 == 0;
  double sum = 1;
  for (int n = 16 + first_power; n > first_power; n -= 2)
    sum = 1 - sum * (angle * angle / (n * (n - 1)));
  if (first_power)
    sum *= angle;
  return quadrant & 2 ? -sum : sum;
}

double
flm_cos_turns (double turns)
{
  return sine_after_quarters (turns, 1);
}

double
flm_sin_turns (double turns)
{
  return sine_after_quarters (turns, 0);
}
