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

#include "base/error.h"

/* Prepares FOLDER and prints a summary; if it is prepared, verifies that and
   prints the same.  AGAIN discards an earlier preparation.  Takes the study's
   lock while it works.  */
bool flm_study_prepare (const char *folder, bool again, GError **error);
