/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The steps of preparation

    Each step adds its part to the identity and its files to a staging folder,
    which becomes @file{prepared/} only when all have succeeded.  Steps that can
    refuse a study cheaply come before those that take time.  */

#pragma once

#include "base/pool.h"
#include "store/study.h"

typedef struct
{
  FlmStudy *study;       /* as far as it is made */
  FlmIdentity *identity; /* the study's */
  FlmArena *arena;       /* which owns that */
  GPtrArray *graphs;     /* the declared ones */
  FlmStudy *earlier;     /* that it extends, until that is adopted; or NULL */
  char *staging;
  FlmProgress *progress;
  FlmPoolOptions pool; /* for steps that use several cores */

  /* For the estimate; none of this is recorded.  */
  uint64_t staged_bytes;
  uint64_t run_memory;
  double probe_passes;                             /* the most of any run */
  double seconds_per_flop[FLM_ARCHITECTURE_COUNT]; /* of an update on one thread */
} FlmPreparation;

/* In their order.  */
bool flm_prepare_defaults (FlmPreparation *preparation, GError **error);
bool flm_prepare_room_for_inputs (FlmPreparation *preparation, GError **error);
bool flm_prepare_extension (FlmPreparation *preparation, GError **error);
bool flm_prepare_graphs (FlmPreparation *preparation, GError **error);
bool flm_prepare_corpus (FlmPreparation *preparation, GError **error);
bool flm_prepare_ports (FlmPreparation *preparation, GError **error);
bool flm_prepare_probes (FlmPreparation *preparation, GError **error);
bool flm_prepare_matches (FlmPreparation *preparation, GError **error);
bool flm_prepare_room_for_runs (FlmPreparation *preparation, GError **error);
bool flm_prepare_validation (FlmPreparation *preparation, GError **error);
bool flm_prepare_sampler (FlmPreparation *preparation, GError **error);
bool flm_prepare_nulls (FlmPreparation *preparation, GError **error);
bool flm_prepare_models (FlmPreparation *preparation, GError **error);
bool flm_prepare_adoptions (FlmPreparation *preparation, GError **error);
bool flm_prepare_preflight (FlmPreparation *preparation, GError **error);

/* What training will take, as a sentence.  */
char *flm_prepare_estimate (const FlmPreparation *preparation);

/* Whether ORIGIN, or a study that it extends, has scored the test set.  */
bool flm_prepare_origin_is_scored (const FlmStudy *origin);

/* Fails if DECLARED pins another identity than that of ORIGIN.  */
bool flm_prepare_check_origin (const FlmAdoption *declared, const FlmStudy *origin, GError **error);

/* NAME is the one that the file will have, under prepared/.  It is listed in the identity.  */
bool flm_stage_bytes (FlmPreparation *preparation, const char *name, GBytes *bytes, GError **error);
bool flm_stage_graph (FlmPreparation *preparation, const char *name, const FlmGraph *graph,
                      GError **error);

/* Describes and stages the declared graph of that INDEX, or its NULL.  */
bool flm_prepare_graph (FlmPreparation *preparation, uint32_t index, const FlmNull *null,
                        const FlmGraph *graph, FlmGraphRecord *record, GError **error);

/* The measured graph of SPEC, or NULL if it reads none.  */
static inline const FlmGraph *
flm_prepared_graph (const FlmPreparation *preparation, const FlmRunSpec *spec)
{
  return flm_traits (spec).reads_graph ? preparation->graphs->pdata[spec->graph] : NULL;
}

/* The graph of SPEC as it was staged, after any rewiring, for the caller to free; as flm_study_graph.  */
bool flm_staged_graph (const FlmPreparation *preparation, const FlmRunSpec *spec, FlmGraph **graph,
                       GError **error);

/** Staging leaves every state sound, and the next preparation clears what a
    killed one left:

    @example
    stage -> remove the old identity -> exchange folders -> write the identity
    @end example  */

/* Fails if preparing could destroy a file that it did not make.  */
bool flm_staging_begin (FlmPreparation *preparation, GError **error);
bool flm_staging_commit (FlmPreparation *preparation, GError **error);
void flm_staging_clear (FlmPreparation *preparation);
