/* SPDX-License-Identifier: GPL-3.0-or-later */

/** One interval, trained again  */

#pragma once

#include "audit/checks.h"
#include "corpus/sampler.h"
#include "model/trainer.h"

typedef struct
{
  FlmExaminer examiner;
  const FlmRun *run;
  const FlmSpecimen *specimen;
  FlmTrainer *trainer;
  FlmSampler *sampler;
} FlmReplay;

/* Intervals come in rising order.  FROM is NULL for the first.  False if nothing was shown.  */
bool flm_replay_between (const FlmReplay *replay, const FlmAuditedCheckpoint *from,
                         const FlmAuditedCheckpoint *to);

/* Trains from update FIRST to LAST, and gives "loss" and "gradient_norm" as a history has them.  */
json_t *flm_replay_train (FlmTrainer *trainer, FlmSampler *sampler, uint32_t first, uint32_t last,
                          GError **error);

/* Holds the list KEY of RECORDED to that of LOG, exactly or within the bound for cblas.  */
void flm_replay_expect_list (FlmSite site, const char *key, json_t *log, json_t *recorded,
                             FlmArithmetic arithmetic);

/* Holds the checkpoint STORED, with its METADATA and DIGEST, to the tensors of LISTS.  */
void flm_replay_expect_bytes (FlmSite site, const FlmTensors *const *lists, const json_t *metadata,
                              const FlmTensors *stored, const FlmDigest *digest);

/* Says that training was not replayed, since SUBJECT has this REASON.  */
void flm_replay_omit (FlmFindings *findings, const char *subject, const char *reason);
