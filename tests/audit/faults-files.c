/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Files that are missing, unreadable or listed by no record.  */

#include "audit/faults.h"

static void
remove_checkpoint (const Forgery *forgery)
{
  forge_remove (forgery, MIDDLE_CHECKPOINT);
}

static void
add_second_score (const Forgery *forgery)
{
  forge_copy (forgery, SCORE, "scores/full-s1-again.json");
}

static void
add_undeclared_run (const Forgery *forgery)
{
  forge_copy (forgery, MIDDLE ("manifest"), "runs/full-s9/manifest-000008.json");
}

static void
train_on (const Forgery *forgery)
{
  forge_copy (forgery, LAST_CHECKPOINT, RUN "checkpoint-000012.safetensors");
}

static const Fault faults[] = {
  { "missing-checkpoint", "records.readable", RECORDS, AS_PLANTED, .plant = remove_checkpoint },
  { "newer-format", "records.readable", RECORDS, RESEALED, .edit = { SCORE, "format", "3" } },
  { "second-score", "files.listed", RECORDS, AS_PLANTED, .plant = add_second_score },
  { "undeclared-run", "files.listed", RECORDS, AS_PLANTED, .plant = add_undeclared_run },
  { "trained-longer", "files.listed", RECORDS, AS_PLANTED, .plant = train_on },
};

FAULTS (faults)
