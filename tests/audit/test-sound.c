/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Sound studies, finished or not: nothing fails, and nothing passes that was not run.  */

#include "audit/forge.h"

#include "audit/checks.h"
#include "cli/audit/verdicts.h"

#include <float.h>
#include <unistd.h>

static const FlmAuditOptions deepest = { .level = FLM_LEVEL_REPLAY, .replay_all = true };

static void
assert_verdict (const FlmAudit *audit, const char *id, const char *verdict)
{
  if (strcmp (flm_verdict_name (forge_find (audit, id)->verdict), verdict) != 0)
    g_error ("%s should be '%s', but:\n%s", id, verdict, flm_verdicts_text (audit, true));
}

static void
assert_opinion (const FlmAudit *audit, const char *opinion, const char *reason)
{
  forge_assert_no_failure (audit);
  g_assert_cmpstr (flm_opinion_name (audit->opinion), ==, opinion);
  g_autofree char *text = flm_verdicts_text (audit, false);
  if (!strstr (text, reason))
    g_error ("'%s' is not in:\n%s", reason, text);
}

/* A copy that says of each build that it was clean, whatever the one under test is.  */
static Forgery
clean_copy (void)
{
  static const char *const files[]
      = { "identity.json", "scores/full-s1.json", "scores/full-s2.json", "scores/fixed-s1.json",
          "scores/fixed-s2.json" };
  const Forgery forgery = forge_begin (forge_small_study ());
  for (size_t i = 0; i < G_N_ELEMENTS (files); i++)
    forge_set (&forgery, files[i], "build dirty", json_false ());
  return forgery;
}

/* The small study, extended by a port, probes, a matched model, tuning and a run that diverges.  */
static const char *
extended_study (void)
{
  static char *folder;
  if (!folder && forge_small_study ())
    folder = forge_study (
        "extended",
        "extends: ../small\nprior_test_access: known\n"
        "probes: {lesions: sign, random_sets: 1, context: [2], tokens: 40, conditions: [ported]}\n"
        "conditions: {full: {}, fixed: {freeze: [edge_log_gain, alpha_logit, beta_logit, recurrent_logit]},"
        " ported: {model: {input: pool=0}, tune: {learning_rate: [0.02, 1e-3]}},"
        " gru: {architecture: gru, match: full},"
        " wild: {training: {weight_decay: 200, updates: 200, checkpoint_every: 1}}}",
        FLM_TEST_SCORED);
  return folder;
}

/* Holds audit/audit.h 2.  */
static void
test_every_check_passes (void)
{
  g_autofree char *path = g_build_filename (forge_wide_study (), "identity.json", NULL);
  FlmDigest published;
  g_assert_true (flm_digest_file (path, &published, NULL));
  FlmAuditOptions options = deepest;
  options.identity = &published;
  g_autoptr (FlmAudit) wide = forge_audit (forge_wide_study (), options);
  g_autoptr (FlmAudit) small = forge_audit (forge_small_study (), deepest);
  g_autoptr (FlmAudit) extended = forge_audit (extended_study (), deepest);
  forge_assert_no_failure (extended);
  forge_assert_no_failure (wide);
  forge_assert_no_failure (small);
  for (guint i = 0; i < wide->checks->len; i++)
    {
      const char *id = g_array_index (wide->checks, FlmCheck, i).id;
      const FlmAudit *audit = forge_find (wide, id)->verdict == FLM_VERDICT_PASS ? wide : extended;
      if (strcmp (id, "identity.timestamp") == 0)
        continue; /* it needs an authority, which test-timestamp.sh makes */
      assert_verdict (audit, id, "pass");
      g_assert_cmpuint (forge_find (audit, id)->evidence->len, ==, 1);
    }
  assert_verdict (small, "identity.published", "not run");
  assert_verdict (small, "null.promises", "not run");
  assert_verdict (small, "reference.run", "not run");
  assert_verdict (small, "results.inference", "not run");
}

