/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What training, freezing and scoring refuse.  */

#include "base/file.h"
#include "base/safetensors.h"
#include "run/gate.h"
#include "run/score.h"
#include "run/train.h"
#include "store/ledger.h"
#include "store/locks.h"
#include "support/study.h"

#include <glib/gstdio.h>
#include <math.h>
#include <utime.h>

#define RUN "runs/fixed-s1/"
#define CHECKPOINT RUN "checkpoint-000010.safetensors"
#define VALIDATION RUN "validation-000010.json"
#define MANIFEST RUN "manifest-000010.json"

#define ZEROS "0000000000000000000000000000000000000000000000000000000000000000"
#define OTHER_DIGEST "\"" ZEROS "\""

static FlmStudy *originals[FLM_TEST_SCORED + 1];

static FlmStudy *
copy_at (FlmTestStage stage)
{
  g_autofree char *name = g_strdup_printf ("stage-%u", stage);
  if (!originals[stage])
    originals[stage] = flm_test_study (name, "seeds: [1]", stage);
  g_autofree char *folder = flm_test_study_copy (originals[stage]->folder, "copy");
  FlmStudy *study = flm_study_open (folder, NULL);
  g_assert_nonnull (study);
  return study;
}

static void
refuse_train (const FlmStudy *study, const char *cause)
{
  g_autoptr (GError) error = NULL;
  g_assert_false (flm_study_train (study, NULL, &flm_test_pool, &error));
  flm_test_refused (&error, cause);
}

static void
refuse_freeze (const FlmStudy *study, const char *cause)
{
  g_autoptr (GError) error = NULL;
  g_assert_null (flm_study_freeze (study, &flm_test_pool, &error));
  flm_test_refused (&error, cause);
}

static void
refuse_score (const FlmStudy *study, const char *cause)
{
  g_autoptr (GError) error = NULL;
  g_assert_null (flm_study_score (study, &flm_test_pool, &error));
  flm_test_refused (&error, cause);
}

static void
remove_file (const FlmStudy *study, const char *name)
{
  g_autofree char *path = flm_study_path (study, name);
  g_assert_cmpint (g_remove (path), ==, 0);
}

static void
flip_byte (const FlmStudy *study, const char *name, double place)
{
  g_autofree char *path = flm_study_path (study, name);
  g_autofree char *bytes = NULL;
  gsize size = 0;
  g_assert_true (g_file_get_contents (path, &bytes, &size, NULL));
  bytes[(size_t)(place * (double)(size - 1))] ^= 1;
  g_assert_true (flm_file_write (path, bytes, size, NULL));
}

/* PLACE is keys and indices with dots between them; VALUE is JSON.  */
static void
set_member (json_t *record, const char *place, const char *value)
{
  const char *dot = strrchr (place, '.');
  g_autofree char *parent = g_strndup (place, dot ? (size_t)(dot - place) : 0);
  g_assert_nonnull (flm_member (record, place));
  g_assert_cmpint (json_object_set_new (flm_member (record, parent), dot ? dot + 1 : place,
                                        json_loads (value, JSON_DECODE_ANY, NULL)),
                   ==, 0);
}

static void
edit_record (const FlmStudy *study, const char *name, const char *place, const char *value)
{
  g_autoptr (json_t) record = flm_test_record (study, name);
  set_member (record, place, value);
  g_autofree char *path = flm_study_path (study, name);
  g_assert_true (flm_json_write (path, record, NULL));
}

/* Makes the last manifest agree with the file NAME again.  */
static void
rehash (const FlmStudy *study, const char *name, const char *key)
{
  g_autofree char *path = flm_study_path (study, name);
  FlmDigest digest;
  g_assert_true (flm_digest_file (path, &digest, NULL));
  g_autofree char *value = g_strdup_printf ("\"%s\"", digest.hex);
  edit_record (study, MANIFEST, key, value);
}

