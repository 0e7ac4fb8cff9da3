/* SPDX-License-Identifier: GPL-3.0-or-later */

/** A prepared study

    Every step after preparation begins here.  A study that opens has

    @enumerate
    @item the declaration that its identity binds, byte for byte;
    @item every prepared file as its identity lists it;
    @item no source that has changed, though any may be gone.
    @end enumerate

    The test tokens are hashed but not loaded: only the gate hands them out.
    An open study never changes, so threads may share it.  */

#pragma once

#include "store/identity.h"
#include "store/record-file.h"

typedef struct
{
  char *folder;
  FlmDeclaration *declaration;
  FlmIdentity identity;
  FlmStored stored; /* owns the identity, and has its digest */
  FlmTrainingText text;
} FlmStudy;

/* Whether FOLDER has an identity, sound or not.  */
bool flm_study_is_prepared (const char *folder);

/* Whether FOLDER has a committed checkpoint of its own, a selection or a score.  */
bool flm_study_has_begun (const char *folder);

FlmStudy *flm_study_open (const char *folder, GError **error);
void flm_study_free (FlmStudy *study);

/* The path of NAME in the study's folder.  */
char *flm_study_path (const FlmStudy *study, const char *name);

/* Whether there is a file or a link of that NAME.  */
bool flm_study_has (const FlmStudy *study, const char *name);
bool flm_run_is_scored (const FlmStudy *study, const FlmRun *run);

/* Reads and verifies a token cache.  The test split is for the gate and the seal alone.  */
FlmTokens *flm_study_tokens (const FlmStudy *study, FlmSplit split, GError **error);

/* Reads and verifies the graph of SPEC, after any rewiring, for the caller
   to free.  *GRAPH is NULL for an architecture without one.  */
bool flm_study_graph (const FlmStudy *study, const FlmRunSpec *spec, FlmGraph **graph,
                      GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmStudy, flm_study_free)