/* Holds audit/audit.h 1.  */
static void
test_same_checks (void)
{
  g_auto (Forgery) forgery = forge_begin (forge_small_study ());
  g_autoptr (FlmAudit) whole = forge_audit (forgery.folder, deepest);
  forge_remove (&forgery, "identity.json");
  forge_write (&forgery, "study.yaml", "[", 1);
  g_autoptr (FlmAudit) ruined = forge_audit (forgery.folder, (FlmAuditOptions){ 0 });
  g_assert_cmpuint (whole->checks->len, ==, FLM_CHECK_COUNT);
  g_assert_cmpuint (ruined->checks->len, ==, FLM_CHECK_COUNT);
  for (guint i = 0; i < FLM_CHECK_COUNT; i++)
    g_assert_cmpstr (g_array_index (whole->checks, FlmCheck, i).id, ==,
                     g_array_index (ruined->checks, FlmCheck, i).id);
}

/* Holds audit/audit.h 4.  */
static void
test_name_in_latin_1 (void)
{
  g_auto (Forgery) forgery = forge_begin (forge_small_study ());
  forge_copy (&forgery, "scores/full-s1.json", "scores/caf\xe9.json");
  g_autoptr (FlmAudit) audit = forge_audit (forgery.folder, (FlmAuditOptions){ 0 });
  const FlmEvidence *evidence = forge_find (audit, "files.listed")->evidence->pdata[0];
  g_assert_cmpstr (evidence->file, ==, "scores/caf\ufffd.json");
  for (guint i = 0; i < audit->reasons->len; i++)
    g_assert_true (g_utf8_validate (audit->reasons->pdata[i], -1, NULL));
}

/* The copy lies elsewhere, where the study that it adopts from cannot be found.
   Holds audit/audit.h 3; audit/examination.h 3.  */
static void
test_same_result (void)
{
  g_autofree char *moved = flm_test_study_copy (forge_wide_study (), "far/away");
  const FlmAuditOptions alone = { .level = FLM_LEVEL_REPLAY, .threads = 1 };
  const FlmAuditOptions together = { .level = FLM_LEVEL_REPLAY, .threads = 3 };
  g_autoptr (FlmAudit) first = forge_audit (forge_wide_study (), alone);
  g_autoptr (FlmAudit) second = forge_audit (moved, together);
  g_autofree char *expected = flm_verdicts_tap (first);
  g_autofree char *found = flm_verdicts_tap (second);
  g_assert_cmpstr (expected, ==, found);
}

static void
test_opinions (void)
{
  g_auto (Forgery) forgery = clean_copy ();
  forge_reseal (&forgery);
  g_autoptr (FlmAudit) records = forge_audit (forgery.folder, (FlmAuditOptions){ 0 });
  assert_opinion (records, "qualified", "Nothing was rescored");
  assert_verdict (records, "rescore.test", "not run");
  g_autoptr (FlmAudit) replayed = forge_audit (forgery.folder, deepest);
  assert_opinion (replayed, "clean", "12 of 12 intervals");
  g_assert_cmpuint (replayed->files->len, ==, 2 + 6 + 4 * (1 + 3 * 4) + 1 + 4 + 1);

  g_autoptr (FlmAudit) picked
      = forge_audit (forgery.folder, (FlmAuditOptions){ .level = FLM_LEVEL_REPLAY });
  assert_opinion (picked, "limited", "an author can foresee");

  assert_opinion (picked, "limited", "8 of 12 intervals (66%)");
  assert_opinion (picked, "limited", "report DIR --replay-all");
  for (int small = 0; small <= 1; small++)
    {
      const FlmAuditOptions options
          = { .level = FLM_LEVEL_REPLAY, .small_study = small ? FLM_SMALL_STUDY : 1e8 };
      g_autoptr (FlmAudit) sized = forge_audit (forgery.folder, options);
      assert_opinion (sized, small ? "clean" : "limited", "No digest was given");
    }

  g_auto (Forgery) dirty = clean_copy ();
  forge_set (&dirty, "scores/fixed-s2.json", "build dirty", json_true ());
  forge_reseal (&dirty);
  g_autoptr (FlmAudit) audit = forge_audit (dirty.folder, deepest);
  assert_opinion (audit, "qualified", "uncommitted changes");
}

