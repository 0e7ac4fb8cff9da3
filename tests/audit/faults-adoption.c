/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Faults in adopted runs.  */

#include "audit/faults.h"

static void
improve_reused_score (const Forgery *forgery)
{
  forge_scale_losses (forgery, SCORE, 0.9999);
}

static void
adopt_other_settings (const Forgery *forgery)
{
  forge_replace (forgery, ADOPTED "study.yaml", "burn_in: 2", "burn_in: 3");
}

static void
deny_adopted_score (const Forgery *forgery)
{
  forge_redeclare (forgery, "seeds: [1, 2, 3]", "prior_test_access: none\nseeds: [1, 2, 3]");
}

static const Fault faults[] = {
  { "adopted-with-other-settings", "reference.run", RECORDS, WIDE, .plant = adopt_other_settings },
  { "adopted-with-other-sampler", "reference.run", RECORDS, WIDE,
    .edit = { ADOPTED IDENTITY, "sampler 0 checkpoints 0 scored_bytes", "1" } },
  { "adopted-from-other-test-text", "reference.run", RECORDS, WIDE,
    .edit = { ADOPTED IDENTITY, "files prepared/test.tokens", OTHER } },
  { "adopted-score-denied", "reference.run", RECORDS, WIDE, .plant = deny_adopted_score },
  { "better-reused-score", "reference.score", RECORDS, WIDE, .plant = improve_reused_score },
};

FAULTS (faults)
