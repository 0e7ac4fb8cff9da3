/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Measuring the probes of a run

    The study and the audit both make a run's record here.  Its @dfn{outline} is all of it that
    needs no model: the denominators, the classes with their sizes, and a place for every loss.  */

#pragma once

#include "model/learner.h"
#include "probe/plan.h"
#include "store/probe-record.h"

typedef struct
{
  const FlmProbes *probes;
  const FlmGraph *graph; /* the run's; or NULL */
  FlmPassages passages;
  FlmNeuronClasses classes;
} FlmProbePlan;

/* PLAN comes to point into ARENA.  */
bool flm_probe_plan (const FlmProbes *probes, const FlmGraph *graph, const FlmTokens *test,
                     FlmArena *arena, FlmProbePlan *plan, GError **error);

/* HEAD has the run's name and digests.  Every loss of the result is 0, and no time constant is there.  */
FlmProbeRecord flm_probe_outline (const FlmProbePlan *plan, FlmProbeRecord head, FlmArena *arena);

/* The outline of RECORD, to compare with that.  */
FlmProbeRecord flm_probe_outline_of (const FlmProbeRecord *record, FlmArena *arena);

/* Fills the outline RECORD from the trained LEARNER.  */
bool flm_probe_measure (const FlmProbePlan *plan, const FlmLearner *learner, uint32_t threads,
                        FlmProbeRecord *record, GError **error);
