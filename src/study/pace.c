/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Debt and respite  */

#include "study/pace.h"

#include <math.h>

#define NOISE_SECONDS 0.05
#define MOST_DEBT_SECONDS 3 /* more is a suspended process, and says nothing about cores */
#define RESPITE_PER_DEBT 20

uint32_t
flm_pace_threads (const FlmPace *pace, uint32_t offered)
{
  return pace->alone == 0 || pace->respite > 0 ? 1 : offered;
}

void
flm_pace_note (FlmPace *pace, uint32_t threads, double seconds)
{
  if (threads == 1)
    {
      pace->alone = pace->alone == 0 ? seconds : 0.75 * pace->alone + 0.25 * seconds;
      pace->respite = fmax (0, pace->respite - seconds);
      return;
    }
  pace->debt = fmax (0, pace->debt + seconds - pace->alone);
  if (pace->debt <= fmax (NOISE_SECONDS, 2 * pace->alone))
    return;
  pace->respite = RESPITE_PER_DEBT * fmin (pace->debt, fmax (MOST_DEBT_SECONDS, 3 * pace->alone));
  pace->debt = 0;
}
