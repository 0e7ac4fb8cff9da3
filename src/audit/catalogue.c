/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The checks

    An id is part of the interface: scripts and published reports cite it, so it
    never changes its meaning.  */

#include "audit/catalogue.h"

/* Nearly every check needs the declaration.  */
enum
{
  DECLARATION = FLM_PART_DECLARATION,
  IDENTITY = DECLARATION | FLM_PART_IDENTITY,
  TEXT = DECLARATION | FLM_PART_TEXT,
  GRAPH = DECLARATION | FLM_PART_GRAPH,
  MODEL = TEXT | GRAPH | FLM_PART_MODEL,
  MANIFEST = DECLARATION | FLM_PART_MANIFEST,
  CHECKPOINT = DECLARATION | FLM_PART_CHECKPOINT,
  VALIDATION = DECLARATION | FLM_PART_VALIDATION,
  HISTORY = DECLARATION | FLM_PART_HISTORY,
  ADOPTION = DECLARATION | FLM_PART_ADOPTION,
  SELECTION = DECLARATION | FLM_PART_SELECTION,
  SCORE = DECLARATION | FLM_PART_SCORE,
  PROBES = DECLARATION | FLM_PART_PROBES,
  RESULTS = DECLARATION | FLM_PART_RESULTS,
};

#define UNPREPARED "the study is not prepared"
#define UNTRAINED "no checkpoint is committed"
#define NO_GRADIENT "no condition is trained by gradients"
#define NO_TRAINED_GRADIENT "no model that is trained by gradients has a checkpoint"
#define NO_PROBES "no run has been probed"
#define NO_NULL "no null graph is declared"
#define SEALED "no run is scored, so the test set stays sealed"
#define NO_RESULTS "there are no results yet"

