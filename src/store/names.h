/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The names of a study's files

    Every name is relative to the study's folder.  Preparation writes @file{prepared/} and the
    identity; after that a study only gains files.  */

#pragma once

#include "declaration/declaration.h"

#define FLM_IDENTITY_FILE "identity.json"
#define FLM_PREPARED_FOLDER "prepared"
#define FLM_PREPARED_DECLARATION "prepared/study.yaml"
#define FLM_PREPARED_TOKENIZER "prepared/tokenizer.json"
#define FLM_PREPARED_GRAPH "prepared/graph.npz"
#define FLM_PREPARED_CARD "prepared/graph.card.json"
#define FLM_PREPARED_GRAPHS "prepared/graphs"
#define FLM_PREPARED_NULLS "prepared/nulls"
#define FLM_PREPARED_REFERENCES "prepared/references"
#define FLM_PREPARED_EXTENDED "prepared/extended"
#define FLM_EXTENDED_IDENTITY FLM_PREPARED_EXTENDED "/" FLM_IDENTITY_FILE
#define FLM_EXTENDED_DECLARATION FLM_PREPARED_EXTENDED "/" FLM_DECLARATION_FILE
#define FLM_RUNS_FOLDER "runs"
#define FLM_SELECTION_FILE "selection.json"
#define FLM_SCORES_FOLDER "scores"
#define FLM_RESULTS_FILE "results.json"
#define FLM_LOCK_FILE ".lock"
#define FLM_ADOPTED_SCORE "score.json"

typedef enum
{
  FLM_RUN_CHECKPOINT,
  FLM_RUN_VALIDATION,
  FLM_RUN_HISTORY,
  FLM_RUN_MANIFEST,
  FLM_RUN_FILE_KINDS
} FlmRunFile;

/* As in "prepared/train.tokens".  */
const char *flm_prepared_tokens_name (FlmSplit split);

/* Of the study's graph number GRAPH or, unless it is NULL, of that NULL of it.  For the first graph
   that is FLM_PREPARED_GRAPH, or as in "prepared/nulls/rewire-101.npz".  */
char *flm_prepared_graph_name (uint32_t graph, const FlmNull *null);

/* Of the card beside the measured graph number GRAPH.  */
char *flm_prepared_card_name (uint32_t graph);

/* "runs/RUN", or for an adopted run "prepared/references/RUN/run".  */
char *flm_run_folder_name (const FlmRun *run);

/* As in "runs/full-s42/manifest-000500.json".  */
char *flm_run_file_name (const FlmRun *run, FlmRunFile kind, uint32_t update);

/* As in "runs/full-s42/divergence.json".  */
char *flm_divergence_file_name (const FlmRun *run);

/* "prepared/references/RUN/FILE", where FILE is the other study's identity, its declaration, or
   FLM_ADOPTED_SCORE, its score of that run.  */
char *flm_reference_file_name (const FlmRun *run, const char *file);

/* As in "scores/full-s42.json".  */
char *flm_score_file_name (const FlmRun *run);

/* As in "scores/probes/full-s42.json".  */
char *flm_probe_file_name (const FlmRun *run);
