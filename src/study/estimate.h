/* SPDX-License-Identifier: GPL-3.0-or-later */

/** What a study will cost

    Memory is reckoned from sizes, before any model exists.  Time is reckoned
    from preflight's quickest update, scaled by each condition's arithmetic, so
    it is rough, and is printed but never recorded.  */

#pragma once

#include "study/study.h"

/* The bytes that training one run takes, beside the study and its graph.  */
uint64_t flm_run_memory (const FlmStudy *study, const FlmBlueprint *blueprint,
                         const FlmGraph *graph);