/* The time is the sum of what the histories log, whatever the audit itself takes.  */
static void
test_time_for_clean (void)
{
  g_auto (Forgery) forgery = clean_copy ();
  forge_set (&forgery, "runs/full-s2/history-000008.json", "seconds", json_real (12000));
  forge_set (&forgery, "runs/full-s2/history-000008.json", "tokens_per_second",
             json_real (4.0 * 3 * 12 / 12000));
  forge_reseal (&forgery);
  g_autoptr (FlmAudit) audit
      = forge_audit (forgery.folder, (FlmAuditOptions){ .level = FLM_LEVEL_RESCORE });
  assert_opinion (audit, "limited", "about 3 h 20 min");
}

static void
test_no_omission_is_clean (void)
{
  g_auto (Forgery) forgery = clean_copy ();
  forge_reseal (&forgery);
  g_autoptr (FlmAudit) audit
      = forge_audit (forgery.folder, (FlmAuditOptions){ .level = FLM_LEVEL_RESCORE });
  assert_opinion (audit, "limited", "None of the 12 intervals");
  FlmRunFacts runs[4];
  for (size_t i = 0; i < G_N_ELEMENTS (runs); i++)
    runs[i] = (FlmRunFacts){ .audited = audit->runs->pdata[i] };
  g_array_index (audit->checks, FlmCheck, FLM_CHECK_EXPOSURE).omission = g_strdup ("no time");
  g_ptr_array_set_size (audit->reasons, 0);
  flm_form_opinion (&(FlmExamination){ .audit = audit, .is_prepared = true, .runs = runs });
  assert_opinion (audit, "qualified", "sampler.checkpoints was not run in full: no time");
}

/* Holds audit/examination.h 4.  */
static void
test_unfinished (void)
{
  static const char *const steps[][2] = {
    { "results.json", "4 of 4 runs are scored" },
    { "scores", "0 of 4 runs are scored" },
    { "selection.json", "not frozen" },
    { "runs/full-s1/manifest-000010.json", "3 of 4 runs are complete" },
    { "runs/full-s1/manifest-000008.json", "3 of 4 runs are complete" },
    { "runs", "0 of 4 runs are complete" },
    { "identity.json", "not prepared" },
  };
  g_auto (Forgery) forgery = forge_begin (forge_small_study ());
  forge_write (&forgery, "runs/full-s1/history-000010.json.A1B2C3", "{", 1);
  forge_write (&forgery, "runs/.DS_Store", "", 0);
  forge_write (&forgery, "notes.txt", "", 0);
  for (size_t i = 0; i < G_N_ELEMENTS (steps); i++)
    {
      forge_remove (&forgery, steps[i][0]);
      g_autoptr (FlmAudit) audit = forge_audit (forgery.folder, deepest);
      assert_opinion (audit, "qualified", steps[i][1]);
      assert_verdict (audit, "results.contrasts", "not run");
      assert_verdict (audit, "rescore.test", i < 1 ? "pass" : "not run");
      assert_verdict (audit, "replay.checkpoints", i < 5 ? "pass" : "not run");
      assert_verdict (audit, "sampler.audit", i < 6 ? "pass" : "not run");
    }
}

/* Holds audit/examination.h 4.  */
static void
test_sealed (void)
{
  g_auto (Forgery) forgery = forge_begin (forge_small_study ());
  forge_remove (&forgery, "runs/fixed-s2/manifest-000010.json");
  g_autoptr (FlmAudit) audit = forge_audit (forgery.folder, deepest);
  assert_verdict (audit, "gate.order", "fail");
  g_assert_cmpuint (forge_find (audit, "rescore.test")->comparisons, ==, 0);
  assert_verdict (audit, "rescore.validation", "pass");
}

/* Holds audit/audit.h 2; audit/examination.h 2.  */
static void
test_lack_is_no_pass (void)
{
  g_auto (Forgery) forgery = forge_begin (forge_small_study ());
  forge_remove (&forgery, "runs/fixed-s2/checkpoint-000004.safetensors");
  forge_write (&forgery, "identity.json", "{", 1);
  forge_nudge (&forgery, "runs/full-s1/checkpoint-000008.safetensors", "optimizer.v.norm.bias", -1);
  g_autoptr (FlmAudit) audit = forge_audit (forgery.folder, deepest);
  assert_verdict (audit, "checkpoint.frozen", "not run");
  assert_verdict (audit, "sampler.audit", "not run");
  assert_verdict (audit, "start.shared", "not run");
  assert_verdict (audit, "checkpoint.values", "fail");
  assert_verdict (audit, "results.contrasts", "pass");
}

