/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Results on parts of the test text

    With named sources, the scores and contrasts are given again for each source, and once more
    without the documents that overlap the training text.  They show where a result comes from.
    Nobody declared them as hypotheses, so they have intervals over documents and no tests.  */

#pragma once

#include "run/results.h"

/* Adds the subsets to RESULTS.  SCORES is as for flm_results_compare.  */
bool flm_results_add_subsets (const FlmDeclaration *declaration, FlmScores *const *scores,
                              FlmResults *results, FlmArena *arena, GError **error);
