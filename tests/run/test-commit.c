/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Training, freezing and scoring under failures and kills.  This program
   defines write, fsync and rename itself, so GLib's calls come here too.  */

#include "base/file.h"
#include "base/libraries.h"
#include "run/gate.h"
#include "run/score.h"
#include "run/train.h"
#include "store/ledger.h"
#include "store/locks.h"
#include "support/study.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

typedef enum
{
  CALL_WRITE,
  CALL_FSYNC,
  CALL_RENAME
} Call;

static struct
{
  bool armed;
  bool fatal;     /* the fault is a kill, not an error */
  uint32_t place; /* the call that meets it, counted from 1; or 0 */
  uint32_t calls;
  Call struck;
  GString *trace; /* a letter for each call */
} fault;

static bool
strikes (Call call)
{
  if (!fault.armed)
    return false;
  if (fault.trace)
    g_string_append_c (fault.trace, "wsr"[call]);
  if (++fault.calls != fault.place)
    return false;
  if (fault.fatal)
    raise (SIGKILL);
  fault.struck = call;
  errno = call == CALL_WRITE ? ENOSPC : EIO;
  return true;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

/* A write that fails has put half of its bytes down first.  */
ssize_t
write (int descriptor, const void *bytes, size_t size)
{
  if (descriptor <= STDERR_FILENO)
    return syscall (SYS_write, descriptor, bytes, size);
  if (fault.armed && fault.calls + 1 == fault.place)
    syscall (SYS_write, descriptor, bytes, size / 2);
  return strikes (CALL_WRITE) ? -1 : syscall (SYS_write, descriptor, bytes, size);
}

/* No test here cuts the power, so a sync that succeeds need not reach the disk.  */
int
fsync (G_GNUC_UNUSED int descriptor)
{
  return strikes (CALL_FSYNC) ? -1 : 0;
}

int
rename (const char *from, const char *to)
{
  return strikes (CALL_RENAME) ? -1 : renameat (AT_FDCWD, from, AT_FDCWD, to);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static FlmStudy *
open_copy (const FlmStudy *study)
{
  g_autofree char *folder = flm_test_study_copy (study->folder, "copy");
  FlmStudy *copy = flm_study_open (folder, NULL);
  g_assert_nonnull (copy);
  return copy;
}

static bool
finish (const FlmStudy *study, GError **error)
{
  if (!flm_study_train (study, NULL, &flm_test_pool, error))
    return false;
  g_autoptr (json_t) selection = flm_study_freeze (study, &flm_test_pool, error);
  g_autoptr (json_t) results = selection ? flm_study_score (study, &flm_test_pool, error) : NULL;
  return results != NULL;
}

static void
describe_folder (const FlmStudy *study, const char *name, GString *description)
{
  g_autofree char *folder = flm_study_path (study, name);
  g_autoptr (GPtrArray) entries = flm_folder_list (folder, NULL);
  for (guint i = 0; i < entries->len; i++)
    {
      const char *entry = entries->pdata[i];
      g_autofree char *path = g_build_filename (folder, entry, NULL);
      FlmDigest digest = { "" };
      if (g_str_has_prefix (entry, "checkpoint") || g_str_has_prefix (entry, "validation"))
        g_assert_true (flm_digest_file (path, &digest, NULL));
      g_string_append_printf (description, "%s/%s %s\n", name, entry, digest.hex);
    }
}

/* Finishes STUDY, and gives the name of each file and all that may not vary.  */
static char *
outcome (const FlmStudy *study)
{
  g_autoptr (GError) error = NULL;
  finish (study, &error);
  g_assert_no_error (error);
  GString *description = g_string_new (NULL);
  describe_folder (study, ".", description);
  describe_folder (study, FLM_SCORES_FOLDER, description);
  for (size_t i = 0; i < study->declaration->run_count; i++)
    {
      g_autofree char *folder = flm_run_folder_name (&study->declaration->runs[i]);
      g_autofree char *name = flm_score_file_name (&study->declaration->runs[i]);
      g_autoptr (json_t) record = flm_test_record (study, name);
      g_autofree char *score = flm_json_format (json_object_get (record, "score"));
      describe_folder (study, folder, description);
      g_string_append (description, score);
    }
  return g_string_free (description, FALSE);
}

typedef struct
{
  FlmStudy *prepared;
  char *outcome; /* without a fault */
  char *trace;
} Fixture;

static Fixture
fixture_of (const char *name, const char *conditions)
{
  g_autofree char *changes = g_strdup_printf (
      "seeds: [1]\ncontrasts:\nbootstrap:\nconditions: {%s}\ntokenizer: bytes\n"
      "corpus: {name: t, synthetic: {kind: stories, documents: 6, seed: 1}, "
      "split: {validation: 0.2, test: 0.2, seed: 1}}\n"
      "training: {updates: 3, checkpoint_every: 2, batch: 2, sequence: 8, burn_in: 2, "
      "warmup_updates: 0, validation_tokens: 20}",
      conditions);
  Fixture fixture = { .prepared = flm_test_study (name, changes, FLM_TEST_PREPARED) };
  g_autoptr (FlmStudy) study = open_copy (fixture.prepared);
  fault.trace = g_string_new (NULL);
  fault.armed = true;
  fault.place = fault.calls = 0;
  g_assert_true (finish (study, NULL));
  fault.armed = false;
  fixture.trace = g_string_free (g_steal_pointer (&fault.trace), FALSE);
  fixture.outcome = outcome (study);
  return fixture;
}

static void
clear_fixture (Fixture *fixture)
{
  flm_study_free (fixture->prepared);
  g_free (fixture->outcome);
  g_free (fixture->trace);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Fixture, clear_fixture)

/* Each file is written, synced, renamed and its folder synced, before the next is begun:
   five and four files for two commits, then a selection, a score and the results.
   Holds base/file.h 1, 2.  */
static void
test_order (void)
{
  g_auto (Fixture) fixture = fixture_of ("order", "full: {}");
  g_assert_true (g_regex_match_simple ("^s*(w+s+rs+){12}$", fixture.trace, 0, 0));
}

static uint32_t
committed (const FlmStudy *study)
{
  g_autoptr (FlmLedger) ledger = flm_ledger_read (study, &study->declaration->runs[0], NULL);
  g_assert_nonnull (ledger);
  return ledger->last.update;
}

/* Holds base/file.h 2.  */
static void
test_each_call_fails (const void *condition)
{
  g_autofree char *name = g_strdup_printf ("fails-%u", g_str_hash (condition));
  g_auto (Fixture) fixture = fixture_of (name, condition);
  uint32_t kept = 0;
  for (uint32_t place = 1; place <= strlen (fixture.trace); place++)
    {
      g_autoptr (FlmStudy) study = open_copy (fixture.prepared);
      g_autoptr (GError) error = NULL;
      fault.armed = true;
      fault.calls = 0;
      fault.place = place;
      const bool finished = finish (study, &error);
      fault.armed = false;
      /* GLib's own sync of a folder fails in silence; ours follows it.  */
      if (finished)
        g_assert_true (place > 1 && g_str_has_prefix (fixture.trace + place - 2, "rss"));
      else
        {
          if (strstr (error->message, "/runs/") && strstr (error->message, "cannot write"))
            g_assert_nonnull (strstr (error->message, " could not be saved"));
          flm_test_refused (&error, g_strerror (fault.struck == CALL_WRITE ? ENOSPC : EIO));
          g_assert_cmpuint (committed (study), >=, kept);
          kept = committed (study);
        }
      g_autofree char *found = outcome (study);
      g_assert_cmpstr (found, ==, fixture.outcome);
    }
  g_test_message ("%zu calls failed in turn", strlen (fixture.trace));
}

static const char *program;

/* The victim is a fresh process, since OpenMP does not survive a fork.  */
static int
die_at (const char *folder, const char *place)
{
  flm_libraries_start ();
  g_autoptr (FlmStudy) study = flm_study_open (folder, NULL);
  fault.armed = fault.fatal = true;
  fault.place = (uint32_t)g_ascii_strtoull (place, NULL, 10);
  return !finish (study, NULL);
}

static bool
is_killed (const FlmStudy *study, uint32_t place)
{
  g_autofree char *text = g_strdup_printf ("%u", place);
  const char *command[] = { program, "--die", study->folder, text, NULL };
  int status = 0;
  g_assert_true (g_spawn_sync (NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                               NULL, &status, NULL));
  g_assert_true (status == 0 || (WIFSIGNALED (status) && WTERMSIG (status) == SIGKILL));
  return status != 0;
}

/* A commit takes up to 22 calls, so no life completes two of them, and every run
   that has two is resumed.  */
static void
test_random_kills (void)
{
  g_auto (Fixture) fixture = fixture_of (
      "random",
      "full: {}, fixed: {freeze: [edge_log_gain, alpha_logit, beta_logit]}, "
      "no_lateral: {lateral: false}, no_state: {temporal: false}, no_slow: {slow: false}, "
      "rewired: {rewire: 1}, gru: {architecture: gru}, "
      "transformer: {architecture: transformer}, ngram: {architecture: ngram}");
  g_autoptr (FlmStudy) study = open_copy (fixture.prepared);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  uint32_t kills = 0;
  while (!flm_gate_is_open (study))
    kills += is_killed (study, (uint32_t)g_rand_int_range (random, 10, 32));
  g_test_message ("%u kills", kills);
  g_autofree char *found = outcome (study);
  g_assert_cmpstr (found, ==, fixture.outcome);
  for (const FlmRun *run = study->declaration->runs; flm_traits (&run->spec).is_network; run++)
    {
      g_autofree char *name = flm_run_file_name (run, FLM_RUN_MANIFEST, 3);
      g_autoptr (json_t) last = flm_test_record (study, name);
      g_assert_cmpint (json_integer_value (json_object_get (last, "resumed_from")), ==, 2);
    }
}

/* A kill leaves what an error would have tidied: half a file, under another name.
   Holds base/file.h 1; store/ledger.h 1.  */
static void
test_each_call_kills (void)
{
  g_auto (Fixture) fixture = fixture_of ("kills", "fixed: {freeze: [edge_log_gain]}");
  for (uint32_t place = 1; place <= strlen (fixture.trace); place++)
    {
      g_autoptr (FlmStudy) study = open_copy (fixture.prepared);
      g_assert_true (is_killed (study, place));
      const uint32_t kept = committed (study);
      g_autofree char *found = outcome (study);
      g_assert_cmpstr (found, ==, fixture.outcome);
      g_autoptr (json_t) last = flm_test_record (study, "runs/fixed-s1/manifest-000003.json");
      g_assert_cmpint (json_integer_value (json_object_get (last, "resumed_from")), ==,
                       kept == 2 ? 2 : 0);
    }
}

int
main (int count, char **arguments)
{
  if (count == 4 && strcmp (arguments[1], "--die") == 0)
    return die_at (arguments[2], arguments[3]);
  program = arguments[0];
  flm_test_start (&count, &arguments);
  g_test_add_func ("/commit/order", test_order);
  g_test_add_data_func ("/commit/each-call-fails/flm", "full: {}", test_each_call_fails);
  g_test_add_data_func ("/commit/each-call-fails/gru", "gru: {architecture: gru}",
                        test_each_call_fails);
  g_test_add_data_func ("/commit/each-call-fails/transformer",
                        "transformer: {architecture: transformer}", test_each_call_fails);
  g_test_add_data_func ("/commit/each-call-fails/ngram", "ngram: {architecture: ngram}",
                        test_each_call_fails);
  g_test_add_func ("/commit/each-call-kills", test_each_call_kills);
  g_test_add_func ("/commit/random-kills", test_random_kills);
  return g_test_run ();
}