static void
test_sources (void)
{
  g_auto (Forgery) forgery = clean_copy ();
  forge_reseal (&forgery);
  forge_remove (&forgery, "test.txt");
  FlmAuditOptions options = { .level = FLM_LEVEL_RESCORE };
  g_autoptr (FlmAudit) without = forge_audit (forgery.folder, options);
  assert_opinion (without, "limited", "corpus.test is not at hand");
  assert_verdict (without, "sources.text", "not run");
  assert_verdict (without, "sources.graph", "pass");

  g_autofree char *outside = g_build_filename (forgery.original, "test.txt", NULL);
  g_autofree char *inside = forge_path (&forgery, "test.txt");
  g_assert_cmpint (symlink (outside, inside), ==, 0);
  g_autoptr (FlmAudit) linked = forge_audit (forgery.folder, options);
  assert_verdict (linked, "sources.text", "not run");
  options.outside_sources = true;
  g_autoptr (FlmAudit) allowed = forge_audit (forgery.folder, options);
  assert_verdict (allowed, "sources.text", "pass");
}

static void
test_replay_seed (void)
{
  uint32_t seen = 0;
  for (uint64_t seed = 0; seed < 12; seed++)
    {
      const FlmAuditOptions options = { .level = FLM_LEVEL_REPLAY, .replay_seed = seed };
      g_autoptr (FlmAudit) audit = forge_audit (forge_small_study (), options);
      const FlmAuditedRun *run = audit->runs->pdata[1];
      forge_assert_no_failure (audit);
      g_assert_cmpuint (run->replayed->len, ==, 2);
      g_assert_cmpint (json_integer_value (forge_at (audit->selection, "runs 1 update")), ==, 10);
      g_assert_cmpuint (g_array_index (run->replayed, uint32_t, 1), ==, 10);
      seen |= 1U << g_array_index (run->replayed, uint32_t, 0);
    }
  g_assert_cmpuint (seen, ==, 1U << 4 | 1U << 8);
}

/* An author could spoil a rival's last checkpoint, so that it truly diverges from there.  */
static void
test_last_before_divergence (void)
{
  g_autoptr (FlmAudit) audit
      = forge_audit (extended_study (), (FlmAuditOptions){ .level = FLM_LEVEL_REPLAY });
  forge_assert_no_failure (audit);
  g_autofree char *text = flm_verdicts_text (audit, false);
  g_assert_nonnull (strstr (text, "2 of 12 runs diverged"));
  const FlmAuditedRun *run = audit->runs->pdata[11];
  g_assert_cmpuint (run->checkpoints->len, >, 5);
  g_assert_cmpuint (run->replayed->len, ==, 2);
  g_assert_cmpuint (g_array_index (run->replayed, uint32_t, 1), ==, run->checkpoints->len);
}

/* The same digest from this build is a fault; see "invented-preflight".  */
static void
test_other_build (void)
{
  g_auto (Forgery) forgery = clean_copy ();
  const FlmDigest nothing = flm_digest_bytes ("", 0);
  forge_set (&forgery, "identity.json", "numerical_sources", json_object ());
  forge_set (&forgery, "identity.json", "build sources_sha256", json_string (nothing.hex));
  forge_reseal (&forgery);
  g_autoptr (FlmAudit) alike = forge_audit (forgery.folder, deepest);
  assert_opinion (alike, "clean", "the same bytes");

  g_auto (Forgery) unlike = clean_copy ();
  forge_set (&unlike, "identity.json", "numerical_sources", json_object ());
  forge_set (&unlike, "identity.json", "build sources_sha256", json_string (nothing.hex));
  forge_set (&unlike, "identity.json", "preflight 0 parameters_sha256", json_string (nothing.hex));
  forge_reseal (&unlike);
  g_autoptr (FlmAudit) audit = forge_audit (unlike.folder, deepest);
  assert_opinion (audit, "qualified", "does not repeat");
  assert_verdict (audit, "replay.checkpoints", "not run");
  assert_verdict (audit, "rescore.test", "pass");
}

