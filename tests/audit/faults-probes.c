/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Probes that are dropped, invented or improved.  */

#include "audit/faults.h"

#define PROBES "scores/probes/full-s1.json"

static const char *
probed_study (void)
{
  static char *folder;
  if (!folder)
    folder = forge_study ("probed",
                          "seeds: [1]\nprobes: {lesions: sign, random_sets: 2, context: [1, 3], "
                          "tokens: 100, conditions: [full]}",
                          FLM_TEST_SCORED);
  return folder;
}

static void
withhold (const Forgery *forgery)
{
  forge_remove (forgery, PROBES);
}

static void
probe_undeclared_run (const Forgery *forgery)
{
  forge_copy (forgery, PROBES, "scores/probes/fixed-s1.json");
}

static void
raise_by_a_thousandth (const Forgery *forgery, const char *path)
{
  g_autoptr (json_t) record = forge_load (forgery, PROBES);
  forge_set (forgery, PROBES, path, json_real (1.001 * json_real_value (forge_at (record, path))));
}

#define RAISES(name, path)                                                                         \
  static void name (const Forgery *forgery) { raise_by_a_thousandth (forgery, path); }

RAISES (raise_intact, "bits_per_byte")
RAISES (raise_lesion, "classes 1 bits_per_byte")
RAISES (raise_control, "classes 1 random 1")
RAISES (raise_context, "context 1 bits_per_byte")
RAISES (raise_time_constant, "classes 0 slow median")

#define OF_RECORDS "probes.records", RECORDS, AS_PLANTED, .study = probed_study
#define OF_NUMBERS "rescore.probes", RESCORE, AS_PLANTED, .study = probed_study

static const Fault faults[] = {
  { "withheld-probes", OF_RECORDS, .plant = withhold },
  { "probes-of-another-checkpoint", OF_RECORDS, .edit = { PROBES, "checkpoint_sha256", OTHER } },
  { "probes-before-the-selection", OF_RECORDS, .edit = { PROBES, "selection_sha256", OTHER } },
  { "dropped-class", OF_RECORDS, .edit = { PROBES, "classes 0" } },
  { "dropped-control", OF_RECORDS, .edit = { PROBES, "classes 0 random 0" } },
  { "other-context", OF_RECORDS, .edit = { PROBES, "context 1 tokens", "4" } },
  { "undeclared-probes", "files.listed", RECORDS, AS_PLANTED, .study = probed_study,
    .plant = probe_undeclared_run },
  { "worse-intact-loss", OF_NUMBERS, .plant = raise_intact },
  { "costlier-lesion", OF_NUMBERS, .plant = raise_lesion },
  { "costlier-control", OF_NUMBERS, .plant = raise_control },
  { "costlier-context", OF_NUMBERS, .plant = raise_context },
  { "slower-class", OF_NUMBERS, .plant = raise_time_constant },
  { "dropped-time-constants", OF_NUMBERS, .edit = { PROBES, "classes 0 fast" } },
};

FAULTS (faults)
