/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The catalogue of checks

    Each check names the parts of a study that it needs.  When a part cannot be
    read, every check that needs it is marked as incomplete in one place, so the
    code of a check may simply skip what is not there and still cannot pass.  */

#pragma once

#include "audit/audit.h"

typedef enum
{
  FLM_CHECK_READABLE,
  FLM_CHECK_PUBLISHED,
  FLM_CHECK_TIMESTAMP,
  FLM_CHECK_DECLARATION,
  FLM_CHECK_PREPARED,
  FLM_CHECK_BUILD,
  FLM_CHECK_ENTRIES,
  FLM_CHECK_CACHES,
  FLM_CHECK_GRAPHS,
  FLM_CHECK_PORTS,
  FLM_CHECK_NULL_PROMISES,
  FLM_CHECK_START,
  FLM_CHECK_PROBE,
  FLM_CHECK_INVENTORY,
  FLM_CHECK_DECLARED_INVENTORY,
  FLM_CHECK_MATCH,
  FLM_CHECK_PREFLIGHT,
  FLM_CHECK_SAMPLER,
  FLM_CHECK_EXPOSURE,
  FLM_CHECK_PAYLOADS,
  FLM_CHECK_HISTORY,
  FLM_CHECK_CHAIN,
  FLM_CHECK_RESUMES,
  FLM_CHECK_LISTED,
  FLM_CHECK_WIRING,
  FLM_CHECK_FROZEN,
  FLM_CHECK_STATE,
  FLM_CHECK_MOMENTS,
  FLM_CHECK_VALIDATION,
  FLM_CHECK_BEST,
  FLM_CHECK_GATE,
  FLM_CHECK_SELECTION,
  FLM_CHECK_TUNING,
  FLM_CHECK_SCORE_ORIGIN,
  FLM_CHECK_ADOPTION,
  FLM_CHECK_EXTENSION,
  FLM_CHECK_REUSE,
  FLM_CHECK_SCORE_SUMS,
  FLM_CHECK_PROBE_RECORDS,
  FLM_CHECK_RESULTS,
  FLM_CHECK_CONTRASTS,
  FLM_CHECK_INFERENCE,
  FLM_CHECK_SOURCE_TEXT,
  FLM_CHECK_SOURCE_GRAPH,
  FLM_CHECK_OVERLAP,
  FLM_CHECK_NULL_SEEDS,
  FLM_CHECK_RESCORE_START,
  FLM_CHECK_RESCORE_VALIDATION,
  FLM_CHECK_RESCORE_TEST,
  FLM_CHECK_RESCORE_PROBES,
  FLM_CHECK_REPLAY_PREFLIGHT,
  FLM_CHECK_REPLAY_CHECKPOINTS,
  FLM_CHECK_REPLAY_HISTORY,
  FLM_CHECK_REPLAY_DIVERGENCE,
  FLM_CHECK_COUNT
} FlmCheckId;

typedef enum
{
  FLM_PART_DECLARATION = 1 << 0,
  FLM_PART_IDENTITY = 1 << 1,
  FLM_PART_TEXT = 1 << 2, /* the tokenizer and the three caches */
  FLM_PART_GRAPH = 1 << 3,
  FLM_PART_MODEL = 1 << 4, /* a run's model at its seeded start */
  FLM_PART_MANIFEST = 1 << 5,
  FLM_PART_CHECKPOINT = 1 << 6,
  FLM_PART_VALIDATION = 1 << 7,
  FLM_PART_HISTORY = 1 << 8,
  FLM_PART_ADOPTION = 1 << 9, /* the records of the study that a run was adopted from */
  FLM_PART_SELECTION = 1 << 10,
  FLM_PART_SCORE = 1 << 11,
  FLM_PART_RESULTS = 1 << 12,
  FLM_PART_PROBES = 1 << 13
} FlmPart;

typedef struct
{
  const char *id, *rule;
  FlmAuditLevel level;
  uint32_t needs; /* of FlmPart */
  const char *claim;
  const char *idle; /* why a sound study may give it nothing to compare */
} FlmCatalogueEntry;

extern const FlmCatalogueEntry flm_catalogue[FLM_CHECK_COUNT];
