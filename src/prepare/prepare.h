/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Preparation

    Preparing turns a declaration and its inputs into @file{prepared/} and
    @file{identity.json}.

    @enumerate
    @item The identity is written last, so a study is prepared wholly or not at all.
    @item An identity is never rewritten.  It can be discarded, on request, only
    while nothing has been trained.
    @end enumerate  */

#pragma once

#include "base/pool.h"

/* Prepares FOLDER under the study's lock, unless it is prepared and AGAIN is
   false.  If it does, and ESTIMATE is not NULL, that says what training will take.
   POOL may be NULL, for all cores and silence.  */
bool flm_study_prepare (const char *folder, bool again, const FlmPoolOptions *pool, char **estimate,
                        GError **error);