static void
test_other_release (void)
{
  g_autoptr (FlmStudy) study
      = flm_test_study ("earlier",
                        "corpus: {synthetic: {kind: choice, documents: 6, seed: 1},"
                        " split: {validation: 0.2, test: 0.2, seed: 1}}\ntokenizer: bytes",
                        FLM_TEST_SCORED);
  g_auto (Forgery) forgery = forge_begin (study->folder);
  g_autoptr (json_t) score = forge_load (&forgery, "scores/full-s1.json");
  const double perplexity = flm_member_number (score, "score.token_perplexity") * (1 + 1e-13);
  forge_set (&forgery, "scores/full-s1.json", "score token_perplexity", json_real (perplexity));
  forge_set (&forgery, "results.json", "runs 0 token_perplexity", json_real (perplexity));
  forge_set (&forgery, "results.json", "contrasts 0 seeds 0 no_interval", json_string ("too few"));
  forge_reseal (&forgery);
  g_autoptr (FlmAudit) audit = forge_audit (forgery.folder, (FlmAuditOptions){ 0 });
  forge_assert_no_failure (audit);
}

static void
test_cblas (void)
{
  g_autofree char *folder = forge_study ("cblas", "arithmetic: cblas", FLM_TEST_TRAINED);
  for (int large = 0; large <= 1; large++)
    {
      g_auto (Forgery) forgery = forge_begin (folder);
      forge_nudge (&forgery, "runs/full-s1/checkpoint-000010.safetensors", "input.bias",
                   large ? 0.1F : 1e-7F);
      forge_reseal (&forgery);
      g_autoptr (FlmAudit) audit = forge_audit (forgery.folder, deepest);
      assert_verdict (audit, "replay.checkpoints", large ? "fail" : "pass");
      assert_verdict (audit, "replay.preflight", "pass");
    }

  /* A run is held back by its second moments, and then trains on honestly.  */
  g_auto (Forgery) slowed = forge_begin (folder);
  forge_scale_tensor (&slowed, "runs/full-s1/checkpoint-000008.safetensors",
                      "optimizer.v.readout.weight", 9);
  forge_reseal (&slowed);
  forge_remove (&slowed, "runs/full-s1/manifest-000010.json");
  forge_finish (&slowed, FLM_TEST_TRAINED);
  g_autoptr (FlmAudit) audit = forge_audit (slowed.folder, deepest);
  g_assert_cmpuint (flm_audit_count (audit, FLM_VERDICT_FAIL), ==, 1);
  const FlmEvidence *evidence = forge_find (audit, "replay.checkpoints")->evidence->pdata[0];
  g_assert_true (g_str_has_prefix (evidence->subject, "second moments"));
}

#define GRU                                                                                        \
  "seeds: [1]\nconditions: {gru: {architecture: gru}}\ngraph:\ninventory:\ncontrasts:\nbootstrap:\nmodel: {embedding: 9, gru: {hidden: 48}}\n"

/* Strong recurrent weights make the state chaotic.  The study then scores that honestly.  */
static void
test_chaotic_state (void)
{
  g_autoptr (FlmStudy) study = flm_test_study (
      "chaotic",
      GRU "training: {updates: 10, batch: 2, sequence: 8, burn_in: 0, warmup_updates: 0}",
      FLM_TEST_TRAINED);
  for (int forged = 0; forged <= 1; forged++)
    {
      g_auto (Forgery) forgery = forge_begin (study->folder);
      forge_scale_tensor (&forgery, "runs/gru-s1/checkpoint-000010.safetensors",
                          "core.weight_hh_l0", 60);
      forge_reseal (&forgery);
      forge_finish (&forgery, FLM_TEST_TRAINED);
      if (forged)
        forge_scale_losses (&forgery, "scores/gru-s1.json", 0.9999);
      g_autoptr (FlmAudit) audit
          = forge_audit (forgery.folder, (FlmAuditOptions){ .level = FLM_LEVEL_RESCORE });
      assert_verdict (audit, "rescore.test", forged ? "fail" : "not run");
      g_assert_nonnull (strstr (forge_find (audit, "rescore.test")->omission, "rounding"));
    }
}

