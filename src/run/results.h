/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Results

    The declaration decides what is computed from the scores: every contrast
    for every seed, whatever its sign, and no test that it does not ask for.  */

#pragma once

#include "declaration/declaration.h"
#include "store/records.h"

/* Adds the conditions, the contrasts and the declared tests to RESULTS.  SCORES has an entry for each run.  */
bool flm_results_compare (const FlmDeclaration *declaration, FlmScores *const *scores,
                          FlmResults *results, FlmArena *arena, GError **error);
