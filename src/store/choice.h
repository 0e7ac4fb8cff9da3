/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Choosing among candidates

    A candidate's merit is the mean of the best validation scores of all its runs: over every seed,
    and over every condition that shares the choice.  The candidate with the fewest failed runs wins;
    among those, the one with the lowest mean; and on a tie, the first.

    @enumerate
    @item No test score enters a choice.
    @item Exchanging a measured graph with one of its nulls does not change the choice.
    @end enumerate  */

#pragma once

#include "declaration/declaration.h"
#include "store/records.h"

/* VALIDATION has the best score of each run of DECLARATION, and NaN for one that failed.  */
FlmChoiceRecord flm_choice_make (const FlmDeclaration *declaration, const FlmTuning *tuning,
                                 const double *validation, FlmArena *arena);