/* A last bit in a checkpoint stands for another machine's rounding.  */
static void
test_chaotic_training (void)
{
  g_autofree char *folder = forge_study (
      "hot",
      GRU "arithmetic: cblas\n"
          "training: {updates: 400, checkpoint_every: 200, batch: 2, sequence: 24, burn_in: 0,"
          " learning_rate: 0.3, final_learning_rate: 0.3, validation_tokens: 9}",
      FLM_TEST_TRAINED);
  g_auto (Forgery) forgery = forge_begin (folder);
  forge_scale_tensor (&forgery, "runs/gru-s1/checkpoint-000200.safetensors", "core.weight_hh_l0",
                      1 + FLT_EPSILON);
  forge_reseal (&forgery);
  g_autoptr (FlmAudit) audit = forge_audit (forgery.folder, deepest);
  forge_assert_no_failure (audit);
  assert_verdict (audit, "replay.checkpoints", "not run");
}

/* No seed, no graph and too few documents for an interval; then fewer updates than preflight.  */
static void
test_bare_studies (void)
{
  static const char *const changes[] = {
    "conditions: {ngram: {architecture: ngram}}\nseeds:\ngraph:\ncontrasts:\nbootstrap:\n"
    "corpus: {synthetic: {kind: choice, documents: 6, seed: 1},"
    " split: {validation: 0.2, test: 0.2, seed: 1}}",
    "training: {updates: 3, batch: 2, sequence: 8, burn_in: 0, warmup_updates: 0,"
    " validation_tokens: 40}\nseeds: [0]\n"
    "conditions: {full: {temporal: false}, fixed: {slow: false, shuffle_weights: 2}}\n"
    "corpus: {synthetic: {kind: choice, documents: 6, seed: 1},"
    " split: {validation: 0.2, test: 0.2, seed: 1}}",
  };
  for (size_t i = 0; i < G_N_ELEMENTS (changes); i++)
    {
      g_autoptr (FlmStudy) study
          = flm_test_study (i ? "short" : "counted", changes[i], FLM_TEST_SCORED);
      g_autoptr (FlmAudit) audit = forge_audit (study->folder, deepest);
      forge_assert_no_failure (audit);
      assert_verdict (audit, "sources.text", "pass");
      assert_verdict (audit, "rescore.test", "pass");
      assert_verdict (audit, "replay.checkpoints", "pass");
    }
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/sound/every-check-passes", test_every_check_passes);
  g_test_add_func ("/sound/same-checks", test_same_checks);
  g_test_add_func ("/sound/name-in-latin-1", test_name_in_latin_1);
  g_test_add_func ("/sound/same-result", test_same_result);
  g_test_add_func ("/sound/opinions", test_opinions);
  g_test_add_func ("/sound/time-for-clean", test_time_for_clean);
  g_test_add_func ("/sound/no-omission-is-clean", test_no_omission_is_clean);
  g_test_add_func ("/sound/unfinished", test_unfinished);
  g_test_add_func ("/sound/sealed", test_sealed);
  g_test_add_func ("/sound/lack-is-no-pass", test_lack_is_no_pass);
  g_test_add_func ("/sound/sources", test_sources);
  g_test_add_func ("/sound/replay-seed", test_replay_seed);
  g_test_add_func ("/sound/last-before-divergence", test_last_before_divergence);
  g_test_add_func ("/sound/other-build", test_other_build);
  g_test_add_func ("/sound/other-release", test_other_release);
  g_test_add_func ("/sound/cblas", test_cblas);
  g_test_add_func ("/sound/chaotic-state", test_chaotic_state);
  g_test_add_func ("/sound/chaotic-training", test_chaotic_training);
  g_test_add_func ("/sound/bare-studies", test_bare_studies);
  return g_test_run ();
}
