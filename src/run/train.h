/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Training a study

    Every run goes from its last committed checkpoint to its last update, and
    is then verified whole.  There is no other way for a run to end.  */

#pragma once

#include "run/schedule.h"

/* Trains what is left of ONLY, or of every run if that is NULL.  A run that
   another process holds is left to it; if it is unfinished when the rest are
   done, that is an error.  */
bool flm_study_train (const FlmStudy *study, const FlmRun *only, const FlmPoolOptions *pool,
                      GError **error);
