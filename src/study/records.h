/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The records of training and scoring

    After preparation a study only gains files, and each names the digests of
    those that had to exist before it:

    @example
    identity <- manifest <- ... <- manifest <- selection <- score <- results
    @end example

    The manual gives their shapes.  Names are relative to the study's folder.  */

#pragma once

#include "base/lock.h"
#include "study/study.h"

#define FLM_LOCK_FILE ".lock"
#define FLM_SELECTION_FILE "selection.json"
#define FLM_SCORES_FOLDER "scores"
#define FLM_RESULTS_FILE "results.json"

enum
{
  FLM_RECORD_FORMAT = 1,
  FLM_NGRAM_UPDATE = 1 /* the number of an n-gram's only checkpoint */
};

typedef enum
{
  FLM_RUN_CHECKPOINT,
  FLM_RUN_VALIDATION,
  FLM_RUN_HISTORY,
  FLM_RUN_MANIFEST,
  FLM_RUN_FILE_KINDS
} FlmRunFile;

/* As in "runs/full-s42/manifest-000500.json".  */
char *flm_run_file_name (const FlmRun *run, FlmRunFile kind, uint32_t update);

/* As in "scores/full-s42.json".  */
char *flm_score_file_name (const FlmRun *run);

uint32_t flm_run_last_update (const FlmDeclaration *declaration, const FlmRun *run);

/* The first checkpoint after UPDATE, which is not the last.  */
uint32_t flm_run_next_checkpoint (const FlmDeclaration *declaration, const FlmRun *run,
                                  uint32_t update);

/* A number, or null for a run without a seed.  */
json_t *flm_run_seed_to_json (const FlmRun *run);

/* The present time, as records hold it.  */
json_t *flm_record_time (void);

bool flm_record_exists (const FlmStudy *study, const char *name);
bool flm_run_is_scored (const FlmStudy *study, const FlmRun *run);

/* FORMAT is what the file PATH states, or 0 if it states none.  */
bool flm_record_check_format (json_int_t format, const char *path, GError **error);

/* Refuses a record of another format.  DIGEST may be NULL.  */
json_t *flm_record_read (const FlmStudy *study, const char *name, FlmDigest *digest,
                         GError **error);

/* Durably.  DIGEST may be NULL.  */
bool flm_record_write (const FlmStudy *study, const char *name, const json_t *record,
                       FlmDigest *digest, GError **error);

/* Fails, naming the first difference, unless RECORD, from the file NAME, has
   every member of EXPECTED with an equal value.  */
bool flm_record_expect (const FlmStudy *study, const char *name, json_t *record, json_t *expected,
                        GError **error);

/* The same, but reals may differ by 1e-9 of their size, and the sentences under
   keys "no_..." by their wording.  DERIVED takes those from RECORD.  */
bool flm_record_expect_derived (const FlmStudy *study, const char *name, json_t *record,
                                json_t *derived, GError **error);

/* Removes what a killed writer of NAME left behind.  The caller holds the
   lock and is about to write NAME.  */
void flm_record_sweep (const FlmStudy *study, const char *name);

/** Training a run takes that run's slot of the study's lock.  Every other
    step that writes takes all slots.  */

/* *LOCK is NULL if another holds it.  */
bool flm_run_try_lock (const FlmStudy *study, const FlmRun *run, FlmLock **lock, GError **error);
bool flm_run_is_locked (const FlmStudy *study, const FlmRun *run);

/* Fails if another holds any slot.  */
FlmLock *flm_study_lock (const char *folder, GError **error);
