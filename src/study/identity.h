/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The identity and the prepared files

    @file{identity.json} binds all that was fixed before training.  Its table
    @code{files} has the digest of everything under @file{prepared/}, so the
    digest of the identity stands for the whole preparation.  The manual gives
    its shape.  Each function here needs only what it is given, so that an
    audit can go on when another piece is damaged.  */

#pragma once

#include "study/declaration.h"

#define FLM_DECLARATION_FILE "study.yaml"
#define FLM_IDENTITY_FILE "identity.json"
#define FLM_RUNS_FOLDER "runs"
#define FLM_PREPARED_FOLDER "prepared"
#define FLM_PREPARED_DECLARATION "prepared/study.yaml"
#define FLM_PREPARED_TOKENIZER "prepared/tokenizer.json"
#define FLM_PREPARED_GRAPH "prepared/graph.npz"
#define FLM_PREPARED_CARD "prepared/graph.card.json"
#define FLM_PREPARED_NULLS "prepared/nulls"
#define FLM_PREPARED_REFERENCES "prepared/references"

/* Refuses a newer format, and a record that lacks a part or lists a file
   outside prepared/.  DIGEST is set whenever the file could be read.  */
json_t *flm_identity_read (const char *folder, FlmDigest *digest, GError **error);

/* Each of these gives NULL if the identity has no such entry.  */
json_t *flm_identity_find (const json_t *identity, const char *list, const char *key,
                           const char *text);
json_t *flm_identity_sampler (const json_t *identity, uint32_t seed, uint32_t update);
json_t *flm_identity_start (const json_t *identity, FlmArchitecture architecture, uint32_t seed);
json_t *flm_identity_reference (const json_t *identity, const FlmRun *run);
const char *flm_identity_file_digest (const json_t *identity, const char *name);

/** Names are relative to the study's folder.  */

/* As in "prepared/train.tokens".  */
const char *flm_prepared_tokens_name (FlmSplit split);

/* FLM_PREPARED_GRAPH if NULL is NULL; else as in "prepared/nulls/rewire-101.npz".  */
char *flm_prepared_graph_name (const FlmNull *null);

/* "runs/RUN", or for an adopted run "prepared/references/RUN/run".  */
char *flm_run_folder_name (const FlmRun *run);

/* "prepared/references/RUN/FILE", where FILE is one of the other study's
   identity.json and study.yaml, or score.json, its score of that run.  */
char *flm_reference_file_name (const FlmRun *run, const char *file);

/* The bytes of the prepared file NAME, if they are those that IDENTITY lists.  */
GBytes *flm_prepared_read (const char *folder, const json_t *identity, const char *name,
                           GError **error);