const FlmCatalogueEntry flm_catalogue[FLM_CHECK_COUNT] = {
  [FLM_CHECK_READABLE] = { "records.readable", "P7", FLM_LEVEL_RECORDS, 0,
                           "Every record can be read, and has its documented format.", UNPREPARED },
  [FLM_CHECK_PUBLISHED]
  = { "identity.published", "P1", FLM_LEVEL_RECORDS, 0,
      "The identity has the digest that the auditor was given.", "no identity digest was given" },
  [FLM_CHECK_TIMESTAMP]
  = { "identity.timestamp", "P1", FLM_LEVEL_RECORDS, 0,
      "An authority under the auditor's root signed the identity's digest, with a time.",
      "the study has no time stamp" },
  [FLM_CHECK_DECLARATION] = { "identity.declaration", "P1", FLM_LEVEL_RECORDS, IDENTITY,
                              "The declaration is the one that the identity binds.", UNPREPARED },
  [FLM_CHECK_PREPARED]
  = { "identity.files", "P1", FLM_LEVEL_RECORDS, IDENTITY,
      "Every prepared file, the test cache among them, has the digest that the identity binds.",
      UNPREPARED },
  [FLM_CHECK_BUILD]
  = { "identity.build", "P1", FLM_LEVEL_RECORDS, IDENTITY,
      "The digest of the numerical sources is that of the files that the identity lists.",
      UNPREPARED },
  [FLM_CHECK_ENTRIES]
  = { "identity.entries", "P1", FLM_LEVEL_RECORDS, IDENTITY,
      "The identity lists as many starts, inventories, preflights, graphs and adopted runs as "
      "were declared.",
      UNPREPARED },
  [FLM_CHECK_CACHES]
  = { "corpus.caches", "P1", FLM_LEVEL_RECORDS, IDENTITY | TEXT,
      "The token caches fit the tokenizer, and hold the text and the denominators that the "
      "identity records.",
      UNPREPARED },
  [FLM_CHECK_GRAPHS] = { "graph.description", "P1", FLM_LEVEL_RECORDS, IDENTITY | GRAPH,
                         "Each graph has the digests and the statistics that the identity records, "
                         "and a card is of its own graph.",
                         "no condition reads a graph" },
  [FLM_CHECK_PORTS]
  = { "graph.ports", "P1", FLM_LEVEL_RECORDS, IDENTITY | GRAPH,
      "Each port has the neurons that its filters name, and the path lengths that the identity records.",
      "no condition has a port" },
  [FLM_CHECK_NULL_PROMISES]
  = { "null.promises", "P3", FLM_LEVEL_RECORDS, GRAPH,
      "Each null graph keeps what its kind promises, and differs from the measured graph.",
      NO_NULL },
  [FLM_CHECK_START]
  = { "start.shared", "P3", FLM_LEVEL_RECORDS, IDENTITY | MODEL,
      "For each seed, all conditions of an architecture have the seeded start that the "
      "identity records.",
      NO_GRADIENT },
  [FLM_CHECK_PROBE]
  = { "inventory.probe", "P4", FLM_LEVEL_RECORDS, IDENTITY | MODEL,
      "A new gradient probe gives the inventory that the identity records.", NO_GRADIENT },
  [FLM_CHECK_INVENTORY]
  = { "inventory.tensors", "P4", FLM_LEVEL_RECORDS, IDENTITY | MODEL | CHECKPOINT,
      "Every checkpoint holds the tensors of its inventory, and no others.", UNTRAINED },
  [FLM_CHECK_DECLARED_INVENTORY]
  = { "inventory.declared", "P4", FLM_LEVEL_RECORDS, CHECKPOINT,
      "The counts taken from the checkpoints' tensors are those that were declared.",
      "no trained condition declares an inventory" },
  [FLM_CHECK_MATCH]
  = { "inventory.match", "P4", FLM_LEVEL_RECORDS, IDENTITY,
      "Each matched condition is within 2% of the connected parameters of the one that it matches.",
      "no condition is matched" },
  [FLM_CHECK_PREFLIGHT]
  = { "preflight.bounds", "P5", FLM_LEVEL_RECORDS, IDENTITY,
      "Preflight was done for every architecture, and every difference is within its bound.",
      NO_GRADIENT },
  [FLM_CHECK_SAMPLER]
  = { "sampler.audit", "P6", FLM_LEVEL_RECORDS, IDENTITY | TEXT,
      "Drawing each seed's windows again gives the identity's sampler audit.", NO_GRADIENT },
  [FLM_CHECK_EXPOSURE]
  = { "sampler.checkpoints", "P6", FLM_LEVEL_RECORDS, TEXT | CHECKPOINT,
      "Every checkpoint has the stream digest, generator state and exposure of its seed and "
      "update.",
      NO_TRAINED_GRADIENT },
  [FLM_CHECK_PAYLOADS]
  = { "manifest.digests", "P7", FLM_LEVEL_RECORDS, MANIFEST,
      "Every checkpoint, validation score and history has the digest that its manifest commits.",
      UNTRAINED },
  [FLM_CHECK_HISTORY]
  = { "history.schedule", "P7", FLM_LEVEL_RECORDS, HISTORY,
      "Every history covers its interval, with the declared learning rates.", UNTRAINED },
  [FLM_CHECK_CHAIN]
  = { "manifest.chain", "P8", FLM_LEVEL_RECORDS, MANIFEST | ADOPTION,
      "The manifests of each run form an unbroken chain from the identity.", UNTRAINED },
  [FLM_CHECK_RESUMES]
  = { "manifest.resumes", "P8", FLM_LEVEL_RECORDS, IDENTITY | MANIFEST | ADOPTION,
      "Training resumed only from the last checkpoint, and under another build only after "
      "repeating the run's trial.",
      UNTRAINED },
  [FLM_CHECK_LISTED]
  = { "files.listed", "P8", FLM_LEVEL_RECORDS, IDENTITY,
      "The study's own folders hold nothing like a record that its records do not list.",
      UNPREPARED },
  [FLM_CHECK_WIRING]
  = { "checkpoint.graph", "P9", FLM_LEVEL_RECORDS, GRAPH | CHECKPOINT,
      "Every checkpoint names the wiring and the pools of its condition.", NO_TRAINED_GRADIENT },
  [FLM_CHECK_FROZEN]
  = { "checkpoint.frozen", "P9", FLM_LEVEL_RECORDS, MODEL | CHECKPOINT,
      "In every checkpoint, frozen and disconnected tensors equal those of a freshly seeded "
      "model.",
      "no checkpoint has a frozen or disconnected tensor" },
  [FLM_CHECK_STATE]
  = { "checkpoint.state", "P10", FLM_LEVEL_RECORDS, MODEL | CHECKPOINT,
      "Every checkpoint has its run's seed, update, generator state and declared optimizer "
      "settings.",
      UNTRAINED },
  [FLM_CHECK_MOMENTS]
  = { "checkpoint.values", "P10", FLM_LEVEL_RECORDS, CHECKPOINT,
      "Every value is finite, and the moments are such as AdamW can reach with clipped gradients.",
      NO_TRAINED_GRADIENT },
  [FLM_CHECK_VALIDATION]
  = { "validation.sums", "P10", FLM_LEVEL_RECORDS, TEXT | VALIDATION,
      "Every validation score has the declared denominators, and its totals follow from its "
      "documents.",
      UNTRAINED },
  [FLM_CHECK_BEST] = { "selection.running", "P10", FLM_LEVEL_RECORDS, MANIFEST | VALIDATION,
                       "Every manifest names the best checkpoint so far.", UNTRAINED },
  [FLM_CHECK_GATE]
  = { "gate.order", "P2", FLM_LEVEL_RECORDS, DECLARATION,
      "No selection exists before every run is complete, and no test score before the selection or for a run that lost or failed.",
      UNPREPARED },
  [FLM_CHECK_SELECTION]
  = { "selection.choice", "P11", FLM_LEVEL_RECORDS, MANIFEST | CHECKPOINT | VALIDATION | SELECTION,
      "For each run the selection is the earliest checkpoint with the lowest validation score.",
      "the selection is not frozen" },
  [FLM_CHECK_TUNING]
  = { "selection.tuning", "P11", FLM_LEVEL_RECORDS, MANIFEST | VALIDATION | SELECTION,
      "Each winner of tuning follows from the validation scores of all the runs that share the choice.",
      "no choice among candidates is frozen" },
  [FLM_CHECK_SCORE_ORIGIN]
  = { "score.origin", "P11", FLM_LEVEL_RECORDS, TEXT | CHECKPOINT | VALIDATION | SELECTION | SCORE,
      "Every test score names its run, the selection, the selected checkpoint and the test cache.",
      SEALED },
  [FLM_CHECK_ADOPTION]
  = { "reference.run", "P12", FLM_LEVEL_RECORDS,
      IDENTITY | ADOPTION | MANIFEST | CHECKPOINT | VALIDATION,
      "Each adopted run is complete, and was trained with this study's inputs, settings and "
      "sampler; and its earlier test score, if any, is not denied.",
      "no run is adopted" },
  [FLM_CHECK_EXTENSION]
  = { "reference.extension", "P12", FLM_LEVEL_RECORDS, IDENTITY | ADOPTION,
      "An extension adopts every run of the study that it extends, and says whether that was scored.",
      "the study extends no other" },
  [FLM_CHECK_REUSE]
  = { "reference.score", "P12", FLM_LEVEL_RECORDS, ADOPTION | SCORE,
      "A reused test score is the other study's, for the same checkpoint, test cache, update, "
      "seed and parameter count.",
      "no test score is reused" },
  [FLM_CHECK_SCORE_SUMS]
  = { "score.sums", "P13", FLM_LEVEL_RECORDS, TEXT | SCORE,
      "Every test score covers each test document with its true tokens and bytes, and its "
      "totals follow.",
      SEALED },
  [FLM_CHECK_PROBE_RECORDS]
  = { "probes.records", "P13", FLM_LEVEL_RECORDS, TEXT | GRAPH | SELECTION | PROBES,
      "Each scored run has the declared probes and no others, made from its selected checkpoint on "
      "the declared sample of the test set.",
      NO_PROBES },
  [FLM_CHECK_RESULTS]
  = { "results.scores", "P13", FLM_LEVEL_RECORDS, SELECTION | SCORE | RESULTS,
      "The results give the score of every run, and each condition's mean.", NO_RESULTS },
  [FLM_CHECK_CONTRASTS]
  = { "results.contrasts", "P13", FLM_LEVEL_RECORDS, SCORE | RESULTS,
      "The results give every declared contrast and no other, with the intervals that the "
      "bootstrap gives again.",
      NO_RESULTS },
  [FLM_CHECK_INFERENCE]
  = { "results.inference", "P13", FLM_LEVEL_RECORDS, SCORE | RESULTS,
      "The results give the declared tests over seeds and graphs and no others, with the "
      "values computed again.",
      "no results hold a test over seeds or graphs" },
  [FLM_CHECK_SOURCE_TEXT]
  = { "sources.text", "P1", FLM_LEVEL_RESCORE, IDENTITY | TEXT,
      "Reading and tokenizing the sources again gives the tokenizer and the three caches.",
      UNPREPARED },
  [FLM_CHECK_SOURCE_GRAPH]
  = { "sources.graph", "P1", FLM_LEVEL_RESCORE, IDENTITY | GRAPH,
      "The prepared graph is the declared one.", "no condition reads a graph" },
  [FLM_CHECK_OVERLAP]
  = { "corpus.overlap", "P2", FLM_LEVEL_RESCORE, IDENTITY | TEXT,
      "The training cache holds as much of the validation and test text as the identity records.",
      UNPREPARED },
  [FLM_CHECK_NULL_SEEDS] = { "null.seed", "P3", FLM_LEVEL_RESCORE, IDENTITY | GRAPH,
                             "Each null graph is the one that its declared seed gives.",
                             "no null graph is drawn from a seed" },
  [FLM_CHECK_RESCORE_START]
  = { "rescore.start", "P3", FLM_LEVEL_RESCORE, MODEL | VALIDATION,
      "A freshly seeded model has the validation score that is recorded for update 0.",
      NO_TRAINED_GRADIENT },
  [FLM_CHECK_RESCORE_VALIDATION]
  = { "rescore.validation", "P10", FLM_LEVEL_RESCORE, MODEL | CHECKPOINT | VALIDATION,
      "Every checkpoint has the validation score that is recorded for it.", UNTRAINED },
  [FLM_CHECK_RESCORE_TEST]
  = { "rescore.test", "P13", FLM_LEVEL_RESCORE, MODEL | CHECKPOINT | VALIDATION | SCORE,
      "The reference model gives each selected checkpoint its recorded test score, document by "
      "document.",
      SEALED },
  [FLM_CHECK_RESCORE_PROBES]
  = { "rescore.probes", "P13", FLM_LEVEL_RESCORE, MODEL | CHECKPOINT | VALIDATION | PROBES,
      "Measuring every probe again gives its record, and the reference model agrees on each "
      "class's lesion.",
      NO_PROBES },
  [FLM_CHECK_REPLAY_PREFLIGHT]
  = { "replay.preflight", "P5", FLM_LEVEL_REPLAY, IDENTITY | MODEL,
      "Preflight and every other trial give the identity's losses and parameters again.",
      NO_GRADIENT },
  [FLM_CHECK_REPLAY_CHECKPOINTS]
  = { "replay.checkpoints", "P8", FLM_LEVEL_REPLAY, MODEL | CHECKPOINT | HISTORY,
      "Training each chosen interval again gives its checkpoint.", UNTRAINED },
  [FLM_CHECK_REPLAY_HISTORY]
  = { "replay.history", "P7", FLM_LEVEL_REPLAY, MODEL | CHECKPOINT | HISTORY,
      "Training each chosen interval again gives the losses and gradient norms of its history.",
      NO_TRAINED_GRADIENT },
  [FLM_CHECK_REPLAY_DIVERGENCE]
  = { "replay.divergence", "P8", FLM_LEVEL_REPLAY, MODEL | MANIFEST | CHECKPOINT,
      "Each run that is recorded as diverged does so again, after the same update.",
      "no run diverged" },
};
