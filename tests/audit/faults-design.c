/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Faults in the records of ports, radii, matching, tuning, divergence and extension.  */

#include "audit/faults.h"

static const char *
designed (void)
{
  static char *folder;
  if (!folder)
    folder = forge_study (
        "designed",
        "seeds: [1]\ncontrasts:\ninventory:\n"
        "conditions: {full: {model: {input: pool=0}}, tuned: {tune: {learning_rate: [0.02, 1e-3]}}, "
        "gru: {architecture: gru, match: full}, "
        "wild: {training: {weight_decay: 1000, updates: 80, checkpoint_every: 80}}}",
        FLM_TEST_SCORED);
  return folder;
}

static const char *
extension (void)
{
  static char *folder;
  g_autofree char *changes = g_strdup_printf (
      "seeds: [1, 2, 3]\nprior_test_access: known\nextends: %s", forge_small_study ());
  if (!folder)
    folder = forge_study ("extension", changes, FLM_TEST_PREPARED);
  return folder;
}

static void
feigned_blindness (const Forgery *forgery)
{
  forge_redeclare (forgery, "prior_test_access: known", "prior_test_access: none");
}

static void
smaller_rival (const Forgery *forgery)
{
  forge_set (forgery, IDENTITY, "inventories 3 connected", json_integer (1000));
}

static void
score_of_a_loser (const Forgery *forgery)
{
  forge_copy (forgery, "scores/tuned@0.02-s1.json", "scores/tuned@0.001-s1.json");
}

/* The run's last interval is removed, and said to have diverged.  */
static void
feigned_divergence (const Forgery *forgery)
{
  g_autoptr (json_t) record = forge_load (forgery, RUN "manifest-000010.json");
  json_object_set_new (record, "update", json_integer (9));
  forge_save (forgery, RUN "divergence.json", record);
  forge_remove (forgery, RUN "manifest-000010.json");
  forge_finish (forgery, FLM_TEST_TRAINED);
}

static void
other_divergence (const Forgery *forgery)
{
  forge_set (forgery, "runs/wild-s1/divergence.json", "update", json_integer (79));
  forge_finish (forgery, FLM_TEST_TRAINED);
}

static void
dropped_run (const Forgery *forgery)
{
  forge_set (forgery, IDENTITY, "references 3", NULL);
}

static const Fault faults[] = {
  { "other-radius", "graph.description", RECORDS, RESEALED,
    .edit = { IDENTITY, "graph rho", "0.123" } },
  { "other-port", "graph.ports", RECORDS, AS_PLANTED, .study = designed,
    .edit = { IDENTITY, "ports 0 neurons", "[0, 20]" } },
  { "port-outside-the-graph", "graph.ports", RECORDS, AS_PLANTED, .study = designed,
    .edit = { IDENTITY, "ports 0 neurons", "[4000000000]" } },
  { "shorter-paths", "graph.ports", RECORDS, AS_PLANTED, .study = designed,
    .edit = { IDENTITY, "paths 0 by_length", "[21]" } },
  { "unmatched-rival", "inventory.match", RECORDS, AS_PLANTED, .study = designed,
    .plant = smaller_rival },
  { "other-winner", "selection.tuning", RECORDS, AS_PLANTED, .study = designed,
    .edit = { "selection.json", "tuning 0 winner", "1" } },
  { "hidden-edge", "selection.tuning", RECORDS, AS_PLANTED, .study = designed,
    .edit = { "selection.json", "tuning 0 at_edge", "[]" } },
  { "score-of-a-loser", "gate.order", RECORDS, AS_PLANTED, .study = designed,
    .plant = score_of_a_loser },
  { "feigned-failure", "selection.choice", RECORDS, RESEALED,
    .edit = { "selection.json", "runs 0 failure", "\"untrained\"" } },
  { "failure-left-out", "results.scores", RECORDS, AS_PLANTED, .study = designed,
    .edit = { "results.json", "runs 3", NULL } },
  { "divergence-of-another-run", "manifest.chain", RECORDS, AS_PLANTED, .study = designed,
    .edit = { "runs/wild-s1/divergence.json", "run", "\"full-s1\"" } },
  { "feigned-divergence", "replay.divergence", REPLAY, AS_PLANTED, .plant = feigned_divergence },
  { "other-divergence", "replay.divergence", REPLAY, AS_PLANTED, .study = designed,
    .plant = other_divergence },
  { "extension-drops-a-run", "reference.extension", RECORDS, AS_PLANTED, .study = extension,
    .plant = dropped_run },
  { "extension-denies-results", "reference.extension", RECORDS, AS_PLANTED, .study = extension,
    .edit = { IDENTITY, "extends scored", "false" } },
  { "extension-feigns-blindness", "reference.extension", RECORDS, AS_PLANTED, .study = extension,
    .plant = feigned_blindness },
};

FAULTS (faults)
