/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The table of faults.  Each is planted in a copy of a finished study.  Its check must fail at
   its level, and the level below must find nothing at all.  */

#include "audit/forge.h"

#include "audit/catalogue.h"
#include "graph/npz.h"
#include "graph/synthetic.h"

#define RUN "runs/full-s1/"
#define MIDDLE(kind) RUN kind "-000008.json"
#define MIDDLE_CHECKPOINT RUN "checkpoint-000008.safetensors"
#define LAST_CHECKPOINT RUN "checkpoint-000010.safetensors"
#define SCORE "scores/full-s1.json"
#define IDENTITY "identity.json"
#define ADOPTED "prepared/references/full-s1/"
#define OTHER "\"0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef\""

static const uint32_t updates[] = { 4, 8, 10 };

typedef enum
{
  RECORDS,
  RESCORE,
  REPLAY, /* of one interval in each run */
  REPLAY_ALL,
  PUBLISHED /* with --identity, at any level */
} Level;

typedef enum
{
  AS_PLANTED,
  RESEALED, /* every digest is made consistent again */
  WIDE      /* the same, in the wide study */
} Manner;

typedef struct
{
  const char *name, *check;
  Level level;
  Manner manner;
  void (*plant) (const Forgery *forgery);
  struct
  {
    const char *file, *path, *value;
  } edit; /* in place of a function: one member to set, or without a value to remove */
} Fault;

static char *
run_file (const char *run, const char *kind, uint32_t update)
{
  return g_strdup_printf ("runs/%s/%s-%06u.%s", run, kind, update,
                          strcmp (kind, "checkpoint") == 0 ? "safetensors" : "json");
}

static void
edit_declaration (const Forgery *forgery)
{
  forge_replace (forgery, "study.yaml", "draws: 100", "draws: 101");
}

static void
redeclare (const Forgery *forgery, const char *text, const char *by)
{
  forge_replace (forgery, "study.yaml", text, by);
  forge_replace (forgery, "prepared/study.yaml", text, by);
}

static void
declare_other_inventory (const Forgery *forgery)
{
  redeclare (forgery, "frozen: 133", "frozen: 134");
}

static void
declare_other_rate (const Forgery *forgery)
{
  redeclare (forgery, "learning_rate: 0.02", "learning_rate: 0.03");
}

static void
undeclare_contrast (const Forgery *forgery)
{
  redeclare (forgery, "contrasts: {primary: [[full, fixed]]}\nbootstrap: {draws: 100, seed: 3}",
             "");
  forge_set (forgery, "results.json", "contrasts 0", NULL);
}

static void
deny_test_access (const Forgery *forgery)
{
  redeclare (forgery, "prior_test_access: none", "prior_test_access: It was read once.");
}

/* The checks find the first entry of a condition, and a report might print the second.  */
static void
repeat_inventory (const Forgery *forgery)
{
  g_autoptr (json_t) identity = forge_load (forgery, IDENTITY);
  json_t *entry = json_deep_copy (forge_at (identity, "inventories 1"));
  json_object_set_new (entry, "trainable", json_integer (9999));
  json_array_append_new (forge_at (identity, "inventories"), entry);
  forge_save (forgery, IDENTITY, identity);
}

static void
misstate_overlap (const Forgery *forgery)
{
  forge_remove (forgery, "train.txt");
  forge_set (forgery, IDENTITY, "corpus splits test overlap share", json_real (0.5));
}

static void
swap_caches (const Forgery *forgery)
{
  forge_copy (forgery, "prepared/validation.tokens", "prepared/test.tokens");
}

static void
edit_source (const Forgery *forgery)
{
  forge_replace (forgery, "test.txt", "fly", "bee");
}

