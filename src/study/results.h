/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Results

    The declaration decides what is computed from the scores: every contrast
    for every seed, whatever its sign, and no test that it does not ask for.  */

#pragma once

#include "stats/scores.h"
#include "study/declaration.h"

/* An object with "conditions" and "contrasts" and, where they are declared,
   "wiring" and "interactions".  SCORES has an entry for each run.  */
json_t *flm_results_compare (const FlmDeclaration *declaration, FlmScores *const *scores,
                             GError **error);
