/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Checkpoints

    A checkpoint is a function of the inputs, the settings, the seed and the
    update.  It holds no time, host, path or name, so equal bytes on two
    machines mean equal training.  A digest shows that a file is the one that
    was committed; the checks here show that it could belong to this run, even
    if someone has made its digests agree.  */

#pragma once

#include "store/fitted.h"
#include "store/ledger.h"

enum
{
  FLM_CHECKPOINT_FORMAT = 1
};

/* FITTED stands at a checkpoint's update.  Fails if its sampler has left the identity's stream, a
   frozen tensor has moved or a value is not finite.  */
GBytes *flm_checkpoint_encode (const FlmFitted *fitted, GError **error);

/* The state in the METADATA of the checkpoint NAME.  It points into STORED.  */
bool flm_checkpoint_state (const json_t *metadata, const char *name, FlmCheckpointState *state,
                           FlmStored *stored, GError **error);

/** A checkpoint is opened only if its settings, graph, generator states, exposure, frozen tensors and
    moments are those of its run.  */

/* The run's model at its last checkpoint, or else its start, ready to train on.  */
FlmFitted *flm_checkpoint_resume (const FlmLedger *ledger, GError **error);

/* The run's model at its selection so far.  */
FlmFitted *flm_checkpoint_open_best (const FlmLedger *ledger, GError **error);

/* Verifies every committed file of a run, whether or not it is complete.  */
bool flm_run_verify (const FlmLedger *ledger, GError **error);