static void
other_source_graph (const Forgery *forgery)
{
  g_autoptr (FlmGraph) graph = flm_graph_synthesize (21, 90, 5, 2, NULL);
  g_autofree char *path = forge_path (forgery, "graph.npz");
  FlmDigest digest;
  g_assert_true (flm_graph_write (graph, path, NULL) && flm_digest_file (path, &digest, NULL));
  forge_set (forgery, IDENTITY, "inputs graph", json_string (digest.hex));
}

static void
measured_as_null (const Forgery *forgery)
{
  forge_copy (forgery, "prepared/graph.npz", "prepared/nulls/rewire-5.npz");
}

static void
flip_weight (const Forgery *forgery)
{
  forge_nudge (forgery, MIDDLE_CHECKPOINT, "input.weight", 0.5F);
}

static void
remove_manifest (const Forgery *forgery)
{
  forge_remove (forgery, MIDDLE ("manifest"));
}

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
thaw_tensor (const Forgery *forgery)
{
  forge_nudge (forgery, "runs/fixed-s1/checkpoint-000010.safetensors", "alpha_logit", 1e-6F);
}

static void
move_disconnected (const Forgery *forgery)
{
  forge_nudge (forgery, "runs/flat-s2/checkpoint-000004.safetensors", "edge_log_gain", 1e-9F);
}

static void
train_frozen_condition (const Forgery *forgery)
{
  forge_copy (forgery, LAST_CHECKPOINT, "runs/fixed-s1/checkpoint-000010.safetensors");
}

static void
impossible_moment (const Forgery *forgery)
{
  forge_nudge (forgery, MIDDLE_CHECKPOINT, "optimizer.m.input.bias", 1);
}

static void
other_graphs_checkpoint (const Forgery *forgery)
{
  forge_copy (forgery, "runs/full-s2/checkpoint-000004.safetensors",
              "runs/rewired-5-s2/checkpoint-000004.safetensors");
}

static void
swap_seeds (const Forgery *forgery)
{
  for (size_t i = 0; i < G_N_ELEMENTS (updates); i++)
    {
      g_autofree char *first = run_file ("full-s1", "checkpoint", updates[i]);
      g_autofree char *second = run_file ("full-s2", "checkpoint", updates[i]);
      forge_copy (forgery, first, second);
      forge_copy (forgery, second, first);
    }
}

/* Puts the tensors and scores of FROM under the names and states of TO.  */
static void
pass_off (const Forgery *forgery, const char *from, const char *to)
{
  const Forgery original = { .folder = (char *)forgery->original };
  for (size_t i = 0; i < G_N_ELEMENTS (updates); i++)
    {
      g_autofree char *source = run_file (from, "checkpoint", updates[i]);
      g_autofree char *target = run_file (to, "checkpoint", updates[i]);
      g_autoptr (json_t) state = forge_load (forgery, target);
      forge_copy (forgery, source, target);
      forge_save (forgery, target, state);

      g_autofree char *scored = run_file (from, "validation", updates[i]);
      g_autofree char *validation = run_file (to, "validation", updates[i]);
      g_autoptr (json_t) record = forge_load (&original, scored);
      forge_set (forgery, validation, "score", json_incref (forge_at (record, "score")));
    }
}

/* Mends "best" in the manifests of RUN, reseals, and has the study freeze and score again.  */
static void
select_again (const Forgery *forgery, const char *run)
{
  g_autoptr (json_t) best = NULL;
  for (size_t i = 0; i < G_N_ELEMENTS (updates); i++)
    {
      g_autofree char *validation = run_file (run, "validation", updates[i]);
      g_autofree char *manifest = run_file (run, "manifest", updates[i]);
      g_autoptr (json_t) record = forge_load (forgery, validation);
      json_t *score = forge_at (record, "score bits_per_byte");
      if (!best || json_real_value (score) < json_real_value (forge_at (best, "bits_per_byte")))
        {
          json_decref (best);
          best = json_pack ("{si sO}", "update", (int)updates[i], "bits_per_byte", score);
        }
      forge_set (forgery, manifest, "best", json_incref (best));
    }
  forge_reseal (forgery);
  forge_finish (forgery, FLM_TEST_TRAINED);
}

