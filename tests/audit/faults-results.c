/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Faults in the results.  */

#include "audit/faults.h"

static const Fault faults[] = {
  { "better-headline", "results.scores", RECORDS, AS_PLANTED,
    .edit = { "results.json", "runs 0 bits_per_byte", "1.0" } },
  { "dropped-contrast", "results.contrasts", RECORDS, AS_PLANTED,
    .edit = { "results.json", "contrasts 0", NULL } },
  { "narrower-interval", "results.contrasts", RECORDS, AS_PLANTED,
    .edit = { "results.json", "contrasts 0 seeds 1 upper", "-0.1" } },
  { "undeclared-test", "results.inference", RECORDS, AS_PLANTED,
    .edit = { "results.json", "contrasts 0 holm_p", "0.01" } },
  { "smaller-p", "results.inference", RECORDS, WIDE,
    .edit = { "results.json", "contrasts 1 holm_p", "1e-15" } },
  { "better-rank", "results.inference", RECORDS, WIDE,
    .edit = { "results.json", "interactions 0 over_graphs p", "0.01" } },
  { "smaller-corrected-rank", "results.inference", RECORDS, WIDE,
    .edit = { "results.json", "wiring 1 over_graphs corrected p", "0.01" } },
  { "uncorrected-rank", "results.inference", RECORDS, WIDE,
    .edit = { "results.json", "wiring 0 over_graphs corrected", NULL } },
};

FAULTS (faults)
