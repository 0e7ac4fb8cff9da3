/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Admitting another build

    A study may outlive the build that prepared it.  Another one trains or scores a run only after it
    has repeated the trial of that run's kind of condition: its ten updates and its validation score,
    to the bit or, with @code{cblas}, within the trial's bound.  Each manifest that it writes says
    so.  */

#pragma once

#include "base/progress.h"
#include "store/records.h"
#include "store/study.h"

typedef struct FlmAdmissions FlmAdmissions;

FlmAdmissions *flm_admissions_new (const FlmStudy *study, FlmProgress *progress);
void flm_admissions_free (FlmAdmissions *admissions);

/* Repeats the trial of RUN, unless this build prepared the study or has repeated it already.  */
bool flm_admit (FlmAdmissions *admissions, const FlmRun *run, GError **error);

/* For a run that was admitted; zeros if the build is the identity's.  Threads may share ADMISSIONS for this.  */
FlmBuildChange flm_admission_of (const FlmAdmissions *admissions, const FlmRun *run);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmAdmissions, flm_admissions_free)
