/* SPDX-License-Identifier: GPL-3.0-or-later */

/** One interval, trained again

    An interval is the updates between two checkpoints.  It is trained from the stored checkpoint
    before it, or from the seed, and must end in the stored one after it.  */

#pragma once

#include "audit/checks.h"

/* Intervals come in rising order.  FROM is NULL for the first.  False if nothing was shown.  */
bool flm_replay_between (FlmExaminer examiner, const FlmRun *run, const FlmInitialModel *initial,
                         const FlmAuditedCheckpoint *from, const FlmAuditedCheckpoint *to,
                         uint32_t threads);

/* Says that training was not replayed, since SUBJECT has this REASON.  */
void flm_replay_omit (FlmFindings *findings, const char *subject, const char *reason);
