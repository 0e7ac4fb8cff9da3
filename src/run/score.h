/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Scoring a study

    Each selected checkpoint reads the test set once.  Scoring never trains, and
    a score that is on disk is verified and kept, never computed again.  */

#pragma once

#include "run/schedule.h"

/* Writes the scores and results that are missing, and gives the results.  */
json_t *flm_study_score (const FlmStudy *study, const FlmPoolOptions *pool, GError **error);
