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
  { "invented-easing", "replay.preflight", REPLAY, RESEALED,
    .edit = { IDENTITY, "preflight 0 eased",
              "{\"sequence\": 6, \"burn_in\": 1, \"validation_tokens\": 72, "
              "\"learning_rate\": 0.002, \"final_learning_rate\": 0.00002}" } },
  { "invented-trial", "replay.preflight", REPLAY, RESEALED,
    .edit = { IDENTITY, "trials 0 validation_loss", "1.5" } },
};

FAULTS (faults)
