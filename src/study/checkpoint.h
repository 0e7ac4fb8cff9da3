/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Checkpoints

    A checkpoint is a function of the inputs, the settings, the seed and the
    update.  It holds no time, host, path or name, so equal bytes on two
    machines mean equal training.  A digest shows that a file is the one that
    was committed; the checks here show that it could belong to this run, even
    if someone has made its digests agree.  */

#pragma once

#include "study/fitted.h"
#include "study/ledger.h"

/* MOMENTS is NULL for an n-gram.  Fails if a frozen tensor has moved or a value
   is not finite.  */
GBytes *flm_checkpoint_encode (const FlmFitted *fitted, const FlmTensors *moments, GError **error);

/* The tensors of FILE, if its settings, graph, generator states, exposure,
   frozen tensors and moments are those of this run at UPDATE.  */
FlmTensors *flm_checkpoint_decode (const FlmFitted *fitted, GBytes *file, uint32_t update,
                                   GError **error);

/* The run's model at its selection so far.  */
FlmFitted *flm_checkpoint_open_best (const FlmLedger *ledger, GError **error);

/* Verifies every committed file of a run, whether or not it is complete.  */
bool flm_run_verify (const FlmLedger *ledger, GError **error);
