/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Preflight

    Before a study is bound to a build, that build shows on the study's own
    text and sizes that it repeats itself and agrees with the reference model.
    Each architecture is fitted, with nothing switched off or frozen, for ten
    updates of the first seed, and thrown away.  */

#pragma once

#include "study/study.h"

enum
{
  FLM_PREFLIGHT_UPDATES = 10,
  FLM_PREFLIGHT_THREADS = 4 /* of the replay that is not on one */
};

typedef struct
{
  FlmDigest parameters;   /* after the ten updates */
  double loss_difference; /* the largest, from the identity's losses */
} FlmRepetition;

/* Repeats the ten updates of ARCHITECTURE, which is no n-gram, with this build.
   Fails unless they give the identity's parameters or, with cblas, its losses
   within their bound.  */
bool flm_preflight_repeat (const FlmStudy *study, FlmArchitecture architecture,
                           FlmRepetition *repetition, GError **error);
