/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The linker sends some calls of the library through the wrappers below, which
   make a write fail.  */

#include "base/file.h"
#include "graph/npz.h"
#include "prepare/prepare.h"
#include "run/admission.h"
#include "store/locks.h"
#include "store/records.h"
#include "store/timestamp.h"
#include "support/study.h"

static int writes_left = -1;

/* NOLINTBEGIN(bugprone-reserved-identifier) */
__typeof__ (flm_file_write) __real_flm_file_write, __wrap_flm_file_write;
__typeof__ (flm_graph_write) __real_flm_graph_write, __wrap_flm_graph_write;

static bool
may_write (const char *path, GError **error)
{
  return writes_left < 0 || writes_left-- > 0
         || flm_fail (error, FLM_ERROR_SYSTEM, "%s: planted failure", path);
}

bool
__wrap_flm_file_write (const char *path, const void *bytes, size_t size, GError **error)
{
  return may_write (path, error) && __real_flm_file_write (path, bytes, size, error);
}

bool
__wrap_flm_graph_write (const FlmGraph *graph, const char *path, GError **error)
{
  return may_write (path, error) && __real_flm_graph_write (graph, path, error);
}
/* NOLINTEND(bugprone-reserved-identifier) */

#define EVERY_ARCHITECTURE                                                                         \
  "conditions: {a: {lateral: false}, b: {architecture: gru}, c: {architecture: transformer}}\n"    \
  "contrasts:\n"

static void
test_healthy_rates (void)
{
  static const char *const rates[] = { "1e-9", "1e-5", "0.3" };
  for (size_t i = 0; i < G_N_ELEMENTS (rates); i++)
    {
      g_autofree char *changes = g_strdup_printf (
          EVERY_ARCHITECTURE "training: {updates: 3, batch: 3, sequence: 30, warmup_updates: 0, "
                             "learning_rate: %s, final_learning_rate: 0, validation_tokens: 99}",
          rates[i]);
      g_autoptr (FlmStudy) study = flm_test_study (rates[i], changes, FLM_TEST_PREPARED);
      g_assert_cmpuint (study->identity.preflight.count, ==, 3);
    }
}

/* Large enough for threads to share its products.  */
static void
test_threads_with_cblas (void)
{
  g_autoptr (FlmStudy) study = flm_test_study (
      "shared",
      "conditions: {a: {architecture: transformer}}\ncontrasts:\narithmetic: cblas\n"
      "model: {embedding: 17, transformer: {width: 24, heads: 3, layers: 1, window: 20}}\n"
      "training: {updates: 3, batch: 35, sequence: 40, warmup_updates: 0, validation_tokens: 99}",
      FLM_TEST_PREPARED);
  g_assert_cmpuint (study->identity.preflight.count, ==, 1);
}

/* Whether a build other than the identity's may go on with the run NAME.  */
static bool
is_admitted (const FlmStudy *study, const char *name)
{
  json_object_set_new (study->identity.build, "version", json_string ("0.0"));
  g_autoptr (FlmAdmissions) admissions = flm_admissions_new (study, NULL);
  return flm_admit (admissions, flm_declaration_run (study->declaration, name), NULL);
}

/* A changed setting stands for a build that computes one kind of condition differently.  */
static void
test_repetition (void)
{
  for (FlmArithmetic arithmetic = 0; flm_arithmetic_names[arithmetic]; arithmetic++)
    {
      const char *name = flm_arithmetic_names[arithmetic];
      g_autofree char *changes = g_strconcat (
          "conditions: {full: {}, memoryless: {temporal: false}, gru: {architecture: gru},"
          " transformer: {architecture: transformer}, ngram: {architecture: ngram}}\n"
          "contrasts:\narithmetic: ",
          name, NULL);
      g_autoptr (FlmStudy) study = flm_test_study (name, changes, FLM_TEST_PREPARED);
      FlmCondition *conditions = study->declaration->conditions;
      for (size_t i = 0; i < study->declaration->run_count; i++)
        g_assert_true (is_admitted (study, study->declaration->runs[i].name));

      /* A slightly different build passes with cblas alone, and a very different one never.  */
      conditions[1].spec.training.learning_rate *= 1 + 1e-6;
      g_assert_cmpint (is_admitted (study, "memoryless-s2"), ==,
                       arithmetic == FLM_ARITHMETIC_CBLAS);
      conditions[1].spec.training.learning_rate *= 1.1;
      g_assert_false (is_admitted (study, "memoryless-s2"));
      g_assert_true (is_admitted (study, "full-s2"));
      conditions[4].spec.model.ngram.context++;
      g_assert_false (is_admitted (study, "ngram"));
    }
}

/* Whichever write fails, the study has a whole preparation or none, and can be prepared.
   Holds prepare/prepare.h 1.  */
static void
test_failed_writes (void)
{
  g_autoptr (FlmStudy) before
      = flm_test_study ("writes", "conditions: {a: {rewire: 1}}\ncontrasts:", FLM_TEST_PREPARED);
  const char *folder = before->folder;
  int failures = 0;
  for (;; failures++)
    {
      g_autoptr (GError) error = NULL;
      writes_left = failures;
      if (flm_study_prepare (folder, true, NULL, NULL, &error))
        break;
      const bool last = strstr (error->message, FLM_IDENTITY_FILE) != NULL;
      const bool committed = strstr (error->message, FLM_TIMESTAMP_REQUEST) != NULL;
      flm_test_refused (&error, "planted failure");
      g_autoptr (FlmStudy) after = flm_study_open (folder, NULL);
      g_assert_true (
          last ? !flm_study_is_prepared (folder)
               : after && (committed || json_equal (after->stored.json, before->stored.json)));
      g_autoptr (GPtrArray) names = flm_folder_list (folder, NULL);
      g_assert_cmpuint (names->len, ==, last ? 3 : committed ? 4 : 5); /* with the lock */
    }
  writes_left = -1;
  g_assert_cmpuint ((size_t)failures, ==, json_object_size (before->identity.files) + 2);
  g_autoptr (FlmStudy) after = flm_study_open (folder, NULL);
  g_assert_nonnull (after);
}

static void
test_lock (void)
{
  g_autofree char *folder = flm_test_study_declare ("locked", "");
  g_autoptr (GError) error = NULL;
  g_autoptr (FlmLock) lock = flm_study_lock (folder, NULL);
  g_assert_nonnull (lock);
  g_assert_false (flm_study_prepare (folder, false, NULL, NULL, &error));
  flm_test_refused (&error, "another");
  g_autoptr (GPtrArray) names = flm_folder_list (folder, NULL);
  g_assert_cmpuint (names->len, ==, 2);
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/prepare/healthy-rates", test_healthy_rates);
  g_test_add_func ("/prepare/threads-with-cblas", test_threads_with_cblas);
  g_test_add_func ("/prepare/repetition", test_repetition);
  g_test_add_func ("/prepare/failed-writes", test_failed_writes);
  g_test_add_func ("/prepare/lock", test_lock);
  return g_test_run ();
}
