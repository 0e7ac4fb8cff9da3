/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a write may replace, what a signal leaves of it, and whose fault a failure is.  */

#include "base/file.h"
#include "base/output.h"
#include "base/stop.h"
#include "base/stream.h"
#include "store/names.h"
#include "support/support.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* A scratch file, in folders that are made for it.  */
static char *
place (const char *name, const char *text)
{
  g_autofree char *path = flm_test_scratch (name), *folder = g_path_get_dirname (path);
  g_assert_true (flm_folder_make (folder, NULL));
  return flm_test_file (name, text);
}

static bool
is_own (const char *path, const void *mark)
{
  g_autofree char *text = NULL;
  return g_file_get_contents (path, &text, NULL, NULL) && strcmp (text, mark) == 0;
}

/* PART is NULL if the name must be allowed.  */
static void
assert_guarded (const char *name, bool force, const char *part)
{
  g_autofree char *path = flm_test_scratch (name), *input = flm_test_scratch ("input");
  const FlmOutputGuard guard = { "make", is_own, "own", (const char *[]){ input, NULL }, force };
  GError *error = NULL;
  g_assert_cmpint (flm_output_check (&guard, path, &error), ==, part == NULL);
  if (part)
    flm_test_refused (&error, part);
}

/* Holds base/output.h 1, 2, 3.  */
static void
test_guard (void)
{
  static const char *const own[] = {
    "input",     "earlier",     "s/" FLM_IDENTITY_FILE, "s/graph.npz", "s/" FLM_PREPARED_GRAPH,
    "scratch/x", "other/runs/x"
  };
  for (size_t i = 0; i < G_N_ELEMENTS (own); i++)
    g_free (place (own[i], "own"));
  g_free (flm_test_file ("thesis", "mine"));
  g_autofree char *runs = flm_test_scratch ("s/" FLM_RUNS_FOLDER), *door = flm_test_scratch ("in");
  g_assert_true (symlink ("../scratch", runs) == 0 && symlink ("s/prepared", door) == 0);

  assert_guarded ("new", false, NULL);
  assert_guarded ("earlier", false, NULL);
  assert_guarded ("s/graph.npz", false, NULL);
  assert_guarded ("other/runs/x", false, NULL);
  assert_guarded ("thesis", false, "is no output of 'make'; name another file, or add --force");
  assert_guarded ("thesis", true, NULL);
  assert_guarded ("s/../input", true, "would replace an input");
  assert_guarded ("s", true, "not a regular file");
  static const char *const records[] = { "s/" FLM_IDENTITY_FILE,
                                         "s/" FLM_PREPARED_GRAPH,
                                         "s/" FLM_SELECTION_FILE,
                                         "s/" FLM_SCORES_FOLDER "/x",
                                         "s/" FLM_RESULTS_FILE,
                                         "s/" FLM_RUNS_FOLDER "/x",
                                         "in/new" };
  for (size_t i = 0; i < G_N_ELEMENTS (records); i++)
    {
      assert_guarded (records[i], false, "lies among a study's records");
      assert_guarded (records[i], true, NULL);
    }
}

static void *
write_for_ever (void *path)
{
  while (flm_file_write (path, "whole", 5, NULL))
    continue;
  _exit (2);
}

/* Holds base/temporary.h 1.  */
static void
test_signals (void)
{
  static const int numbers[] = { SIGTERM, SIGHUP, SIGPIPE, SIGUSR1 };
  g_autofree char *path = place ("signalled/file", "whole");
  g_autofree char *folder = g_path_get_dirname (path);
  for (size_t i = 0; i < 16; i++)
    {
      const int number = numbers[i % G_N_ELEMENTS (numbers)];
      const pid_t child = fork ();
      if (child == 0)
        {
          signal (number, SIG_DFL);
          flm_stop_catch_signals (NULL);
          for (int thread = 0; thread < 3; thread++)
            g_thread_new (NULL, write_for_ever, path);
          g_usleep (1000 + 300 * i);
          raise (number);
          _exit (3);
        }
      int status = 0;
      g_assert_cmpint (waitpid (child, &status, 0), ==, child);
      g_assert_true (WIFSIGNALED (status) && WTERMSIG (status) == number);
      g_autoptr (GPtrArray) names = flm_folder_list (folder, NULL);
      g_assert_cmpuint (names->len, ==, 1);
      g_assert_true (is_own (path, "whole"));
    }
}

static void
assert_blamed (const void *result, GError **error, bool machine)
{
  g_assert_true (!result && *error);
  g_assert_cmpint (flm_error_is_machine (*error), ==, machine);
  g_clear_error (error);
}

static void
test_whose_fault (void)
{
  g_autofree char *path = flm_test_file ("fault.json", "{"), *absent = flm_test_scratch ("absent");
  GError *error = NULL;
  assert_blamed (flm_json_read (path, &error), &error, false);
  assert_blamed (flm_json_read (absent, &error), &error, false);
  assert_blamed (flm_folder_list (path, &error), &error, false);
  assert_blamed (g_dir_open (absent, 0, &error), &error, false);
  /* Its first page is never mapped, so reading it gives EIO.  */
  assert_blamed (flm_stream_open ("/proc/self/mem", NULL, 9, &error), &error, true);

  struct rlimit before;
  getrlimit (RLIMIT_NOFILE, &before);
  setrlimit (RLIMIT_NOFILE, &(struct rlimit){ 0, before.rlim_max });
  assert_blamed (flm_json_read (path, &error), &error, true);
  assert_blamed (flm_stream_open (path, NULL, 9, &error), &error, true);
  assert_blamed (flm_folder_list (".", &error), &error, true);
  assert_blamed (g_dir_open (".", 0, &error), &error, true);
  setrlimit (RLIMIT_NOFILE, &before);
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/output/guard", test_guard);
  g_test_add_func ("/output/signals", test_signals);
  g_test_add_func ("/output/whose-fault", test_whose_fault);
  return g_test_run ();
}
