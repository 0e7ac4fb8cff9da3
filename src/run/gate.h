/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The gate

    Freezing writes down each run's selected checkpoint and each tuned condition's winner, once all runs
    are complete.  That record is the gate to the test set.

    @enumerate
    @item The selection follows from the manifests alone; nobody chooses.
    @item The gate is open only while the selection on disk is the one that
    follows from the manifests on disk.
    @item Once it has been written, nothing is trained again.
    @end enumerate  */

#pragma once

#include "run/schedule.h"
#include "store/fitted.h"
#include "store/records.h"

/* Verifies every run and writes the selection; if there is one, verifies that
   too.  Gives the record.  */
json_t *flm_study_freeze (const FlmStudy *study, const FlmPoolOptions *pool, GError **error);

/* Reads the selection, if the gate is open; else gives an error that says why it is not.  Reads
   manifests and no checkpoint.  SELECTION may be NULL.  */
bool flm_selection_read (const FlmStudy *study, FlmSelection *selection, FlmStored *stored,
                         GError **error);

/* Gives each tuned condition its winner.  No other thread may be using STUDY.  */
void flm_selection_apply (const FlmStudy *study, const FlmSelection *selection);

/* After that, whether RUN goes to the test set: it has neither lost nor failed.  */
bool flm_selection_admits (const FlmStudy *study, const FlmSelection *selection, const FlmRun *run);

FlmRunLabel flm_run_label (const FlmRun *run);
bool flm_gate_is_open (const FlmStudy *study);

/* Whether there is a selection, a score or a result, sound or not.  */
bool flm_gate_was_opened (const FlmStudy *study);

/* Verifies the selection and every file of every run, and only then loads the
   test tokens.  Applies the selection.  */
FlmTokens *flm_gate_pass (const FlmStudy *study, const FlmPoolOptions *pool,
                          FlmSelection *selection, FlmStored *stored, GError **error);

/* RUN's model at its selected checkpoint or, before freezing, its best so far.  */
FlmFitted *flm_selected_model (const FlmStudy *study, const FlmRun *run, GError **error);
