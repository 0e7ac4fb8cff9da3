/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The steps of preparation

    Each step adds its part to the identity and its files to a staging folder,
    which becomes @file{prepared/} only when all have succeeded.  Steps that can
    refuse a study cheaply come before those that take time.  */

#pragma once

#include "base/progress.h"
#include "study/study.h"

typedef struct
{
  FlmStudy *study; /* as far as it is made */
  FlmGraph *graph; /* the declared one, or NULL */
  char *staging;
  FlmProgress *progress;

  /* For the estimate; none of this is recorded.  */
  uint64_t staged_bytes;
  uint64_t run_memory;
  double seconds_per_flop[FLM_ARCHITECTURE_NGRAM]; /* of an update on one thread */
} FlmPreparation;

/* In their order.  */
bool flm_prepare_room_for_inputs (FlmPreparation *preparation, GError **error);
bool flm_prepare_graph (FlmPreparation *preparation, GError **error);
bool flm_prepare_corpus (FlmPreparation *preparation, GError **error);
bool flm_prepare_room_for_runs (FlmPreparation *preparation, GError **error);
bool flm_prepare_validation (FlmPreparation *preparation, GError **error);
bool flm_prepare_sampler (FlmPreparation *preparation, GError **error);
bool flm_prepare_models (FlmPreparation *preparation, GError **error);
bool flm_prepare_references (FlmPreparation *preparation, GError **error);
bool flm_prepare_preflight (FlmPreparation *preparation, GError **error);

/* What training will take, as a sentence.  */
char *flm_prepare_estimate (const FlmPreparation *preparation);

/* NAME is the one that the file will have, under prepared/.  It is listed in the identity.  */
bool flm_stage_bytes (FlmPreparation *preparation, const char *name, GBytes *bytes, GError **error);
bool flm_stage_graph (FlmPreparation *preparation, const char *name, const FlmGraph *graph,
                      GError **error);

/* Takes VALUE, and sets it under KEY in the identity or appends it to the list there.  */
void flm_prepare_record (FlmPreparation *preparation, const char *key, json_t *value);
void flm_prepare_append (FlmPreparation *preparation, const char *key, json_t *value);

/** Staging leaves every state sound, and the next preparation clears what a
    killed one left:

    @example
    stage -> remove the old identity -> exchange folders -> write the identity
    @end example  */

/* Fails if preparing could destroy a file that it did not make.  */
bool flm_staging_begin (FlmPreparation *preparation, GError **error);
bool flm_staging_commit (FlmPreparation *preparation, GError **error);
void flm_staging_clear (FlmPreparation *preparation);
