/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Who may write

    Training a run takes that run's slot of the study's lock.  Every other step that writes takes all
    slots.  Readers take none.  */

#pragma once

#include "base/lock.h"
#include "store/study.h"

/* *LOCK is NULL if another holds it.  */
bool flm_run_try_lock (const FlmStudy *study, const FlmRun *run, FlmLock **lock, GError **error);
bool flm_run_is_locked (const FlmStudy *study, const FlmRun *run);

/* Fails if another holds any slot.  */
FlmLock *flm_study_lock (const char *folder, GError **error);
