/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Faults in preflight and the trials.  */

#include "audit/faults.h"

static const Fault faults[] = {
  { "failed-preflight", "preflight.bounds", RECORDS, RESEALED,
    .edit = { IDENTITY, "preflight 0 differences 0 each 0", "0.5" } },
  { "loosened-preflight", "preflight.bounds", RECORDS, RESEALED,
    .edit = { IDENTITY, "preflight 0 differences 5 bound", "0.5" } },
  { "invented-preflight", "replay.preflight", REPLAY, RESEALED,
    .edit = { IDENTITY, "preflight 0 parameters_sha256", OTHER } },
  { "invented-trial", "replay.preflight", REPLAY, RESEALED,
    .edit = { IDENTITY, "trials 0 validation_loss", "1.5" } },
};

FAULTS (faults)
