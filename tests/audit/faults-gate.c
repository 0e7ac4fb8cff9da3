/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Faults in the selection and the test scores.  */

#include "audit/faults.h"

static void
stop_early (const Forgery *forgery)
{
  forge_remove (forgery, "runs/fixed-s2/manifest-000010.json");
}

static void
score_before_freezing (const Forgery *forgery)
{
  forge_remove (forgery, "selection.json");
}

static void
select_earlier (const Forgery *forgery)
{
  g_autoptr (json_t) manifest = forge_load (forgery, MIDDLE ("manifest"));
  forge_set (forgery, "selection.json", "runs 0 update", json_integer (8));
  forge_set (forgery, "selection.json", "runs 0 checkpoint_sha256",
             json_incref (forge_at (manifest, "checkpoint_sha256")));
}

/* Makes update 8 the best, and then selects update 10 all the same.  */
static void
select_later (const Forgery *forgery)
{
  forge_scale_losses (forgery, MIDDLE ("validation"), 0.5);
}

static const Fault faults[] = {
  { "wrong-best", "selection.running", RECORDS, RESEALED,
    .edit = { MIDDLE ("manifest"), "best update", "4" } },
  { "early-stop", "gate.order", RECORDS, RESEALED, .plant = stop_early },
  { "scored-before-freezing", "gate.order", RECORDS, AS_PLANTED, .plant = score_before_freezing },
  { "earlier-selection", "selection.choice", RECORDS, RESEALED, .plant = select_earlier },
  { "later-selection", "selection.choice", RECORDS, RESEALED, .plant = select_later },
  { "other-checkpoint-scored", "score.origin", RECORDS, RESEALED,
    .edit = { SCORE, "checkpoint_sha256", OTHER } },
  { "dropped-document", "score.sums", RECORDS, RESEALED,
    .edit = { SCORE, "score documents 3", NULL } },
  { "invented-bytes", "score.sums", RECORDS, RESEALED,
    .edit = { SCORE, "score documents 3 bytes", "999" } },
  { "better-perplexity", "score.sums", RECORDS, RESEALED,
    .edit = { SCORE, "score token_perplexity", "2.0" } },
};

FAULTS (faults)
