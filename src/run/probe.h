/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Probing a study

    Probes read the test set, so they are part of scoring: a run is probed just after its test
    score is written, and never without one.  Like a score, a record that is on disk is verified
    and kept.  */

#pragma once

#include "base/pool.h"
#include "store/fitted.h"

/* Whether RUN has declared probes and no record of them.  */
bool flm_probes_are_due (const FlmStudy *study, const FlmRun *run);

/* FITTED is at its selected checkpoint, and SCORE is the head of its test score.  */
bool flm_run_probe (const FlmFitted *fitted, const FlmTestScore *score, const FlmTokens *test,
                    FlmWorker *worker, GError **error);
