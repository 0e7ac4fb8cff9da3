/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The ledger of a run

    A run is what its manifests say and nothing more.  It moves in one
    direction, and a crash leaves it in the state before or the state after:

    @example
    k committed -> payloads of k + 1 on disk -> k + 1 committed
         ^                   |
         +------ crash ------+
    @end example

    A run that diverges ends in a record of that, in place of manifest @math{k + 1}.

    @enumerate
    @item A manifest names only bytes that are already durable.
    @item Manifest @math{k + 1} is written after manifest @math{k}, and names its digest.
    @item Nothing that a manifest names is written again; any other file may be.
    @item Only the holder of the run's lock writes.  Readers need no lock.
    @end enumerate  */

#pragma once

#include "store/records.h"
#include "store/study.h"

typedef struct
{
  uint32_t update;
  FlmDigest digests[FLM_RUN_FILE_KINDS];
  FlmBest best; /* the selection so far */
} FlmCommit;

typedef struct
{
  const FlmStudy *study;
  const FlmRun *run;
  GArray *commits;              /* of FlmCommit, earliest first */
  FlmCommit last;               /* all zero before the first */
  FlmDigest initial_validation; /* empty if there is none */
  FlmDigest divergence;         /* likewise */
  uint32_t diverged_after;      /* this update */
} FlmLedger;

/* Reads the manifests alone, and refuses a gap, a broken chain or another
   study's or run's manifest.  A run that has not begun has no commit.  */
FlmLedger *flm_ledger_read (const FlmStudy *study, const FlmRun *run, GError **error);
void flm_ledger_free (FlmLedger *ledger);

/* Whether the run has reached its last update, or has diverged.  */
bool flm_ledger_is_complete (const FlmLedger *ledger);

/* The digest of the record that ends the chain.  */
FlmDigest flm_ledger_end (const FlmLedger *ledger);

/* How a complete run failed, or NULL if it did not.  */
bool flm_ledger_failure (const FlmLedger *ledger, FlmString *failure, GError **error);

/* The selection so far; NULL without a commit.  */
const FlmCommit *flm_ledger_best (const FlmLedger *ledger);

char *flm_ledger_path (const FlmLedger *ledger, FlmRunFile kind, uint32_t update);

/* The bytes of a payload, if they are the committed ones.  Update 0 has a
   validation score and nothing else.  */
GBytes *flm_ledger_payload (const FlmLedger *ledger, FlmRunFile kind, uint32_t update,
                            GError **error);

typedef struct
{
  GBytes *checkpoint;
  FlmValidation validation;
  FlmHistory history;
  FlmValidation initial_validation; /* with a network's first interval */
  FlmBuildChange build_change;      /* or zeros */
  bool resumed;                     /* it began from a checkpoint on disk */
} FlmInterval;

/* Makes the run's folder for the holder of the run's lock.  */
bool flm_ledger_begin (const FlmLedger *ledger, GError **error);

/* Commits the next checkpoint.  */
bool flm_ledger_commit (FlmLedger *ledger, const FlmInterval *interval, GError **error);

/* Ends the run, which diverged after UPDATE.  */
bool flm_ledger_diverge (FlmLedger *ledger, uint32_t update, FlmBuildChange change, GError **error);

/* The selection so far, after one more checkpoint: the lowest score, and the earliest on a tie.  */
FlmBest flm_best_of (FlmBest so_far, const FlmValidation *next);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmLedger, flm_ledger_free)