static void
pass_off_other_seed (const Forgery *forgery)
{
  pass_off (forgery, "full-s2", "full-s1");
  select_again (forgery, "full-s1");
}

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
improve_reused_score (const Forgery *forgery)
{
  forge_scale_losses (forgery, SCORE, 0.9999);
}

static void
spoil_best_validation (const Forgery *forgery)
{
  forge_scale_losses (forgery, RUN "validation-000010.json", 1.5);
  select_again (forgery, "full-s1");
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
edit_weight_everywhere (const Forgery *forgery)
{
  for (size_t i = 0; i < G_N_ELEMENTS (updates); i++)
    {
      g_autofree char *name = run_file ("full-s1", "checkpoint", updates[i]);
      forge_nudge (forgery, name, "readout.bias", 1e-7F * (float)(i + 1));
    }
}

/* In a checkpoint at neither end of the interval that the seed picks.  */
static void
edit_weight_unpicked (const Forgery *forgery)
{
  g_autoptr (FlmAudit) audit
      = forge_audit (forgery->original, (FlmAuditOptions){ .level = FLM_LEVEL_REPLAY });
  for (guint i = 0; i < audit->runs->len; i++)
    {
      const FlmAuditedRun *run = audit->runs->pdata[i];
      g_autofree char *name = run_file (run->name, "checkpoint", 10);
      if (g_array_index (run->replayed, uint32_t, 0) != 10)
        forge_nudge (forgery, name, "readout.bias", 1e-7F);
    }
}

static void
edit_losses (const Forgery *forgery)
{
  for (size_t i = 0; i < G_N_ELEMENTS (updates); i++)
    {
      g_autofree char *name = run_file ("full-s1", "history", updates[i]);
      forge_set (forgery, name, "loss 1", json_real (4));
    }
}

static void
invent_ngram_counts (const Forgery *forgery)
{
  forge_nudge (forgery, "runs/ngram/checkpoint-000001.safetensors", "ngram.counts.0", 5);
}

static void
adopt_other_settings (const Forgery *forgery)
{
  forge_replace (forgery, ADOPTED "study.yaml", "burn_in: 2", "burn_in: 3");
}

static void
deny_adopted_score (const Forgery *forgery)
{
  redeclare (forgery, "seeds: [1, 2, 3]", "prior_test_access: none\nseeds: [1, 2, 3]");
}

static void
change_build (const Forgery *forgery)
{
  g_autoptr (json_t) identity = forge_load (forgery, IDENTITY);
  forge_set (forgery, MIDDLE ("manifest"), "build_change",
             json_pack ("{sO sO sf}", "build", forge_at (identity, "build"), "parameters_sha256",
                        forge_at (identity, "declaration sha256"), "loss_difference", 0.0));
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

static void
flatter_validation (const Forgery *forgery)
{
  select_later (forgery);
  select_again (forgery, "full-s1");
}

static const Fault faults[] = {
  { "missing-checkpoint", "records.readable", RECORDS, AS_PLANTED, .plant = remove_checkpoint },
  { "newer-format", "records.readable", RECORDS, RESEALED, .edit = { SCORE, "format", "3" } },
  { "edited-declaration", "identity.declaration", RECORDS, AS_PLANTED, .plant = edit_declaration },
  { "other-test-cache", "identity.files", RECORDS, AS_PLANTED, .plant = swap_caches },
  { "file-outside", "identity.files", RECORDS, RESEALED,
    .edit = { IDENTITY, "files ../small/study.yaml", OTHER } },
  { "other-numerical-source", "identity.build", RECORDS, RESEALED,
    .edit = { IDENTITY, "numerical_sources src/base/digest.c", OTHER } },
  { "second-inventory", "identity.entries", RECORDS, RESEALED, .plant = repeat_inventory },
  { "start-not-shared", "identity.entries", RECORDS, RESEALED,
    .edit = { IDENTITY, "starts 1 conditions 1", NULL } },
  { "trial-of-another-kind", "identity.entries", RECORDS, RESEALED,
    .edit = { IDENTITY, "trials 0 conditions 0", "\"absent\"" } },
  { "other-test-cache-resealed", "corpus.caches", RECORDS, RESEALED, .plant = swap_caches },
  { "validation-denominator", "corpus.caches", RECORDS, RESEALED,
    .edit = { IDENTITY, "validation documents 1 bytes", "99" } },
  { "graph-statistic", "graph.description", RECORDS, RESEALED,
    .edit = { IDENTITY, "graph description reciprocity", "0.99" } },
  { "measured-graph-as-null", "null.promises", RECORDS, WIDE, .plant = measured_as_null },
  { "other-start", "start.shared", RECORDS, RESEALED,
    .edit = { IDENTITY, "starts 1 parameters_sha256", OTHER } },
  { "inflated-inventory", "inventory.probe", RECORDS, RESEALED,
    .edit = { IDENTITY, "inventories 1 connected", "9999" } },
  { "frozen-condition-trained", "inventory.tensors", RECORDS, RESEALED,
    .plant = train_frozen_condition },
  { "invented-ngram-counts", "inventory.tensors", RECORDS, WIDE, .plant = invent_ngram_counts },
  { "other-declared-inventory", "inventory.declared", RECORDS, RESEALED,
    .plant = declare_other_inventory },
  { "failed-preflight", "preflight.bounds", RECORDS, RESEALED,
    .edit = { IDENTITY, "preflight 0 differences 0 each 0", "0.5" } },
  { "loosened-preflight", "preflight.bounds", RECORDS, RESEALED,
    .edit = { IDENTITY, "preflight 0 differences 5 bound", "0.5" } },
  { "other-stream", "sampler.audit", RECORDS, RESEALED,
    .edit = { IDENTITY, "sampler 1 checkpoints 2 stream_sha256", OTHER } },
  { "more-exposure", "sampler.checkpoints", RECORDS, RESEALED,
    .edit = { MIDDLE_CHECKPOINT, "sampler presented_bytes", "9999" } },
  { "edited-weight", "manifest.digests", RECORDS, AS_PLANTED, .plant = flip_weight },
  { "other-learning-rate", "history.schedule", RECORDS, RESEALED,
    .edit = { MIDDLE ("history"), "learning_rate 2", "0.5" } },
  { "gap", "manifest.chain", RECORDS, AS_PLANTED, .plant = remove_manifest },
  { "edited-manifest", "manifest.chain", RECORDS, AS_PLANTED,
    .edit = { MIDDLE ("manifest"), "time", "\"yesterday\"" } },
  { "edited-identity", "manifest.chain", RECORDS, AS_PLANTED,
    .edit = { IDENTITY, "time", "\"yesterday\"" } },
  { "repeated-exposure", "manifest.resumes", RECORDS, RESEALED,
    .edit = { RUN "manifest-000010.json", "resumed_from", "4" } },
  { "unproved-build", "manifest.resumes", RECORDS, RESEALED, .plant = change_build },
  { "second-score", "files.listed", RECORDS, AS_PLANTED, .plant = add_second_score },
  { "undeclared-run", "files.listed", RECORDS, AS_PLANTED, .plant = add_undeclared_run },
  { "trained-longer", "files.listed", RECORDS, AS_PLANTED, .plant = train_on },
  { "null-trained-on-measured", "checkpoint.graph", RECORDS, WIDE,
    .plant = other_graphs_checkpoint },
  { "changed-frozen-tensor", "checkpoint.frozen", RECORDS, RESEALED, .plant = thaw_tensor },
  { "changed-disconnected-tensor", "checkpoint.frozen", RECORDS, WIDE, .plant = move_disconnected },
  { "swapped-seeds", "checkpoint.state", RECORDS, RESEALED, .plant = swap_seeds },
  { "other-declared-rate", "checkpoint.state", RECORDS, RESEALED, .plant = declare_other_rate },
  { "impossible-moment", "checkpoint.values", RECORDS, RESEALED, .plant = impossible_moment },
  { "validation-total", "validation.sums", RECORDS, RESEALED,
    .edit = { MIDDLE ("validation"), "score nll", "1.0" } },
  { "wrong-best", "selection.running", RECORDS, RESEALED,
    .edit = { MIDDLE ("manifest"), "best update", "4" } },
  { "early-stop", "gate.order", RECORDS, RESEALED, .plant = stop_early },
  { "scored-before-freezing", "gate.order", RECORDS, AS_PLANTED, .plant = score_before_freezing },
  { "earlier-selection", "selection.choice", RECORDS, RESEALED, .plant = select_earlier },
  { "later-selection", "selection.choice", RECORDS, RESEALED, .plant = select_later },
  { "other-checkpoint-scored", "score.origin", RECORDS, RESEALED,
    .edit = { SCORE, "checkpoint_sha256", OTHER } },
  { "adopted-with-other-settings", "reference.run", RECORDS, WIDE, .plant = adopt_other_settings },
  { "adopted-with-other-sampler", "reference.run", RECORDS, WIDE,
    .edit = { ADOPTED IDENTITY, "sampler 0 checkpoints 0 scored_bytes", "1" } },
  { "adopted-from-other-test-text", "reference.run", RECORDS, WIDE,
    .edit = { ADOPTED IDENTITY, "files prepared/test.tokens", OTHER } },
  { "adopted-score-denied", "reference.run", RECORDS, WIDE, .plant = deny_adopted_score },
  { "better-reused-score", "reference.score", RECORDS, WIDE, .plant = improve_reused_score },
  { "dropped-document", "score.sums", RECORDS, RESEALED,
    .edit = { SCORE, "score documents 3", NULL } },
  { "invented-bytes", "score.sums", RECORDS, RESEALED,
    .edit = { SCORE, "score documents 3 bytes", "999" } },
  { "better-perplexity", "score.sums", RECORDS, RESEALED,
    .edit = { SCORE, "score token_perplexity", "2.0" } },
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

  { "edited-source", "sources.text", RESCORE, AS_PLANTED, .plant = edit_source },
  { "other-source-resealed", "sources.text", RESCORE, RESEALED, .plant = edit_source },
  { "other-graph", "sources.graph", RESCORE, RESEALED, .plant = other_source_graph },
  { "other-overlap-without-sources", "corpus.overlap", RESCORE, RESEALED,
    .plant = misstate_overlap },
  { "null-of-other-making", "null.seed", RESCORE, WIDE,
    .edit = { IDENTITY, "nulls 1 making proposals", "7" } },
  { "worse-start", "rescore.start", RESCORE, RESEALED, .plant = flatter_start },
  { "selection-by-better-validation", "rescore.validation", RESCORE, AS_PLANTED,
    .plant = flatter_validation },
  { "selection-by-worse-rival", "rescore.validation", RESCORE, AS_PLANTED,
    .plant = spoil_best_validation },
  { "better-test-score", "rescore.test", RESCORE, AS_PLANTED, .plant = improve_test_score },
  { "better-ngram-score", "rescore.test", RESCORE, WIDE, .plant = improve_ngram_score },
  { "edited-weight-resealed", "rescore.test", RESCORE, RESEALED, .plant = edit_selected_weight },

  { "invented-preflight", "replay.preflight", REPLAY, RESEALED,
    .edit = { IDENTITY, "preflight 0 parameters_sha256", OTHER } },
  { "invented-trial", "replay.preflight", REPLAY, RESEALED,
    .edit = { IDENTITY, "trials 0 validation_loss", "1.5" } },
  { "weights-edited-below-the-bound", "replay.checkpoints", REPLAY, RESEALED,
    .plant = edit_weight_everywhere },
  { "other-seed-passed-off", "replay.checkpoints", REPLAY, AS_PLANTED,
    .plant = pass_off_other_seed },
  { "invented-losses", "replay.history", REPLAY, RESEALED, .plant = edit_losses },
  { "weight-edited-in-one-interval", "replay.checkpoints", REPLAY_ALL, RESEALED,
    .plant = edit_weight_unpicked },

  { "contrast-undeclared", "identity.published", PUBLISHED, RESEALED, .plant = undeclare_contrast },
  { "test-access-rewritten", "identity.published", PUBLISHED, RESEALED, .plant = deny_test_access },
};

static FlmAudit *
audit_at (const Forgery *forgery, Level level)
{
  g_autofree char *path = g_build_filename (forgery->original, IDENTITY, NULL);
  FlmDigest published;
  g_assert_true (flm_digest_file (path, &published, NULL));
  const FlmAuditOptions options[] = {
    [RECORDS] = { .level = FLM_LEVEL_RECORDS },
    [RESCORE] = { .level = FLM_LEVEL_RESCORE },
    [REPLAY] = { .level = FLM_LEVEL_REPLAY },
    [REPLAY_ALL] = { .level = FLM_LEVEL_REPLAY, .replay_all = true },
    [PUBLISHED] = { .level = FLM_LEVEL_RECORDS, .identity = &published },
  };
  return forge_audit (forgery->folder, options[level]);
}

/* Holds audit/audit.h 2.  */
static void
test_fault (const void *data)
{
  const Fault *fault = data;
  g_auto (Forgery) forgery
      = forge_begin (fault->manner == WIDE ? forge_wide_study () : forge_small_study ());
  if (fault->plant)
    fault->plant (&forgery);
  else
    forge_set (&forgery, fault->edit.file, fault->edit.path,
               fault->edit.value ? json_loads (fault->edit.value, JSON_DECODE_ANY, NULL) : NULL);
  if (fault->manner != AS_PLANTED)
    forge_reseal (&forgery);

  if (fault->level > RECORDS)
    {
      g_autoptr (FlmAudit) lower = audit_at (&forgery, fault->level - 1);
      forge_assert_no_failure (lower);
    }
  g_autoptr (FlmAudit) audit = audit_at (&forgery, fault->level);
  g_test_message ("%s", (const char *)audit->reasons->pdata[0]);
  const FlmCheck *check = forge_find (audit, fault->check);
  g_assert_cmpstr (flm_verdict_name (check->verdict), ==, "fail");
  g_assert_cmpint (audit->opinion, ==, FLM_OPINION_ADVERSE);
  const FlmEvidence *evidence = check->evidence->pdata[0];
  g_assert_cmpstr (evidence->expected, !=, evidence->found);
  g_assert_cmpstr (evidence->file, !=, "");
}

static void
test_every_check_can_fail (void)
{
  for (FlmCheckId id = 0; id < FLM_CHECK_COUNT; id++)
    {
      size_t i = 0;
      while (i < G_N_ELEMENTS (faults) && strcmp (faults[i].check, flm_catalogue[id].id) != 0)
        i++;
      if (i == G_N_ELEMENTS (faults))
        g_test_fail_printf ("no fault is planted for %s", flm_catalogue[id].id);
    }
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  for (size_t i = 0; i < G_N_ELEMENTS (faults); i++)
    {
      g_autofree char *path = g_strconcat ("/fault/", faults[i].name, NULL);
      g_test_add_data_func (path, &faults[i], test_fault);
    }
  g_test_add_func ("/faults/every-check-can-fail", test_every_check_can_fail);
  return g_test_run ();
}
