/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Extending a study

    An @dfn{extension} adds seeds, nulls, conditions or candidates to an earlier study, and adopts
    every run of it.  Leaving one out is refused: it would let an author keep the runs that pleased.  */

#pragma once

#include "prepare/preparation.h"

/* Marks the runs that are to be adopted, records the earlier study, and gives it.  */
FlmStudy *flm_prepare_extension (FlmPreparation *preparation, GError **error);
