/* SPDX-License-Identifier: GPL-3.0-or-later */

/** An audit in progress

    The examination holds what the steps have read so far.  Each expectation is derived again, from
    the declaration and the prepared text and graph, and both the identity and the later records are
    held to it.  So a damaged identity hides nothing in the runs.

    The audit shares no verification with the study.  It does share the parsers, the tokenizer, the
    sampler, the graph algorithms, the statistics and the trainer; the manual has the whole list.

    @enumerate
    @item The folder is listed once, first.  Only a listed file is read, so no
    name in a record leads anywhere, and training may go on meanwhile.
    @item What could not be read is @code{NULL}, and its lack is in the findings.
    @item A parallel task changes only its own findings and its own runs.
    @item No test token reaches a model unless the gate is open and the study
    has itself scored that run.
    @end enumerate  */

#pragma once

#include "audit/findings.h"
#include "audit/listing.h"
#include "model/offload.h"
#include "store/identity.h"
#include "store/record-file.h"
#include "store/records.h"

typedef struct
{
  const FlmRun *run;
  FlmAuditedRun *audited;

  /* The study that trained the run: this one, unless it is adopted.  */
  const FlmIdentity *origin;
  FlmStored adopted_identity;
  const char *origin_name; /* the run's, there */

  json_t *initial_validation;
  json_t *samplers;          /* each checkpoint's sampler state, under its update */
  uint64_t parameters;       /* counted in a checkpoint */
  FlmScores *test;           /* its recorded losses, over the true denominators */
  FlmAuditedCheckpoint best; /* a shallow copy; of update 0 if there is none */
  uint32_t logged_updates;   /* that its histories account for */
  bool has_declared_windows; /* in some checkpoint */
  bool has_other_rounding;   /* than this build, which then cannot replay it */
  bool best_is_unknown;      /* as a validation score could not be read */
  FlmDigest origin_digest, last_manifest_digest, score_digest;
} FlmRunFacts;

typedef struct
{
  const FlmAuditOptions *options;
  FlmAudit *audit;
  const FlmDeclaration *declaration;
  const FlmIdentity *identity; /* or NULL */
  FlmStored stored_identity;
  GHashTable *listing; /* of FlmEntryKind, by relative name */
  bool is_prepared;    /* there is an identity, or something that needs one */
  bool is_same_build;  /* the identity has the numerical sources of this program */

  /* The tokenizer is there only if the rest of these is, and fits it.  */
  FlmTokenizer *tokenizer;
  FlmTokens *tokens[FLM_SPLIT_COUNT];
  FlmDigest cache_digests[FLM_SPLIT_COUNT];

  GPtrArray *graphs;  /* the measured ones; each may be NULL */
  GPtrArray *wirings; /* of const FlmRunSpec: one for each measured graph and each null */
  FlmPartition samplers;
  FlmPassages *test; /* only once a score is there to check */
  FlmRunFacts *runs; /* as declared */
  bool gate_is_open;
  FlmDigest selection_digest;
} FlmExamination;

/** Reading.  A file that cannot be read or parsed is a finding, and @var{part}
    is then lacking.  */

bool flm_exam_has (const FlmExamination *exam, const char *name);

/* Whether PATH, with every link followed, lies in the study's folder.  */
bool flm_exam_holds (const FlmExamination *exam, const char *path);

typedef struct
{
  const FlmExamination *exam;
  FlmFindings *findings;
} FlmExaminer;

#define FLM_SITE(examiner, check, file) ((FlmSite){ (examiner).findings, FLM_CHECK_##check, file })

GBytes *flm_exam_map (FlmExaminer examiner, const char *name, size_t limit, GError **error);

/* Enters the outcome of reading NAME, which failed if ERROR is set.  Gives the
   digest of BYTES, which is empty if they are NULL.  */
FlmDigest flm_exam_enter (FlmExaminer examiner, const char *name, GBytes *bytes, FlmPart part,
                          const GError *error);

/* Both set DIGEST whenever there were bytes to hash.  */
json_t *flm_exam_record (FlmExaminer examiner, const char *name, const FlmSchema *schema,
                         FlmPart part, FlmDigest *digest);
FlmDeclaration *flm_exam_declaration (FlmExaminer examiner, const char *name,
                                      const FlmIdentity *identity, FlmPart part, FlmDigest *digest);

/* The result belongs to STORED.  */
const FlmIdentity *flm_exam_identity (FlmExaminer examiner, const char *name, FlmPart part,
                                      FlmStored *stored);

/* As records give it.  */
json_t *flm_exam_seed (const FlmRun *run);

/* As flm_prepared_graph_name finds it.  */
FlmGraph *flm_exam_graph (FlmExaminer examiner, uint32_t index, const FlmNull *null);

/* Calls TASK for 0 to COUNT - 1, in parallel if each can have MEMORY bytes.
   A task may itself use THREADS threads.  ACTIVITY is shown as progress.  */
typedef void (*FlmExamTask) (FlmExaminer examiner, size_t index, uint32_t threads);
void flm_exam_run_tasks (FlmExaminer examiner, size_t count, uint64_t memory, const char *activity,
                         FlmExamTask task);

/* The same for each run, which TASK is to train for about UPDATES[run].  QUEUE is its share of a
   device, or NULL.  */
typedef void (*FlmExamTraining) (FlmExaminer examiner, size_t run, uint32_t threads,
                                 FlmQueue *queue);
void flm_exam_train_runs (FlmExaminer examiner, const double *updates, const char *activity,
                          FlmExamTraining task);

/** A run's model at its seeded start is what its checkpoints are held to.  */

typedef struct
{
  FlmRunSpec spec;       /* with the tokenizer's vocabulary */
  const FlmGraph *graph; /* or NULL */
  FlmGraph *null_graph;  /* that graph, if it is this model's own */
  FlmLearner *learner;   /* NULL if something is lacking */
} FlmInitialModel;

FlmInitialModel flm_initial_model_make (FlmExaminer examiner, const FlmRunSpec *spec);
void flm_initial_model_clear (FlmInitialModel *initial);

/* Zero for an n-gram, or if the text or the graph is lacking.  */
FlmCost flm_initial_model_cost (const FlmExamination *exam, const FlmRunSpec *declared);

/* The most that training any declared model needs.  */
uint64_t flm_initial_model_memory (const FlmExamination *exam);

/* Offers JOB, for a run of SPEC, to a device if its model can be built.  */
void flm_initial_model_offer (FlmExaminer examiner, const FlmRunSpec *spec, FlmJob *job,
                              FlmOffload *offload);

/* The tensors of a run's checkpoint.  DIGEST and METADATA are set as far as it can be read.  */
FlmTensors *flm_exam_checkpoint (FlmExaminer examiner, const FlmRun *run,
                                 const FlmInitialModel *initial, uint32_t update, FlmDigest *digest,
                                 json_t **metadata);

/* The same again, for a deeper level; NULL unless it is still what was checked.  */
FlmTensors *flm_exam_checkpoint_again (FlmExaminer examiner, const FlmRun *run,
                                       const FlmInitialModel *initial,
                                       const FlmAuditedCheckpoint *checkpoint, json_t **metadata);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlmInitialModel, flm_initial_model_clear)
