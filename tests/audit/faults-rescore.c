/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Scores that agree with every record, but not with their checkpoints.  */

#include "audit/faults.h"

static void
improve_test_score (const Forgery *forgery)
{
  forge_scale_losses (forgery, SCORE, 0.9999);
  forge_finish (forgery, FLM_TEST_SCORED);
}

static void
improve_ngram_score (const Forgery *forgery)
{
  forge_scale_losses (forgery, "scores/ngram.json", 0.9999);
  forge_finish (forgery, FLM_TEST_SCORED);
}

static void
spoil_best_validation (const Forgery *forgery)
{
  forge_scale_losses (forgery, RUN "validation-000010.json", 1.5);
  forge_select_again (forgery, "full-s1");
}

static void
flatter_start (const Forgery *forgery)
{
  forge_scale_losses (forgery, RUN "validation-000000.json", 1.01);
}

static void
edit_selected_weight (const Forgery *forgery)
{
  forge_nudge (forgery, LAST_CHECKPOINT, "readout.bias", 0.5F);
}

static void
flatter_validation (const Forgery *forgery)
{
  forge_scale_losses (forgery, MIDDLE ("validation"), 0.5);
  forge_select_again (forgery, "full-s1");
}

static const Fault faults[] = {
  { "worse-start", "rescore.start", RESCORE, RESEALED, .plant = flatter_start },
  { "selection-by-better-validation", "rescore.validation", RESCORE, AS_PLANTED,
    .plant = flatter_validation },
  { "selection-by-worse-rival", "rescore.validation", RESCORE, AS_PLANTED,
    .plant = spoil_best_validation },
  { "better-test-score", "rescore.test", RESCORE, AS_PLANTED, .plant = improve_test_score },
  { "better-ngram-score", "rescore.test", RESCORE, WIDE, .plant = improve_ngram_score },
  { "edited-weight-resealed", "rescore.test", RESCORE, RESEALED, .plant = edit_selected_weight },
};

FAULTS (faults)
