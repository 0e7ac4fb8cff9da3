/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Threads that do not pay

    The threads of an update meet hundreds of times, and wait by spinning.  If
    another program takes the core of one, all stand still, and a team can be
    many times slower than a single thread.  Nothing says beforehand whether a
    core is really free, so a run times itself.

    Its first update goes on one thread, to have a time to compare with.  What
    its team then loses against that time adds up to a debt.  When the debt is
    more than noise, the run goes on alone for twenty times as long before it
    tries again.  So a useless team costs about 5%, and a useful one nothing.  */

#pragma once

#include <stdint.h>

/* In seconds, and all zero at first.  */
typedef struct
{
  double alone; /* of an update on one thread */
  double debt;
  double respite; /* still to go on one thread */
} FlmPace;

/* How many of the OFFERED threads to use.  */
uint32_t flm_pace_threads (const FlmPace *pace, uint32_t offered);

/* An update on THREADS has taken SECONDS.  */
void flm_pace_note (FlmPace *pace, uint32_t threads, double seconds);
