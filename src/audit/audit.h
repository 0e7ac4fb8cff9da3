/* SPDX-License-Identifier: GPL-3.0-or-later */

/** An audit and its result

    An audit reads a study's folder and checks each rule of the protocol again,
    from the files alone.  It writes nothing.  Whatever is wrong with the study
    is a finding, and the findings make an opinion.

    @enumerate
    @item Every audit lists the same checks in the same order.
    @item A check passes only if it compared something, found no difference and
    left nothing out.
    @item The result holds no time, host or absolute path, and does not depend
    on the number of threads.
    @item Every string is valid UTF-8, but may quote the study: it is text, and
    whoever prints it must escape it.
    @item What is wrong with the machine, or with the way to the files, is an error and gives no
    opinion.
    @end enumerate  */

#pragma once

#include "base/digest.h"
#include "base/json.h"
#include "base/progress.h"

typedef enum
{
  FLM_LEVEL_RECORDS, /* digests, tensors, the sampler and every sum */
  FLM_LEVEL_RESCORE, /* also the sources, and the scores by the oracle */
  FLM_LEVEL_REPLAY   /* also training between checkpoints */
} FlmAuditLevel;

/** Whether a study is small goes by its arithmetic and not by a clock, so that it gets the same
    opinion on every machine.  This much takes one core about half a minute.  */

#define FLM_SMALL_STUDY 4e12

typedef struct
{
  FlmAuditLevel level;
  uint32_t threads;            /* at least 1 */
  const FlmDigest *identity;   /* that the auditor was given, or NULL */
  const char *timestamp_roots; /* a file of the certificates that the auditor trusts, or NULL */
  uint64_t replay_seed;        /* picks one interval of each run, besides the selected one */
  double small_study;   /* the floating-point operations of training up to which all is replayed */
  bool outside_sources; /* read declared sources that lie outside the folder */
  bool replay_all;
  FlmProgress *progress; /* or NULL */
  const char *device;    /* for the replay, as --device names it; NULL for the CPU */
} FlmAuditOptions;

typedef enum
{
  FLM_VERDICT_PASS,
  FLM_VERDICT_FAIL,
  FLM_VERDICT_NOT_RUN
} FlmVerdict;

typedef struct
{
  char *file;    /* relative to the study's folder */
  char *subject; /* what was compared, as in "SHA-256" or "score.documents[3].nll" */
  char *expected;
  char *found;
} FlmEvidence;

enum
{
  FLM_EVIDENCE_LIMIT = 20 /* differences kept for one check; the rest are only counted */
};

/** The evidence of a failed check is its differences.  Any other check that
    compared something keeps one comparison: where there is a bound, the one
    that came closest to it, and otherwise the first of a digest or a real
    number, or failing that the first of all.  */

typedef struct
{
  const char *id;      /* stable, as in "checkpoint.frozen" */
  const char *rule;    /* "P1" to "P14" */
  const char *claim;   /* a sentence that is true if the check passes */
  FlmAuditLevel level; /* the lowest at which it runs */
  FlmVerdict verdict;
  uint64_t comparisons, differences;
  char *omission;      /* why all or part of it was not run; or NULL */
  GPtrArray *evidence; /* of FlmEvidence */
} FlmCheck;

typedef enum
{
  FLM_OPINION_CLEAN,     /* every score was computed again, and every interval trained again */
  FLM_OPINION_LIMITED,   /* the same, but some intervals were not chosen for replay */
  FLM_OPINION_QUALIFIED, /* nothing failed, but something is unfinished, unbound or unchecked */
  FLM_OPINION_ADVERSE    /* a check failed */
} FlmOpinion;

/** The records come with the result, so that a report shows the very values
    that were checked.  A record is @code{NULL} if it is absent, unreadable or
    not of its documented shape.  One that is there has the right types, but
    under an adverse opinion its values may be anything.  */

typedef struct
{
  uint32_t update;
  json_t *manifest;
  json_t *validation;
  FlmDigest manifest_digest, checkpoint_digest; /* as found; empty if unreadable */
  double seconds; /* of training since the checkpoint before, as its history logs them */
} FlmAuditedCheckpoint;

typedef struct
{
  char *name;         /* as in "full-s42" */
  uint32_t condition; /* an index into the declaration's conditions */
  uint32_t seed;      /* 0 for a model that has none */
  bool adopted;       /* from an earlier study */
  bool complete;
  bool lost;           /* in tuning, so that it is not scored */
  const char *failure; /* how it failed, so that it is not scored; or NULL */
  json_t *divergence;  /* its record, or NULL */
  bool divergence_replayed;
  GArray *checkpoints; /* of FlmAuditedCheckpoint: those committed, earliest first */
  json_t *score;
  json_t *probes;   /* an FlmProbeRecord, if the run is probed */
  GArray *replayed; /* of uint32_t: the last update of each interval that was trained again */
} FlmAuditedRun;

typedef struct
{
  FlmAuditLevel level;
  bool anchored;   /* held to a given identity digest */
  bool replay_all; /* was asked for, or the study is small */
  uint64_t replay_seed;
  char *timestamp;           /* of a verified token, as in "2027-01-02 08:00:00 UTC"; or NULL */
  double test_in_validation; /* the share of the test text; measured from level rescore on */
  uint32_t extracts;         /* sources that were read from a bundle's extract */

  FlmOpinion opinion;
  GPtrArray *reasons; /* sentences; at least one */
  GArray *checks;     /* of FlmCheck */

  struct FlmDeclaration *declaration;
  json_t *identity;
  FlmDigest identity_digest; /* empty without the file */
  json_t *card;              /* of the first graph; only its member "graph" has been checked */
  GPtrArray *runs;           /* of FlmAuditedRun, as declared; none without a declaration */
  json_t *selection;
  json_t *results;

  char *folder;      /* the one path: the study's folder, which in a bundle is data/ */
  GPtrArray *files;  /* the names, in order, of the files that the records list; no source */
  GPtrArray *litter; /* the same of what lies among those and is no record; a folder's ends in / */
} FlmAudit;

/* Also fails if FOLDER is not a study's folder at all.  */
FlmAudit *flm_audit_study (const char *folder, const FlmAuditOptions *options, GError **error);
void flm_audit_free (FlmAudit *audit);

uint32_t flm_audit_count (const FlmAudit *audit, FlmVerdict verdict);

typedef struct
{
  uint32_t intervals, replayed; /* of all runs together */
  double seconds;               /* that all intervals took, as their histories log it */
} FlmReplayShare;

FlmReplayShare flm_audit_replay_share (const FlmAudit *audit);

/* The nats by which the recorded loss of so much text may differ from the rescored one.  */
double flm_audit_rescore_bound (double tokens, double documents);

extern const char *const flm_level_names[]; /* ending in NULL */

const char *flm_level_name (FlmAuditLevel level);  /* "records", "rescore", "replay" */
const char *flm_verdict_name (FlmVerdict verdict); /* "pass", "fail", "not run" */
const char *flm_opinion_name (FlmOpinion opinion); /* as in "clean" */

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmAudit, flm_audit_free)