static void
test_changed_bytes (void)
{
  static const char *const names[]
      = { RUN "checkpoint-000004.safetensors", CHECKPOINT, RUN "validation-000000.json",
          RUN "validation-000008.json", RUN "history-000004.json" };
  for (size_t i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (FlmStudy) study = copy_at (FLM_TEST_FROZEN);
      g_autofree char *cause = g_strconcat (names[i], ": changed since it was committed", NULL);
      flip_byte (study, names[i], (double)i / 4);
      refuse_train (study, cause);
      refuse_freeze (study, cause);
      refuse_score (study, cause);
      remove_file (study, names[i]);
      refuse_score (study, names[i]);
      g_assert_false (flm_study_has (study, FLM_SCORES_FOLDER));
    }
}

/* Holds store/ledger.h 2.  */
static void
test_broken_chain (void)
{
  static const struct
  {
    const char *name, *place, *value, *cause;
  } cases[] = {
    { RUN "manifest-000004.json", "time", "\"\"", "manifest-000008.json: previous_sha256 is" },
    { MANIFEST, "identity_sha256", OTHER_DIGEST, "identity_sha256 is " OTHER_DIGEST },
    { MANIFEST, "run", "\"full-s1\"", "but should be \"fixed-s1\"" },
    { MANIFEST, "update", "9", "update is 9, but should be 10" },
    { MANIFEST, "format", "3", "format 3 comes from a later release" },
    { MANIFEST, "format", "\"1\"", "states no format" },
    { MANIFEST, "history_sha256", "null", "history_sha256 is no digest" },
    { MANIFEST, "best.update", "0", "cannot be the best" },
    { MANIFEST, "best.update", "8", "the best so far is update 10" },
    { MANIFEST, "best.bits_per_byte", "0.5", "the best so far is update 10" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (FlmStudy) study = copy_at (FLM_TEST_TRAINED);
      edit_record (study, cases[i].name, cases[i].place, cases[i].value);
      refuse_train (study, cases[i].cause);
      refuse_freeze (study, cases[i].cause);
    }
}

/* Holds store/ledger.h 2.  */
static void
test_gap (void)
{
  g_autoptr (FlmStudy) study = copy_at (FLM_TEST_TRAINED);
  g_autofree char *stray = flm_study_path (study, RUN "manifest-000005.json");
  g_assert_true (flm_file_write (stray, "{}", 2, NULL));
  refuse_train (study, "no checkpoint is declared at update 5");
  remove_file (study, RUN "manifest-000005.json");
  remove_file (study, RUN "manifest-000008.json");
  refuse_train (study, "a gap: the manifest of update 8 is missing");
  remove_file (study, RUN "manifest-000004.json");
  refuse_freeze (study, "a gap: the manifest of update 4 is missing");
}

/* A file written again would have the same bytes, so its time is what tells.
   Holds store/ledger.h 3.  */
static void
test_committed_files_stay (void)
{
  g_autoptr (FlmStudy) study = copy_at (FLM_TEST_TRAINED);
  remove_file (study, MANIFEST);
  g_autofree char *folder = flm_study_path (study, RUN);
  g_autoptr (GPtrArray) paths = flm_folder_list (folder, NULL);
  for (guint i = 0; i < paths->len; i++)
    {
      g_autofree char *name = paths->pdata[i];
      paths->pdata[i] = g_build_filename (folder, name, NULL);
      g_assert_no_errno (g_utime (paths->pdata[i], &(struct utimbuf){ 0 }));
    }
  g_assert_true (flm_study_train (study, NULL, &flm_test_pool, NULL));
  for (guint i = 0; i < paths->len; i++)
    {
      GStatBuf status;
      g_assert_no_errno (g_stat (paths->pdata[i], &status));
      g_assert_cmpint (status.st_mtime != 0, ==, strstr (paths->pdata[i], "-000010.") != NULL);
    }
}

typedef struct
{
  const char *tensor; /* whose first entry becomes VALUE, or which gets the name RENAMED */
  float value;
  const char *renamed;
  const char *place, *state; /* a member of the state, and its new value */
  const char *cause;
} Forgery;

static void
forge_checkpoint (const FlmStudy *study, const Forgery *forgery)
{
  g_autofree char *path = flm_study_path (study, CHECKPOINT);
  g_autoptr (GBytes) file = flm_file_read (path, SIZE_MAX, NULL);
  g_autoptr (json_t) metadata = NULL;
  g_autoptr (FlmTensors) tensors = flm_safetensors_decode (file, path, &metadata, NULL);
  if (forgery->place)
    {
      g_autoptr (json_t) state
          = json_loads (json_string_value (json_object_get (metadata, "state")), 0, NULL);
      set_member (state, forgery->place, forgery->state);
      g_autofree char *text = flm_json_format (state);
      json_object_set_new (metadata, "state", json_string (text));
    }
  else if (!forgery->tensor)
    flm_tensors_add (tensors, forgery->renamed, FLM_FLOAT32, (FlmShape){ 0 });
  else if (forgery->renamed)
    g_strlcpy (flm_tensors_find (tensors, forgery->tensor)->name, forgery->renamed,
               strlen (forgery->tensor) + 1);
  else
    flm_tensors_find (tensors, forgery->tensor)->f32[0] = forgery->value;
  g_autoptr (GBytes) forged
      = flm_safetensors_encode ((const FlmTensors *[]){ tensors, NULL }, metadata);
  g_assert_true (
      flm_file_write (path, g_bytes_get_data (forged, NULL), g_bytes_get_size (forged), NULL));
  rehash (study, CHECKPOINT, "checkpoint_sha256");
}

static void
test_forged_checkpoints (void)
{
  static const Forgery forgeries[] = {
    { "edge_log_gain", 1e-30F, .cause = "frozen tensor 'edge_log_gain' differs" },
    { "recurrent_logit", -0.0F, .cause = "frozen tensor 'recurrent_logit' differs" },
    { "input.bias", NAN, .cause = "'input.bias' has a value that is not finite" },
    { "optimizer.m.input.bias", -INFINITY, .cause = "is not finite" },
    { "optimizer.v.input.bias", -1e-20F, .cause = "is negative" },
    { "optimizer.v.norm.bias", .renamed = "other", .cause = "'optimizer.v.norm.bias' is missing" },
    { "alpha_logit", .renamed = "other", .cause = "'alpha_logit' is missing" },
    { .renamed = "optimizer.m.recurrent_logit", .cause = "29 tensors, but this run has 28" },
    { .place = "seed", .state = "2", .cause = "seed is 2, but should be 1" },
    { .place = "update", .state = "8", .cause = "update is 8" },
    { .place = "wiring_sha256", .state = OTHER_DIGEST, .cause = "wiring_sha256 is" },
    { .place = "pools_sha256", .state = "null", .cause = "pools_sha256 is null" },
    { .place = "generator_sha256", .state = OTHER_DIGEST, .cause = "generator_sha256 is" },
    { .place = "optimizer.learning_rate",
      .state = "0.5",
      .cause = "optimizer.learning_rate is 0.5" },
    { .place = "optimizer.tensors", .state = "[]", .cause = "optimizer.tensors is []" },
    { .place = "sampler.presented_bytes", .state = "1", .cause = "sampler.presented_bytes is 1" },
    { .place = "sampler.pcg64.state", .state = "\"1\"", .cause = "sampler.pcg64.state is" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (forgeries); i++)
    {
      g_autoptr (FlmStudy) study = copy_at (FLM_TEST_TRAINED);
      forge_checkpoint (study, &forgeries[i]);
      refuse_train (study, forgeries[i].cause);
      refuse_freeze (study, forgeries[i].cause);
      g_autoptr (GError) error = NULL;
      g_assert_null (flm_selected_model (study, &study->declaration->runs[1], &error));
      flm_test_refused (&error, forgeries[i].cause);
    }
}

static void
test_forged_validation (void)
{
  static const char *const cases[][3] = {
    { "score.documents.1.bytes", "1000", "score." },
    { "score.documents.0.document", "\"other\"", "score.documents[0].document is \"other\"" },
    { "score.documents.2.nll", "0.5", "score.bits_per_byte is" },
    { "score.bits_per_byte", "0.5", "score.bits_per_byte is 0.5" },
    { "score.documents", "[{\"document\": \"d\", \"nll\": 1, \"tokens\": 1, \"bytes\": 1}]",
      "scores 1 documents, not 3" },
    { "update", "8", "update is 8" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (FlmStudy) study = copy_at (FLM_TEST_TRAINED);
      edit_record (study, VALIDATION, cases[i][0], cases[i][1]);
      rehash (study, VALIDATION, "validation_sha256");
      refuse_freeze (study, cases[i][2]);
    }
}

/* The identity is changed in memory, which stands for a program that has changed.  */
static void
test_live_checks (void)
{
  for (size_t i = 0; i < 3; i++)
    {
      g_autoptr (FlmStudy) study = copy_at (FLM_TEST_PREPARED);
      FlmIdentity *identity = &study->identity;
      FlmDigest *const digests[] = { &identity->sampler.items->checkpoints.items[1].stream_sha256,
                                     &identity->starts.items->parameters_sha256,
                                     &identity->starts.items->generator_sha256 };
      *digests[i] = (FlmDigest){ ZEROS };
      refuse_train (study, i == 0 ? "update 8: the sampler has left"
                                  : "does not give the initial tensors");
      g_assert_false (flm_study_has (study, "runs/full-s1/checkpoint-000008.safetensors"));
    }
}

/* Holds run/gate.h 1, 2, 3.  */
static void
test_gate (void)
{
  g_autoptr (FlmStudy) study = copy_at (FLM_TEST_TRAINED);
  refuse_score (study, "the study is not frozen");
  remove_file (study, MANIFEST);
  refuse_freeze (study, "unfinished: run fixed-s1 stands at update 8 of 10");
  refuse_score (study, "unfinished: run fixed-s1 stands at update 8 of 10");
  g_assert_false (flm_gate_is_open (study) || flm_gate_was_opened (study));
  g_assert_false (flm_study_has (study, MANIFEST));
  g_autoptr (FlmFitted) best = flm_selected_model (study, &study->declaration->runs[1], NULL);
  g_assert_cmpuint (best->learner->update, ==, 8);

  g_autoptr (FlmStudy) frozen = copy_at (FLM_TEST_FROZEN);
  g_assert_true (flm_gate_is_open (frozen));
  edit_record (frozen, FLM_SELECTION_FILE, "runs.1.update", "8");
  g_assert_false (flm_gate_is_open (frozen));
  refuse_score (frozen, "runs[1].update is 8, but should be 10");
  refuse_freeze (frozen, "runs[1].update is 8, but should be 10");
  remove_file (frozen, MANIFEST);
  refuse_train (frozen, "the study has been frozen");
}

static void
test_forged_scores (void)
{
  static const char *const cases[][4] = {
    { "scores/full-s1.json", "selection_sha256", OTHER_DIGEST, "selection_sha256 is" },
    { "scores/full-s1.json", "checkpoint_sha256", OTHER_DIGEST, "checkpoint_sha256 is" },
    { "scores/full-s1.json", "score.nll", "1.5", "score.nll is 1.5" },
    { "scores/full-s1.json", "build.version", "\"0\"", "results.json: runs[0].score_sha256 is" },
    { FLM_SELECTION_FILE, "time", "\"\"", "selection_sha256 is" },
    { FLM_RESULTS_FILE, "contrasts.0.seeds.0.upper", "-1.5",
      "contrasts[0].seeds[0].upper is -1.5" },
    { FLM_RESULTS_FILE, "contrasts", "[]", "contrasts is []" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (FlmStudy) study = copy_at (FLM_TEST_SCORED);
      edit_record (study, cases[i][0], cases[i][1], cases[i][2]);
      refuse_score (study, cases[i][3]);
    }
  g_autoptr (FlmStudy) study = copy_at (FLM_TEST_SCORED);
  remove_file (study, FLM_SELECTION_FILE);
  refuse_freeze (study, "there are test scores, but selection.json is gone");
}

/* Holds store/ledger.h 4.  */
static void
test_locks (void)
{
  g_autoptr (FlmStudy) study = copy_at (FLM_TEST_PREPARED);
  const FlmRun *held = &study->declaration->runs[0];
  FlmLock *lock = NULL;
  g_assert_true (flm_run_try_lock (study, held, &lock, NULL) && flm_run_is_locked (study, held));
  refuse_train (study, "run full-s1 is locked by another process");
  g_assert_true (flm_study_has (study, MANIFEST));
  g_assert_false (flm_study_has (study, "runs/full-s1"));
  flm_lock_free (lock);
  g_assert_true (flm_study_train (study, held, &flm_test_pool, NULL));

  g_autoptr (FlmLock) whole = flm_study_lock (study->folder, NULL);
  g_assert_true (whole && !flm_run_is_locked (study, held));
  g_assert_true (flm_study_train (study, NULL, &flm_test_pool, NULL));
  refuse_freeze (study, "another process is working on this study");
}

static void
test_another_build (void)
{
  g_autoptr (FlmStudy) study = copy_at (FLM_TEST_TRAINED);
  remove_file (study, MANIFEST);
  set_member (study->identity.build, "version", "\"0.0\"");
  FlmTrialRecord *trial = study->identity.trials.items;
  const FlmDigest digest = trial->parameters_sha256;
  trial->parameters_sha256 = (FlmDigest){ ZEROS };
  refuse_train (study, "this build does not repeat the parameters of the trial of 'fixed'");
  g_assert_false (flm_study_has (study, MANIFEST));

  trial->parameters_sha256 = digest;
  g_assert_true (flm_study_train (study, NULL, &flm_test_pool, NULL));
  g_autoptr (json_t) before = flm_test_record (study, RUN "manifest-000008.json");
  g_autoptr (json_t) after = flm_test_record (study, MANIFEST);
  g_assert_true (json_is_null (json_object_get (before, "build_change")));
  g_assert_cmpfloat (flm_member_number (after, "resumed_from"), ==, 8);
  g_assert_cmpstr (flm_member_text (after, "build_change.build.version"), ==, PACKAGE_VERSION);
  g_assert_cmpstr (flm_member_text (after, "build_change.parameters_sha256"), ==, digest.hex);
  g_assert_true (json_is_real (flm_member (after, "build_change.loss_difference")));
  g_assert_cmpfloat (flm_member_number (after, "build_change.loss_difference"), ==, 0);

  /* Scoring is admitted like training.  */
  json_decref (flm_study_freeze (study, &flm_test_pool, NULL));
  trial->validation_loss = nextafter (trial->validation_loss, 0);
  refuse_score (study, "this build does not repeat the losses");
}

/* Preflight would refuse such a rate, so it is set afterwards.  The decay then
   multiplies each parameter by -100 or so, until a number overflows.  */
static void
test_divergence (void)
{
  g_autoptr (FlmStudy) study = copy_at (FLM_TEST_PREPARED);
  const FlmRun *run = study->declaration->runs;
  study->declaration->runs->spec.training.weight_decay = 1000;
  g_autoptr (GError) error = NULL;
  flm_study_train (study, NULL, &flm_test_pool, &error);
  g_assert_no_error (error);
  g_autoptr (FlmLedger) ledger = flm_ledger_read (study, run, NULL);
  FlmString failure;
  g_assert_true (flm_ledger_is_complete (ledger) && flm_ledger_failure (ledger, &failure, NULL));
  g_assert_cmpstr (failure, ==, FLM_FAILURE_DIVERGED);
  g_assert_cmpuint (ledger->last.update, ==, 4);
  g_assert_cmpuint (ledger->diverged_after, >=, 4);
  g_autoptr (FlmFitted) kept = flm_selected_model (study, run, NULL);
  g_assert_nonnull (kept);
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/protocol/changed-bytes", test_changed_bytes);
  g_test_add_func ("/protocol/broken-chain", test_broken_chain);
  g_test_add_func ("/protocol/gap", test_gap);
  g_test_add_func ("/protocol/committed-files-stay", test_committed_files_stay);
  g_test_add_func ("/protocol/forged-checkpoints", test_forged_checkpoints);
  g_test_add_func ("/protocol/forged-validation", test_forged_validation);
  g_test_add_func ("/protocol/live-checks", test_live_checks);
  g_test_add_func ("/protocol/gate", test_gate);
  g_test_add_func ("/protocol/forged-scores", test_forged_scores);
  g_test_add_func ("/protocol/locks", test_locks);
  g_test_add_func ("/protocol/another-build", test_another_build);
  g_test_add_func ("/protocol/divergence", test_divergence);
  const int status = g_test_run ();
  for (size_t i = 0; i < G_N_ELEMENTS (originals); i++)
    g_clear_pointer (&originals[i], flm_study_free);
  return status;
}
